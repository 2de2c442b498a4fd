"""Builds the test doubles of libcuda, libcudart and NCCL, against NVIDIA's headers."""

from __future__ import annotations

import argparse
import shlex
from pathlib import Path

from tools.build import fetch, layout

SOURCES = layout.ROOT / "java/src/test/c/double"
FLAGS = ["-std=gnu11", "-O2", "-g", "-shared", "-Wall", "-Wextra", "-Werror"]
RUNTIME_VERSIONS = (12, 13)


def link_options(library: Path, windows: bool) -> list[str]:
    if windows:
        return ["-static-libgcc", "-Wl,--export-all-symbols"]
    # A runtime finds the driver one folder up, unless a libcuda.so.1 is loaded already.
    return [
        "-fPIC",
        "-pthread",
        f"-Wl,-soname,{library.name}",
        "-Wl,-Bsymbolic",
        "-Wl,-rpath,$ORIGIN/..",
    ]


def build(out: Path, cc: list[str], windows: bool) -> None:
    """Leaves the driver in `out`, each runtime in a folder named for its version, and nccl/."""

    def compile_library(library: Path, part: str, cuda: int, *libraries: Path) -> None:
        library.parent.mkdir(parents=True, exist_ok=True)
        headers: list[str | Path] = ["-isystem", fetch.cuda(cuda) / "include"]
        inputs: list[Path] = [*sorted((SOURCES / part).glob("*.c")), *libraries]
        layout.run(*cc, *FLAGS, *headers, *inputs, *link_options(library, windows), "-o", library)

    driver = out / ("nvcuda.dll" if windows else "libcuda.so.1")
    compile_library(driver, "driver", 12)
    for version in RUNTIME_VERSIONS:
        name = f"cudart64_{version}.dll" if windows else f"libcudart.so.{version}"
        compile_library(out / str(version) / name, "runtime", version, driver)
    if not windows:
        compile_library(out / "nccl/libnccl.so.2", "nccl", 12, driver)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", nargs="?", type=Path, default=layout.TESTBED / "double")
    parser.add_argument("--cc", default="cc", help="the C compiler's command line")
    parser.add_argument("--windows", action="store_true", help="the compiler makes DLLs")
    arguments = parser.parse_args()
    build(arguments.out, shlex.split(arguments.cc), arguments.windows)


if __name__ == "__main__":
    main()
