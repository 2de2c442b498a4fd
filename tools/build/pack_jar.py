"""Packs jcuda-rs.jar: the published JCuda classes, our own, and the natives of every platform.

The same input gives the same bytes.
"""

from __future__ import annotations

import argparse
import hashlib
import re
import zipfile
import zlib
from pathlib import Path

from tools.build import natives
from tools.build.layout import JCUDA_VERSION, PLATFORMS, ROOT, Platform, files_under

CUDA_RUNTIME = re.compile(r"libcudart\.so\.\d+|cudart64_\d+\.dll")
REPLACED_CLASSES = re.compile(r"jcuda/LibUtils(\$.*)?\.class")
# Text that is in a library if NVIDIA's PTX compiler is linked into it.
PTX_COMPILER_MARK = b"Cuda compilation tools"
KEY_DIGITS = 32
TIMESTAMP = (1980, 2, 1, 0, 0, 0)
UNIX = 3

# A path in the jar, and its content.
Entries = dict[str, bytes]


def project_version() -> str:
    cargo_toml = (ROOT / "Cargo.toml").read_text(encoding="utf-8")
    return str(re.findall(r'^version = "(.+)"', cargo_toml, re.MULTILINE)[0])


def manifest() -> bytes:
    attributes = {
        "Manifest-Version": "1.0",
        "Main-Class": "jcuda.rs.check.SelfCheck",
        "Automatic-Module-Name": "jcuda",
        "Enable-Native-Access": "ALL-UNNAMED",
        "Implementation-Title": "jcuda-rs",
        "Implementation-Version": project_version(),
        "Specification-Title": "JCuda",
        "Specification-Version": JCUDA_VERSION,
    }
    lines = [f"{name}: {value}\r\n" for name, value in attributes.items()]
    return "".join([*lines, "\r\n"]).encode()


def entries_under(folder: Path, prefix: str = "") -> Entries:
    files = files_under(folder)
    return {prefix + file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def published_classes(jar: Path) -> Entries:
    with zipfile.ZipFile(jar) as archive:
        names = (name for name in archive.namelist() if name.endswith(".class"))
        return {name: archive.read(name) for name in names if not REPLACED_CLASSES.fullmatch(name)}


def native_files(platform: Platform, folder: Path) -> Entries:
    """The four libraries and NVIDIA's runtime, but not the aliases for older JCuda versions."""
    names = [natives.file_name(api, platform) for api in natives.LIBRARIES]
    missing = [name for name in names if not (folder / name).is_file()]
    if missing:
        raise SystemExit(f"{folder} lacks {', '.join(missing)}; build it again, or delete it")
    names += [file.name for file in folder.iterdir() if CUDA_RUNTIME.fullmatch(file.name)]
    return {name: (folder / name).read_bytes() for name in sorted(names)}


def index(files: Entries) -> bytes:
    """What jcuda.rs.loader.Bundle reads: a key for the content, then each size and checksum."""
    digest = hashlib.sha256()
    lines = []
    for name, content in files.items():
        lines.append(f"{name} {len(content)} {zlib.crc32(content)}\n")
        digest.update(lines[-1].encode() + content)
    return "".join([f"{digest.hexdigest()[:KEY_DIGITS]}\n", *lines]).encode()


def check_nvidia_terms(platform: Platform, folder: Path) -> None:
    if not files_under(folder / "licenses" / "nvidia"):
        raise SystemExit(f"{folder} lacks licenses/nvidia, without which it may not be shipped")
    nvptx = folder / natives.file_name("nvptx", platform)
    if platform.windows and PTX_COMPILER_MARK in nvptx.read_bytes():
        raise SystemExit(f"{nvptx} holds nvPTXCompiler, which may be shipped for Linux only")


def platform_entries(platform: Platform, folder: Path) -> Entries:
    files = native_files(platform, folder)
    check_nvidia_terms(platform, folder)
    files["index"] = index(files)
    entries = {f"META-INF/jcuda-rs/{platform}/{name}": data for name, data in files.items()}
    return entries | entries_under(folder / "licenses", f"META-INF/licenses/{platform}/")


def write_jar(entries: Entries, out: Path) -> None:
    # Class path scanners need entries for folders, and JarInputStream needs the manifest first.
    folders = {name[: slash.end()] for name in entries for slash in re.finditer("/", name)}
    first = {"META-INF/": b"", "META-INF/MANIFEST.MF": manifest()}
    rest = {name: entries.get(name, b"") for name in sorted({*folders, *entries} - set(first))}
    out.parent.mkdir(parents=True, exist_ok=True)
    partial = out.with_name(out.name + ".part")
    with zipfile.ZipFile(partial, "w") as jar:
        for name, content in (first | rest).items():
            entry = zipfile.ZipInfo(name, TIMESTAMP)
            entry.create_system = UNIX
            entry.external_attr = (0o40755 if entry.is_dir() else 0o100644) << 16
            jar.writestr(entry, content, zipfile.ZIP_DEFLATED if content else zipfile.ZIP_STORED)
    partial.replace(out)


def pack(classes: Path, published_jar: Path, natives_root: Path, out: Path) -> None:
    """Writes `out`, with one platform for each folder of `natives_root`."""
    platforms = [each for name, each in PLATFORMS.items() if (natives_root / name).is_dir()]
    if not platforms:
        raise SystemExit(f"{natives_root} holds no natives; `mvn package` builds them")
    entries = published_classes(published_jar) | entries_under(classes)
    for platform in platforms:
        entries |= platform_entries(platform, natives_root / str(platform))
    write_jar(entries, out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("classes", "published_jar", "natives_root", "out"):
        parser.add_argument(name, type=Path)
    pack(**vars(parser.parse_args()))


if __name__ == "__main__":
    main()
