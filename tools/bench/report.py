"""Turns the measurements into Markdown tables and raw CSV."""

from __future__ import annotations

import csv
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from statistics import median

from .plan import GROUPS, MIB, TITLES, Target
from .runner import Row


@dataclass(frozen=True)
class Measure:
    """A figure for our natives that is computed within one pass."""

    compute: Callable[[Mapping[str, float]], float]
    value_format: str
    wording: str

    def of(self, row: Row) -> float | None:
        values = []
        for times in row.passes:
            try:
                values.append(self.compute(times))
            except (KeyError, ZeroDivisionError):
                continue
        return median(values) if values else None


MEASURES = {
    "time/c": Measure(lambda t: t["ours"] / t["c"], "{:.2f}", "x C"),
    "time/stock": Measure(lambda t: t["ours"] / t["stock"], "{:.2f}", "x stock"),
    "time/ffm": Measure(lambda t: t["ours"] / t["ffm"], "{:.2f}", "x FFM"),
    "time/natives": Measure(lambda t: t["ours"] / t["natives"], "{:.2f}", "x the plain call"),
    "time/release": Measure(lambda t: t["ours"] / t["release"], "{:.2f}", "x the release"),
    "natives/release": Measure(
        lambda t: (t["natives"] / t["c in natives"]) / (t["release"] / t["c in release"]),
        "{:.2f}",
        "x the release with the natives alone",
    ),
    "time25/stock": Measure(lambda t: t["ours25"] / t["stock25"], "{:.2f}", "x stock on Java 25"),
    "time25/c": Measure(lambda t: t["ours25"] / t["c"], "{:.2f}", "x pinned on Java 25"),
    "microseconds": Measure(lambda t: t["ours"] / 1e3, "{:.1f}", "us"),
    "milliseconds": Measure(lambda t: t["ours"] / 1e6, "{:.0f}", "ms"),
}
RATIOS = {"time/c": "Time / C", "time/stock": "Time / stock"}


def median_time(row: Row, contender: str) -> float | None:
    times = [times[contender] for times in row.passes if contender in times]
    return median(times) if times else None


def _duration(nanoseconds: float) -> str:
    units = ((1e9, "s"), (1e6, "ms"), (1e3, "us"))
    scale, name = next((unit for unit in units if nanoseconds >= unit[0]), (1, "ns"))
    return f"{nanoseconds / scale:.3g} {name}".replace("1e+03", "1000")


def _figure(row: Row, contender: str) -> str:
    time = median_time(row, contender)
    if time is None:
        return ""
    size = row.trial.copy_size
    return f"{size / time:.1f} GB/s" if size >= MIB and row.trial.is_rate else _duration(time)


def _ratio(row: Row, name: str) -> str:
    value = MEASURES[name].of(row)
    return "" if value is None else f"{value:.2f}"


def _verdict(row: Row, target: Target) -> str:
    measure = MEASURES[target.measure]
    value = measure.of(row)
    if value is None:
        return ""
    met = value <= target.limit
    shown, limit = map(measure.value_format.format, (value, target.limit))
    return f"{shown} {measure.wording} {'meets' if met else '**misses**'} {limit}"


def _table(rows: Sequence[Row], judged: bool) -> Iterator[str]:
    columns = {"": [row.title for row in rows]}
    for contender, title in TITLES.items():
        pinned = contender == "c" and any(row.trial.copy_size for row in rows)
        columns["C, pinned" if pinned else title] = [_figure(row, contender) for row in rows]
    for name, title in RATIOS.items():
        columns[title] = [_ratio(row, name) for row in rows]
    if judged:
        verdicts = ([_verdict(row, target) for target in row.trial.targets] for row in rows)
        columns["Targets"] = ["; ".join(filter(None, each)) for each in verdicts]
    filled = [[title, "---", *cells] for title, cells in columns.items() if any(cells)]
    for line in range(len(filled[0])):
        yield f"| {' | '.join(column[line] for column in filled)} |"


def markdown(rows: Sequence[Row], notes: Sequence[str], judged: bool) -> str:
    """The targets are for a real GPU, so without one nothing is `judged`."""
    lines = [f"- {note}" for note in notes]
    for group, members in groupby(rows, lambda row: row.trial.group):
        lines += ["", f"### {GROUPS[group]}", "", *_table(list(members), judged)]
    return "\n".join(lines) + "\n"


def write_csv(rows: Sequence[Row], file: Path) -> None:
    with file.open("w", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(("group", "row", "bytes", "pass", "contender", "nanoseconds"))
        for row in rows:
            key = row.trial.group, row.title, row.trial.copy_size
            for number, times in enumerate(row.passes):
                writer.writerows((*key, number, name, f"{ns:.1f}") for name, ns in times.items())
