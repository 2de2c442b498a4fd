"""The pieces of Java source that all the generated classes share."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple


class Variable(NamedTuple):
    """A parameter or a field. Its type has no package."""

    type: str
    name: str


def simple(name: str) -> str:
    return name.rpartition(".")[2]


def declared(parameters: Iterable[Variable]) -> str:
    return ", ".join(f"{each.type} {each.name}" for each in parameters)


def indented(members: Iterable[str]) -> str:
    return re.sub(r"(?m)^(?=.)", "  ", "\n\n".join(members)) + "\n"


def imports(package: str) -> str:
    others = (each for each in ("jcuda", "jcuda.driver", "jcuda.runtime") if each != package)
    return "".join(f"import {each}.*;\n" for each in others)


def source(name: str, purpose: str, members: Iterable[str], base: str = "") -> str:
    package = name.rpartition(".")[0]
    extends = f" extends {base}" if base not in ("", "Object") else ""
    return (
        f"package {package};\n\n{imports(package)}\n/** {purpose} */\n"
        f"public class {simple(name)}{extends} {{\n{indented(members)}}}\n"
    )
