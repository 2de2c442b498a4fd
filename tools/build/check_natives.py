"""Checks what each built library needs from the system, and what it exports.

A Linux library may need only glibc, and no newer one than the floor. A DLL may need only what is
part of Windows. Each exports JNI_OnLoad and exactly the native methods of its own classes.
"""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from tools.build.catalogue import SHIPPED, Library
from tools.build.layout import (
    HOST,
    NATIVES,
    TARGET,
    Platform,
    output,
    platform_named,
)
from tools.build.list_natives import Method, native_methods, published_methods
from tools.build.toolchain import GLIBC_FLOOR

JNI_ESCAPES = str.maketrans({".": "_", "/": "_", "_": "_1", ";": "_2", "[": "_3", "$": "_00024"})
GLIBC = re.compile(r"lib(c|m|dl|rt|pthread|util)\.so\.\d|ld-linux-[\w-]+\.so\.\d")
WINDOWS = re.compile(
    r"(kernel32|ntdll|msvcrt|advapi32|userenv|ws2_32|bcryptprimitives|api-ms-win-core-[\w-]+)\.dll",
    re.IGNORECASE,
)


@cache
def _expected_exports(library: Library) -> set[str]:
    """JCuda's own classes get long names, which end in the parameter types."""

    def short(method: Method) -> str:
        return "Java_" + f"{method.owner}.{method.name}".translate(JNI_ESCAPES)

    def long(method: Method) -> str:
        parameters = method.descriptor[1 : method.descriptor.index(")")]
        return f"{short(method)}__{parameters.translate(JNI_ESCAPES)}"

    ours = native_methods(TARGET / "classes", (library.plain_class, *library.own))
    return {"JNI_OnLoad", *map(short, ours), *map(long, published_methods(library))}


def _version(text: str) -> list[int]:
    return [int(part) for part in text.split(".")]


def _read_elf(library: Path) -> tuple[list[str], set[str]]:
    """What it needs but should not, and what it exports."""
    text = output("readelf", "--wide", "--dynamic", "--dyn-syms", library, env={"LC_ALL": "C"})
    needs = [name for name in re.findall(r"\(NEEDED\).*\[(.+)]", text) if not GLIBC.fullmatch(name)]
    for symbol, version in re.findall(r"(\w+)@GLIBC_([\d.]+)", text):
        if _version(version) > _version(GLIBC_FLOOR):
            needs.append(f"{symbol} of glibc {version}")
    # The link tolerates what glibc at the floor lacks, and leaves it without a version.
    needs += re.findall(r" GLOBAL +DEFAULT +UND (\w+)$", text, re.MULTILINE)
    return needs, set(re.findall(r" (?:GLOBAL|WEAK) +\w+ +\d+ (\w+)", text))


def _read_dll(library: Path) -> tuple[list[str], set[str]]:
    objdump = "objdump" if HOST.windows else "x86_64-w64-mingw32-objdump"
    text = output(objdump, "--private-headers", library, env={"LC_ALL": "C"})
    needs = [name for name in re.findall(r"DLL Name: (\S+)", text) if not WINDOWS.fullmatch(name)]
    table = text.partition("[Ordinal/Name Pointer] Table")[2].partition("\n\n")[0]
    return needs, set(re.findall(r"^\s*\[ *\d+].* (\w+)$", table, re.MULTILINE))


def _problems(library: Library, platform: Platform) -> Iterator[str]:
    file = NATIVES / str(platform) / library.natives_file(platform)
    needs, exports = _read_dll(file) if platform.windows else _read_elf(file)
    expected = _expected_exports(library)
    findings = {"needs": needs, "lacks": expected - exports, "also exports": exports - expected}
    for verb, names in findings.items():
        if names:
            yield f"{file.name} {verb} {', '.join(sorted(names))}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("platforms", nargs="*", default=[str(HOST)], help="default: this machine's")
    platforms = map(platform_named, parser.parse_args().platforms)
    problems = [
        line
        for platform in platforms
        for library in SHIPPED.values()
        for line in _problems(library, platform)
    ]
    if problems:
        sys.exit("\n".join(problems))


if __name__ == "__main__":
    main()
