"""Builds a libcuda and two libcudarts that record their calls, from NVIDIA's headers alone.

Beside each library, signatures.txt gives the symbol and the parameters behind each API name.
"""

from __future__ import annotations

import re
import subprocess
from pathlib import Path

from . import emit, header

ROOT = Path(__file__).resolve().parents[3]
SOURCES = ROOT / "java/src/test/c/recorder"
DRIVER_HEADERS = ["cuda.h", "cudaGL.h", "cudaProfiler.h"]
RUNTIME_HEADERS = ["cuda_runtime_api.h", "cuda_gl_interop.h", "cuda_profiler_api.h"]
GNU_WORDS = [
    "__attribute__(x)",
    "__asm__(x)",
    "__extension__",
    "__restrict",
    "__inline",
    "__inline__",
]
# JCuda's own natives hold a static runtime. Without these it reports that there is no driver.
WITHHELD = re.compile("cuGetProcAddress.*|cuGetExportTable")


def _compiler(version: int) -> list[str]:
    folders = [SOURCES, SOURCES.parent / "include"]
    cuda = ROOT / f".cache/cuda/{version}/include"
    return ["cc", *(f"-I{folder}" for folder in folders), "-isystem", str(cuda)]


def _preprocess(version: int, source: str, *options: str) -> str:
    command = [*_compiler(version), "-std=c99", "-E", "-P", *options, "-xc", "-"]
    command += [f"-D{word}=" for word in GNU_WORDS]
    return subprocess.run(
        command, input=source, text=True, stdout=subprocess.PIPE, check=True
    ).stdout


def _symbols(version: int, includes: str, declared: list[str]) -> dict[str, str]:
    """For each name that a C program may call, the symbol that the header makes of it."""
    macros = re.findall(r"#define (cu\w+) ", _preprocess(version, includes, "-dM"))
    probes = "".join(f'"{name}" {name}\n' for name in sorted({*macros, *declared}))
    pairs = re.findall(r'"(cu\w+)" (\w+)', _preprocess(version, includes + probes))
    return {name: symbol for name, symbol in pairs if symbol in declared}


def _link(library: Path, version: int, inputs: list[str]) -> None:
    options = ["-shared", "-fPIC", "-pthread", "-Wall", "-Wextra", "-Werror"]
    options += [f"-Wl,-soname,{library.name}", "-Wl,--no-undefined", "-o", str(library)]
    subprocess.run([*_compiler(version), *options, *inputs], check=True)


def _library(library: Path, version: int, headers: list[str], inputs: list[str]) -> None:
    includes = "".join(f"#include <{name}>\n" for name in headers)
    functions = {
        function.name: function
        for function in header.functions(_preprocess(version, includes))
        if re.match("cu(da)?[A-Z]", function.name) and not WITHHELD.match(function.name)
    }
    library.parent.mkdir(parents=True, exist_ok=True)
    symbols = _symbols(version, includes, list(functions))
    signatures = (f"{name} {emit.signature(functions[symbols[name]])}\n" for name in symbols)
    (library.parent / "signatures.txt").write_text("".join(signatures))
    source = library.parent / "calls.c"
    definitions = "\n".join(map(emit.definition, functions.values()))
    source.write_text(f'{includes}#include "recorder.h"\n\n{definitions}')
    _link(library, version, [str(source), *inputs])


def build(out: Path) -> None:
    """Fills `out` with libcuda.so.1, N/libcudart.so.N for 12 and 13, and libcublas.so.12."""
    driver = out / "libcuda.so.1"
    _library(driver, 12, DRIVER_HEADERS, sorted(map(str, SOURCES.glob("*.c"))))
    for version in (12, 13):
        runtime = out / f"{version}/libcudart.so.{version}"
        _library(runtime, version, RUNTIME_HEADERS, [str(driver), "-Wl,-rpath,$ORIGIN/.."])
    # As in NVIDIA's library, each symbol has the file's name as its version.
    cublas = [str(SOURCES / "cublas/cublas.c"), str(driver), "-Wl,--default-symver"]
    _link(out / "libcublas.so.12", 12, cublas)
