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
    "ours": "jcuda-rs",
    "javacpp": "JavaCPP",
    "ffm": "FFM",
}
JCUDA = ("stock", "ours")
MAIN = ("c", *JCUDA, "javacpp", "ffm")

GROUPS = {
    "launch": "Kernel launches",
    "threads": "Eight launching threads",
    "calls": "Calls with no arrays",
    "callback": "Stream callbacks",
    "floats": "Copies of float[]",
    "bytes": "Copies of byte[]",
    "direct": "Copies of direct buffers",
    "runtime": "Copies of float[] by cudaMemcpy",
    "spaced": "Copies of float[] a millisecond apart",
    "two-cores": "With the process held to two cores",
    "pause": "Another thread's longest pause while a download waits behind a 1 s kernel",
    "program": "A whole program from a cold start",
}
DATA = {"floats": "float[]", "bytes": "byte[]", "direct": "direct buffer"}


@dataclass(frozen=True)
class Target:
    """A limit on one of the measures in report.py."""

    measure: str
    limit: float


NO_SLOWER = Target("time/stock", 1.1)
SHARE_OF_PINNED = {16 * MIB: 0.5, 256 * MIB: 0.75}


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

    @property
    def rows(self) -> tuple[str, ...]:
        if self.copy_size:
            return f"{self.title} to the device", f"{self.title} from the device"
        return (self.title,)


def size_name(size: int) -> str:
    unit, name = next(pair for pair in ((MIB, "MiB"), (KIB, "KiB"), (1, "B")) if size >= pair[0])
    return f"{size // unit} {name}"


def _launches() -> Iterator[Trial]:
    for style, wording, limit in (("prebuilt", "prebuilt", 1.1), ("fresh", "built anew", 1.15)):
        for count in (4, 12):
            request = f"launch tally{count} {style}"
            own_cost = (Target("overhead/stock", 0.2),) if count == 4 else ()
            yield Trial(
                "launch",
                f"{count} parameters, {wording}",
                request,
                targets=(Target("time/c", limit), *own_cost),
                warm_up=f"200 {request}",
                pinned=True,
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
            targets=(NO_SLOWER,),
            millis=3,
            warm_up=f"40 {request}",
            pinned=True,
            # Stock's runtime is NVIDIA's own, which does not run on the test driver.
            needs_gpu="runtime" in request,
        )


def _copy(group: str, api: str, data: str, size: int, contenders: tuple[str, ...]) -> Trial:
    share = SHARE_OF_PINNED.get(size)
    return Trial(
        group,
        f"{size_name(size)} {DATA[data]}",
        f"copy {size} {api} {data}",
        contenders,
        targets=(Target("rate/c", share), NO_SLOWER) if share else (NO_SLOWER,),
        passes=2,
        millis=4 if size < MIB else 10 if size < 64 * MIB else 30,
        warm_up=f"120 copy 4 {api} {data}",
        copy_size=size,
        needs_gpu=api == "runtime",
    )


def trials() -> list[Trial]:
    floats = [_copy("floats", "driver", "floats", size, tuple(TITLES)) for size in SWEEP]
    bytes_ = [_copy("bytes", "driver", "bytes", size, ("c", *JCUDA)) for size in SWEEP]
    two_cores = [
        replace(trial, group="two-cores", contenders=JCUDA, targets=(NO_SLOWER,))
        for trial in (*_calls(), *floats, *bytes_)
    ]
    spaced = [
        replace(
            trial,
            group="spaced",
            request=f"spaced {trial.copy_size}",
            contenders=JCUDA,
            targets=(NO_SLOWER,),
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
            targets=(Target("milliseconds", 20),),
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
        *_calls(),
        Trial(
            "callback",
            "cuLaunchHostFunc, 100 queued and drained",
            "callback",
            targets=(Target("time/c", 1.5),),
            passes=3,
            warm_up="100 callback",
        ),
        *floats,
        *bytes_,
        *(_copy("direct", "driver", "direct", size, MAIN) for size in FEW_SIZES),
        *(_copy("runtime", "runtime", "floats", size, MAIN) for size in FEW_SIZES),
        *spaced,
        *two_cores,
        *pauses,
        Trial("program", "Upload 64 MiB, 1,000 kernels, download", "program", passes=1),
    ]
