"""Reads rows, structs and handles from the Rust sources, and gives their Java types.

The declaration tests compare the result with the types that the Rust compiler finds.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from tools.build.catalogue import SHIPPED

from .java import Variable, simple

NUMBERS = {
    "u8": "byte",
    "u16": "short",
    "i32": "int",
    "u32": "int",
    "f32": "float",
    "f64": "double",
    **dict.fromkeys(("i64", "u64", "usize"), "long"),
}
# What the vocabulary of crates/bind is in Java. `{}` stands for the type that it is given.
MEANINGS = {
    "{}": "ReadGraph Option Queue Copied Retained Exact Required Fresh Added Filled Chosen",
    "{}[]": "List OutList Numbers OutNumbers Items CudaItems",
    "{}[][]": "OutCudaList",
    "long[]": "InOutCount",
    "CUtensorMap": "OutMap InOutMap",
    "byte[]": "ImageBytes",
    "String": "Text Path",
    "String[]": "OutText OutChars OptionList",
    "JITOptions": "JitOptions",
    "Pointer": "ValueIn ValueOut ValueInOut HostIn HostOut HostInOut Device Image LinkInput KernelArgs Extra PointerField"
    " Shareable OutShareable",
}
JAVA_TYPES = {rust: form for form, names in MEANINGS.items() for rust in names.split()}
# Members that have no field of their own.
UNSEEN = ("Reserved", "Inline")
ROW = re.compile(r"(?:#\[.*?]\s*)*(\w+)(?: = \w+)?\((.*?)\)", re.DOTALL)


@dataclass
class Row:
    name: str
    parameters: list[Variable]
    # The row's own comment, and the version of CUDA that it needs.
    doc: str


@dataclass
class Member:
    variable: Variable
    # Of a member that is an array.
    length: str


@dataclass
class Declarations:
    """Each by the full name of its Java class."""

    rows: dict[str, list[Row]] = field(default_factory=dict)
    structs: dict[str, dict[str, Member]] = field(default_factory=dict)
    handles: list[str] = field(default_factory=list)


def _split(text: str, separator: str, nesting: str = "([{") -> Iterator[str]:
    """The parts between those separators that are outside all brackets."""
    closing, depth, start = nesting.translate(str.maketrans("([{<", ")]}>")), 0, 0
    for index, letter in enumerate(text + separator):
        depth += (letter in nesting) - (letter in closing)
        if letter == separator and depth <= 0:
            if text[start:index].strip():
                yield text[start:index].strip()
            depth, start = 0, index + 1


def _blocks(macro: str, text: str) -> Iterator[str]:
    """What each use of the macro encloses."""
    for start in re.finditer(rf"\b{macro}! ?[{{(]", text):
        depth, end = 1, start.end()
        while depth:
            depth += (text[end] in "{(") - (text[end] in "})")
            end += 1
        # What another macro writes is for published classes.
        if "$" not in text[start.end() : end]:
            yield text[start.end() : end - 1]


class _Crate:
    def __init__(self, folder: Path) -> None:
        files = [file.read_text(encoding="utf-8") for file in sorted(folder.rglob("*.rs"))]
        self.files = [re.sub(r"(?<!/)//(?!/).*", "", text) for text in files]
        self.everywhere = self._aliases("\n".join(self.files))
        self.aliases = self.everywhere

    @staticmethod
    def _aliases(text: str) -> dict[str, str]:
        found = dict(re.findall(r"\btype (\w+)(?:<'a>)? =\s*(.*);", text))
        found |= dict(re.findall(r'\benum (\w+) = "[\w/]*/(\w+)"', text))
        carried = re.findall(r"(?m)(?:union!\(|^ +)(\w+) in (\w+)", text)
        return found | {name: found.get(carrier, carrier) for name, carrier in carried}

    def __iter__(self) -> Iterator[str]:
        """The text of each file, while its own names for types come first."""
        for text in self.files:
            self.aliases = self.everywhere | self._aliases(text)
            yield text

    def java(self, rust: str, seen: tuple[str, ...] = ()) -> str:
        rust = rust.replace("'a, ", "").replace("<'a>", "").strip()
        if array := re.fullmatch(r"\[(\w+); \w+]", rust):
            return NUMBERS[array[1]] + "[]"
        name, _, rest = rust.partition("<")
        if not rest and name in self.aliases and name not in (*seen, *JAVA_TYPES):
            return self.java(self.aliases[name], (*seen, name))
        if not rest:
            return NUMBERS.get(name) or JAVA_TYPES.get(name, name)
        inner = self.java(next(_split(rest[:-1], ",", "<[")), seen)
        if "{}" in JAVA_TYPES.get(name, ""):
            return JAVA_TYPES[name].format(inner)
        # Any other passes its value by address, and a number then travels in an array.
        return inner + "[]" * (inner in NUMBERS.values())

    def variables(self, text: str) -> Iterator[tuple[str, Variable]]:
        """Each with its Rust type."""
        for each in _split(text, ",", "<"):
            name, _, rust = each.removeprefix("r#").partition(":")
            yield rust.strip(), Variable(self.java(rust), name)


def _without_rules(text: str) -> str:
    while (shorter := re.sub(r"\[[^\[\]]*]", "", text)) != text:
        text = shorter
    return text


def _read_rows(crate: _Crate, block: str, published: set[str]) -> Iterator[Row]:
    for text in _split(re.sub(r"#!\[.*]", "", block.replace(";\n", "\0\n")), "\0"):
        doc = " ".join(re.findall(r"/// (.*)", text))
        if since := re.search(r"#\[since\((.*?)\)]", text):
            doc += f" It needs CUDA {since[1]}."
        row = ROW.match(_without_rules(re.sub(r"///.*|#\[.*]", "", text)).strip())
        if row and f"{row[1]}Native" not in published:
            yield Row(row[1], [each for _, each in crate.variables(row[2])], doc.strip())


def _read_structs(crate: _Crate, block: str, into: Declarations) -> None:
    package = block.split('"')[1].replace("/", ".")
    layouts = re.findall(
        r"(\w+)(?: in (\w+))? \{(.*?)}", re.sub(r"///.*|#\[.*?]", "", block), re.DOTALL
    )
    for name, carrier, body in layouts:
        members = into.structs.setdefault(f"{package}.{crate.java(carrier) or name}", {})
        for rust, variable in crate.variables(body):
            if not rust.startswith(UNSEEN):
                length = re.search(r"; (\d+)]", rust)
                members[variable.name] = Member(variable, length[1] if length else "")


def read(folders: dict[str, Path], published: set[str]) -> Declarations:
    """Takes the folder of each key of the catalogue. The published natives are left out."""
    found = Declarations()
    for key, folder in folders.items():
        crate, classes = _Crate(folder), SHIPPED[key].classes + SHIPPED[key].own
        for text in crate:
            for block in _blocks("natives", text):
                named = re.search(r"#!\[class\((\w+)\)]", block)
                owner = next(each for each in classes if not named or simple(each) == named[1])
                found.rows.setdefault(owner, []).extend(_read_rows(crate, block, published))
            for block in _blocks("structs", text):
                _read_structs(crate, block, found)
            for block in _blocks("handles", text):
                package = block.split('"')[1].replace("/", ".")
                found.handles += [f"{package}.{name}" for name in re.findall(r"(\w+)\(", block)]
    return found
