"""The cases as CuPy's and PyTorch's users write them. TensorCases.java has ours, on the same data."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from math import prod
from pathlib import Path
from types import SimpleNamespace
from typing import Any

# None of these is needed to build or to lint, so they are imported by name.
cp, np, torch = (import_module(name) for name in ("cupy", "numpy", "torch"))
N = 100_000_000
Work = Callable[[Any], Any]


@dataclass(frozen=True)
class Case:
    name: str
    cupy: Work
    # None if it is written as for CuPy.
    pytorch: Work | None = None
    # The most that our time may be of the faster peer's.
    target: float = 1.1
    # Of a map or a reduction: how many times it must move the bytes of N floats.
    traffic: float = 0
    # How far the checksums may differ.
    tolerance: float = 1e-4


def _bits(length: int, seed: int) -> Any:
    mixed = (cp.arange(length, dtype="int64") + (seed << 32)) * 6364136223846793005
    mixed = (mixed ^ (mixed >> 29)) * 4658895280553007687
    return ((mixed >> 32) & 0x7FFFFFFF).astype("int32")


def _reals(length: int, seed: int) -> Any:
    return (_bits(length, seed) / 2147483648 - 0.5).astype("float32")


def _part(values: Any, *shape: int) -> Any:
    return values[: prod(shape)].reshape(shape)


def data(file: Path) -> dict[str, SimpleNamespace]:
    """The same memory as each peer's arrays. It also writes the file."""
    x, y, ints = _reals(N, 1), _reals(N, 2), _bits(N, 3)
    np.save(file, x.get())
    a, b, rows = _part(x, 4096, 4096), _part(y, 4096, 4096), x.reshape(-1, 128)
    general = _part(x, 2048, 2048).astype("float64")
    arrays = {
        "x": x,
        "y": y,
        "ints": ints,
        "keys": ints % 100_000,
        "few": (ints[:500_000] % 100_000).astype("int64"),
        "many": ints[:20_000_000].astype("int64") % N,
        "distinct": cp.arange(500_000, dtype="int64") * 7919 % len(rows),
        "square": x.reshape(10_000, -1),
        "odd": _part(x, 10_001, 9_999),
        "rows": rows,
        "copied": cp.zeros_like(x),
        "target": cp.zeros_like(rows),
        "a": a,
        "b": b,
        "half_a": a.astype("float16"),
        "half_b": b.astype("float16"),
        "general": general,
        "corner": general[:512, :512],
        "definite": general + general.T + 2048 * cp.eye(2048),
        "points": _reals(128_000_000, 4).reshape(-1, 128),
        "tiny": _part(x, 16, 16),
    }
    tensors = {name: torch.from_dlpack(array) for name, array in arrays.items()}
    return {
        "CuPy": SimpleNamespace(lib=cp, file=file, **arrays),
        "PyTorch": SimpleNamespace(lib=torch, file=file, **tensors),
    }


def _assign(target: Any, place: Any, values: Any) -> Any:
    target[place] = values
    return target


def _distances(d: Any) -> Any:
    return (d.points * d.points).sum(1) - 2 * (_part(d.y, 256, 128) @ d.points.T)


def _smallest(rows: Any) -> Any:
    return cp.take_along_axis(rows, cp.argpartition(rows, 10, axis=1)[:, :10], 1)


def _gelu(x: Any) -> Any:
    return 0.5 * x * (1 + cp.tanh(0.7978845608 * (x + 0.044715 * x * x * x)))


def _k_means(d: Any) -> Any:
    centres = d.points[:256]
    for _ in range(10):
        label = ((centres * centres).sum(1) - 2 * (d.points @ centres.T)).argmin(1)
        sums = d.lib.zeros_like(centres)
        if d.lib is cp:
            cp.add.at(sums, label, d.points)
        else:
            sums.index_add_(0, label, d.points)
        sums /= d.lib.bincount(label, minlength=256).clip(1)[:, None]
        centres = sums
    return centres


COPY = Case("copy", lambda d: _assign(d.copied, ..., d.x), traffic=2)
CASES = (
    Case("add", lambda d: d.x + d.y, traffic=3),
    Case("a * b + sin(a)", lambda d: d.x * d.y + d.lib.sin(d.x), traffic=3),
    Case("cast to half", lambda d: d.x.astype("float16"), lambda d: d.x.half(), traffic=1.5),
    Case("add a row, odd shape", lambda d: d.odd + d.y[:9_999], traffic=2),
    Case("add, every second", lambda d: d.x[::2] + d.y[1::2], traffic=2.5),
    Case(
        "transpose, odd shape",
        lambda d: cp.ascontiguousarray(d.odd.T),
        lambda d: d.odd.T.contiguous(),
        traffic=2,
    ),
    Case("concatenate", lambda d: d.lib.concatenate((d.square, d.y.reshape(10_000, -1)), 1)),
    # Terms of both signs leave a small sum, so its rounding shows more.
    Case("sum", lambda d: d.x.sum(), traffic=1, tolerance=1e-2),
    Case("sum of short rows", lambda d: d.rows.sum(1), traffic=1),
    Case("sum of rows, odd shape", lambda d: d.odd.sum(1), traffic=1),
    Case("sum of columns", lambda d: d.square.sum(0), traffic=1),
    Case("max of columns, odd shape", lambda d: d.lib.amax(d.odd, 0), traffic=1),
    Case("variance", lambda d: d.x.var(), lambda d: d.x.var(correction=0), traffic=1),
    Case("argmin of short rows", lambda d: d.rows.argmin(1), traffic=1),
    Case(
        "normal numbers",
        lambda _: cp.random.standard_normal(N, dtype="float32"),
        lambda _: torch.randn(N, device="cuda"),
        tolerance=1e-3,
    ),
    Case("prefix sum", lambda d: d.x.cumsum(0), tolerance=1e-2),
    Case("prefix sum of ints", lambda d: d.keys.cumsum(0)),
    Case("prefix sum of columns", lambda d: d.square.cumsum(0)),
    Case("sort ints", lambda d: cp.sort(d.ints), lambda d: d.ints.sort()[0], target=1.25),
    Case("argsort", lambda d: d.x.argsort(), target=1.25),
    Case(
        "sort rows",
        lambda d: cp.sort(d.x.reshape(-1, 1000)),
        lambda d: d.x.reshape(-1, 1000).sort()[0],
        target=1.25,
    ),
    Case(
        "10 smallest of rows",
        lambda d: _smallest(d.x.reshape(100, -1)),
        lambda d: d.x.reshape(100, -1).topk(10, largest=False)[0],
    ),
    Case("1000 largest", lambda d: d.x[d.x.argsort()[-1000:]], lambda d: d.x.topk(1000)[0]),
    Case("filter", lambda d: d.x[d.x > 0]),
    Case("unique", lambda d: d.lib.unique(d.keys)),
    Case(
        "sums by key",
        lambda d: cp.bincount(d.keys, d.x),
        lambda d: torch.zeros(100_000, device="cuda").index_add_(0, d.keys, d.x),
    ),
    Case(
        "histogram",
        lambda d: cp.histogram(d.x, 256, (-0.5, 0.5))[0],
        lambda d: d.x.histc(256, -0.5, 0.5),
    ),
    Case("take rows", lambda d: d.rows[d.few]),
    Case("take elements", lambda d: d.x[d.many]),
    Case("put rows", lambda d: _assign(d.target, d.distinct, d.rows[:500_000])),
    Case("matmul", lambda d: d.a @ d.b),
    Case("matmul of halves", lambda d: d.half_a @ d.half_b.T),
    Case(
        "matmul, batch of odd shape",
        lambda d: _part(d.x, 256, 255, 129) @ _part(d.y, 256, 129, 257),
    ),
    Case(
        "linear with GELU",
        lambda d: _gelu(d.half_a @ d.half_b.T + d.half_b[0]),
        lambda d: torch.nn.functional.gelu(
            torch.nn.functional.linear(d.half_a, d.half_b, d.half_b[0]), approximate="tanh"
        ),
        tolerance=1e-3,
    ),
    Case("solve", lambda d: d.lib.linalg.solve(d.general, d.general[0])),
    Case(
        "least squares",
        lambda d: cp.linalg.lstsq(d.general[:, :256], d.general[0], rcond=None)[0],
        lambda d: torch.linalg.lstsq(d.general[:, :256], d.general[0])[0],
    ),
    Case("Cholesky", lambda d: d.lib.linalg.cholesky(d.definite)),
    Case("QR", lambda d: d.lib.linalg.qr(d.general)[1]),
    Case("SVD", lambda d: d.lib.linalg.svd(d.corner, full_matrices=False)[1]),
    Case("eigenvectors", lambda d: d.lib.linalg.eigh(d.corner)[0]),
    Case("FFT of rows", lambda d: d.lib.fft.rfft(d.a)),
    Case(
        "FFT convolution", lambda d: d.lib.fft.irfft2(d.lib.fft.rfft2(d.a) * d.lib.fft.rfft2(d.b))
    ),
    Case(
        "read .npy",
        lambda d: cp.load(d.file),
        lambda d: torch.from_numpy(np.load(d.file)).cuda(),
    ),
)
JOBS = (
    Case(
        "vector search",
        lambda d: _smallest(_distances(d)),
        lambda d: _distances(d).topk(10, largest=False)[0],
        target=0.75,
    ),
    Case("k-means", _k_means, target=0.75, tolerance=1e-2),
    Case("tiny add", lambda d: d.tiny + d.tiny, target=0.7),
    Case("tiny sum", lambda d: d.tiny.sum(), target=0.7),
    Case("tiny matmul", lambda d: d.tiny @ d.tiny, target=0.7),
)
