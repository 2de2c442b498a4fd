"""What is measured, by whom, for how long, and against which targets."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

KIB, MIB = 1 << 10, 1 << 20
SWEEP = tuple(4**power for power in range(1, 15))
FEW_SIZES = (4 * KIB, MIB, 16 * MIB, 256 * MIB)

TITLES = {
    "c": "Plain C",
    "pageable": "C, pageable",
    "stock": "Stock",
    "release": "Earlier release",
    "natives": "Natives alone",
    "ours": "jcuda-rs",
    "stock25": "Stock, Java 25",
    "ours25": "jcuda-rs, Java 25",
    "javacpp": "JavaCPP",
    "ffm": "FFM",
}
JCUDA = ("stock", "ours")
ON_JAVA_25 = ("stock25", "ours25", "ffm")
# Copies differ by the Java version, since G1 lets an array be pinned from Java 22 on.
COPIERS = ("stock", "release", "ours", "stock25", "ours25")
OUR_NATIVES = ("release", "natives", "ours")
MAIN = ("c", *JCUDA, "javacpp", "ffm")

GROUPS = {
    "launch": "Kernel launches",
    "threads": "Eight launching threads",
    "blas": "Small calls of cuBLAS",
    "api": "The Java API",
    "calls": "Calls with no arrays",
    "callback": "Stream callbacks",
    "floats": "Copies of float[]",
    "means": "Copies of float[], mean times",
    "bytes": "Copies of byte[]",
    "direct": "Copies of direct buffers",
    "runtime": "Copies of float[] by cudaMemcpy",
    "spaced": "Copies of float[] a millisecond apart",
    "shapes": "Copies of float[] in other shapes, mean times",
    "blas-copies": "Copies of float[] by cuBLAS, mean times",
    "company": "Copies of float[] beside other threads",
    "cpu": "Processor time of an upload and a download of float[]",
    "busy": "Copies of float[] beside twice as many busy threads as cores",
    "two-cores": "With the process held to two cores",
    "pause": "Another thread's longest pause while a download waits behind a 1 s kernel",
    "program": "A whole process, from a cold start",
}
DATA = {"floats": "float[]", "bytes": "byte[]", "direct": "direct buffer"}


@dataclass(frozen=True)
class Target:
    """A limit on one of the measures in report.py."""

    measure: str
    limit: float


NO_SLOWER = Target("time/stock", 1.1)
NEAR_STOCK = Target("time/stock", 1.25)
NEAR_RELEASE = Target("time/release", 1.1)
NEAR_STOCK_ON_25 = Target("time25/stock", 1.2)
SHORT_PAUSE = Target("milliseconds", 25)
SHAPES = {
    "queued": "asynchronous",
    "pitched": "2D",
    "volume": "3D",
    "array": "CUDA array",
    "runtime_pitched": "cudaMemcpy2D",
}


@dataclass(frozen=True)
class Trial:
    """One request, put to each contender in turn. A copy gives two figures, all else one."""

    group: str
    title: str
    request: str
    contenders: tuple[str, ...] = MAIN
    targets: tuple[Target, ...] = ()
    passes: int = 5
    millis: int = 15
    # Sent once to each process and not recorded, so that the JIT is done before timing starts.
    warm_up: str = ""
    copy_size: int = 0
    # Keeps each contender's calling thread on the same core, which removes most of the drift.
    pinned: bool = False
    every_round: bool = True
    needs_gpu: bool = False
    directions: tuple[str, ...] = ("to the device", "from the device")
    # Whether the figure is the time to move `copy_size` bytes, and so gives a rate.
    is_rate: bool = True
    # What plain C and the natives alone are asked, if they have no such case themselves.
    yardstick: str = ""

    @property
    def hosts_of_c(self) -> tuple[str, ...]:
        """These run C's loop in their own process, batch by batch with theirs."""
        is_paired = self.pinned and {"c", "ours"} <= {*self.contenders}
        return tuple(name for name in self.contenders if is_paired and name in OUR_NATIVES)

    @property
    def processes(self) -> tuple[str, ...]:
        return tuple(name for name in self.contenders if name != "c" or not self.hosts_of_c)

    def request_for(self, contender: str) -> str:
        yardstick = self.yardstick or self.request
        if contender in self.hosts_of_c:
            return f"{self.request} beside {yardstick}"
        return yardstick if contender in ("c", "natives") else self.request

    @property
    def rows(self) -> tuple[str, ...]:
        if self.copy_size:
            return tuple(f"{self.title} {direction}" for direction in self.directions)
        return (self.title,)


def size_name(size: int) -> str:
    unit, name = next(pair for pair in ((MIB, "MiB"), (KIB, "KiB"), (1, "B")) if size >= pair[0])
    return f"{size // unit} {name}"


def _queued(
    group: str, title: str, request: str, contenders: tuple[str, ...], *targets: Target
) -> Trial:
    """A call of a few microseconds."""
    warm_up = f"200 {request}"
    return Trial(
        group, title, request, contenders, targets, 7, millis=20, warm_up=warm_up, pinned=True
    )


def _own(group: str, title: str, case: str, target: Target, yardstick: str = "") -> Trial:
    trial = _queued(group, title, f"own {case}", ("c", "ours") if yardstick else ("ours",), target)
    return replace(trial, needs_gpu=True, yardstick=yardstick)


def _launches() -> Iterator[Trial]:
    near_c, as_before = Target("time/c", 1.05), Target("natives/release", 1.05)
    everyone = (*MAIN, "release", "natives")
    for count, fresh in ((4, Target("time/c", 1.08)), (12, Target("time/ffm", 1))):
        title, request = f"{count} parameters", f"launch tally{count}"
        for style, wording, contenders, target in (
            ("prebuilt", "prebuilt", everyone, near_c),
            ("fresh", "built anew", everyone, fresh),
            ("extended", "cuLaunchKernelEx", ("c", "ours"), near_c),
        ):
            details = f"{title}, {wording}", f"{request} {style}", contenders
            trial = _queued("launch", *details, target, as_before)
            yield replace(trial, yardstick=f"extended tally{count}" * (style == "extended"))


def _blas() -> Iterator[Trial]:
    for title, call in (("cublasSaxpy of 256", "saxpy"), ("cublasSgemm of 16 by 16", "sgemm")):
        yield _queued("blas", title, f"call {call}", ("c", *OUR_NATIVES), Target("time/c", 1.08))


def _ordering(near_c: Target) -> Iterator[Trial]:
    title = "A checked launch, with other arrays than the last"
    yield _own("api", title, "alternating", near_c, "launch tally4")
    yield _own("api", "What a change of stream adds", "switch", Target("microseconds", 5))
    for case, wording in (("zeroed", "4 KiB of zeroes"), ("output", "a 4 KiB output")):
        title = f"Allocating {wording}, a launch, and closing"
        yield replace(_own("api", title, f"temporary {case}", near_c, "launch tally4"), targets=())
    yield _own("api", "Two streams copy and work on 16 slices", "overlap", near_c, "overlap")
    for things, counts in (("arrays", (2_000, 200_000)), ("streams", (1_000, 10_000))):
        for count in counts:
            title = f"Making, using and closing each of {count:,} open {things}"
            trial = _own("api", title, f"{things} {count}", near_c)
            warm_up = f"1 own {things} {counts[0]}"
            yield replace(trial, targets=(), passes=1, warm_up=warm_up, every_round=False)


def _api() -> Iterator[Trial]:
    near_c = Target("time/c", 1.1)
    yield _own("api", "A checked launch, 4 arguments", "checked", near_c, "launch tally4")
    for size in (4 * KIB, 256 * MIB):
        title = f"Allocating and closing {size_name(size)}"
        yield _own("api", title, f"allocate {size}", Target("microseconds", 6))
    yield from _ordering(near_c)
    cached = _own("api", "A cached kernel, in a new JVM", "cached", Target("milliseconds", 10))
    yield replace(cached, passes=1, pinned=False)
    yield _own("api", "A kernel that is loaded already", "loaded", Target("microseconds", 5))
    for size in FEW_SIZES:
        plain = _copy("api", "driver", "floats", size, ("natives", "ours"))
        yield replace(
            plain,
            request=f"own copy {size}",
            yardstick=plain.request,
            warm_up=f"50 own copy {size}",
            targets=(Target("time/natives", 1.1),),
            needs_gpu=True,
        )


def _calls() -> Iterator[Trial]:
    for title, request in (
        ("cuCtxGetDevice", "device driver"),
        ("cudaGetDevice", "device runtime"),
        ("cudaSetDevice", "select runtime"),
        ("cuStreamSynchronize, idle", "synchronize"),
    ):
        yield Trial(
            "calls",
            title,
            request,
            (*MAIN, "release"),
            targets=(NO_SLOWER, NEAR_RELEASE),
            millis=3,
            warm_up=f"40 {request}",
            pinned=True,
            # Stock's runtime is NVIDIA's own, which does not run on the test driver.
            needs_gpu="runtime" in request,
        )


def _handles() -> Iterator[Trial]:
    for title, case in (
        ("cuMemAlloc and cuMemFree", "memory"),
        ("cuEventCreate and cuEventDestroy", "event"),
        ("cuStreamCreate and cuStreamDestroy", "stream"),
        ("cuCtxPushCurrent and cuCtxPopCurrent", "context"),
        ("cuEventRecord", "record"),
    ):
        trial = _queued(
            "calls", title, f"call {case}", (*JCUDA, "release"), NO_SLOWER, NEAR_RELEASE
        )
        yield replace(trial, millis=5, warm_up=f"100 call {case}")


def _copy_targets(size: int) -> tuple[Target, ...]:
    return NEAR_STOCK if size < 4 * MIB else NEAR_RELEASE, NEAR_STOCK_ON_25


def _floats(size: int) -> Trial:
    trial = _copy("floats", "driver", "floats", size, tuple(TITLES))
    limit = {16 * MIB: 1.9, 256 * MIB: 1.5}.get(size)
    return replace(trial, targets=(*trial.targets, Target("time25/c", limit))) if limit else trial


def _copy(group: str, api: str, data: str, size: int, contenders: tuple[str, ...]) -> Trial:
    return Trial(
        group,
        f"{size_name(size)} {DATA[data]}",
        f"copy {size} {api} {data}",
        contenders,
        targets=_copy_targets(size),
        passes=2,
        millis=4 if size < MIB else 10 if size < 64 * MIB else 30,
        warm_up=f"120 copy 4 {api} {data}",
        copy_size=size,
        needs_gpu=api == "runtime",
    )


def _case(group: str, title: str, name: str, size: int, detail: str = "") -> Trial:
    request = f"case {name} {size} {detail}".strip()
    return Trial(
        group,
        f"{size_name(size)}, {title}",
        request,
        COPIERS,
        targets=_copy_targets(size),
        passes=2,
        millis=10,
        warm_up=f"1 {request}",
        copy_size=size,
        needs_gpu=True,
    )


def _shapes() -> Iterator[Trial]:
    for shape, title in SHAPES.items():
        for size in (2 * MIB, 4 * MIB, 16 * MIB, 64 * MIB):
            trial = _case("shapes", title, "shape", size, shape)
            linear = f"copy {size} driver floats"
            yield replace(trial, contenders=("c", *COPIERS), yardstick=linear)
    yield _case("shapes", "256 B of each 16 KiB", "shape", MIB, "columns")
    yield _case("shapes", "through one buffer", "shape", 256 * MIB, "foreign")
    for shape, other in (("to_pinned", "pinned memory"), ("to_array", "another array")):
        trial = _case("shapes", "on the host", "shape", 64 * MIB, shape)
        yield replace(trial, directions=(f"to {other}", f"from {other}"))


def _blas_copies() -> Iterator[Trial]:
    for size in (MIB, 16 * MIB, 256 * MIB):
        trial = _case("blas-copies", "a vector", "shape", size, "blas")
        yield replace(trial, contenders=("release", "ours", "ours25"), targets=(NEAR_RELEASE,))


def _company() -> Iterator[Trial]:
    yield _case("company", "a thread's first cudaMemcpy", "first", 256 * MIB)
    pause = _case("company", "another thread's pause in that call", "first", 256 * MIB, "pause")
    yield replace(pause, targets=(SHORT_PAUSE,), is_rate=False)
    yield replace(_case("company", "beside 10 ms kernels", "beside", 256 * MIB), passes=1)
    yield replace(_case("company", "each of 64 threads", "crowd", 8 * MIB), passes=1)
    full = _case("company", "beside a kernel that fills the GPU", "full", 64 * MIB)
    yield replace(full, targets=(Target("time/stock", 1), Target("time25/stock", 1)))


def _processor_times() -> Iterator[Trial]:
    for size in (MIB, 4 * MIB, 16 * MIB, 256 * MIB):
        yield replace(
            _case("cpu", "up and down", "cpu", size),
            targets=(Target("time/stock", 2), Target("time25/stock", 2)),
            passes=1,
            millis=300,
            directions=("at most each millisecond",),
            is_rate=False,
        )


def _busy() -> Iterator[Trial]:
    for size in (256 * KIB, MIB, 4 * MIB, 64 * MIB):
        trial = _case("busy", "mean", "busy", size)
        yield replace(trial, passes=1, millis=250 if size > 4 * MIB else 100, warm_up="")


def trials() -> list[Trial]:
    floats = [_floats(size) for size in SWEEP]
    means = [_case("means", "linear", "mean", size) for size in SWEEP if size >= 4 * KIB]
    bytes_ = [_copy("bytes", "driver", "bytes", size, ("c", *COPIERS)) for size in SWEEP]
    two_cores = [
        replace(
            trial,
            group="two-cores",
            title=f"{trial.title}, busy" if trial.group == "busy" else trial.title,
            contenders=COPIERS if trial.copy_size else JCUDA,
        )
        for trial in (*_calls(), *means, *_busy())
    ]
    spaced = [
        replace(
            trial,
            group="spaced",
            request=f"spaced {trial.copy_size}",
            contenders=COPIERS,
            millis=20,
        )
        for trial in floats
        if 64 * KIB <= trial.copy_size <= 16 * MIB
    ]
    pauses = [
        Trial(
            "pause",
            f"{size_name(size)} float[]",
            f"pause {size}",
            (*JCUDA, "javacpp"),
            targets=(SHORT_PAUSE,),
            passes=1,
            warm_up=f"1 copy {size} driver floats",
            every_round=False,
            needs_gpu=True,
        )
        for size in (4 * KIB, 16 * MIB)
    ]
    return [
        *_launches(),
        Trial(
            "threads",
            "Each finished launch, 4 parameters built anew",
            "threads 8",
            passes=2,
            millis=50,
            warm_up="50 threads 8",
        ),
        *_blas(),
        *_api(),
        *_calls(),
        *_handles(),
        Trial(
            "callback",
            "cuLaunchHostFunc, 100 queued and drained",
            "callback",
            targets=(Target("time/c", 1.5),),
            passes=3,
            warm_up="100 callback",
        ),
        *floats,
        *means,
        *bytes_,
        *(_copy("direct", "driver", "direct", size, MAIN) for size in FEW_SIZES),
        *(_copy("runtime", "runtime", "floats", size, MAIN) for size in FEW_SIZES),
        *spaced,
        *_shapes(),
        *_blas_copies(),
        *_company(),
        *_processor_times(),
        *_busy(),
        *two_cores,
        *pauses,
        Trial(
            "program", "Make a context and load a kernel", "start", (*JCUDA, "release"), passes=1
        ),
        Trial("program", "Upload 64 MiB, 1,000 kernels, download", "program", passes=1),
    ]
