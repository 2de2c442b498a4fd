"""Reads the types and functions that NVIDIA's headers declare, through `cc -E` and pycparser."""

from __future__ import annotations

import importlib
import re
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from tools.build import fetch
from tools.build.layout import ROOT

SOURCES = ROOT / "java/src/test/c/recorder"
# pycparser knows only standard C.
GNU_WORDS = ["__attribute__(x)", "__asm__(x)", "__extension__", "__restrict", "__inline"]
GNU_WORDS += ["__inline__"]
GNU_TYPES = "typedef void *__builtin_va_list; typedef long double _Float128;\n"
SCALARS = ("void", "char", "short", "double", "float", "long")


@dataclass
class Scalar:
    """One of SCALARS, or `int`. The sign is left out."""

    name: str


@dataclass
class Pointer:
    target: Type
    to_const: bool
    # Whether it is a parameter that was written as an array.
    bracketed: bool = False


@dataclass
class Array:
    element: Type
    # 0 unless it is a plain number.
    length: int


@dataclass
class Record:
    """A struct or a union. One without members is opaque."""

    tag: str
    is_union: bool
    members: list[Declaration] = field(default_factory=list)


@dataclass
class Function:
    result: Declaration
    parameters: list[Declaration]


Type = Scalar | Pointer | Array | Record | Function


@dataclass
class Declaration:
    name: str
    type: Type
    # The type's name as the header has it, without qualifiers and stars.
    spelled: str
    # The whole declaration, of a function only.
    text: str = ""


@cache
def _pycparser(module: str) -> Any:
    sys.path.insert(0, str(fetch.pycparser()))
    return importlib.import_module(f"pycparser.{module}")


def _spelling(node: Any) -> str:
    while hasattr(node, "type"):
        node = node.type
    return str(node.names[-1] if hasattr(node, "names") else node.name or "")


class _Types:
    """Turns pycparser's nodes into the types above."""

    def __init__(self) -> None:
        self.typedefs: dict[str, Type] = {}
        self.records: dict[str, Record] = {}

    def declaration(self, node: Any) -> Declaration:
        return Declaration(node.name or "", self.of(node.type), _spelling(node))

    def of(self, node: Any) -> Type:
        match type(node).__name__:
            case "TypeDecl":
                return self.of(node.type)
            case "IdentifierType":
                basic = next((name for name in SCALARS if name in node.names), "int")
                return self.typedefs.get(node.names[0], Scalar(basic))
            case "Enum":
                return Scalar("int")
            case "PtrDecl":
                return self.pointer(node)
            case "ArrayDecl":
                length = getattr(node.dim, "value", "")
                return Array(self.of(node.type), int(length) if length.isdigit() else 0)
            case "FuncDecl":
                return self.function(node)
        return self.record(node)

    def pointer(self, node: Any, bracketed: bool = False) -> Pointer:
        return Pointer(self.of(node.type), "const" in getattr(node.type, "quals", ()), bracketed)

    def function(self, node: Any) -> Function:
        parameters = []
        for each in node.args.params if node.args else ():
            if hasattr(each, "type"):  # An ellipsis has none.
                parameters.append(self.declaration(each))
                if type(each.type).__name__ == "ArrayDecl":
                    parameters[-1].type = self.pointer(each.type, bracketed=True)
        result = Declaration("return", self.of(node.type), _spelling(node))
        return Function(result, [each for each in parameters if each.type != Scalar("void")])

    def record(self, node: Any) -> Record:
        record = Record(node.name or "", type(node).__name__ == "Union")
        if record.tag:
            record = self.records.setdefault(record.tag, record)
        if node.decls:
            # A bit field has no address, and no call of JCuda's has one.
            record.members = [self.declaration(each) for each in node.decls if not each.bitsize]
        return record


@dataclass(frozen=True)
class Headers:
    """Some header files of one major version of CUDA, read together."""

    version: int
    files: tuple[str, ...]

    def compiler(self) -> list[str]:
        command = ["cc", f"-I{SOURCES}", f"-I{SOURCES.parent / 'include'}"]
        for folder in (fetch.cuda(self.version), fetch.maths_headers(self.version)):
            command += ["-isystem", str(folder / "include")]
        return command

    def includes(self) -> str:
        return "".join(f"#include <{name}>\n" for name in self.files)

    def preprocess(self, further: str = "", *options: str) -> str:
        command = [*self.compiler(), "-std=c99", "-E", "-P", *options, "-xc", "-"]
        command += [f"-D{word}=" for word in GNU_WORDS]
        return subprocess.run(
            command, input=self.includes() + further, text=True, stdout=subprocess.PIPE, check=True
        ).stdout

    def functions(self) -> dict[str, Declaration]:
        """Those that are declared and not defined, by symbol."""
        source = GNU_TYPES + re.sub(r"(?m)^\s*#.*", "", self.preprocess())
        types, found = _Types(), {}
        for node in _pycparser("c_parser").CParser().parse(source).ext:
            if type(node).__name__ == "Typedef":
                types.typedefs[node.name] = types.of(node.type)
            elif type(node).__name__ == "Decl":
                declaration = types.declaration(node)
                if isinstance(declaration.type, Function):
                    declaration.text = _pycparser("c_generator").CGenerator().visit(node)
                    found[node.name] = declaration
        return found

    def symbols(self, declared: Iterable[str]) -> dict[str, str]:
        """For each name that a C program may call, the symbol that the headers make of it."""
        known = set(declared)
        macros = re.findall(r"#define (cu\w+) ", self.preprocess("", "-dM"))
        probes = "".join(f'"{name}" {name}\n' for name in sorted({*macros, *known}))
        pairs = re.findall(r'"(cu\w+)" (\w+)', self.preprocess(probes))
        return {name: symbol for name, symbol in pairs if symbol in known}
