"""Fills target/generated-sources/api. Maven runs this, and names the published jar in JCUDA_JAR."""

from __future__ import annotations

import os
from pathlib import Path

from tools.build import fetch
from tools.build.catalogue import SHIPPED
from tools.build.layout import ROOT, TARGET, TESTBED, cached, digest

from . import constants, headers, published, rows, structs, wrappers

OUTPUT = TARGET / "generated-sources/api"
TEMPLATES = ROOT / "java/src/main/templates"
BY_HAND = ROOT / "java/src/main/java"
KEYS = ("driver", "runtime", "nvrtc")


def _sources(jar: Path, includes: list[Path]) -> dict[str, str]:
    """By the full name of the class."""
    theirs = published.read(jar)
    natives = {m.name for each in theirs.values() for m in each.methods if m.is_native}
    declared = rows.read({key: ROOT / "src" / key for key in KEYS}, natives)
    named = headers.read(includes)
    sources = constants.classes(named, theirs) | structs.classes(declared, theirs)
    for template in sorted(TEMPLATES.rglob("*.java")):
        name = ".".join(template.relative_to(TEMPLATES).with_suffix("").parts)
        members = constants.fields(named.get(name, {}), theirs.get(name))
        text = template.read_text(encoding="utf-8")
        sources[name] = wrappers.complete(name, text, members, declared, theirs.get(name))
    return sources


def _file(folder: Path, name: str) -> Path:
    return folder / f"{name.replace('.', '/')}.java"


def main() -> None:
    jar = Path(os.environ.get("JCUDA_JAR") or TESTBED / "jars" / SHIPPED["driver"].jar)
    includes = [fetch.api_headers() / "include", fetch.linker_headers(13) / "include"]

    def fill(folder: Path) -> None:
        for name, source in _sources(jar, includes).items():
            if not _file(BY_HAND, name).exists():
                _file(folder, name).parent.mkdir(parents=True, exist_ok=True)
                _file(folder, name).write_text(source, encoding="utf-8", newline="\n")

    inputs = [Path(__file__).parent, TEMPLATES, jar, *(ROOT / "src" / key for key in KEYS)]
    by_hand = sorted(file.name for file in BY_HAND.rglob("*.java"))
    cached(OUTPUT, digest(*inputs, *includes, by_hand), fill)


if __name__ == "__main__":
    main()
