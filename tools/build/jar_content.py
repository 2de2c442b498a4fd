"""Lays out jcuda-rs.jar for Maven to pack: the classes, and every built platform's natives."""

from __future__ import annotations

import hashlib
import shutil
import sys
import zlib
from pathlib import Path

from tools.build.catalogue import SHIPPED
from tools.build.layout import NATIVES, PLATFORMS, TARGET, Platform, files_under, replacing

# Text that is in a library if NVIDIA's PTX compiler is linked into it.
PTX_COMPILER_MARK = b"Cuda compilation tools"
KEY_DIGITS = 32


def _native_files(platform: Platform, folder: Path) -> list[Path]:
    """Our libraries and NVIDIA's runtime, but not the aliases for older JCuda versions."""
    files = [folder / library.natives_file(platform) for library in SHIPPED.values()]
    if missing := [file.name for file in files if not file.is_file()]:
        sys.exit(f"{folder} lacks {', '.join(missing)}; build it again, or delete it")
    return sorted([*files, *folder.glob("*cudart*")])


def _index(files: list[Path]) -> bytes:
    """What jcuda.rs.internal.loader reads: a key for the content, then each size and checksum."""
    digest = hashlib.sha256()
    lines = []
    for file in files:
        content = file.read_bytes()
        lines.append(f"{file.name} {len(content)} {zlib.crc32(content)}\n")
        digest.update(lines[-1].encode() + content)
    return "".join([f"{digest.hexdigest()[:KEY_DIGITS]}\n", *lines]).encode()


def _check_nvidia_terms(platform: Platform, folder: Path) -> None:
    if not files_under(folder / "licenses" / "nvidia"):
        sys.exit(f"{folder} lacks licenses/nvidia, without which it may not be shipped")
    nvptx = folder / SHIPPED["nvptx"].natives_file(platform)
    if platform.windows and PTX_COMPILER_MARK in nvptx.read_bytes():
        sys.exit(f"{nvptx} holds nvPTXCompiler, which may be shipped for Linux only")


def _add_platform(platform: Platform, content: Path) -> None:
    folder = NATIVES / str(platform)
    files = _native_files(platform, folder)
    _check_nvidia_terms(platform, folder)
    packed = content / "jcuda/rs/natives" / str(platform)
    packed.mkdir(parents=True)
    for file in files:
        shutil.copy(file, packed)
    (packed / "index").write_bytes(_index(files))
    shutil.copytree(folder / "licenses", content / "META-INF/licenses" / str(platform))


def main() -> None:
    platforms = [each for name, each in PLATFORMS.items() if (NATIVES / name).is_dir()]
    if not platforms:
        sys.exit(f"{NATIVES} holds no natives; `mvn package` builds them")
    with replacing(TARGET / "jar-content") as content:
        shutil.copytree(TARGET / "classes", content, dirs_exist_ok=True)
        for platform in platforms:
            _add_platform(platform, content)


if __name__ == "__main__":
    main()
