"""Starts a contender and talks to it.

A contender that serves first prints `= <id of its calling thread>`. It then answers each line
`<milliseconds to spend> <request>` with `= <nanoseconds>`, or with two figures for a copy. The
requests are in plan.py. A JVM answers `<request> beside <a request for C>` with both figures. A
contender exits with an error when a result is wrong.
"""

from __future__ import annotations

import os
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tools.build.layout import report

from .kit import Kit
from .plan import ON_JAVA_25

C_MEMORY = {"c": "pinned", "pageable": "pageable"}
# Room for an array of each size, and a young generation that fills many times a second.
SERVING_HEAP = ("-Xms3g", "-Xmx3g", "-Xmn128m")


class Failure(Exception):
    """A contender crashed, or found that a result was wrong."""


@dataclass(frozen=True)
class Launcher:
    kit: Kit
    natives: Path
    test_driver: Path | None
    release: Path | None

    def start(self, contender: str, mode: str, cores: Sequence[int]) -> subprocess.Popen[str]:
        backend = "test-driver" if self.test_driver else "gpu"
        command = [
            *("taskset", "--cpu-list", ",".join(map(str, cores))),
            *self._program(contender, mode),
            *(str(self.kit.folder / "classes/kernels.ptx"), backend, mode),
        ]
        folders = (self.test_driver, self.kit.folder, os.environ.get("LD_LIBRARY_PATH"))
        loader_path = ":".join(str(folder) for folder in folders if folder)
        return subprocess.Popen(
            command,
            env={**os.environ, "LD_LIBRARY_PATH": loader_path},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def time_program(self, contender: str, mode: str, cores: Sequence[int]) -> float:
        start = time.perf_counter_ns()
        process = self.start(contender, mode, cores)
        process.communicate()
        if process.returncode != 0:
            raise Failure(f"its program ended with status {process.returncode}")
        return time.perf_counter_ns() - start

    def _program(self, contender: str, mode: str) -> list[str]:
        folder = self.kit.folder
        if contender in C_MEMORY:
            return [str(folder / "plain"), C_MEMORY[contender]]
        jdk = self.kit.ffm_jdk if contender in ON_JAVA_25 else self.kit.jdk
        name = contender.removesuffix("25")
        natives = {"natives": self.natives, "ours": self.natives, "release": self.release}
        library = "own" if name == "ours" else "jars/*"
        return [
            f"{jdk}/bin/java",
            "-XX:+UseG1GC",
            *(SERVING_HEAP if mode == "serve" else ()),
            "--enable-native-access=ALL-UNNAMED",
            f"-Djava.library.path={natives.get(name, folder / name)}",
            f"-Dplain.library={folder}/libplain.so",
            *("-cp", f"{folder}/{library}:{folder}/classes", "jcudars.bench.Main", contender),
        ]


class Worker:
    """A contender's process, which sleeps between requests."""

    def __init__(self, launcher: Launcher, contender: str, cores: Sequence[int]) -> None:
        self._process = launcher.start(contender, "serve", cores)
        self._cores = cores
        self._warmed: set[str] = set()

    def wait_until_ready(self) -> None:
        self._thread = int(self._reply()[0])

    def warm_up(self, request: str) -> None:
        if request and request not in self._warmed:
            self._warmed.add(request)
            self.ask(request)

    def ask(self, request: str, core: int | None = None) -> list[float]:
        try:
            os.sched_setaffinity(self._thread, self._cores if core is None else [core])
            print(request, file=self._process.stdin, flush=True)
        except OSError as error:
            raise Failure(f"it is gone ({error})") from error
        return self._reply()

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()

    def _reply(self) -> list[float]:
        for line in self._process.stdout or ():
            if line.startswith("= "):
                return [float(word) for word in line.split()[1:]]
            report(line.rstrip())
        raise Failure(f"it ended with status {self._process.wait()}")
