"""The classes of constants: each has the published ones, then those that the headers add."""

from __future__ import annotations

from . import java
from .model import Api, Published

# These were enums until CUDA 12 made them macros, and JCuda has a class for each.
FORMER_ENUMS = {
    "CU_KERNEL_NODE_ATTRIBUTE_": "jcuda.driver.CUkernelNodeAttrID",
    "CU_STREAM_ATTRIBUTE_": "jcuda.driver.CUstreamAttrID",
    "cudaKernelNodeAttribute": "jcuda.runtime.cudaKernelNodeAttrID",
    "cudaStreamAttribute": "jcuda.runtime.cudaStreamAttrID",
}


def by_class(apis: list[Api]) -> dict[str, dict[str, int]]:
    classes: dict[str, dict[str, int]] = {}
    for api in apis:
        for owner, values in api.constants.items():
            for name, value in values.items():
                homes = (home for start, home in FORMER_ENUMS.items() if name.startswith(start))
                signed = (value + 2**31) % 2**32 - 2**31
                classes.setdefault(next(homes, owner), {})[name] = signed
    return classes


def _merged(ours: dict[str, int], theirs: Published) -> dict[str, int]:
    """Programs have compiled the published values in, so those stay."""
    return theirs.constants | ours | theirs.constants


def fields(ours: dict[str, int], theirs: Published) -> list[str]:
    return [
        f"{'@Deprecated ' * (name in theirs.deprecated)}public static final int {name} = {value};"
        for name, value in _merged(ours, theirs).items()
    ]


def _names(ours: dict[str, int], theirs: Published) -> dict[int, str]:
    # A published count of the constants is outdated, and gives way to the one that has its value.
    merged = _merged(ours, theirs)
    current = {name: value for name, value in merged.items() if ours.get(name, value) == value}
    names: dict[int, str] = {}
    for name, value in [*current.items(), *merged.items()]:
        names.setdefault(value, name)
    spelled = {int(value): text for value, text in theirs.names.items()}
    # Such a spelling only decorates a name, and goes when the name does.
    outdated = {value for name, value in merged.items() if name not in current}
    taken = outdated & set(current.values())
    return names | {value: text for value, text in spelled.items() if value not in taken}


def _string_for(simple: str, ours: dict[str, int], theirs: Published) -> str:
    names = _names(ours, theirs)
    otherwise = f'"{theirs.unknown or f"INVALID {simple}: "}" + value'
    if theirs.flags:
        bits = {bit: name.split()[-1] for bit, name in names.items() if bit.bit_count() == 1}
        terms = (f'((value & {bit}) == 0 ? "" : "{name} ")' for bit, name in bits.items())
        otherwise = " + ".join(terms)
    cases = [f'case {value}: return "{name}";' for value, name in names.items()]
    choice = java.block("switch (value)", [*cases, f"default: return {otherwise};"])
    purpose = "the names of the flags that are set" if theirs.flags else "the constant's name"
    head = "public static String stringFor(int value)"
    return java.javadoc(f"Returns {purpose}.") + java.block(head, [choice])


def classes(values: dict[str, dict[str, int]], published: dict[str, Published]) -> dict[str, str]:
    sources = {}
    for name in [*values, *(name for name, each in published.items() if each.constants)]:
        ours, theirs = values.get(name, {}), published.get(name, Published())
        simple = java.simple(name)
        members = [
            *fields(ours, theirs),
            f"{'public' if theirs.constructors else 'private'} {simple}() {{}}",
            _string_for(simple, ours, theirs),
        ]
        head = java.javadoc(f"The values of C's `{simple}`.")
        head += "@Deprecated\n" * (simple in theirs.deprecated)
        sources[name] = java.source(name, f"{head}public class {simple}", members)
    return sources
