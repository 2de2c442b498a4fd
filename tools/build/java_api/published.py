"""The members of the published jar's classes, as `javap` shows them."""

from __future__ import annotations

import re
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

from tools.build.layout import TARGET, cached, digest, java_tool, output

from .java import Variable, simple


@dataclass
class Method:
    name: str
    # Empty for a constructor.
    result: str
    parameters: list[Variable]
    is_native: bool
    is_public: bool
    is_deprecated: bool


@dataclass
class Class:
    base: str
    constants: dict[str, int] = field(default_factory=dict)
    fields: list[Variable] = field(default_factory=list)
    methods: list[Method] = field(default_factory=list)
    deprecated: set[str] = field(default_factory=set)
    # What `stringFor` answers for each value, and how its answer for any other starts.
    names: dict[int, str] = field(default_factory=dict)
    unknown: str = ""


def _read_names(listing: str, into: Class) -> None:
    texts = dict(re.findall(r"(\d+): ldc\w* +#\d+ +// String (.*)", listing))
    cases = re.findall(r"(?m)^ +(-?\d+): (\d+)$", listing)
    into.names = {int(value): texts[target] for value, target in cases if target in texts}
    into.unknown = list(texts.values())[-1].rstrip() + " "


def _read_member(listing: str, into: Class) -> None:
    heading, opens, rest = listing.partition(";")[0].strip().partition("(")
    *words, name = heading.split()
    is_deprecated = "Deprecated: true" in listing
    if is_deprecated:
        into.deprecated.add(name)
    if value := re.search(r"ConstantValue: int (\S+)", listing):
        into.constants[name] = int(value[1])
    elif opens:
        types = [simple(each) for each in re.findall(r"[^, ]+", rest.partition(")")[0])]
        names = re.findall(r"(?m)^ +0 +\d+ +\d+ +(?!this )(\w+) +\S+$", listing)
        names += [f"argument{index}" for index in range(len(names), len(types))]
        result = "" if "." in name else simple(words[-1])
        parameters = [Variable(*pair) for pair in zip(types, names, strict=False)]
        marks = "native" in words, "public" in words, is_deprecated
        into.methods.append(Method(name, result, parameters, *marks))
        if name == "stringFor":
            _read_names(listing, into)
    elif "static" not in words:
        into.fields.append(Variable(simple(words[-1]), name))


def _listing(jar: Path) -> str:
    def fill(folder: Path) -> None:
        with zipfile.ZipFile(jar) as archive:
            names = [
                name[:-6] for name in archive.namelist() if re.fullmatch(r"[\w/]+\.class", name)
            ]
        text = output(
            java_tool("javap"), "-J-XX:TieredStopAtLevel=1", "-p", "-v", "-cp", jar, *names
        )
        (folder / "javap.txt").write_text(text, encoding="utf-8")

    folder = cached(TARGET / "published-api", digest(jar), fill)
    return (folder / "javap.txt").read_text(encoding="utf-8")


def read(jar: Path) -> dict[str, Class]:
    """By full name."""
    classes = {}
    pattern = r"(?ms)^  this_class: +#\d+ +// (\S+)\n  super_class: +#\d+ +// (\S+).*?^\{\n(.*?)^\}"
    for name, base, body in re.findall(pattern, _listing(jar)):
        found = classes[name.replace("/", ".")] = Class(base.rpartition("/")[2])
        for member in filter(str.strip, body.split("\n\n")):
            _read_member(member, found)
    return classes
