"""Packs the built tests into one small folder, for a GPU machine without Java, Maven or network.

Copy the folder there and start its run.sh. Parts that have not changed are not compressed again.
"""

from __future__ import annotations

import argparse
import lzma
import shutil
import tarfile
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from tools.build import catalogue, fetch
from tools.build.layout import (
    CACHE,
    HOST,
    NATIVES,
    ROOT,
    TARGET,
    TESTBED,
    cached,
    digest,
    java_tool,
    output,
    replacing,
    report,
    run,
)

OPTIONAL_PARTS = ("nvrtc", "nvptx", "stock-nvptx", "jar")
JAVA_MODULES = "java.desktop,java.logging,jdk.compiler,jdk.management,jdk.unsupported,jdk.zipfs"
# The tests compile and run the programs on some of these pages.
PAGES = ("README.md", *(f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md")))
# A window larger than the PTX compiler, so that its second copy takes almost no room.
COMPRESSION = [{"id": lzma.FILTER_LZMA2, "preset": 5, "dict_size": 48 << 20}]
NEEDS_MAVEN = "PackageLayersTest.class"
ARCHIVE = "part.tar.xz"
# These hold nothing of ours, and so outlive `mvn clean`.
LASTING_PARTS = ("published", "nvrtc", "stock-nvptx")

# Where a file goes in the unpacked folder, and where it comes from.
Files = dict[str, Path]


def _tree(place: str, folder: Path, keep: Callable[[str], bool] = lambda _: True) -> Files:
    if not folder.is_dir():
        report(f"Leaving out {place}: there is no {folder}")
    files = (path for path in sorted(folder.rglob("*")) if path.is_file() and keep(path.name))
    return {f"{place}/{path.relative_to(folder)}": path for path in files}


def _compress(files: Files, folder: Path) -> None:
    with (
        lzma.open(folder / ARCHIVE, "w", filters=COMPRESSION) as compressed,
        tarfile.open(fileobj=compressed, mode="w") as archive,
    ):
        for place, path in files.items():
            archive.add(path, place)


def _archive(name: str, files: Files) -> Path:
    key = digest(list(files), *files.values())
    store = CACHE / "portable" if name in LASTING_PARTS else TARGET / "portable-parts"
    return cached(store / name, key, lambda to: _compress(files, to)) / ARCHIVE


def _java_runtime(jdk: Path | None) -> Path:
    jlink = jdk / "bin/jlink" if jdk else java_tool("jlink")

    def fill(folder: Path) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            home = Path(scratch, "jdk")
            slim = ["--no-header-files", "--no-man-pages", "--strip-java-debug-attributes"]
            run(jlink, f"--add-modules={JAVA_MODULES}", *slim, f"--output={home}")
            run("strip", "--strip-debug", *home.rglob("*.so"))
            _compress(_tree("jdk", home), folder)

    version = output(jlink, "--version").strip()
    return cached(CACHE / "portable" / f"jdk-{version}", digest(JAVA_MODULES), fill) / ARCHIVE


def _parts(classes: Iterable[Path], natives: Path) -> dict[str, Files]:
    """Grouped by how often they change.

    NVRTC 13 and the maths libraries are too large, so an installed toolkit serves.
    """
    nvptx = catalogue.SHIPPED["nvptx"].natives_file(HOST)
    core = {
        each.natives_file(HOST)
        for each in catalogue.PUBLISHED.values()
        if each.key not in catalogue.SIBLINGS
    }
    ours = _tree(f"target/natives/{HOST}", natives)
    ours |= _tree("target/testbed/planted", TESTBED / "planted")
    tests: Files = {"libraries.properties": catalogue.FILE}
    tests |= {page: ROOT / page for page in PAGES}
    tests |= _tree("target/classes", TARGET / "classes")
    for folder in classes:
        tests |= _tree("target/test-classes", folder, lambda name: name != NEEDS_MAVEN)
    for name in ("double", "recorder", "recorder-maths", "stand-ins"):
        tests |= _tree(f"target/testbed/{name}", TESTBED / name, lambda file: file[-2:] != ".c")
    theirs = _tree("target/testbed/stock", TESTBED / "stock", lambda name: name in core - {nvptx})
    theirs |= _tree("target/testbed/jars", TESTBED / "jars", lambda name: "natives" not in name)
    for cuda in ("cuda/12", "cuda/13"):
        theirs |= _tree(f"target/testbed/{cuda}", TESTBED / cuda, lambda name: "cudart" in name)
    nvrtc = _tree("target/testbed/cuda/12", TESTBED / "cuda/12", lambda name: "nvrtc" in name)
    nvrtc |= _tree("target/testbed/cuda/include", fetch.cuda(12) / "include")
    return {
        "tests": tests,
        "natives": {place: file for place, file in ours.items() if "NvPTX" not in place},
        "nvptx": {place: file for place, file in ours.items() if "NvPTX" in place},
        "published": theirs,
        "nvrtc": nvrtc,
        "stock-nvptx": {f"target/testbed/stock/{nvptx}": TESTBED / "stock" / nvptx},
        "jar": {
            f"target/{name}": TARGET / name for name in ("jcuda-rs.jar", "jcuda-rs-javadoc.jar")
        },
    }


def pack(
    out: Path, classes: Iterable[Path], natives: Path, without: list[str], jdk: Path | None
) -> None:
    with replacing(out) as folder:
        shutil.copy(_java_runtime(jdk), folder / "jdk.tar.xz")
        for name, files in _parts(classes, natives).items():
            if name not in without:
                shutil.copy(_archive(name, files), folder / f"{name}.tar.xz")
        shutil.copy(ROOT / "tools/test/portable_run.sh", folder / "run.sh")
        (folder / "run.sh").chmod(0o755)
    report(f"{out}: {sum(file.stat().st_size for file in out.iterdir()) / 1e6:.1f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=TARGET / "portable")
    parser.add_argument(
        "--classes",
        type=Path,
        nargs="+",
        default=[TARGET / "test-classes"],
        help="folders of compiled tests and their resources",
    )
    parser.add_argument("--natives", type=Path, default=NATIVES / str(HOST))
    parser.add_argument("--jdk", type=Path, help="the JDK to cut down (default: JAVA_HOME's)")
    parser.add_argument(
        "--without",
        nargs="*",
        choices=OPTIONAL_PARTS,
        default=["stock-nvptx", "jar"],
        help="parts to leave out (default: %(default)s)",
    )
    pack(**vars(parser.parse_args()))


if __name__ == "__main__":
    main()
