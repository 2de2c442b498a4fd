"""Prints the Java classes into target/generated-sources/api. Maven runs this."""

from __future__ import annotations

import argparse
import os
from pathlib import Path

from tools.build import catalogue
from tools.build.catalogue import SHIPPED
from tools.build.layout import ROOT, TARGET, cached, digest, run

from . import constants, java, model, plain, structs, wrappers

OUTPUT = TARGET / "generated-sources/api"
BY_HAND = ROOT / "java/src/main/java"


def sources() -> dict[str, str]:
    """By the full name of the class."""
    published = model.published()
    apis = [model.read(library) for library in SHIPPED.values()]
    values = constants.by_class(apis)
    printed = structs.classes(apis, published)
    handles = structs.handle_names(apis, published)
    for api in apis:
        printed[api.library.plain_class] = plain.source(api, handles)
        for name in api.library.classes:
            theirs = published.get(name, model.Published())
            fields = constants.fields(values.get(name, {}), theirs)
            printed[name] = wrappers.source(name, api, fields, theirs)
    printed = constants.classes(values, published) | printed
    return {name: text for name, text in printed.items() if not java.file(BY_HAND, name).exists()}


def _fill(folder: Path) -> None:
    for name, source in sources().items():
        file = java.file(folder, name)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(source, encoding="utf-8", newline="\n")


def _update(keys: list[str]) -> None:
    os.environ["JCUDA_UPDATE_API"] = "1"
    packages = [f"--package={SHIPPED[key].package}" for key in keys] or ["--workspace"]
    run("cargo", "test", "--quiet", "--lib", *packages, "are_in_api_json")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--update",
        nargs="*",
        metavar="KEY",
        help="first write api.json from the rows, for these libraries or for all",
    )
    keys = parser.parse_args().update
    if keys is not None:
        if unknown := set(keys) - set(SHIPPED):
            parser.error(f"there is no library {min(unknown)}; choose from {', '.join(SHIPPED)}")
        _update(keys)
    by_hand = sorted(file.name for file in BY_HAND.rglob("*.java"))
    inputs = [Path(__file__).parent, catalogue.FILE, java.TEMPLATES, model.PUBLISHED]
    inputs += sorted([*ROOT.glob("src/*/api.json"), *ROOT.glob("src/*/natives.txt")])
    cached(OUTPUT, digest(*inputs, by_hand), _fill)


if __name__ == "__main__":
    main()
