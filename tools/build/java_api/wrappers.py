"""Completes a template with a native method for each row, and a public method that checks it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from . import java
from .java import Variable
from .published import Class
from .rows import Declarations, Row

MARK = "  // The build adds the constants, the exceptions, and the methods of each row that has none above.\n"
# They have always returned their status, and programs read their logs after a failure.
NEVER_THROWING = ("cuModuleLoadDataJIT", "cuMemcpyPeer")
# What a failure's exception says after the status, by a pattern of the calls.
REASONS = {
    "cu(da)?(Module|Library)Get(Function|Kernel|Global|Managed|TexRef|SurfRef|UnifiedFunction)": (
        "Reasons.ofLookup(status, {last})"
    ),
    "cuModuleLoad|cu(da)?LibraryLoadFromFile": "Reasons.ofCodeFile(status, {1})",
    "cuModuleLoad(Data|FatBinary)|cu(da)?LibraryLoadData": "Reasons.ofCode(status, {1})",
    "cuLink(AddData|Complete)": "LinkerLogs.of({0})",
    "cuLinkAddFile": "LinkerLogs.ofFile(status, {0}, {2})",
    "cuGraphExecUpdate": "Reasons.named({2}.result, CUgraphExecUpdateResult::stringFor)",
    "cudaGraphExecUpdate": "Reasons.named({2}.result, cudaGraphExecUpdateResult::stringFor)",
    "cuGraphInstantiateWithParams": (
        "Reasons.named({2}.result_out, CUgraphInstantiateResult::stringFor)"
    ),
    "cudaGraphInstantiateWithParams": (
        "Reasons.named({2}.result_out, cudaGraphInstantiateResult::stringFor)"
    ),
    "nvrtcCompileProgram": "logOf({0})",
    "nvrtcGetLoweredName": "{1}",
    "nvJitLink(AddData|AddFile|Complete)": "logOf({0})",
}
# The class that names the statuses of each API.
STATUSES = {
    "JCudaDriver": "CUresult",
    "JCuda": "cudaError",
    "JNvrtc": "nvrtcResult",
    "JNvJitLink": "nvJitLinkResult",
}
IMPORTS = "import jcuda.CudaException;\nimport jcuda.rs.internal.Reasons;\n"
EXCEPTIONS = """\
private static boolean exceptionsEnabled;

/** With true, a call that fails throws a {@link CudaException}, with CUDA's reason or log if any. */
public static void setExceptionsEnabled(boolean enabled) {
  exceptionsEnabled = enabled;
}

private static int checkResult(int status) {
  if (status != 0 && exceptionsEnabled) {
    throw failure(status, "");
  }
  return status;
}

private static CudaException failure(int status, String reason) {
  return new CudaException(status, Reasons.exception(%s.stringFor(status), reason).getMessage());
}"""


def _signatures(template: str) -> set[tuple[str, ...]]:
    """The name and the parameter types of each method that is written by hand."""
    found = re.findall(r"(?m)^  \w.* static .* (\w+)\(([^)]*)\)", template)
    return {(name, *re.findall(r"(\S+) \w+(?:,|$)", parameters)) for name, parameters in found}


def _body(name: str, result: str, parameters: list[Variable]) -> str:
    names = [each.name for each in parameters]
    call = f"{name}Native({', '.join(names)})"
    if result != "int" or name in NEVER_THROWING:
        return f"  return {call};"
    for calls, reason in REASONS.items():
        if re.fullmatch(calls, name):
            why = reason.format(*names, last=names[-1])
            return (
                f"  int status = {call};\n"
                f"  if (status != 0 && exceptionsEnabled) {{\n    throw failure(status, {why});\n  }}\n"
                "  return status;"
            )
    return f"  return checkResult({call});"


def _published_rows(theirs: Class) -> Iterator[tuple[Row, str, str]]:
    """Each with its result, and the access of its native. The wrapper has the parameters' names."""
    wrappers = {(m.name, *(each.type for each in m.parameters)): m for m in theirs.methods}
    for native in theirs.methods:
        if native.is_native and native.name.endswith("Native"):
            name = native.name.removesuffix("Native")
            signature = (name, *(each.type for each in native.parameters))
            wrapper = wrappers[signature]
            yield Row(name, wrapper.parameters, ""), native.result, "public" * native.is_public


def complete(
    name: str, template: str, constants: list[str], declared: Declarations, theirs: Class | None
) -> str:
    package, _, simple_name = name.rpartition(".")
    by_hand, members = _signatures(template), [*constants, EXCEPTIONS % STATUSES[simple_name]]
    rows = list(_published_rows(theirs)) if theirs else []
    rows += [(row, "int", "") for row in declared.rows.get(name, ())]
    methods = theirs.methods if theirs else []
    old = {(m.name, *(each.type for each in m.parameters)) for m in methods if m.is_deprecated}
    for row, result, access in rows:
        parameters = java.declared(row.parameters)
        signature = (row.name, *(each.type for each in row.parameters))
        if signature not in by_hand:
            doc = f"Calls CUDA's {{@code {row.name}}}. {row.doc}".strip()
            doc = re.sub(r"`(.*?)`", r"{@code \1}", doc)
            mark = "@Deprecated\n" * (signature in old)
            body = _body(row.name, result, row.parameters)
            members.append(
                f"/** {doc} */\n{mark}public static {result} {row.name}({parameters}) {{\n{body}\n}}"
            )
        members.append(
            f"{access or 'private'} static native {result} {row.name}Native({parameters});"
        )
    opening = f"package {package};\n\n"
    completed = template.replace(opening, opening + IMPORTS + java.imports(package))
    return completed.replace(MARK, java.indented(members))
