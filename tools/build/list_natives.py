"""Writes src/<key>/natives.txt: the native methods of a sibling's published jar.

The jar comes from target/testbed/jars/, which `mvn test-compile` fills.
"""

from __future__ import annotations

import argparse
import os
import re
from typing import NamedTuple

from tools.build.catalogue import SIBLINGS, Library
from tools.build.layout import ROOT, TARGET, TESTBED, java_tool, output

NATIVE = re.compile(r" native .* (\w+)\(.*\n +descriptor: (\S+)")


class Method(NamedTuple):
    owner: str
    name: str
    descriptor: str


def native_methods(library: Library) -> list[Method]:
    """Those of our own classes, and of the published ones that we do not replace."""
    path = os.pathsep.join(map(str, (TARGET / "classes", TESTBED / "jars" / library.jar)))
    return [
        Method(owner, *found)
        for owner in (*library.classes, *library.own)
        for found in NATIVE.findall(output(java_tool("javap"), "-p", "-s", "-cp", path, owner))
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("keys", nargs="+", choices=list(SIBLINGS))
    for key in parser.parse_args().keys:
        lines = [
            f"{owner.rpartition('.')[2]} {name} {descriptor}\n"
            for owner, name, descriptor in native_methods(SIBLINGS[key])
        ]
        file = ROOT / "src" / key / "natives.txt"
        file.parent.mkdir(exist_ok=True)
        file.write_text("".join(sorted(lines)), newline="\n")


if __name__ == "__main__":
    main()
