"""Measures an all-reduce against plain C, and the k-means example against Spark's MLlib.

It needs a GPU and NCCL. A missed target is reported; only a wrong result or a crash is an error.
"""

from __future__ import annotations

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tools.build import fetch, layout

MODULE = layout.ROOT / "spark"
PACKAGE = "jcuda.rs.spark.bench"
SIZES = {4 << 10: "4 KiB", 1 << 20: "1 MiB", 16 << 20: "16 MiB"}
CALLS, UNCOUNTED_CALLS = 40, 5
ALL_REDUCE_TARGET, KMEANS_TARGET, SAME_CENTRES = 1.05, 20, 1e-9
DEADLINE_SECONDS = 600
LOOPBACK = {
    "NCCL_SOCKET_IFNAME": "=lo",
    "NCCL_SOCKET_FAMILY": "AF_INET",
    "NCCL_IB_DISABLE": "1",
    "NCCL_RAS_ENABLE": "0",
    "SPARK_LOCAL_IP": "127.0.0.1",
}
OPENED = ("java.io", "java.lang.invoke", "java.nio", "java.util", "sun.nio.ch")

Command = list[str | Path]


def build_c(program: Path) -> Path:
    headers = [f"-isystem{each}/include" for each in (fetch.cuda(12), fetch.nccl_header())]
    source = MODULE / "src/test/c/all_reduce.c"
    layout.run("cc", "-O2", "-Wall", "-Wextra", "-Werror", *headers, source, "-o", program, "-ldl")
    return program


def _build_java() -> str:
    layout.run("mvn", "-q", "-B", "package", "-Pspark", "-DskipTests")
    target = MODULE / "target"
    return f"{target}/classes:{target}/test-classes:{(target / 'class-path').read_text()}"


def _figures(command: Command, **environment: str) -> list[list[str]]:
    """Runs a contender, and returns the words of each line that it begins with "="."""
    done = subprocess.run(
        command,
        env={**os.environ, **LOOPBACK, **environment},
        stdout=subprocess.PIPE,
        text=True,
        timeout=DEADLINE_SECONDS,
        check=True,
    )
    lines = done.stdout.splitlines()
    for line in lines:
        if not line.startswith("= "):
            layout.report(line)
    return [line.split()[1:] for line in lines if line.startswith("= ")]


def _run_ranks(program: Command, ranks: int, gpus: int) -> list[list[str]]:
    def run(rank: int) -> list[list[str]]:
        # NCCL lets ranks share a GPU only if it takes them for several machines.
        own_host = {"NCCL_HOSTID": f"rank{rank}"} if ranks > gpus else {}
        arguments = map(str, (rank, ranks, Path(scratch, "id"), CALLS, *SIZES))
        return _figures([*program, *arguments], **own_host)

    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(ranks) as pool:
        first, *_ = pool.map(run, range(ranks))
    return first


def _all_reduce(programs: dict[str, Command], rounds: int, gpus: int) -> None:
    ranks = max(2, gpus)
    samples = defaultdict(list)
    for _ in range(rounds):
        for name, program in programs.items():
            for index, words in enumerate(_run_ranks(program, ranks, gpus)):
                if index % CALLS >= UNCOUNTED_CALLS:
                    samples[name, int(words[0])].append([float(each) / 1e3 for each in words[1:]])
    print(f"\nAn all-reduce of floats, with {ranks} ranks on {gpus} GPU(s); medians in us\n")
    print("| Size | C | jcuda-rs | Ratio | Within the call, C | Within the call, jcuda-rs |")
    print("|---|---|---|---|---|---|")
    for size, title in SIZES.items():
        (c, c_call), (ours, our_call) = (
            map(statistics.median, zip(*samples[name, size], strict=True)) for name in programs
        )
        ratio = f"{ours / c:.3f}{'' if ours / c <= ALL_REDUCE_TARGET else ' (missed)'}"
        print(f"| {title} | {c:.0f} | {ours:.0f} | {ratio} | {c_call:.0f} | {our_call:.0f} |")


def _kmeans(java: Command, rows: int, steps: int) -> None:
    options = [f"--add-opens=java.base/{each}=ALL-UNNAMED" for each in OPENED]
    # MLlib keeps the points as doubles, and must find room for all of them.
    options += [f"-Xmx{2048 + rows // 400}m", "-XX:+UseParallelGC", "-Dspark.ui.enabled=false"]
    lines = _figures([*java, *options, f"{PACKAGE}.KMeansRace", str(rows), str(steps)])
    figures = {name: [float(each) for each in words] for name, *words in lines}
    (step, whole), (their_step, their_whole) = figures["ours"], figures["mllib"]
    [difference] = figures["difference"]
    verdict = "" if their_step / step >= KMEANS_TARGET else " (missed)"
    print(f"\nK-means of {rows:,} rows of 64 floats, with 256 centres and {os.cpu_count()} cores\n")
    print("| | MLlib | jcuda-rs | Times as fast |\n|---|---|---|---|")
    print(
        f"| The best step | {their_step:.2f} s | {step:.3f} s | {their_step / step:.0f}{verdict} |"
    )
    times = f"{their_whole:.1f} s | {whole:.1f} s | {their_whole / whole:.1f}"
    print(f"| Loading and {steps} steps | {times} |")
    print(f"\nThe centres differ by at most {difference:.1e}.")
    if not difference <= SAME_CENTRES:
        sys.exit("The centres are not MLlib's")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--only", choices=("all-reduce", "k-means"))
    add("--rounds", type=int, default=3, help="of the all-reduce (default: 3)")
    add("--rows", type=int, default=10_000_000, help="for k-means (default: 10 million)")
    add("--steps", type=int, default=3, help="of k-means (default: 3)")
    add("--class-path", help="of the built Spark module and its tests (default: build them)")
    add("--c-program", type=Path, help="all_reduce.c, built (default: build it)")
    arguments = parser.parse_args()
    gpus = layout.output("nvidia-smi", "--query-gpu=name", "--format=csv,noheader").splitlines()
    java: Command = [layout.java_tool("java"), "-cp", arguments.class_path or _build_java()]
    print(gpus[0])
    if arguments.only != "k-means":
        c = arguments.c_program or build_c(MODULE / "target/all_reduce")
        programs: dict[str, Command] = {"c": [c], "ours": [*java, f"{PACKAGE}.AllReduceRank"]}
        _all_reduce(programs, arguments.rounds, len(gpus))
    if arguments.only != "all-reduce":
        _kmeans(java, arguments.rows, arguments.steps)


if __name__ == "__main__":
    main()
