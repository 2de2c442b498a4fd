"""Has Apache SystemDS compute scripts on the CPU and on the GPU, and compares the answers.

For the GPU, jcuda-rs.jar is put in front of SystemDS's class path, and nothing else is changed.
A script prints each answer as "R <name> <number>". A comment "# GPU: <instructions>" names
instructions that must have run on the GPU.
"""

from __future__ import annotations

import argparse
import math
import os
import re
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from tools.build import fetch
from tools.build.layout import HOST, TARGET, java_tool
from tools.test.published import MERGED_JAR

SCRIPTS = Path(__file__).parent / "scripts"
# Each script can call its functions, with source("answers.dml").
HELPER = Path(__file__).parent / "answers.dml"
WORK = TARGET / "systemds"
TOLERANCE = 1e-10
SECONDS = 300

ANSWER = re.compile(r"^R (\S+) (\S+)$", re.MULTILINE)
GPU_INSTRUCTION = re.compile(r"^\s*\d+\s+gpu_(\S+)", re.MULTILINE)
WANTED_ON_GPU = re.compile(r"^# GPU: (.*)$", re.MULTILINE)
# SystemDS exits with 0 after an error in a script. The warnings are those of -Xcheck:jni.
TROUBLE = re.compile(r"^.*(?:Exception|Error\b|WARNING in native|Warning: Calling).*", re.MULTILINE)
LOADED_NATIVES = re.compile(r"Loaded library (.*[/\\](?:lib)?J[CN]\w+-[^/\\]+), handle")


@dataclass(frozen=True)
class Run:
    folder: Path
    status: int
    printed: str

    @property
    def answers(self) -> dict[str, float]:
        return {name: float(value) for name, value in ANSWER.findall(self.printed)}

    @property
    def natives(self) -> list[Path]:
        """JCuda's libraries among those that the JVM says it has loaded."""
        log = (self.folder / "libraries.log").read_text()
        return [Path(file) for file in LOADED_NATIVES.findall(log)]


def compute(script: Path, jar: Path | None) -> Run:
    """On the GPU if there is a jar. SystemDS writes to its working folder, so it gets its own."""
    folder = WORK / script.stem / ("gpu" if jar else "cpu")
    folder.mkdir(parents=True)
    shutil.copy(HELPER, folder)
    home = fetch.systemds()
    class_path = [*filter(None, [jar]), home / MERGED_JAR, home / "SystemDS.jar"]
    command = [
        java_tool("java"),
        *("-Xmx2g", "-Xcheck:jni", "-Xlog:library=info:file=libraries.log"),
        *("--add-modules=jdk.incubator.vector", "--enable-native-access=ALL-UNNAMED"),
        *("-cp", os.pathsep.join(map(str, class_path)), "org.apache.sysds.api.DMLScript"),
        *("-f", str(script), "-exec", "singlenode", "-stats", "200"),
        *(("-gpu", "force") if jar else ()),
    ]
    log = folder / "output.log"
    with log.open("w") as file:
        ended = subprocess.run(
            command, cwd=folder, stdout=file, stderr=file, timeout=SECONDS, check=False
        )
    return Run(folder, ended.returncode, log.read_text(errors="replace"))


def _troubles(run: Run) -> Iterator[str]:
    if run.status != 0:
        yield f"the {run.folder.name} run ended with status {run.status}"
    for line in list(dict.fromkeys(TROUBLE.findall(run.printed)))[:5]:
        yield f"the {run.folder.name} run printed: {line[:300]}"


def _wrong_answers(cpu: Run, gpu: Run) -> Iterator[str]:
    if not cpu.answers:
        yield "the script printed no answer"
    for name, expected in cpu.answers.items():
        actual = gpu.answers.get(name)
        if actual is None or not math.isclose(actual, expected, rel_tol=TOLERANCE):
            yield f"{name} is {expected} on the CPU, and {actual} on the GPU"


def _left_to_the_cpu(script: Path, gpu: Run) -> Iterator[str]:
    executed = GPU_INSTRUCTION.findall(gpu.printed)
    wanted = " ".join(WANTED_ON_GPU.findall(script.read_text())).split()
    if not executed:
        yield "nothing ran on the GPU"
    elif missing := [name for name in wanted if name not in executed]:
        yield f"these did not run on the GPU: {' '.join(missing)}"


def _foreign_natives(gpu: Run, jar: Path) -> Iterator[str]:
    with zipfile.ZipFile(jar) as archive:
        if not gpu.natives:
            yield "no natives were loaded"
        for file in gpu.natives:
            packed = zipfile.Path(archive, f"jcuda/rs/natives/{HOST}/{file.name}")
            if not (packed.exists() and file.exists() and packed.read_bytes() == file.read_bytes()):
                yield f"{file} was loaded, and is not from {jar.name}"


def check(script: Path, cpu: Run, gpu: Run, jar: Path) -> bool:
    faults = [
        *_troubles(cpu),
        *_troubles(gpu),
        *_wrong_answers(cpu, gpu),
        *_left_to_the_cpu(script, gpu),
        *_foreign_natives(gpu, jar),
    ]
    if faults:
        print(f"FAILED {script.name}; see {gpu.folder.parent}", *faults, sep="\n  ")
    else:
        natives = " ".join(file.name.partition("-")[0] for file in gpu.natives)
        print(f"ok {script.name}: {len(cpu.answers)} answers agree, on our {natives}")
    return not faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scripts", type=Path, nargs="*", help=f"default: those in {SCRIPTS}")
    parser.add_argument("--jar", type=Path, default=TARGET / "jcuda-rs.jar")
    arguments = parser.parse_args()
    jar = arguments.jar.resolve()
    scripts = [each.resolve() for each in arguments.scripts or sorted(SCRIPTS.glob("*.dml"))]
    if missing := [str(file) for file in (jar, *scripts) if not file.is_file()]:
        parser.error(f"there is no {', '.join(missing)}")
    if len({script.stem for script in scripts}) < len(scripts):
        parser.error("two scripts have the same name")

    fetch.systemds()
    shutil.rmtree(WORK, ignore_errors=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        runs = [
            (it, pool.submit(compute, it, None), pool.submit(compute, it, jar)) for it in scripts
        ]
        passed = [check(script, cpu.result(), gpu.result(), jar) for script, cpu, gpu in runs]
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
