"""The plain layer: for each row a native method, and a method that only returns its status."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tools.build.catalogue import Library

from . import java
from .model import Api, Call, Parameter

POINTERS = ("jcuda.Pointer", "jcuda.driver.CUdeviceptr")
# Memory that a call may well not touch: programs pass a stale Pointer where its size is 0.
SCRATCH = re.compile("work|buffer|reserve", re.IGNORECASE)
SIZE_QUERY = re.compile("buffer_?size|workspace_?size", re.IGNORECASE)
CUDA_ERROR_INVALID_CONTEXT = "201"
# By the descriptor that a quick twin takes for a Pointer: its test, and how it is read.
QUICK_POINTERS = {
    "J": ("isAddress", "addressOf"),
    "F": ("isFloat", "floatOf"),
    "D": ("isDouble", "doubleOf"),
}


def _ended_status(library: Library, parameter: Parameter) -> str:
    of_handle, of_memory = library.ended
    if parameter.type == "jcuda.driver.CUcontext":
        return CUDA_ERROR_INVALID_CONTEXT
    is_own = java.package(parameter.type) == java.package(library.classes[0])
    return of_handle if is_own and parameter.type not in POINTERS else of_memory


def _is_checked(call: Call, parameter: Parameter, handles: set[str]) -> bool:
    if parameter.is_filled:
        return False
    if parameter.type not in POINTERS:
        return parameter.type in handles
    is_unread = SCRATCH.search(parameter.name) or SIZE_QUERY.search(call.name)
    return call.is_status and not is_unread and "any_address" not in call.facts


def _refusals(library: Library, call: Call, handles: set[str]) -> Iterator[str]:
    for each in call.parameters:
        if _is_checked(call, each, handles):
            details = f'{_ended_status(library, each)}, "{call.name}", "{each.name}"'
            refusal = "return Lives.refusal" if call.is_status else "throw Lives.exception"
            yield f"if (Lives.hasEnded({each.name})) {refusal}({details});"


def _quick_way(call: Call) -> str:
    tests, values = [], []
    for each, descriptor in zip(call.parameters, call.facts["quick"], strict=True):
        test, read = QUICK_POINTERS[descriptor] if each.type in POINTERS else ("isSet", "valueOf")
        is_number = each.type == "int"
        tests += [] if is_number else [f"jcuda.Internals.{test}({each.name})"]
        values.append(each.name if is_number else f"jcuda.Internals.{read}({each.name})")
    return f"{' && '.join(tests)} ? {call.name}Quickly({', '.join(values)}) : Support.NOT_MADE"


def _call(call: Call) -> list[str]:
    native = f"{call.name}Native({call.arguments});"
    if "quick" in call.facts:
        again = f"if (outcome == Support.NOT_MADE) outcome = {native}"
        return [f"int outcome = {_quick_way(call)};", again]
    return [native if call.result == "void" else f"{call.result} outcome = {native}"]


def _marking(call: Call) -> tuple[list[str], list[str]]:
    """What to ask while the thread surely has the call's context, and what to do afterwards."""
    match call.facts:
        case {"makes": [made]}:
            question = "long itsContext = outcome == 0 ? currentContextNative() : 0;"
            return [question], [f"if (outcome == 0) Lives.beginIn(itsContext, {made});"]
        case {"makes": [made, owner]}:
            return [], [f"if (outcome == 0) Lives.beginAsPartOf({owner}, {made});"]
        case {"makes_on": [made, stream]}:
            # A graph allocates and frees that address at each of its runs.
            is_captured = f"isCapturingNative(Lives.valueOf({stream}))"
            question = f"boolean isMade = outcome == 0 && !{is_captured};"
            return [question], [f"if (isMade) Lives.begin({made});"]
        case {"ends": _}:
            return [], ["if (outcome == 0 && ending != null) ending.end();"]
    return [], []


def _method(library: Library, call: Call, handles: set[str]) -> str:
    body = []
    ended = call.facts.get("ends", [])
    if ended and library.destroys_late:
        body.append(f"if (Lives.endOrphan({ended[0]})) return 0;")
    body += _refusals(library, call, handles)
    body += [f"Life ending = Lives.toEnd({each});" for each in ended]
    if not library.contextless:
        needs_device = library.key == "runtime" and "deviceless" not in call.facts
        body.append(f"boolean isVirtual = VirtualThread.enter{'WithDevice' * needs_device}();")
    questions, marks = _marking(call)
    body += _call(call) + questions
    body += ["if (isVirtual) VirtualThread.leave();"] * (not library.contextless)
    body += marks + ["return outcome;"] * (call.result != "void")
    if "plain_by_hand" in call.facts:
        return java.block(call.head("static", "Directly"), body)
    return java.block(call.head("public static"), body)


def _natives(call: Call) -> Iterator[str]:
    yield call.head("private static native", "Native") + ";"
    if "quick" in call.facts:
        kinds = java.types("".join(call.facts["quick"]))
        pairs = zip(kinds, call.parameters, strict=True)
        parameters = ", ".join(f"{kind} {each.name}" for kind, each in pairs)
        yield f"private static native int {call.name}Quickly({parameters});"


def source(api: Api, handles: set[str]) -> str:
    library = api.library
    members = [
        "static int logLevel;",
        java.block("static", [f'Support.load("{library.natives}");']),
        f"private {library.plain}() {{}}",
        java.javadoc("Loads the natives.") + "public static void load() {}",
        java.block(
            "public static void setLogLevel(int level)",
            ["logLevel = level;", "setLogLevelNative(level);"],
        ),
        "private static native void setLogLevelNative(int level);",
    ]
    if not library.contextless:
        members.append("private static native long currentContextNative();")
        members.append("private static native boolean isCapturingNative(long stream);")
    for call in api.calls:
        members += [_method(library, call, handles), *_natives(call)]
    head = java.javadoc(f"The calls of `{java.simple(library.classes[0])}`, with plain statuses.")
    head += f'@SuppressWarnings("deprecation")\npublic final class {library.plain}'
    return java.source(library.plain_class, head, members)
