"""NumPy's side of NumPyTest.

`make FOLDER` writes the operands, and prints a line for each call: the number of the case, the
method of Ops and its arguments. `check FOLDER` prints where the results differ from NumPy's.
`types` prints the type of each formula for each pair of types, or "refused".
"""

import sys
import warnings
from itertools import product
from pathlib import Path

import numpy as np

CODES = "? i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8 c16".split()
NAMES = "BOOL I8 I16 I32 I64 U8 U16 U32 U64 F16 F32 F64 C64 C128".split()
NAME_OF = {np.dtype(code): name for code, name in zip(CODES, NAMES, strict=True)}
FUNCTIONS = vars(np) | {"min": np.minimum, "max": np.maximum, "round": np.round}
ARITHMETIC = [f"a {operator} b" for operator in "+ - * / // % **".split()]
BITS = [f"a {operator} b" for operator in "& | ^ << >>".split()] + ["~a"]
ORDER = ["a < b", "a >= b", "min(a, b)", "max(a, b)", "floor(a)", "ceil(a)", "trunc(a)", "sign(a)"]
GENERAL = ["-a", "a == b", "a != b", "abs(a)", "conj(a)", "real(a)", "imag(a)", "isnan(a)"]
GENERAL += ["isinf(a)", "isfinite(a)", "where(a, a, b)", "a + 1", "a * 0.1", "2 / a"]
ANALYTIC = [f"{name}(a)" for name in "sqrt exp log sin cos".split()]
REAL = "cbrt exp2 expm1 log2 log10 log1p tan asin acos atan sinh cosh tanh asinh acosh atanh"
TRANSCENDENTAL = [f"{name}(a)" for name in REAL.split()] + ["atan2(a, b)", "hypot(a, b)"]
random = np.random.default_rng(1)


def evaluate(formula, *operands):
    return eval(formula, FUNCTIONS, dict(zip("abc", operands, strict=False)))


def values(code, *shape):
    """Integers of every size, or numbers of the normal distribution."""
    if np.dtype(code).kind in "iu":
        limits = np.iinfo(code)
        return random.integers(limits.min, limits.max, shape, code, endpoint=True)
    real = random.normal(size=shape)
    both = real + 1j * random.normal(size=shape) if code[0] == "c" else real
    return real > 0 if code == "?" else both.astype(code)


def edges(code):
    """Where functions change their ways, and a few ordinary numbers."""
    special = [0, 1, -1, 2, 3, -7, 8, 64]
    if code[0] == "f":
        special += [-0.0, 0.1, 0.5, 2.5, -1.5, np.inf, -np.inf, np.nan]
    elif code[0] in "iu":
        special = np.array(special).astype(code).tolist() + [np.iinfo(code).min, np.iinfo(code).max]
    return np.concatenate([np.array(special, code), values(code, 9)])


def maps():
    def case(formula, first, second, ulps=0):
        a, b = edges(first)[:, None], edges(second)
        if "**" in formula and second[0] == "i":
            b = b[b >= 0]
        expected = np.broadcast_to(evaluate(formula, a, b), (len(a), len(b)))
        return "map", [formula, a, b], expected, ulps

    for first, second in ("i1", "i1"), ("u2", "i4"), ("i8", "i8"), ("u4", "u4"):
        for formula in ARITHMETIC + BITS:
            yield case(formula, first, second)
    for code in "f2", "f4", "f8":
        for formula in ARITHMETIC:
            yield case(formula, code, code, 8 * ("**" in formula))
    for formula in [*ORDER, *GENERAL, "round(a)", "a * b + a", "clip(a, b, 2)"]:
        yield case(formula, "f4", "f2")
    for formula in "a < b", "a == b", "a + b", "a > -1", "abs(b)", "sign(b)":
        yield case(formula, "u8", "i8")
    for formula in "a + b", "a * b", "~a", "a // b":
        yield case(formula, "?", "?")
    for formula in ANALYTIC + TRANSCENDENTAL:
        yield case(formula, "f4", "f4", 8)
    for formula in [
        *ANALYTIC,
        "a * b",
        "a / b",
        "a ** 3",
        "a ** b",
        "abs(a)",
        "angle(a)",
        "a == b",
    ]:
        a, b = values("c16", 50), values("c8", 50)
        yield "map", [formula, a, b], evaluate(formula, a, b), 50
    yield "map", ["a == b", edges("f2"), 0.1], edges("f2") == 0.1, 0
    yield "map", ["a < b", edges("u1"), 1000], edges("u1") < 1000, 0


def reductions():
    methods = {"product": "prod", "variance": "var"}
    for index, name in enumerate(
        "sum product mean variance std min max argmin argmax any all".split()
    ):
        for code in ("f8", "i2", "c16" if index < 5 else "?"):
            x = values(code, 5, 37, 11)
            if code == "f8":
                x[1, 2, 3], x[2, 5, 3], x[4, 0, 0] = np.nan, np.inf, -np.inf
            yield name, [x, 1], getattr(np, methods.get(name, name))(x, 1), 200
    x = values("f4", 300, 70)
    yield "sampleVariance", [x, 0], x.var(0, ddof=1), 50
    yield "prefixSum", [x, 1], x.cumsum(1), 200
    for code in "u8", "c16":
        x = values(code, 3, 5000)
        yield "prefixSum", [x, 1], x.cumsum(1), 10_000
    for code in "f2", "i8", "u8":
        x = np.tile(edges(code), 300)
        yield "argsort", [x], x.argsort(kind="stable"), 0
        yield "unique", [x], np.unique(x), 0
    for code in "f4", "f8":
        x = np.round(values(code, 10_000), 1)
        yield "histogram", [x, 30, -1.3, 1.7], np.histogram(x, 30, (-1.3, 1.7))[0], 0
    keys, weights = random.integers(0, 9, 500), values("c16", 500)
    yield "sumBy", [keys, weights, 9], (keys == np.arange(9)[:, None]) @ weights, 200
    # The files' layouts.
    yield "copyOf", [np.asfortranarray(x := values("i4", 3, 4, 5))], x, 0
    for code in "i2", "f8", "c8":
        yield "copyOf", [(x := values(code, 9)).astype(f">{code}")], x, 0
    for x in np.array(2.5), np.zeros((3, 0), "u2"):
        yield "copyOf", [x], x, 0


def algebra():
    for code in "f4", "f8", "c8", "c16":
        a, b = values(code, 2, 1, 9, 9) + 5 * np.eye(9, dtype=code), values(code, 3, 9, 4)
        definite = a @ a.conj().mT
        yield "matmul", [a, b], a @ b, 100
        yield "matmul", [b[0, :, 0], b], b[0, :, 0] @ b, 100
        tall, wide = values(code, 3, 40, 30), values(code, 30, 50)
        yield "matmul", [tall, wide], tall @ wide, 200
        yield "solve", [a, b], np.linalg.solve(a, b), 500
        yield "inverse", [a], np.linalg.inv(a), 500
        yield "cholesky", [definite], np.linalg.cholesky(definite), 500
        yield "symmetricEigenvalues", [a], np.linalg.eigvalsh(a), 500
        yield "singularValues", [b], np.linalg.svdvals(b), 500
        for matrix in b[0], b[1].T, np.hstack([b[2], b[2]]), values(code, 200, 70):
            side = values(code, len(matrix))
            yield "leastSquares", [matrix, side], np.linalg.lstsq(matrix, side)[0], 2000
    a, b = values("i1", 4, 30), values("i1", 30)
    yield "matmul", [a, b], a @ b, 0
    yield "matmul", [np.zeros((2, 0)), np.zeros((0, 3))], np.zeros((2, 3)), 0
    yield "solve", [np.zeros((0, 0)), np.zeros(0)], np.zeros(0), 0
    for (suffix, rank), (real, shape) in product(
        (("", 1), ("2", 2), ("3", 3)), (("f4", (2, 4, 6, 10)), ("f8", (5, 1, 7)))
    ):
        x, z = values(real, *shape), values("c8" if real == "f4" else "c16", *shape)
        axes = range(-rank, 0)
        yield f"fft{suffix}", [x], np.fft.fftn(x, axes=axes), 500
        yield f"ifft{suffix}", [z], np.fft.ifftn(z, axes=axes), 500
        yield f"rfft{suffix}", [x], np.fft.rfftn(x, axes=axes), 500
        yield f"irfft{suffix}", [z], np.fft.irfftn(z, axes=axes), 500
        length = 5 if real == "f4" else 21
        yield f"irfft{suffix}", [z, length], np.fft.irfftn(z, (*shape[-rank:-1], length), axes), 500


def make(folder):
    for number, (method, arguments, _, _) in enumerate([*maps(), *reductions(), *algebra()]):
        words = [number, method]
        for index, argument in enumerate(arguments):
            if isinstance(argument, np.ndarray):
                np.save(folder / f"{number}-{index}.npy", argument)
                argument = f"{number}-{index}.npy"
            words.append(argument)
        print(*words, sep="\t")


def difference(expected, found, ulps):
    if (expected.dtype, expected.shape) != (found.dtype, found.shape):
        return f"{found.dtype}{found.shape} is not {expected.dtype}{expected.shape}"
    agrees = (expected == found) | ((expected != expected) & (found != found))
    if ulps and expected.dtype.kind in "fc":
        allowed = ulps * np.finfo(expected.dtype).eps * np.maximum(1, abs(expected))
        agrees |= np.isfinite(expected) & (abs(expected - found) <= allowed)
    wrong = np.argwhere(~agrees)
    return len(wrong) and f"{wrong[0]} is {found[tuple(wrong[0])]}, not {expected[tuple(wrong[0])]}"


def check(folder):
    for number, (method, arguments, expected, ulps) in enumerate(
        [*maps(), *reductions(), *algebra()]
    ):
        file = folder / f"{number}.npy"
        if file.exists() and (complaint := difference(np.asarray(expected), np.load(file), ulps)):
            print(number, method, *(getattr(each, "dtype", each) for each in arguments), complaint)


def types():
    formulas = ARITHMETIC + BITS + ORDER + GENERAL + ANALYTIC + TRANSCENDENTAL
    for formula, first, second in product(formulas, NAME_OF, NAME_OF):
        # Of the functions that NumPy has for complex numbers, the manual names those that we have.
        if formula in ORDER + TRANSCENDENTAL and "c" in (first.kind, second.kind):
            continue
        try:
            result = NAME_OF[evaluate(formula, np.ones(1, first), np.ones(1, second)).dtype]
        except TypeError:
            result = "refused"
        print(formula, NAME_OF[first], NAME_OF[second], result, sep="\t")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    {"make": make, "check": check, "types": types}[sys.argv[1]](*map(Path, sys.argv[2:]))
