"""Builds two libcudas and two libcudarts that record their calls, and invent their outputs.

Beside each library, signatures.txt gives the symbol and the parameters behind each API name.
"""

from __future__ import annotations

import re
import subprocess
from pathlib import Path

from tools.build.catalogue import CUDA_VERSIONS, LIBRARIES
from tools.build.layout import LINUX_X86_64

from . import emit
from .header import SOURCES, Headers

DRIVER = LIBRARIES["driver"].nvidia_file(LINUX_X86_64, CUDA_VERSIONS[0])
C_OPTIONS = ["-fPIC", "-pthread", "-Wall", "-Wextra", "-Werror"]
# JCuda's own natives hold a static runtime. Without these it reports that there is no driver.
WITHHELD = re.compile("cuGetProcAddress.*|cuGetExportTable")


def link(library: Path, compiler: list[str], *inputs: str | Path) -> None:
    options = ["-shared", f"-Wl,-soname,{library.name}", "-Wl,--no-undefined", "-o", str(library)]
    subprocess.run([*compiler, *C_OPTIONS, *options, *inputs], check=True)


def _library(folder: Path, key: str, version: int, *inputs: str | Path) -> None:
    headers = Headers(version, LIBRARIES[key].headers)
    functions = {
        symbol: function
        for symbol, function in headers.functions().items()
        if re.match("cu(da)?[A-Z]", symbol) and not WITHHELD.match(symbol)
    }
    folder.mkdir(parents=True, exist_ok=True)
    symbols = headers.symbols(functions)
    signatures = (f"{name} {emit.signature(functions[symbols[name]])}\n" for name in symbols)
    (folder / "signatures.txt").write_text("".join(signatures))
    source = folder / "calls.c"
    definitions = "\n".join(map(emit.definition, functions.values()))
    source.write_text(f'{headers.includes()}#include "recorder.h"\n\n{definitions}')
    library = folder / LIBRARIES[key].nvidia_file(LINUX_X86_64, version)
    link(library, headers.compiler(), source, *inputs)


def build(out: Path) -> None:
    """Fills `out` with libcuda.so.1, N/libcudart.so.N for 12 and 13, and newest/libcuda.so.1."""
    _library(out, "driver", CUDA_VERSIONS[0], *sorted(SOURCES.glob("*.c")))
    _library(out / "newest", "driver", CUDA_VERSIONS[-1], *sorted(SOURCES.glob("*.c")))
    for version in CUDA_VERSIONS:
        _library(out / str(version), "runtime", version, out / DRIVER, "-Wl,-rpath,$ORIGIN/..")
