"""Reads the types and functions that a preprocessed C header declares.

Only shapes matter here. Sizes and offsets are left to the compiler of the generated code.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field

QUALIFIERS = {"typedef", "extern", "static", "inline", "const", "volatile", "restrict"}
BASIC = {"void", "char", "short", "int", "long", "float", "double", "signed", "unsigned"}
CLOSERS = {"(": ")", "[": "]", "{": "}"}


@dataclass
class Scalar:
    name: str


@dataclass
class Pointer:
    target: Type
    to_const: bool


@dataclass
class Array:
    element: Type


@dataclass
class Record:
    """A struct or a union. One without members is opaque."""

    tag: str
    is_union: bool
    members: list[Declaration] = field(default_factory=list)


@dataclass
class Function:
    result: Type
    parameters: list[Declaration]


Type = Scalar | Pointer | Array | Record | Function


@dataclass
class Declaration:
    name: str
    type: Type
    text: str


class _Parser:
    def __init__(self, source: str) -> None:
        self.tokens: list[str] = re.findall(r"\w+|\.\.\.|\S", re.sub(r"(?m)^#.*", "", source))
        self.position = 0
        self.typedefs: dict[str, Type] = {}
        self.records: dict[str, Record] = {}

    def peek(self) -> str:
        return self.tokens[self.position]

    def take(self) -> str:
        self.position += 1
        return self.tokens[self.position - 1]

    def accept(self, token: str) -> bool:
        return self.peek() == token and bool(self.take())

    def skip_group(self) -> None:
        closer = CLOSERS[self.take()]
        while not self.accept(closer):
            if self.peek() in CLOSERS:
                self.skip_group()
            else:
                self.take()

    def tagged(self, keyword: str) -> Type:
        tag = "" if self.peek() == "{" else self.take()
        if keyword == "enum":
            if self.peek() == "{":
                self.skip_group()
            return Scalar("int")
        record = Record(tag, keyword == "union")
        if tag:
            record = self.records.setdefault(tag, record)
        if self.accept("{"):
            while not self.accept("}"):
                record.members += self.statement()
        return record

    def specifiers(self) -> tuple[Type, bool]:
        found: Type | None = None
        const = False
        while True:
            token = self.peek()
            if token in QUALIFIERS:
                const |= self.take() == "const"
            elif token in BASIC:
                found = Scalar(self.take())
            elif token in ("struct", "union", "enum"):
                found = self.tagged(self.take())
            elif found is None:
                found = self.typedefs.get(self.take(), Scalar(token))
            else:
                return found, const

    def declarator(self, base: Type, const: bool, start: int) -> Declaration:
        while self.accept("*"):
            base, const = Pointer(base, const), self.accept("const")
        is_function_pointer = self.accept("(") and self.accept("*")
        name = self.take() if self.peek().isidentifier() else ""
        if is_function_pointer:
            self.take()
        if self.accept("("):
            base = Function(base, self.parameters())
        while self.peek() == "[":
            self.skip_group()
            base = Array(base)
        if is_function_pointer:
            base = Pointer(base, False)
        return Declaration(name, base, " ".join(self.tokens[start : self.position]))

    def parameters(self) -> list[Declaration]:
        found = []
        while not self.accept(")"):
            start = self.position
            found.append(self.declarator(*self.specifiers(), start))
            self.accept(",")
        return [parameter for parameter in found if parameter.text != "void"]

    def statement(self) -> list[Declaration]:
        start = self.position
        base, const = self.specifiers()
        found = [self.declarator(base, const, start)]
        while self.accept(","):
            found.append(self.declarator(base, const, start))
        if self.peek() == "{":
            self.skip_group()
            return []
        if self.accept(":"):
            # A bit field has no address, and no call of JCuda's has one.
            found = []
        while self.take() != ";":
            pass
        if self.tokens[start] == "typedef":
            self.typedefs.update((each.name, each.type) for each in found)
            return []
        return found


def functions(source: str) -> list[Declaration]:
    """The functions that the source declares without defining them, each once."""
    parser = _Parser(source)
    found = {}
    while parser.position < len(parser.tokens):
        for declaration in parser.statement():
            if isinstance(declaration.type, Function):
                found[declaration.name] = declaration
    return list(found.values())
