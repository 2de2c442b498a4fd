"""The classes of constants: each has the published ones, then those that the headers add."""

from __future__ import annotations

from . import java
from .headers import HEADERS
from .published import Class

MAIN_CLASSES = {f"{package}.{main}" for package, main in HEADERS.values()}


def _merged(ours: dict[str, int], theirs: Class | None) -> dict[str, int]:
    """Programs have compiled the published values in, so those stay."""
    kept = theirs.constants if theirs else {}
    signed = {name: (value + 2**31) % 2**32 - 2**31 for name, value in ours.items()}
    return kept | signed | kept


def fields(ours: dict[str, int], theirs: Class | None) -> list[str]:
    deprecated = theirs.deprecated if theirs else set()
    return [
        f"{'@Deprecated ' * (name in deprecated)}public static final int {name} = {value};"
        for name, value in _merged(ours, theirs).items()
    ]


def _string_for(name: str, ours: dict[str, int], theirs: Class | None) -> str:
    names = dict(theirs.names) if theirs else {}
    # A published count of the constants is outdated, and gives way to the one that has its value.
    outdated = {value for value, each in names.items() if ours.get(each, value) != value}
    for each, value in _merged(ours, theirs).items():
        if value not in names or (value in outdated and each != names[value]):
            names[value] = each
            outdated.discard(value)
    unknown = theirs.unknown if theirs and theirs.unknown else f"INVALID {name}: "
    cases = "".join(f'    case {value}: return "{each}";\n' for value, each in names.items())
    return (
        "/** Returns the name of the constant that has this value. */\n"
        "public static String stringFor(int value) {\n"
        f'  switch (value) {{\n{cases}    default: return "{unknown}" + value;\n  }}\n}}'
    )


def classes(named: dict[str, dict[str, int]], published: dict[str, Class]) -> dict[str, str]:
    sources = {}
    for name, ours in named.items():
        theirs, simple = published.get(name), java.simple(name)
        if name in MAIN_CLASSES or (theirs and ours.keys() <= theirs.constants.keys()):
            continue
        access = (
            "public"
            if theirs and any(m.is_public and not m.result for m in theirs.methods)
            else "private"
        )
        members = [
            *fields(ours, theirs),
            f"{access} {simple}() {{}}",
            _string_for(simple, ours, theirs),
        ]
        sources[name] = java.source(name, f"The values of CUDA's {{@code {simple}}}.", members)
    return sources
