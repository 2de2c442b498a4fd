"""The pieces of Java source that all the generated classes share."""

from __future__ import annotations

import html
import re
import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from tools.build.layout import ROOT

TEMPLATES = ROOT / "java/src/templates"
MARK = "  // The generator adds its members here.\n"
PRIMITIVES = {
    "B": "byte",
    "C": "char",
    "D": "double",
    "F": "float",
    "I": "int",
    "J": "long",
    "S": "short",
    "V": "void",
    "Z": "boolean",
}


class Variable(NamedTuple):
    """A parameter or a field."""

    type: str
    name: str


def simple(name: str) -> str:
    return name.rpartition(".")[2]


def package(name: str) -> str:
    return name.rpartition(".")[0]


def file(folder: Path, name: str) -> Path:
    return folder / f"{name.replace('.', '/')}.java"


def types(descriptors: str) -> list[str]:
    """The full names of the types in a run of JVM descriptors."""
    found = re.findall(r"(\[*)(?:L([^;]+);|(\w))", descriptors)
    return [
        (name.replace("/", ".") or PRIMITIVES[letter]) + "[]" * len(depth)
        for depth, name, letter in found
    ]


def declared(variables: Iterable[Variable]) -> str:
    return ", ".join(f"{each.type} {each.name}" for each in variables)


def block(head: str, statements: Iterable[str]) -> str:
    body = textwrap.indent("".join(f"{each}\n" for each in statements), "  ")
    return f"{head} {{\n{body}}}"


def javadoc(*lines: str) -> str:
    """Text in backticks becomes code."""
    escaped = (html.escape(each, quote=False).replace("*/", "*&#47;") for each in lines)
    marked = [re.sub(r"`(.*?)`", r"<code>\1</code>", each) for each in escaped]
    return "/**\n" + "".join(f" * {each}\n" for each in marked) + " */\n"


def source(name: str, head: str, members: Iterable[str]) -> str:
    """The members go into the class's template. Without one, `head` opens the class."""
    template = file(TEMPLATES, name)
    text = f"package {package(name)};\n\n{head} {{\n{MARK}}}\n"
    if template.exists():
        text = template.read_text(encoding="utf-8")
    if text.count(MARK) != 1:
        raise SystemExit(f"{template} needs this line once: {MARK.strip()}")
    return text.replace(MARK, textwrap.indent("\n\n".join(members), "  ") + "\n")
