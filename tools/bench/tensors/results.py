"""Turns the times into a table and a plot."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import log2
from statistics import geometric_mean

OURS, PEERS = "jcuda-rs", ("CuPy", "PyTorch")
MEAN_TARGET, COPY_RATE_TARGET, FIRST_USE_TARGET = 0.8, 0.8, 3.0
# The Okabe-Ito colours, which stay apart for colour-blind readers.
COLOURS = {"CuPy": "#009e73", "PyTorch": "#0072b2", OURS: "#d55e00"}
LABEL_WIDTH, PANEL_WIDTH, ROW_HEIGHT, TOP = 190, 250, 17, 64
# The plot's axis, in powers of two of our time.
LEFTMOST, RIGHTMOST = -2, 5


@dataclass(frozen=True)
class Row:
    name: str
    target: float
    seconds: dict[str, float]
    first_use: float
    # Our bytes a second, as a share of a copy's. It is 0 where that is no target.
    copy_rate: float

    @property
    def ratio(self) -> float:
        return self.seconds[OURS] / min(self.seconds[peer] for peer in PEERS)


def _judged(text: str, is_met: bool) -> str:
    return text if is_met else f"**{text}**"


def markdown(large: Sequence[Row], others: Sequence[Row], hardware: str) -> str:
    lines = [
        f"{hardware}. Times are in milliseconds, and a missed target is in bold.",
        "",
        f"| Work | {OURS} | {' | '.join(PEERS)} | Of the faster | Of a copy's rate | First use |",
        "|---|--:|--:|--:|--:|--:|--:|",
    ]
    for row in (*large, *others):
        cells = [
            row.name,
            *(f"{1000 * row.seconds[name]:.3g}" for name in (OURS, *PEERS)),
            _judged(f"{row.ratio:.2f}", row.ratio <= row.target),
            _judged(f"{row.copy_rate:.0%}", row.copy_rate >= COPY_RATE_TARGET)
            * bool(row.copy_rate),
            _judged(f"{1000 * row.first_use:.0f}", row.first_use <= FIRST_USE_TARGET),
        ]
        lines.append(f"| {' | '.join(cells)} |")
    mean = geometric_mean(row.ratio for row in large)
    verdict = _judged(f"{mean:.2f}", mean <= MEAN_TARGET)
    return "\n".join([*lines, "", f"The geometric mean over the large operations is {verdict}.\n"])


def _text(x: float, y: float, words: str, anchor: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{words}</text>'


def _dot(x: float, y: float, name: str) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.0f}" r="4.5" fill="{COLOURS[name]}"/>'


def _panel(left: int, rows: Sequence[Row]) -> list[str]:
    def x(power: float) -> float:
        within = min(RIGHTMOST, max(LEFTMOST, power))
        return left + LABEL_WIDTH + PANEL_WIDTH * (within - LEFTMOST) / (RIGHTMOST - LEFTMOST)

    parts = []
    for power in range(LEFTMOST, RIGHTMOST + 1):
        colour, bottom = "#dddddd" if power else COLOURS[OURS], TOP + ROW_HEIGHT * len(rows)
        parts.append(f'<path d="M{x(power):.1f} {TOP - 10}V{bottom - 8}" stroke="{colour}"/>')
        parts.append(
            _text(x(power), TOP - 16, f"{2**power:g}{'+' * (power == RIGHTMOST)}", "middle")
        )
    for index, row in enumerate(rows):
        y = TOP + ROW_HEIGHT * index
        parts.append(_text(left + LABEL_WIDTH - 10, y + 4, row.name, "end"))
        parts += [_dot(x(log2(row.seconds[peer] / row.seconds[OURS])), y, peer) for peer in PEERS]
    return parts


def svg(rows: Sequence[Row]) -> str:
    half, panel = (len(rows) + 1) // 2, LABEL_WIDTH + PANEL_WIDTH
    size = f'width="{2 * panel + 20}" height="{TOP + ROW_HEIGHT * half}"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">',
        f'<rect {size} fill="white"/>',
        _text(
            20,
            22,
            f"Time as a multiple of {OURS}'s. Right of the orange line, ours is faster.",
            "start",
        ),
    ]
    for index, peer in enumerate(PEERS):
        left = panel + LABEL_WIDTH + 90 * index
        parts += [_dot(left, 18, peer), _text(left + 10, 22, peer, "start")]
    return "\n".join([*parts, *_panel(0, rows[:half]), *_panel(panel, rows[half:]), "</svg>\n"])
