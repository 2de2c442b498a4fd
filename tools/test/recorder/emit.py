"""Writes the C definition of one recording function, and describes its parameters."""

from __future__ import annotations

from dataclasses import dataclass, replace

from .extents import Items, Memory, effects_of, rule_for, union_for
from .header import Array, Declaration, Function, Pointer, Record, Scalar, Type

CHAR = Scalar("char")


@dataclass(frozen=True)
class Place:
    """A value within an argument."""

    code: str
    path: str
    owner: str = ""
    indices: tuple[str, ...] = ()

    def member(self, name: str) -> Place:
        if not name:
            return self
        return Place(f"{self.code}.{name}", f"{self.path}.{name}", f"{self.code}.", self.indices)

    def element(self, index: str) -> Place:
        indices = (*self.indices, index)
        return Place(f"{self.code}[{index}]", f"{self.path}[%zu]", self.owner, indices)

    def label(self) -> str:
        if not self.indices:
            return f'"{self.path}"'
        return f'recorder_path("{self.path}", {", ".join(self.indices)})'


def _is_followed(kind: Type) -> bool:
    """Whether it points at values of a known type. A handle or a `void *` does not."""
    if not isinstance(kind, Pointer) or kind.target in (Scalar("void"), CHAR):
        return False
    target = kind.target
    return not isinstance(target, Function) and not (
        isinstance(target, Record) and not target.members
    )


def _items(symbol: str, parameter: Declaration) -> Items | None:
    rule = rule_for(symbol, parameter.name)
    kind = parameter.type
    if isinstance(rule, Memory) or not isinstance(kind, Pointer) or not _is_followed(kind):
        return None
    return rule or Items(None, read=kind.to_const, written=not kind.to_const)


@dataclass
class _Walk:
    """Visits each leaf of a value, to log it or, if `filling`, to give it a value."""

    symbol: str
    filling: bool

    def call(self, verb: str, place: Place) -> list[str]:
        direction = "fill" if self.filling else "log"
        return [
            f"recorder_{direction}_{verb}({place.label()}, &{place.code}, sizeof {place.code});"
        ]

    def loop(self, place: Place, element: Type, count: str) -> list[str]:
        index = f"i{len(place.indices)}"
        body = self.value(place.element(index), element)
        return [f"for (size_t {index} = 0; {index} < COUNT({count}); {index}++) {{", *body, "}"]

    def union(self, place: Place, kind: Record) -> list[str]:
        selection = union_for(self.symbol, place.path)
        if selection is None:
            return self.call("bytes", place)
        tag, names = selection
        types = {member.name: member.type for member in kind.members}
        lines = [f"switch ((int){tag.replace('$', place.owner)}) {{"]
        for number, name in names.items():
            if name not in types:  # in this version of CUDA
                continue
            member = place.member(name)
            lines += [f"case {number}:", *self.value(member, types[name])]
            # An anonymous union has no size of its own.
            if not self.filling and not {"reserved1", "_oversize"} & set(types):
                rest = f"&{member.code} + 1, sizeof {place.code} - sizeof {member.code}"
                lines.append(f"recorder_log_bytes({place.member('reserved').label()}, {rest});")
            lines.append("break;")
        return [*lines, "}"]

    def pointer(self, place: Place, kind: Pointer) -> list[str]:
        rule = rule_for(self.symbol, place.path)
        if isinstance(rule, Memory):
            further = rule.arguments and ", " + rule.arguments.replace("$", place.owner)
            return [f"{rule.function}({place.label()}, {place.code}{further});"]
        if isinstance(rule, Items) and rule.count:
            items = self.loop(place, kind.target, rule.count.replace("$", place.owner))
            return [f"if ({place.code}) {{", *items, "}"]
        if kind.target == CHAR and kind.to_const:
            return [f"recorder_log_text({place.label()}, {place.code});"]
        return self.call("number", place)

    def value(self, place: Place, kind: Type) -> list[str]:
        if isinstance(kind, Pointer) and not self.filling:
            return self.pointer(place, kind)
        if isinstance(kind, Array):
            if kind.element == CHAR or "reserved" in place.path:
                return self.call("bytes", place)
            return self.loop(place, kind.element, f"sizeof {place.code} / sizeof *{place.code}")
        if isinstance(kind, Record):
            if kind.is_union:
                return self.union(place, kind)
            members = ((place.member(member.name), member.type) for member in kind.members)
            return [line for member in members for line in self.value(*member)]
        return self.call("float" if self.filling and kind == Scalar("float") else "number", place)

    def behind(self, parameter: Declaration, count: str | None) -> list[str]:
        assert isinstance(parameter.type, Pointer)
        place, target = Place(parameter.name, parameter.name), parameter.type.target
        if count is None:
            body = self.value(replace(place, code=f"(*{place.code})"), target)
        else:
            body = self.loop(place, target, count)
        return [f"if ({place.code}) {{", *body, "}"]


def _ending(symbol: str, result: Type) -> list[str]:
    if isinstance(result, Record):
        filled = _Walk(symbol, filling=True).value(Place("result", "return"), result)
        return [f"struct {result.tag} result;", *filled, "recorder_end();", "return result;"]
    if isinstance(result, Pointer):
        text = 'recorder_constant_text("return", &result);'
        return ["const char *result;", text, "recorder_end();", "return result;"]
    return ["return recorder_end();"]


def definition(function: Declaration) -> str:
    assert isinstance(function.type, Function)
    symbol = function.name
    logger, filler = _Walk(symbol, filling=False), _Walk(symbol, filling=True)
    inputs: list[str] = []
    outputs: list[str] = []
    # A count that is both given and returned limits its list, so it is overwritten last.
    counts: list[str] = []
    for parameter in function.type.parameters:
        name, items = parameter.name, _items(symbol, parameter)
        if items is None:
            inputs += logger.value(Place(name, name), parameter.type)
            continue
        inputs.append(f'if (!{name}) recorder_log_number("{name}", &{name}, sizeof {name});')
        if items.read:
            inputs += logger.behind(parameter, items.count)
        if items.written:
            (counts if items.read else outputs).extend(filler.behind(parameter, items.count))
    lines = [f"{function.text} {{", f'recorder_begin("{symbol}");', *inputs]
    lines += ["if (recorder_fills_outputs()) {", *outputs, *counts, "}"]
    lines += ["if (recorder_succeeds()) {", *effects_of(symbol), "}"]
    return "\n".join([*lines, *_ending(symbol, function.type.result.type), "}\n"])


def signature(function: Declaration) -> str:
    """The symbol and the parameters. A list is marked `[]`, and a pure output `!`."""
    assert isinstance(function.type, Function)
    words = [function.name]
    for parameter in function.type.parameters:
        items = _items(function.name, parameter) or Items(None)
        words.append(parameter.name + ("[]" if items.count else "") + ("" if items.read else "!"))
    return " ".join(words)
