"""Builds target/testbed/: all that the Java tests need besides the natives.

Maven runs this, after it has put the published jars in target/testbed/jars/.
"""

from __future__ import annotations

import shutil
from collections.abc import Callable
from pathlib import Path

from tools.build import fetch, natives, toolchain
from tools.build.catalogue import CUDA_VERSIONS
from tools.build.layout import (
    HOST,
    LINUX_X86_64,
    ROOT,
    TESTBED,
    Platform,
    cached,
    digest,
    report,
)
from tools.test import doubles, published, recorder, stand_ins

C_SOURCES = ROOT / "java/src/test/c"
TOOLS = ROOT / "tools"
# The libraries that PanicTest calls.
PLANTED = ("driver", "runtime")


def build_doubles(platform: Platform, testbed: Path) -> None:
    """Under `testbed`, the stand-ins for NVIDIA's libraries."""
    fetch.cuda(12)
    fetch.cuda(13)
    compiler = toolchain.c_compiler(platform)

    def fill(folder: Path) -> None:
        report(f"Building the test doubles for {platform}")
        doubles.build(folder, compiler, platform.windows)

    key = digest(C_SOURCES, TOOLS / "test/doubles.py", TOOLS / "build/pins.py", compiler)
    cached(testbed / "double", key, fill)


def _build_stand_ins() -> None:
    compiler = toolchain.c_compiler(HOST)
    key = digest(stand_ins.SOURCES, TOOLS / "test/stand_ins.py", stand_ins.MATHS, compiler)
    cached(TESTBED / "stand-ins", key, lambda folder: stand_ins.build(folder, compiler))


def _link_real_libraries(name: str, libraries: Callable[[int], Path]) -> None:
    folders = {str(major): libraries(major) for major in CUDA_VERSIONS}

    def fill(folder: Path) -> None:
        for major, source in folders.items():
            if HOST.windows:  # where a link needs a privilege
                shutil.copytree(source, folder / major)
            else:
                (folder / major).symlink_to(source.resolve())

    cached(TESTBED / name, digest(folders, TOOLS / "build/pins.py"), fill)


def main() -> None:
    published.write_cudnn_jar()
    for major in CUDA_VERSIONS:
        fetch.linker_headers(major)
        fetch.maths_headers(major)
    fetch.nccl_header()
    _link_real_libraries("cuda", lambda major: fetch.cuda(major) / "lib")
    build_doubles(HOST, TESTBED)
    natives.build_unoptimised(PLANTED, TESTBED / "planted", "--features=jcuda-bind/planted-panic")
    # The comparisons with stock JCuda run on this platform alone.
    if HOST == LINUX_X86_64:
        _link_real_libraries("maths", fetch.maths_libraries)
        published.unpack_stock_natives()
        recorder.build()
        _build_stand_ins()


if __name__ == "__main__":
    main()
