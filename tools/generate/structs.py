"""The classes of handles and of structs."""

from __future__ import annotations

import re

from . import java
from .java import Variable
from .model import Api, Member, Published

HANDLE = "jcuda.NativePointerObject"
# For a handle, those that C lets a program cast to it, beyond what JCuda published.
CASTS = {
    "CUfunction": ("CUkernel", "jcuda.runtime.cudaKernel_t"),
    "CUgraph": ("jcuda.runtime.cudaGraph_t",),
    "CUgraphExec": ("jcuda.runtime.cudaGraphExec_t",),
    "CUgraphNode": ("jcuda.runtime.cudaGraphNode_t",),
    "cudaGraph_t": ("jcuda.driver.CUgraph",),
    "cudaGraphExec_t": ("jcuda.driver.CUgraphExec",),
    "cudaGraphNode_t": ("jcuda.driver.CUgraphNode",),
    "cudaKernel_t": ("jcuda.driver.CUkernel", "jcuda.driver.CUfunction"),
    "cudaLibrary_t": ("jcuda.driver.CUlibrary",),
}

# Where a struct's Pointer points, by a pattern of its name. The first match counts.
PLACES = {
    "srcHost": "In: host memory.",
    "dstHost": "Out: host memory.",
    "srcDevice": "In: device memory.",
    "dst(Device)?": "Out: device memory.",
    "hostPointer": "Out: receives the address for the host.",
    "devicePointer|dptr": "Out: receives the address for the device.",
    "kernelParams|extra|.*Table": "In: a table in host memory.",
    "handle|name|nvSciBufObject|win32.*": "In: an object of the system's, on the host.",
    "ptr": "Host or device memory, which is read or written as the call says.",
    ".*_devPtr|base_ptr": "In: the address of device memory.",
}


def handle_names(apis: list[Api], published: dict[str, Published]) -> set[str]:
    ours = {name for api in apis for name in api.handles}
    return ours | {name for name, each in published.items() if each.base == HANDLE}


def _text_method(head: str, expression: str) -> str:
    return java.block(head, [f"return {expression};"])


def _constructors(simple: str, listed: list[str], is_handle: bool) -> list[str]:
    """Each is listed as `access (type name, ...)`."""
    constructors = []
    for each in listed:
        access, _, parameters = each.removesuffix(")").partition("(")
        names = [parameter.split()[1] for parameter in parameters.split(",") if parameter]
        body = [f"this.{name} = {name};" for name in names]
        purpose = "Takes the value of each field." if names else "Starts with the defaults."
        if is_handle:
            body = [f"super({name});" for name in names]
            purpose = "Names the same object, as a cast does in C." if names else "Starts empty."
        head = f"{access}{simple}({parameters})"
        constructors.append(java.javadoc(purpose) + java.block(head, body))
    return constructors


def _field(member: Member, structs: set[str]) -> str:
    """As in C, an array or a struct within a struct is there from the start."""
    kind, name = member.variable
    if member.length:
        return f"{kind} {name} = new {kind[:-2]}[{member.length}]"
    return f"{kind} {name} = new {kind}()" if kind in structs else f"{kind} {name}"


def _variable(field: str) -> Variable:
    return Variable(*field.partition(" = ")[0].split()[-2:])


def _javadoc(field: Variable) -> str:
    if java.simple(field.type) not in ("Pointer", "CUdeviceptr"):
        return ""
    for names, place in PLACES.items():
        if re.fullmatch(names, field.name):
            return java.javadoc(place)
    raise SystemExit(f"{__name__}.PLACES does not say where the field {field.name} points")


def _listed(variables: list[Variable], separator: str) -> str:
    def shown(each: Variable) -> str:
        if each == ("byte[]", "name"):
            return "jcuda.rs.internal.calls.Support.text(name)"
        return f"java.util.Arrays.toString({each.name})" if "[" in each.type else each.name

    return separator.join(f'{each.name}=" + {shown(each)} + "' for each in variables)


def _class(name: str, new_fields: list[str], theirs: Published, is_handle: bool) -> str:
    simple = java.simple(name)
    fields = [*theirs.fields, *new_fields]
    listed = ["public ()"] if theirs.constructors is None else theirs.constructors
    listed = [*listed, *(f"public ({other} other)" for other in CASTS.get(simple, ()))]
    members = [
        _javadoc(_variable(each))
        + f"{'@Deprecated ' * (_variable(each).name in theirs.deprecated)}public {each};"
        for each in fields
    ]
    members += _constructors(simple, listed, is_handle)
    if theirs.constant_form:
        members.append(
            java.javadoc("Returns the same descriptor, for a call that only reads it.")
            + _text_method(
                f"public {theirs.constant_form} asConst()", f"new {theirs.constant_form}(this)"
            )
        )
    variables = [_variable(each) for each in fields]
    parts = ['nativePointer=0x" + Long.toHexString(getNativePointer()) + "'] * is_handle
    parts += [_listed(variables, ",")] * bool(variables)
    text = f'"{simple}[{",".join(parts)}]"'
    members.append(_text_method("@Override\npublic String toString()", text))
    if theirs.heading:
        line = "\\n    "
        text = f'"{theirs.heading}{line}{_listed(variables, line)}"'
        members.append(
            java.javadoc("Returns the fields, each on a line of its own.")
            + _text_method("public String toFormattedString()", text)
        )
    head = java.javadoc(
        f"C's handle `{simple}`, which a call fills and later calls take."
        if is_handle
        else f"C's struct `{simple}`, whose members have the names that C gives them."
    )
    head += "@Deprecated\n" * (simple in theirs.deprecated)
    head += f'@SuppressWarnings("deprecation")\npublic class {simple}'
    return java.source(name, head + f" extends {HANDLE}" * is_handle, members)


def classes(apis: list[Api], published: dict[str, Published]) -> dict[str, str]:
    handles = handle_names(apis, published)
    structs = {name: members for api in apis for name, members in api.structs.items()}
    others = {name for name, each in published.items() if not each.constants}
    nested = (set(structs) | {name for name, each in published.items() if each.fields}) - handles
    sources = {}
    for name in handles | set(structs) | others:
        theirs = published.get(name, Published())
        old = {_variable(each).name for each in theirs.fields}
        new = [each for each in structs.get(name, []) if each.variable.name not in old]
        fields = [_field(each, nested) for each in new]
        sources[name] = _class(name, fields, theirs, name in handles)
    return sources
