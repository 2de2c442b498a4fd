"""Checks what each built library needs from the system, and what it exports.

A Linux library may need only glibc, and no newer one than the floor. A DLL may need only what is
part of Windows. Each exports JNI_OnLoad and exactly the native methods of its own class.
"""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from tools.build.layout import (
    HOST,
    JCUDA_VERSION,
    NATIVES,
    TESTBED,
    Platform,
    java_tool,
    output,
    platform_named,
)
from tools.build.natives import file_name
from tools.build.toolchain import GLIBC_FLOOR

CLASSES = {
    "driver": "jcuda.driver.JCudaDriver",
    "runtime": "jcuda.runtime.JCuda",
    "nvrtc": "jcuda.nvrtc.JNvrtc",
    "nvptx": "jcuda.nvptxcompiler.JNvPTXCompiler",
}
GLIBC = re.compile(r"lib(c|m|dl|rt|pthread|util)\.so\.\d|ld-linux-[\w-]+\.so\.\d")
WINDOWS = re.compile(
    r"(kernel32|ntdll|msvcrt|advapi32|userenv|ws2_32|bcryptprimitives|api-ms-win-core-[\w-]+)\.dll",
    re.IGNORECASE,
)


def _method_name(symbol: str) -> str:
    """Drops the parameter types that end the symbol of an overloaded method."""
    return symbol.split("__")[0]


def _expected_exports(api: str) -> set[str]:
    jar = TESTBED / "jars" / f"jcuda-{JCUDA_VERSION}.jar"
    members = output(java_tool("javap"), "-private", "-cp", jar, CLASSES[api])
    methods = re.findall(r" native .* (\w+)\(", members)
    prefix = "Java_" + CLASSES[api].replace(".", "_")
    return {"JNI_OnLoad", *(f"{prefix}_{name.replace('_', '_1')}" for name in methods)}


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


def _problems(api: str, platform: Platform) -> Iterator[str]:
    library = NATIVES / str(platform) / file_name(api, platform)
    needs, symbols = _read_dll(library) if platform.windows else _read_elf(library)
    exports, expected = set(map(_method_name, symbols)), _expected_exports(api)
    findings = {"needs": needs, "lacks": expected - exports, "also exports": exports - expected}
    for verb, names in findings.items():
        if names:
            yield f"{library.name} {verb} {', '.join(sorted(names))}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("platforms", nargs="*", default=[str(HOST)], help="default: this machine's")
    platforms = map(platform_named, parser.parse_args().platforms)
    problems = [line for each in platforms for api in CLASSES for line in _problems(api, each)]
    if problems:
        sys.exit("\n".join(problems))


if __name__ == "__main__":
    main()
