"""Draws bandwidth against size as SVG, with one panel for each direction."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import ceil, log

from .plan import KIB, SWEEP, TITLES, size_name
from .report import median_time
from .runner import Row

# Smaller copies are all latency, and would lie on the axis.
SIZES = [size for size in SWEEP if size >= 4 * KIB]
DIRECTIONS = ("to the device", "from the device")
PANEL_WIDTH, PANEL_HEIGHT, MARGIN, TOP = 380, 280, 56, 72
WIDTH, HEIGHT = 2 * PANEL_WIDTH + 3 * MARGIN - 16, TOP + PANEL_HEIGHT + 40
GRID_STEP = 10
# The Okabe-Ito colours, which stay apart for colour-blind readers.
COLOURS = {
    "c": "#000000",
    "pageable": "#999999",
    "stock": "#0072b2",
    "ours": "#d55e00",
    "ours25": "#e69f00",
    "javacpp": "#009e73",
    "ffm": "#cc79a7",
}

Curves = dict[str, list[tuple[int, float]]]


def _curves(rows: Sequence[Row], direction: str) -> Curves:
    curves: Curves = {}
    for row in rows:
        size = row.trial.copy_size
        if row.trial.group == "floats" and size in SIZES and row.title.endswith(direction):
            for contender in (name for name in TITLES if name in COLOURS):
                if time := median_time(row, contender):
                    curves.setdefault(contender, []).append((size, size / time))
    return curves


def _text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{words}</text>'


def _line(points: Sequence[tuple[float, float]], colour: str, width: float) -> str:
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="{width}"/>'


def _curve(points: Sequence[tuple[float, float]], contender: str) -> str:
    return _line(points, COLOURS[contender], 3.5 if contender == "ours" else 1.5)


def _panel(left: int, direction: str, curves: Curves, top_rate: int) -> Iterator[str]:
    def x(size: int) -> float:
        return left + PANEL_WIDTH * log(size / SIZES[0]) / log(SIZES[-1] / SIZES[0])

    def y(rate: float) -> float:
        return TOP + PANEL_HEIGHT * (1 - rate / top_rate)

    yield _text(left + PANEL_WIDTH / 2, TOP - 14, f"GB/s, float[] {direction}")
    for rate in range(0, top_rate + 1, GRID_STEP):
        yield _line([(left, y(rate)), (left + PANEL_WIDTH, y(rate))], "#dddddd", 1)
        yield _text(left - 8, y(rate) + 4, str(rate), "end")
    for size in SIZES[::2]:
        yield _line([(x(size), y(0)), (x(size), y(0) + 5)], "#999999", 1)
        yield _text(x(size), y(0) + 20, size_name(size))
    for contender, points in curves.items():
        yield _curve([(x(size), y(rate)) for size, rate in points], contender)


def svg(rows: Sequence[Row]) -> str | None:
    """Gives nothing if float[] was not measured."""
    panels = {direction: _curves(rows, direction) for direction in DIRECTIONS}
    rates = [rate for curves in panels.values() for points in curves.values() for _, rate in points]
    if not rates:
        return None
    top_rate = GRID_STEP * ceil(max(rates) / GRID_STEP)
    size = f'width="{WIDTH}" height="{HEIGHT}"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">',
        f'<rect {size} fill="white"/>',
    ]
    for index, contender in enumerate(panels[DIRECTIONS[0]]):
        left = MARGIN + 140 * index
        parts.append(_curve([(left, 20), (left + 26, 20)], contender))
        title = "C, pinned" if contender == "c" else TITLES[contender]
        parts.append(_text(left + 32, 24, title, "start"))
    for index, (direction, curves) in enumerate(panels.items()):
        parts += _panel(MARGIN + index * (PANEL_WIDTH + MARGIN), direction, curves, top_rate)
    return "\n".join([*parts, "</svg>\n"])
