"""The three that are timed. Each runs a case some times, waits for the GPU, and tells the seconds."""

from __future__ import annotations

import subprocess
import time
from collections.abc import Sequence
from typing import Any, Protocol

from tools.build.layout import report

from .cases import Case, cp, torch

JVM_WARM_UP = 3000


class Contender(Protocol):
    def first_use(self, case: Case) -> tuple[float, float]:
        """The seconds, and the sum of the result's absolute values."""

    def seconds(self, case: Case, times: int) -> float:
        """One more run comes first, untimed, in which the GPU turns to this process."""


class Peer:
    def __init__(self, data: Any) -> None:
        self._data = data

    def _run(self, case: Case, times: int) -> tuple[float, Any]:
        work = (self._data.lib is torch and case.pytorch) or case.cupy
        start = time.perf_counter()
        for _ in range(times - 1):
            work(self._data)
        result = work(self._data)
        cp.cuda.runtime.deviceSynchronize()
        return time.perf_counter() - start, result

    def first_use(self, case: Case) -> tuple[float, float]:
        seconds, result = self._run(case, 1)
        return seconds, float(torch.from_dlpack(result).abs().sum(dtype=torch.float64))

    def seconds(self, case: Case, times: int) -> float:
        self._run(case, 1)
        return self._run(case, times)[0]


class Ours:
    """A JVM that runs TensorCases.java."""

    def __init__(self, command: Sequence[str]) -> None:
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)

    def _ask(self, case: Case, times: int) -> list[float]:
        print(times, case.name, file=self._process.stdin, flush=True)
        for line in self._process.stdout or ():
            if line.startswith("= "):
                return [float(word) for word in line.split()[1:]]
            report(line.rstrip())
        raise SystemExit(f"The JVM ended with status {self._process.wait()}")

    def first_use(self, case: Case) -> tuple[float, float]:
        seconds, checksum = self._ask(case, 0)
        return seconds, checksum

    def seconds(self, case: Case, times: int) -> float:
        return self._ask(case, times)[0]

    def warm_up(self) -> None:
        self._ask(Case("warm up", abs), JVM_WARM_UP)

    def stop(self) -> None:
        self._process.communicate()
