"""Measures plain C, stock JCuda, jcuda-rs, JavaCPP and FFM side by side, on Linux x86-64.

Prints Markdown tables, and writes them with the raw figures and a plot. The environment is passed
on to every contender. A missed target is reported; only a wrong result or a crash is an error.
"""

from __future__ import annotations

import argparse
import os
import shutil
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from tools.bench import kit, plan, plot, report
from tools.bench.runner import Runner
from tools.bench.worker import Launcher
from tools.build import layout, natives

CUBLAS = "JCUDA_CUBLAS_LIBRARY"
SIZES = {
    plan.size_name(size).replace(" ", ""): size
    for size in sorted({trial.copy_size for trial in plan.trials()} - {0})
}


def _some_of(choices: Iterable[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        if unknown := set(text.split(",")) - set(choices):
            raise argparse.ArgumentTypeError(f"unknown: {', '.join(sorted(unknown))}")
        return text.split(",")

    return parse


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    for option, choices in (("contenders", plan.TITLES), ("groups", plan.GROUPS), ("sizes", SIZES)):
        add(f"--{option}", type=_some_of(choices), help=f"some of {', '.join(choices)}")
    add("--rounds", type=int, default=3, help="how many sets of fresh processes (default: 3)")
    add("--natives", type=Path, help="the folder of our natives (default: build them)")
    add("--release", type=Path, metavar="DIR", help="an earlier release's natives, to compare with")
    add("--out", type=Path, default=layout.TARGET / "bench/results", help="where results go")
    add("--test-driver", action="store_true", help="measure the layers' own cost, with no GPU")
    add("--build-only", action="store_true", help="compile the contenders, and stop")
    add("--pack", type=Path, metavar="DIR", help="prepare a run on a machine with no Java")
    add("--from-pack", type=Path, metavar="DIR", help="run what --pack prepared")
    return parser.parse_args()


def _our_natives(arguments: argparse.Namespace) -> Path:
    if arguments.natives:
        return Path(arguments.natives).resolve()
    if arguments.from_pack:
        return Path(arguments.from_pack, "natives").resolve()
    return natives.build(layout.HOST, layout.NATIVES / str(layout.HOST))


def _test_driver() -> Path:
    folder = layout.TESTBED / "double"
    if not (folder / "libcuda.so.1").is_file():
        layout.run(sys.executable, "-m", "tools.test.testbed")
    return folder


def _chosen_trials(arguments: argparse.Namespace, contenders: list[str]) -> list[plan.Trial]:
    sizes = [SIZES[name] for name in arguments.sizes or SIZES]
    trials = (
        replace(trial, contenders=tuple(name for name in trial.contenders if name in contenders))
        for trial in plan.trials()
        if trial.group in (arguments.groups or plan.GROUPS)
        and trial.copy_size in (0, *sizes)
        and (not trial.group.startswith("blas") or CUBLAS in os.environ)
        and not (trial.needs_gpu and arguments.test_driver)
    )
    return [trial for trial in trials if trial.contenders]


def _hardware(test_driver: bool) -> str:
    details = Path("/proc/cpuinfo").read_text().splitlines()
    model = next((line.split(": ")[1] for line in details if line.startswith("model name")), "")
    if test_driver:
        device = "The test driver, which runs no kernels and has no bus for staging to gain on"
    elif shutil.which("nvidia-smi"):
        query = "--id=0", "--query-gpu=name,driver_version", "--format=csv,noheader"
        device = layout.output("nvidia-smi", *query).strip().replace(", ", ", driver ")
    else:
        sys.exit("No NVIDIA driver was found. --test-driver measures the layers' own cost.")
    return f"{device}; {len(os.sched_getaffinity(0))} cores of {model}"


def _measure(arguments: argparse.Namespace, built: kit.Kit) -> None:
    simulated = arguments.test_driver
    contenders = arguments.contenders or (
        ["c", "release", "natives", *plan.JCUDA] if simulated else list(plan.TITLES)
    )
    notes = [_hardware(simulated), f"JDK {kit.java_version(built.jdk)} with G1"]
    skipped = set() if arguments.release else {"release"}
    if built.ffm_jdk:
        notes.append(
            f"FFM and the columns for Java 25 run on JDK {kit.java_version(built.ffm_jdk)}"
        )
    else:
        skipped |= {*plan.ON_JAVA_25}
        notes.append("FFM and the columns for Java 25 were skipped: JAVA_HOME_25 is not set")
    contenders = [name for name in contenders if name not in skipped]
    if CUBLAS not in os.environ:
        notes.append(f"cuBLAS was skipped: {CUBLAS} does not name its file")
    notes += [f"{name}={value}" for name, value in os.environ.items() if name.startswith("JCUDA_")]

    driver = _test_driver() if simulated else None
    launcher = Launcher(built, _our_natives(arguments), driver, arguments.release)
    runner = Runner(launcher, _chosen_trials(arguments, contenders))
    rows = runner.run(arguments.rounds)
    notes += [f"**{plan.TITLES[name]} failed** {why}" for name, why in runner.failures.items()]

    tables = report.markdown(rows, notes, judged=not simulated)
    print(tables, end="")
    arguments.out.mkdir(parents=True, exist_ok=True)
    (arguments.out / "results.md").write_text(tables)
    report.write_csv(rows, arguments.out / "results.csv")
    if picture := plot.svg(rows):
        (arguments.out / "bandwidth.svg").write_text(picture)
    if runner.failures:
        sys.exit(f"Failed: {', '.join(runner.failures)}")


def main() -> None:
    arguments = _arguments()
    if layout.HOST != layout.LINUX_X86_64:
        sys.exit(f"The benchmark runs only on {layout.LINUX_X86_64}")
    built = kit.unpack(arguments.from_pack) if arguments.from_pack else kit.build()
    if arguments.pack:
        kit.pack(built, _our_natives(arguments), arguments.pack)
    elif not arguments.build_only:
        _measure(arguments, built)


if __name__ == "__main__":
    main()
