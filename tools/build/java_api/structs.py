"""The classes of structs and handles: new ones, and published ones that lack something."""

from __future__ import annotations

from . import java
from .java import Variable
from .published import Class
from .rows import Declarations, Member

# For a handle, those that C lets a program cast to it.
CASTS = {
    "CUfunction": ("CUkernel", "cudaKernel_t"),
    "CUgraph": ("cudaGraph_t",),
    "CUgraphExec": ("cudaGraphExec_t",),
    "CUgraphNode": ("cudaGraphNode_t",),
    "cudaGraph_t": ("CUgraph",),
    "cudaGraphExec_t": ("CUgraphExec",),
    "cudaGraphNode_t": ("CUgraphNode",),
    "cudaKernel_t": ("CUkernel", "CUfunction"),
    "cudaLibrary_t": ("CUlibrary",),
}
# The first line of `toFormattedString`, in the classes that have one.
HEADINGS = {"CUDA_KERNEL_NODE_PARAMS": "GPU kernel node parameters:"}


def _to_string(expression: str) -> str:
    return f"@Override\npublic String toString() {{\n  return {expression};\n}}"


def _handle(name: str) -> str:
    simple = java.simple(name)
    members = [
        f"/** A handle that stands for nothing, until a call fills it. */\npublic {simple}() {{}}"
    ]
    members += [
        f"/** The same handle, as a cast gives it in C. */\n"
        f"public {simple}({other} other) {{\n  super(other);\n}}"
        for other in CASTS.get(simple, ())
    ]
    members.append(
        _to_string(f'"{simple}[nativePointer=0x" + Long.toHexString(getNativePointer()) + "]"')
    )
    return java.source(name, f"CUDA's handle {{@code {simple}}}.", members, "NativePointerObject")


def _field(member: Member, is_nested: bool) -> str:
    kind, name = member.variable
    start = ""
    if member.length:
        start = f" = new {kind[:-2]}[{member.length}]"
    elif is_nested:
        start = f" = new {kind}()"
    return f"public {kind} {name}{start};"


def _constructor(simple: str, parameters: list[Variable]) -> str:
    body = "".join(f"  this.{each.name} = {each.name};\n" for each in parameters)
    return f"public {simple}({java.declared(parameters)}) {{\n{body}}}"


def _listed(variables: list[Variable], separator: str) -> str:
    def shown(each: Variable) -> str:
        return f"java.util.Arrays.toString({each.name})" if "[" in each.type else each.name

    pairs = (f'{each.name}=" + {shown(each)} + "' for each in variables)
    return separator.join(pairs)


def _struct(name: str, ours: dict[str, Member], theirs: Class | None, nested: set[str]) -> str:
    simple = java.simple(name)
    old = theirs.fields if theirs else []
    # As in C, a struct within a struct is there from the start. Published fields start as null.
    new = [each for each in ours.values() if each.variable not in old]
    members = [f"public {java.declared([each])};" for each in old]
    members += [_field(each, each.variable.type in nested) for each in new]
    constructors = [each.parameters for each in theirs.methods if not each.result] if theirs else []
    members += [_constructor(simple, parameters) for parameters in constructors or [[]]]
    variables = old + [each.variable for each in new]
    members.append(_to_string(f'"{simple}[{_listed(variables, ",")}]"'))
    if simple in HEADINGS:
        line = "\\n    "
        text = f'"{HEADINGS[simple]}{line}{_listed(variables, line)}"'
        members.append(f"public String toFormattedString() {{\n  return {text};\n}}")
    purpose = f"CUDA's struct {{@code {simple}}}, whose members have the names that C gives them."
    return java.source(name, purpose, members, theirs.base if theirs else "")


def classes(declared: Declarations, published: dict[str, Class]) -> dict[str, str]:
    sources = {
        name: _handle(name)
        for name in declared.handles
        if name not in published or java.simple(name) in CASTS
    }
    nested = {java.simple(name) for name in declared.structs} | {"CUDA_HOST_NODE_PARAMS"}
    for name, members in declared.structs.items():
        theirs = published.get(name)
        if not theirs or not members.keys() <= {each.name for each in theirs.fields}:
            sources[name] = _struct(name, members, theirs, nested)
    return sources
