"""The public classes, whose methods call the plain layer and turn statuses into exceptions."""

from __future__ import annotations

from tools.build.catalogue import Library

from . import java
from .model import Api, Call, Published

CALLS = "jcuda.rs.internal.calls"
SWITCHES = """\
private static boolean exceptionsEnabled;

/** Loads the natives, as any first use of this class does. */
public static void initialize() {{}}

/** Sets how much the natives print. */
public static void setLogLevel(jcuda.LogLevel logLevel) {{
  {plain}.setLogLevel(logLevel.ordinal());
}}

/** With true, a call that fails throws a {{@link jcuda.CudaException}}. The default is false. */
public static void setExceptionsEnabled(boolean enabled) {{
  exceptionsEnabled = enabled;
}}

static int checkResult(int status) {{
  if (status != 0) {{
    String refusal = {calls}.Lives.takeRefusal(status);
    if (exceptionsEnabled) {{
      throw failure(status, refusal);
    }}
  }}
  return status;
}}

private static jcuda.CudaException failure(int status, String reason) {{
  return {calls}.Support.failure(status, {statuses}.stringFor(status), reason);
}}"""


def _javadoc(call: Call) -> str:
    lines = [f"Calls C's `{call.name_in_c}`. {call.doc}".strip()]
    lines += [f"It needs CUDA {version} or later." for version in call.facts.get("since", [])]
    lines += [f"@param {each.name} {each.meaning}" for each in call.parameters if each.meaning]
    return java.javadoc(*lines)


def _body(library: Library, call: Call) -> list[str]:
    plain = f"{library.plain_class}.{call.name}({call.arguments})"
    if "reason" in call.facts:
        reason = call.facts["reason"][0].replace("Reasons.", f"{CALLS}.Reasons.")
        take = f"String refusal = {CALLS}.Lives.takeRefusal(status);"
        throw = f"throw failure(status, refusal.isEmpty() ? {reason} : refusal);"
        return [
            f"int status = {plain};",
            java.block("if (status != 0)", [take, f"if (exceptionsEnabled) {throw}"]),
            "return status;",
        ]
    if call.is_status:
        return [f"return {java.simple(library.classes[0])}.checkResult({plain});"]
    check = ["checkLastError();"] * library.keeps_errors
    if call.result == "void":
        return [f"{plain};", *check]
    return [f"{call.result} outcome = {plain};", *check, "return outcome;"]


def source(name: str, api: Api, constants: list[str], theirs: Published) -> str:
    library, simple = api.library, java.simple(name)
    members = [
        *constants,
        java.block("static", [f"{library.plain_class}.load();"]),
        f"private {simple}() {{}}",
    ]
    if name == library.classes[0]:
        plain = library.plain_class
        members.append(SWITCHES.format(plain=plain, calls=CALLS, statuses=library.statuses))
    for call in api.calls:
        if call.owner == name and "by_hand" not in call.facts:
            mark = "@Deprecated\n" * (call.is_published and call.name in theirs.deprecated)
            method = java.block(call.head("public static"), _body(library, call))
            members.append(_javadoc(call) + mark + method)
    head = java.javadoc(
        f"Calls of {library.title or library.natives}, which take what their namesakes in",
        "NVIDIA's manual take. An output is an object that is filled, or element 0 of an array.",
        f"A status is one of {{@link {library.statuses}}}.",
    )
    return java.source(
        name, f'{head}@SuppressWarnings("deprecation")\npublic class {simple}', members
    )
