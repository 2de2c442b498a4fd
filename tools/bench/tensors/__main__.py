"""Times jcuda.rs.maths beside CuPy and PyTorch, which this Python must have, on the same data.

It needs about 60 GB on the GPU. A missed target is reported; only a wrong result is an error.
"""

from __future__ import annotations

import argparse
import shlex
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from math import isclose
from pathlib import Path
from statistics import median

from tools.build import layout

from . import results
from .cases import CASES, COPY, JOBS, Case, cp, data, torch
from .contenders import Contender, Ours, Peer
from .results import OURS, PEERS, Row

SOURCE = layout.ROOT / "bench/src/main/java/jcudars/bench/TensorCases.java"
BATCH_SECONDS, PASSES = 0.005, 3
# The JVM compiles a short call only after so many.
TINY_WARM_UP = 10_000


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    java = shlex.join(["java", "-cp", str(layout.TARGET / "jcuda-rs.jar")])
    parser.add_argument("--java", default=java, help="Java with our classes (default: %(default)s)")
    parser.add_argument("--out", type=Path, default=layout.TARGET / "bench/results")
    return parser.parse_args()


def _first_uses(contenders: dict[str, Contender]) -> dict[str, dict[Case, tuple[float, float]]]:
    """Most of this is compiling, so the three do it side by side."""

    def of(contender: Contender) -> dict[Case, tuple[float, float]]:
        return {case: contender.first_use(case) for case in (COPY, *CASES, *JOBS)}

    with ThreadPoolExecutor() as pool:
        return dict(zip(contenders, pool.map(of, contenders.values()), strict=True))


def _times(contenders: dict[str, Contender], case: Case) -> dict[str, float]:
    """The median of batches, which the contenders run in turn."""
    times = {}
    for name, contender in contenders.items():
        warm_up = TINY_WARM_UP if case.name.startswith("tiny") else 1
        times[name] = int(max(1, BATCH_SECONDS * warm_up / contender.seconds(case, warm_up)))
    passes = [
        {name: each.seconds(case, times[name]) / times[name] for name, each in contenders.items()}
        for _ in range(PASSES)
    ]
    return {name: median(each[name] for each in passes) for name in contenders}


def main() -> None:
    arguments = _arguments()
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "x.npy")
        # With an empty cache, a first use compiles.
        cache = f"-Djcuda.cache.dir={scratch}/cache"
        ours = Ours([*shlex.split(arguments.java), cache, str(SOURCE), str(file)])
        contenders: dict[str, Contender] = {name: Peer(its) for name, its in data(file).items()}
        contenders[OURS] = ours
        first = _first_uses(contenders)
        wrong = [
            f"{case.name}: {OURS} has {checksum}, {peer} {first[peer][case][1]}"
            for case, (_, checksum) in first[OURS].items()
            for peer in PEERS
            if not isclose(checksum, first[peer][case][1], rel_tol=case.tolerance)
        ]
        ours.warm_up()
        # The tiny cases come first, which warms the JVM further.
        seconds = {case: _times(contenders, case) for case in reversed((COPY, *CASES, *JOBS))}
        ours.stop()

    copy_rate = COPY.traffic / min(seconds[COPY].values())
    rows = []
    for case in (*CASES, *JOBS):
        share = case.traffic / seconds[case][OURS] / copy_rate
        rows.append(Row(case.name, case.target, seconds[case], first[OURS][case][0], share))

    versions = f"CuPy {cp.__version__}, PyTorch {torch.__version__}"
    hardware = f"{torch.cuda.get_device_name()}, {versions}"
    table = results.markdown(rows[: len(CASES)], rows[len(CASES) :], hardware)
    print(table, end="")
    arguments.out.mkdir(parents=True, exist_ok=True)
    (arguments.out / "tensors.md").write_text(table)
    (arguments.out / "tensors.svg").write_text(results.svg(rows))
    if wrong:
        sys.exit("\n".join(["The checksums differ:", *wrong]))


if __name__ == "__main__":
    main()
