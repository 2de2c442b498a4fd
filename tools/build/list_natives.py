"""Writes src/<key>/natives.txt: the native methods of the jar that JCuda has published.

The jar comes from target/testbed/jars/, which `mvn test-compile` fills.
"""

from __future__ import annotations

import argparse
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from tools.build.catalogue import PUBLISHED, Library
from tools.build.layout import ROOT, TESTBED, java_tool, output

NATIVE = re.compile(r" native .* (\w+)\(.*\n +descriptor: (\S+)")


class Method(NamedTuple):
    owner: str
    name: str
    descriptor: str


def native_methods(place: Path, classes: Iterable[str]) -> list[Method]:
    """Those of these classes, in a jar or a folder."""
    return [
        Method(owner, *found)
        for owner in classes
        for found in NATIVE.findall(output(java_tool("javap"), "-p", "-s", "-cp", place, owner))
    ]


def published_methods(library: Library) -> list[Method]:
    classes = library.classes if library.published else ()
    return native_methods(TESTBED / "jars" / library.published, classes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("keys", nargs="+", choices=list(PUBLISHED))
    for key in parser.parse_args().keys:
        lines = [
            f"{owner.rpartition('.')[2]} {name} {descriptor}\n"
            for owner, name, descriptor in published_methods(PUBLISHED[key])
        ]
        file = ROOT / "src" / key / "natives.txt"
        file.parent.mkdir(exist_ok=True)
        file.write_text("".join(sorted(lines)), newline="\n")


if __name__ == "__main__":
    main()
