"""Fills .cache/ with NVIDIA's files and the linker, so that no CUDA toolkit is needed.

Each function returns a folder, and downloads only if that is missing or its pins have changed.
Run as a script, this fetches all that the build and the tests need on this machine.
"""

from __future__ import annotations

import shutil
import sys
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

from tools.build import download, pins
from tools.build.catalogue import CUDA_VERSIONS
from tools.build.layout import CACHE, HOST, LINUX_X86_64, Platform, cached, digest, run
from tools.build.pins import Conda, Wheel

# A package, and where in the cached folder its files go: a glob to a folder, or to a new name.
Part = tuple[Wheel | Conda, Mapping[str, str]]

LICENCE = "LICENSE.txt"
PTX_ARCHIVE = "libnvptxcompiler_static.a"
HEADER_FILES = {"nvidia/*/include/*": "include/"}
CONDA_LICENCE = {"info/licenses/**/LICENSE": LICENCE}


def _take(package: Wheel | Conda, places: Mapping[str, str], folder: Path) -> None:
    with tempfile.TemporaryDirectory(dir=folder.parent) as unpacked:
        download.unpack(package, Path(unpacked))
        for pattern, place in places.items():
            # NVRTC comes with an alternative build that nothing here loads.
            found = [path for path in Path(unpacked).glob(pattern) if ".alt." not in path.name]
            if not found:
                sys.exit(f"{package} holds no {pattern}")
            for path in found:
                moved = folder / place / path.name if place.endswith("/") else folder / place
                moved.parent.mkdir(parents=True, exist_ok=True)
                path.replace(moved)


def _gather(name: str, *parts: Part, then: Callable[[Path], None] | None = None) -> Path:
    def fill(folder: Path) -> None:
        for package, places in parts:
            _take(package, places, folder)
        if then:
            then(folder)

    return cached(CACHE / name, digest(parts), fill)


def _shared_libraries(platform: Platform) -> str:
    return "nvidia/*/bin/**/*.dll" if platform.windows else "nvidia/*/lib/*.so.*"


def cuda(major: int) -> Path:
    """The headers in include/, and this machine's NVRTC and runtime in lib/."""
    everything = {**HEADER_FILES, _shared_libraries(HOST): "lib/"}
    return _gather(
        f"cuda/{major}",
        (pins.RUNTIME[major][HOST], everything),
        (pins.NVRTC[major][HOST], everything),
        *((wheel, HEADER_FILES) for wheel in pins.HEADERS[major]),
        (pins.CCCL[major], {"targets/*/include/*": "include/"}),
    )


def linker_headers(major: int) -> Path:
    """In include/, nvJitLink's header."""
    return _gather(
        f"nvjitlink/{major}", (pins.LINKER_HEADER[major], {"**/include/*.h": "include/"})
    )


def nccl_header() -> Path:
    """In include/, NCCL's header."""
    return _gather("nccl", (pins.NCCL_HEADER, {"nvidia/nccl/include/nccl.h": "include/"}))


def nvml_headers() -> Path:
    """In include/, the headers of NVML and NVTX; and NVTX's licence."""
    nvtx = {**HEADER_FILES, "*.dist-info/licenses/License.txt": LICENCE}
    return _gather("nvml", (pins.NVML_HEADER, HEADER_FILES), (pins.NVTX_HEADER, nvtx))


def maths_headers(major: int) -> Path:
    """In include/, the headers of cuBLAS and the like. They build on those of `cuda`."""
    return _gather(
        f"maths/{major}",
        *((package, {"**/include/*.h": "include/"}) for package in pins.MATHS_HEADERS[major]),
    )


def maths_libraries(major: int) -> Path:
    parts = ((package, {"targets/*/lib/*.so.*": "./"}) for package in pins.MATHS_LIBRARIES[major])
    return _gather(f"maths-libraries/{major}", *parts)


def systemds() -> Path:
    """SystemDS.jar, and in lib/ the jars that it needs."""
    return _gather(
        "systemds", (pins.SYSTEMDS, {"systemds/SystemDS.jar": "./", "systemds/lib": "./"})
    )


def nvrtc(platform: Platform) -> Path:
    """NVRTC 12 alone, for tests on an emulated platform."""
    return _gather(
        f"nvrtc/{platform}", (pins.NVRTC[12][platform], {_shared_libraries(platform): "./"})
    )


def packaged_runtime(platform: Platform) -> Path:
    """The CUDA runtime that ships beside the natives, and its licence."""
    places = {_shared_libraries(platform): "./", "*.dist-info/licenses/License.txt": LICENCE}
    return _gather(f"cudart/{platform}", (pins.PACKAGED_RUNTIME[platform], places))


def _modernise_constructors(folder: Path) -> None:
    # lld does not run what is in .ctors, and without that the first compilation crashes.
    run("objcopy", "--rename-section", ".ctors=.init_array", folder / PTX_ARCHIVE)


def ptx_compiler(platform: Platform) -> Path:
    """The static nvPTXCompiler for a Linux platform, and its licence."""
    name = f"nvptx/{platform}"
    archive = {f"*/*/lib/{PTX_ARCHIVE}": "./"}
    if platform == LINUX_X86_64:
        part = (pins.PTX_COMPILER_12_X86, {**archive, **CONDA_LICENCE})
        return _gather(name, part, then=_modernise_constructors)
    terms = (pins.PTX_COMPILER_13_TERMS, CONDA_LICENCE)
    return _gather(name, (pins.PTX_COMPILER_13_ARM, archive), terms)


def zig() -> Path:
    """The programs `zig` and `cargo-zigbuild`."""
    return _gather(
        "zig",
        (pins.ZIG[HOST], {"ziglang/*": "./"}),
        (pins.CARGO_ZIGBUILD[HOST], {"*.data/scripts/cargo-zigbuild": "./"}),
        then=lambda folder: (folder / "cargo-zigbuild").chmod(0o755),
    )


def spare_rust() -> Path:
    """A Rust toolchain with the standard library for ARM, and its source for other targets."""

    def fill(folder: Path) -> None:
        for package in pins.SPARE_RUST:
            download.unpack(package, folder)
            shutil.rmtree(folder / "info")

    return cached(CACHE / "rust", digest(pins.SPARE_RUST), fill)


def windows_jdk() -> Path:
    return _gather("jdk/windows-x86_64", (pins.WINDOWS_JDK, {"Library/lib/jvm/*": "./"}))


def pycparser() -> Path:
    return _gather("pycparser", (pins.PYCPARSER, {"pycparser": "./"}))


def actionlint() -> Path:
    return _gather("actionlint", (pins.ACTIONLINT, {"bin/actionlint": "./"}))


def main() -> None:
    if sys.argv[1:] == ["--example"]:
        cuda(CUDA_VERSIONS[0])
        return
    for major in CUDA_VERSIONS:
        cuda(major)
        linker_headers(major)
        maths_headers(major)
        if HOST == LINUX_X86_64:
            maths_libraries(major)
    nccl_header()
    nvml_headers()
    systemds()
    packaged_runtime(HOST)
    if not HOST.windows:
        ptx_compiler(HOST)
        zig()


if __name__ == "__main__":
    main()
