"""Reads the generator's data. CONTRIBUTING.md says what each file is for."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Any

from tools.build.catalogue import Library
from tools.build.layout import ROOT

from . import java
from .java import Variable

PUBLISHED = ROOT / "java/src/published"
STATUS = "status"


@dataclass(frozen=True)
class Parameter:
    type: str
    name: str
    meaning: str
    is_filled: bool


@dataclass(frozen=True)
class Call:
    """A row. Its `facts` are its attributes that concern Java, each with its arguments."""

    owner: str
    name: str
    name_in_c: str
    doc: str
    parameters: list[Parameter]
    result: str
    is_status: bool
    is_published: bool
    facts: dict[str, list[str]]

    @property
    def arguments(self) -> str:
        return ", ".join(each.name for each in self.parameters)

    def head(self, modifiers: str, suffix: str = "") -> str:
        parameters = java.declared(Variable(each.type, each.name) for each in self.parameters)
        return f"{modifiers} {self.result} {self.name}{suffix}({parameters})"


@dataclass(frozen=True)
class Member:
    """Of a struct. It has a length if it is an array in C too."""

    variable: Variable
    length: int


@dataclass(frozen=True)
class Api:
    library: Library
    calls: list[Call]
    handles: list[str]
    structs: dict[str, list[Member]]
    constants: dict[str, dict[str, int]]


@dataclass(frozen=True)
class Published:
    """What JCuda 12.6.0 fixed about a class. Types of its own package have no package here."""

    base: str = ""
    constants: dict[str, int] = field(default_factory=dict)
    # Members, or the class itself.
    deprecated: list[str] = field(default_factory=list)
    # What stringFor gives where that is not the first constant's name, and for no constant.
    names: dict[str, str] = field(default_factory=dict)
    unknown: str = ""
    # Whether stringFor lists bits.
    flags: bool = False
    fields: list[str] = field(default_factory=list)
    constructors: list[str] | None = None
    # The first line of toFormattedString.
    heading: str = ""
    # The class that asConst returns.
    constant_form: str = ""


def published() -> dict[str, Published]:
    return {
        f"{file.stem}.{name}": Published(**facts)
        for file in sorted(PUBLISHED.glob("*.json"))
        for name, facts in json.loads(file.read_text(encoding="utf-8")).items()
    }


def _published_types(library: Library) -> dict[str, list[str]]:
    """Of each method's parameters and result. Compiled programs link to these."""
    listing = ROOT / "src" / library.key / "natives.txt"
    lines = listing.read_text(encoding="utf-8").splitlines() if library.published else []
    natives = (line.split() for line in lines)
    return {name.replace("Native", ""): java.types(descriptor) for _, name, descriptor in natives}


def _call(key: str, row: dict[str, Any], fixed: dict[str, list[str]]) -> Call:
    name, result, listed = java.simple(key), row.pop("result"), row.pop("parameters")
    own = "".join(each[1] for each in listed) + ("I" if result == STATUS else result)
    *kinds, returned = fixed.get(name) or java.types(own)
    parameters = [
        Parameter(kind, each[0], each[2] if len(each) > 2 else "", "filled" in each[3:])
        for kind, each in zip(kinds, listed, strict=True)
    ]
    in_c, doc = row.pop("in_c", name), row.pop("doc", "")
    owner, is_status = java.package(key), result == STATUS
    return Call(owner, name, in_c, doc, parameters, returned, is_status, name in fixed, row)


def _member(name: str, descriptor: str, length: int = 0) -> Member:
    return Member(Variable(java.types(descriptor)[0], name), length)


def read(library: Library) -> Api:
    data = json.loads((ROOT / "src" / library.key / "api.json").read_text(encoding="utf-8"))
    fixed = _published_types(library)
    return Api(
        library,
        [_call(key, row, fixed) for key, row in data["calls"].items()],
        list(data["handles"]),
        {name: [_member(*each) for each in members] for name, members in data["structs"].items()},
        {name: dict(pairs) for name, pairs in data["constants"].items()},
    )
