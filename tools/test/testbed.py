"""Builds target/testbed/: all that the Java tests need besides the natives.

Maven runs this, after it has put the published jars in target/testbed/jars/.
"""

from __future__ import annotations

import shutil
import zipfile
from pathlib import Path

from tools.build import fetch, natives, toolchain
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
from tools.test import doubles, recorder

C_SOURCES = ROOT / "java/src/test/c"
TOOLS = ROOT / "tools"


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


def _build_recorder() -> None:
    def fill(folder: Path) -> None:
        report("Building the recorder")
        recorder.build(folder)

    cached(
        TESTBED / "recorder",
        digest(C_SOURCES, TOOLS / "test/recorder", TOOLS / "build/pins.py"),
        fill,
    )


def _link_real_libraries() -> None:
    folders = {str(major): fetch.cuda(major) / "lib" for major in (12, 13)}

    def fill(folder: Path) -> None:
        for name, libraries in folders.items():
            if HOST.windows:  # where a link needs a privilege
                shutil.copytree(libraries, folder / name)
            else:
                (folder / name).symlink_to(libraries)

    cached(TESTBED / "cuda", digest(folders, TOOLS / "build/pins.py"), fill)


def _unpack_stock() -> None:
    jars = sorted((TESTBED / "jars").glob(f"*-natives-*-{HOST}.jar"))

    def fill(folder: Path) -> None:
        for jar in jars:
            with zipfile.ZipFile(jar) as archive:
                for name in archive.namelist():
                    if name.endswith(".so"):
                        (folder / Path(name).name).write_bytes(archive.read(name))

    cached(TESTBED / "stock", digest([jar.name for jar in jars]), fill)


def main() -> None:
    _link_real_libraries()
    build_doubles(HOST, TESTBED)
    natives.build(HOST, TESTBED / "planted", planted=True)
    # The comparisons with stock JCuda run on this platform alone.
    if HOST == LINUX_X86_64:
        _unpack_stock()
        _build_recorder()


if __name__ == "__main__":
    main()
