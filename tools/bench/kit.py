"""Builds all that the benchmark runs, and packs it for a machine with no Java and no network."""

from __future__ import annotations

import os
import re
import shutil
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from tools.build import download, fetch
from tools.build.layout import CACHE, LINUX_X86_64, ROOT, TARGET, cached, digest, java_tool, run

SOURCES = ROOT / "java/src/bench"
COPY_PLUGIN = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy"
ARTIFACTS = {
    "org.jcuda:jcuda:12.6.0:jar": (
        "370c8d22172baabb3c76ef3a3685cfc4ace2145469b811ce3f227bbbcfa9fe42"
    ),
    "org.jcuda:jcuda-natives:12.6.0:jar:linux-x86_64": (
        "5f0e60b0de0f1415060445136517f4a97565ae62fc49f21582b433e6aa0f4469"
    ),
    "org.jcuda:jcublas:12.6.0:jar": (
        "5b6b5e02feccdc56e896840baf1a04f2c8f0747dbedbd05ed2817ed2f898ced2"
    ),
    "org.bytedeco:cuda:12.9-9.10-1.5.12:jar": (
        "7f5df2004bca53a4c4543bbda670d7ca15cf2bafc06a8fc476fdccdfe60d7849"
    ),
    "org.bytedeco:cuda:12.9-9.10-1.5.12:jar:linux-x86_64": (
        "b3c433b34f524bf73c9155fbb178c0c2d86cdfd40fb7894eb883e6996d4b086a"
    ),
    "org.bytedeco:javacpp:1.5.12:jar": (
        "898f636c1fcb092c3810587ed847b033946799bb56eefec9d4c088a780bf36fe"
    ),
    "org.bytedeco:javacpp:1.5.12:jar:linux-x86_64": (
        "b20c8f1b5da22b0015faad73500130c53544757eab0c5945c8bcdc1fac050714"
    ),
}
# Of all the libraries in those jars, only the driver's and the runtime's are used.
USED_LIBRARIES = {
    "stock": re.compile(r"libJCuda(Driver|Runtime)-12\.6\..*\.so"),
    "javacpp": re.compile(r"libjni(cudart|javacpp)\.so"),
}
OUR_LIBRARIES = re.compile(r"lib(JCudaDriver|JCudaRuntime|JNvrtc|JCublas2)-12\.6\..*|libcudart.*")
JAVA, JAVA_FOR_FFM = 17, 25
JAVAC_OPTIONS = ("-Xlint:all", "-Werror")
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


def _default_jdk() -> Path:
    javac = shutil.which(java_tool("javac"))
    if not javac:
        raise SystemExit("javac is not installed, or not on the PATH")
    return Path(javac).resolve().parent.parent


def _find_jdk(major: int) -> Path | None:
    announced = [Path(home) for name, home in os.environ.items() if name.startswith("JAVA_HOME")]
    for home in (_default_jdk(), *announced, *sorted(Path("/usr/lib/jvm").glob("*"))):
        if java_version(home).split(".")[0] == str(major) and (home / "bin/javac").is_file():
            return home.resolve()
    return None


def _fetch_peers(folder: Path) -> None:
    for name in ("jars", *USED_LIBRARIES):
        (folder / name).mkdir()
    for artifact, sha256 in ARTIFACTS.items():
        with tempfile.TemporaryDirectory() as name:
            scratch = Path(name)
            options = f"-Dartifact={artifact}", f"-DoutputDirectory={scratch}"
            # The preset's manifest names javacpp.jar, without a version.
            run("mvn", "-q", "-B", COPY_PLUGIN, *options, "-Dmdep.stripVersion", cwd=scratch)
            [jar] = scratch.glob("*.jar")
            download.verify(jar, sha256)
            if artifact.endswith(":jar"):
                shutil.copy(jar, folder / "jars")
            else:
                _extract_libraries(jar, folder)


def _extract_libraries(jar: Path, folder: Path) -> None:
    with zipfile.ZipFile(jar) as archive:
        for entry in archive.namelist():
            name = Path(entry).name
            for contender, pattern in USED_LIBRARIES.items():
                if pattern.fullmatch(name):
                    (folder / contender / name).write_bytes(archive.read(entry))


def _compile_java(jdk: Path, release: int, package: str, folder: Path) -> None:
    classes = folder / "classes"
    classes.mkdir(exist_ok=True)
    sources = sorted((SOURCES / "java" / package).glob("*.java"))
    paths = "-cp", f"{classes}:{folder}/own:{folder}/jars/*", "-d", classes
    run(jdk / "bin/javac", "--release", str(release), *JAVAC_OPTIONS, *paths, *sources)


def build() -> Kit:
    jdk, ffm_jdk = _find_jdk(JAVA) or _default_jdk(), _find_jdk(JAVA_FOR_FFM)
    peers = cached(CACHE / "bench/peers", digest(ARTIFACTS, USED_LIBRARIES), _fetch_peers)
    headers = fetch.cuda(12) / "include"
    runtime = fetch.packaged_runtime(LINUX_X86_64) / "libcudart.so.12"
    own_classes = TARGET / "classes"
    if not own_classes.is_dir():
        run("mvn", "-q", "-B", "compile")

    def fill(folder: Path) -> None:
        shutil.copytree(peers, folder, dirs_exist_ok=True)
        shutil.copy(SOURCES / "kernels.ptx", folder)
        shutil.copy(runtime, folder)
        shutil.copytree(own_classes, folder / "own")
        _compile_java(jdk, JAVA, "jcudars/bench", folder)
        if ffm_jdk:
            _compile_java(ffm_jdk, JAVA_FOR_FFM, "jcudars/bench/ffm", folder)
        options = "-O2", "-Wall", "-Wextra", "-Werror", "-pthread", f"-isystem{headers}"
        run("cc", *options, SOURCES / "c/plain.c", "-o", folder / "plain", "-ldl")

    key = digest(SOURCES, Path(__file__), runtime, own_classes, str(jdk), str(ffm_jdk))
    return Kit(cached(TARGET / "bench/kit", key, fill), jdk, ffm_jdk)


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
