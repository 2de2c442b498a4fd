"""Runs the trials so that drift hits all contenders alike.

Each round has fresh processes, which live side by side. Each pass over a trial asks them in turn,
milliseconds apart and in rotating order. A ratio is the median of the ratios within passes.
"""

from __future__ import annotations

import os
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count, groupby

from tools.build.layout import report

from .plan import Trial
from .worker import Failure, Launcher, Worker


@dataclass
class Row:
    trial: Trial
    title: str
    # For each pass, the nanoseconds of each contender.
    passes: list[dict[str, float]] = field(default_factory=list)


class Runner:
    def __init__(self, launcher: Launcher, trials: Sequence[Trial]) -> None:
        self._launcher = launcher
        self._rows = {trial: [Row(trial, title) for title in trial.rows] for trial in trials}
        self._turns = count()
        self._cores = sorted(os.sched_getaffinity(0))
        # A contender that fails is left out from then on, so that the rest of the run still counts.
        self.failures: dict[str, str] = {}

    def run(self, rounds: int) -> list[Row]:
        for number in range(rounds):
            start = time.monotonic()
            due = [trial for trial in self._rows if trial.every_round or number == 0]
            for setting, trials in groupby(sorted(due, key=_setting), _setting):
                self._run_together(setting, list(trials))
            report(f"Round {number + 1} of {rounds} took {time.monotonic() - start:.0f} s")
        return [row for rows in self._rows.values() for row in rows]

    def _run_together(self, setting: str, trials: Sequence[Trial]) -> None:
        cores = self._cores[:2] if setting == "two-cores" else self._cores
        served = trials if setting != "program" else ()
        serving = {name for trial in served for name in trial.processes}
        workers = {name: Worker(self._launcher, name, cores) for name in serving - {*self.failures}}
        try:
            for name, worker in workers.items():
                # Nothing is timed while a process is still starting.
                try:
                    worker.wait_until_ready()
                except Failure as failure:
                    self.failures[name] = f"at its start: {failure}"
            for trial in trials:
                for _ in range(trial.passes):
                    self._run_pass(trial, workers, cores)
        finally:
            for worker in workers.values():
                worker.stop()

    def _run_pass(self, trial: Trial, workers: dict[str, Worker], cores: Sequence[int]) -> None:
        turn = next(self._turns)
        first = turn % len(trial.processes)
        core = cores[turn % len(cores)] if trial.pinned else None
        figures = {}
        for name in trial.processes[first:] + trial.processes[:first]:
            if name in self.failures:
                continue
            try:
                if trial.group == "program":
                    figures[name] = [self._launcher.time_program(name, trial.request, cores)]
                else:
                    request = trial.request_for(name)
                    alone = trial.request if name in trial.hosts_of_c else request
                    workers[name].warm_up(trial.warm_up.replace(trial.request, alone))
                    figures[name] = workers[name].ask(f"{trial.millis} {request}", core)
            except Failure as failure:
                self.failures[name] = f"in `{trial.request}`: {failure}"
        for name in figures.keys() & trial.hosts_of_c:
            figures["c" if name == "ours" else f"c in {name}"] = figures[name][1:]
        for index, row in enumerate(self._rows[trial]):
            row.passes.append({name: values[index] for name, values in figures.items()})


def _setting(trial: Trial) -> str:
    """Trials with the same setting share their processes."""
    return trial.group if trial.group in ("two-cores", "program") else ""
