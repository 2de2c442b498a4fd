"""Builds a recording stand-in for each library that a sibling calls or needs.

These functions know nothing but their parameters: a test tells them what to read and write.
For each sibling, <key>.txt has a line for each name that a C program may call:

    name symbol return:type:shape parameter:type:shape ...

The type is the header's name for it. The shape is `v` for void or an opaque struct, `i`, `f` or
`s` and a size for an integer, a float or a struct, or a mark and the shape that it points to:
`<` if that is const, `[` if the parameter has brackets, and else `*`. A struct's members follow
it, each as `,name@offset`. In the folder of each version, gone.txt names the symbols that it lacks.
"""

from __future__ import annotations

import re
import shutil
import subprocess
from pathlib import Path

from tools.build.catalogue import CUDA_VERSIONS, MATHS, Library
from tools.build.layout import LINUX_X86_64, TESTBED

from .core import C_OPTIONS, DRIVER, link
from .header import Array, Declaration, Function, Headers, Pointer, Record, Scalar, Type

SIZES = {"char": 1, "short": 2, "int": 4, "long": 8, "float": 4, "double": 8}
OLDEST = CUDA_VERSIONS[0]


def _round_up(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment


def _layout(kind: Type) -> tuple[int, int, str]:
    """The size and alignment on x86-64, and where a struct's members are."""
    if isinstance(kind, Array):
        size, alignment, _ = _layout(kind.element)
        return size * kind.length, alignment, ""
    if not isinstance(kind, Record):
        size = SIZES[kind.name] if isinstance(kind, Scalar) else 8
        return size, size, ""
    end, widest, members = 0, 1, ""
    for member in kind.members:
        size, alignment, _ = _layout(member.type)
        start = 0 if kind.is_union else _round_up(end, alignment)
        end, widest = max(end, start + size), max(widest, alignment)
        members += f",{member.name}@{start}"
    return _round_up(end, widest), widest, members


def _shape(kind: Type) -> str:
    if isinstance(kind, Pointer):
        return ("<" if kind.to_const else "[" if kind.bracketed else "*") + _shape(kind.target)
    if isinstance(kind, Function) or kind == Scalar("void"):
        return "v"
    size, _, members = _layout(kind)
    if isinstance(kind, Scalar):
        return ("f" if kind.name in ("float", "double") else "i") + str(size)
    return f"s{size}{members}" if size else "v"


def _values(function: Declaration) -> list[Declaration]:
    """The result and the parameters, of which a header may leave some without a name."""
    assert isinstance(function.type, Function)
    return [
        Declaration(each.name or f"argument{position}", each.type, each.spelled)
        for position, each in enumerate([function.type.result, *function.type.parameters])
    ]


def _passed_as(kind: Type) -> str:
    """The only structs that these libraries take by value are those of vector_types.h."""
    if isinstance(kind, Record):
        return f"struct {kind.tag}"
    return kind.name if isinstance(kind, Scalar) else "void*"


def _definition(function: Declaration) -> str:
    result, *parameters = _values(function)
    declared = ", ".join(f"{_passed_as(each.type)} {each.name}" for each in parameters)
    arguments = "".join(f"ARGUMENT({each.name}), " for each in parameters)
    body = f"recorder_call(__func__, NULL, 0, {arguments}NULL);"
    if result.type != Scalar("void"):
        body = f"recorder_call(__func__, &reply_, sizeof reply_, {arguments}NULL);"
        body = f"{_passed_as(result.type)} reply_; {body} return reply_;"
    return f"{_passed_as(result.type)} {function.name}({declared or 'void'}) {{ {body} }}\n"


def _owner(symbol: str) -> str:
    """The key of the library that has it. A function's name starts with that."""
    keys = (each.key for each in MATHS if symbol.lower().startswith(each.key))
    return max(keys, key=len, default="")


def _compile(source: str, compiled: Path) -> None:
    command = [*Headers(OLDEST, ()).compiler(), *C_OPTIONS, "-c", "-o", str(compiled), "-xc", "-"]
    text = f'#include <vector_types.h>\n#include "recorder.h"\n{source}'
    subprocess.run(command, input=text, text=True, check=True)


def prepare(sibling: Library, out: Path) -> None:
    """The slow part: fills `out` with what follows from one sibling's headers."""
    headers = Headers(OLDEST, sibling.headers)
    declared = headers.functions().items()
    functions = {name: each for name, each in declared if _owner(name).startswith(sibling.calls)}
    with (out / f"{sibling.key}.txt").open("w") as file:
        for name, symbol in headers.symbols(functions).items():
            values = _values(functions[symbol])
            words = (f"{each.name}:{each.spelled}:{_shape(each.type)}" for each in values)
            print(name, symbol, *words, file=file)
    for owner in set(map(_owner, functions)):
        own = (each for name, each in functions.items() if _owner(name) == owner)
        _compile("".join(map(_definition, own)), out / f"{owner}.o")
    # No declaration has changed since CUDA 12, so it is enough to see which are gone.
    for version in CUDA_VERSIONS:
        mentioned = re.findall(r"(\w+)\s*\(", Headers(version, sibling.headers).preprocess())
        (out / f"{version}.gone").write_text("\n".join(functions.keys() - mentioned))


def _sonames(library: Library, version: int) -> set[str]:
    """Stock's natives may be linked to an older one."""
    file = library.nvidia_file(LINUX_X86_64, version)
    if version != OLDEST or not library.published:
        return {file}
    stock = TESTBED / "stock" / library.natives_file(LINUX_X86_64)
    pattern = re.escape(file.rstrip("0123456789")).encode() + rb"\d+"
    return {file, *(name.decode() for name in re.findall(pattern, stock.read_bytes()))}


def assemble(prepared: list[Path], core: Path, out: Path) -> None:
    """Fills out/12 and out/13. The libraries keep their log in the libcuda in `core`."""

    def named(pattern: str) -> list[Path]:
        return [file for folder in prepared for file in folder.glob(pattern)]

    for signatures in named("*.txt"):
        shutil.copy(signatures, out)
    script, empty = out / "versions", out / "empty.o"
    _compile("void recorder_nothing(void) {}", empty)
    # Two siblings may declare the same function.
    common: list[str | Path] = [empty, core / DRIVER, f"-Wl,-z,muldefs,--version-script={script}"]
    for version in CUDA_VERSIONS:
        folder = out / str(version)
        folder.mkdir()
        gone = sorted(
            {name for file in named(f"{version}.gone") for name in file.read_text().split()}
        )
        (folder / "gone.txt").write_text("".join(f"{name}\n" for name in gone))
        hidden = "".join(f"{name};" for name in ["recorder_nothing", *gone])
        for library in MATHS:
            probe = f"-Wl,--defsym={library.probe}=recorder_nothing"
            own = [str(file) for file in named(f"{library.key}.o")] or [probe]
            for soname in _sonames(library, version):
                # As in NVIDIA's libraries, each symbol has the file's name as its version.
                script.write_text(f"{soname} {{ global: *; local: {hidden} }};")
                link(
                    folder / soname, ["cc"], *own, *common, f"-Wl,-rpath,$ORIGIN/../../{core.name}"
                )
                for part in library.parts:
                    link(folder / re.sub(r"^\w+", f"lib{part}", soname), ["cc"], empty)
    script.unlink()
    empty.unlink()
