"""Has Maven build the contenders, and packs them for a machine with no Java and no network."""

from __future__ import annotations

import os
import re
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from tools.build.layout import CACHE, TARGET, cached, digest, java_tool, run

# bench/pom.xml fills it.
FOLDER = TARGET / "bench/kit"
OUR_LIBRARIES = re.compile(r"lib(JCudaDriver|JCudaRuntime|JNvrtc|JCublas2)-12\.6\..*|libcudart.*")
MODULES = "java.base,java.logging,java.management,jdk.unsupported"


@dataclass(frozen=True)
class Kit:
    """The built contenders, and the homes of the JDKs that run them."""

    folder: Path
    jdk: Path
    ffm_jdk: Path | None


def java_version(home: Path) -> str:
    release = home / "release"
    found = release.is_file() and re.search(r'JAVA_VERSION="(.*)"', release.read_text())
    return found[1] if found else ""


def default_jdk() -> Path:
    """The one that Maven runs on."""
    javac = shutil.which(java_tool("javac"))
    if not javac:
        raise SystemExit("javac is not installed, or not on the PATH")
    return Path(javac).resolve().parent.parent


def build() -> Kit:
    run("mvn", "--batch-mode", "--quiet", "compile", "-Pbench", "--projects=bench", "--also-make")
    shutil.rmtree(FOLDER / "own", ignore_errors=True)
    shutil.copytree(TARGET / "classes", FOLDER / "own")
    ffm_jdk = os.environ.get("JAVA_HOME_25")
    return Kit(FOLDER, default_jdk(), Path(ffm_jdk) if ffm_jdk else None)


def _archive(folder: Path, file: Path) -> None:
    run("tar", "-cJf", file, "-C", folder, ".")


def _small_runtime(jdk: Path) -> Path:
    def fill(folder: Path) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            image = Path(scratch, "image")
            options = "--strip-debug", "--no-header-files", "--no-man-pages"
            run(jdk / "bin/jlink", "--add-modules", MODULES, *options, "--output", image)
            _archive(image, folder / "runtime.tar.xz")

    version = java_version(jdk)
    return cached(CACHE / "bench" / version, digest(str(jdk), MODULES), fill) / "runtime.tar.xz"


def pack(kit: Kit, natives: Path, folder: Path) -> None:
    """The natives stay loose, so that they can be swapped without packing again."""
    (folder / "natives").mkdir(parents=True, exist_ok=True)
    for file in natives.iterdir():
        if OUR_LIBRARIES.fullmatch(file.name):
            shutil.copy(file, folder / "natives")
    _archive(kit.folder, folder / "kit.tar.xz")
    shutil.copy(_small_runtime(kit.jdk), folder / "jdk.tar.xz")
    if kit.ffm_jdk:
        shutil.copy(_small_runtime(kit.ffm_jdk), folder / "ffm-jdk.tar.xz")


def unpack(folder: Path) -> Kit:
    def extract(name: str) -> Path | None:
        archive = folder.resolve() / f"{name}.tar.xz"

        def fill(place: Path) -> None:
            run("tar", "-xJf", archive, "-C", place)
            if (place / "bin/java").is_file():
                # A full JDK has this archive of classes, and starts faster for it.
                run(place / "bin/java", "-Xshare:dump", "-Xlog:disable")

        place = TARGET / "bench/unpacked" / name
        return cached(place, digest(archive), fill) if archive.is_file() else None

    with ThreadPoolExecutor() as pool:
        kit, jdk, ffm_jdk = pool.map(extract, ("kit", "jdk", "ffm-jdk"))
    if not (kit and jdk):
        raise SystemExit(f"{folder} was not made by --pack")
    return Kit(kit, jdk, ffm_jdk)
