"""The constants of NVIDIA's headers, by the Java class that they belong in."""

from __future__ import annotations

import ast
import operator
import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

# A header, the package of its enums, and the class of its macros.
HEADERS = {
    "cuda.h": ("jcuda.driver", "JCudaDriver"),
    "driver_types.h": ("jcuda.runtime", "JCuda"),
    "library_types.h": ("jcuda", ""),
    "nvrtc.h": ("jcuda.nvrtc", ""),
    "nvJitLink.h": ("jcuda.nvjitlink", ""),
}
# The macros that once were enums, by how their names start.
FORMER_ENUMS = {
    "CU_KERNEL_NODE_ATTRIBUTE_": "CUkernelNodeAttrID",
    "CU_STREAM_ATTRIBUTE_": "CUstreamAttrID",
    "cudaKernelNodeAttribute": "cudaKernelNodeAttrID",
    "cudaStreamAttribute": "cudaStreamAttrID",
}
OPERATORS: dict[type, Callable[[int, int], int]] = {
    ast.LShift: operator.lshift,
    ast.BitOr: operator.or_,
    ast.Add: operator.add,
    ast.Sub: operator.sub,
}
PART = re.compile(
    r"(?m)^ *# *define +(?P<macro>(?:CU|cuda)\w+) +(?P<value>\S.*)"
    r"|\benum\s+(?:__device_builtin__\s+)?(?P<tag>\w*)\s*\{(?P<body>[^}]*)\}\s*(?P<alias>\w*)"
)


def _evaluate(node: ast.expr, known: dict[str, int]) -> int:
    match node:
        case ast.Constant(value=int(number)):
            return number
        case ast.Name(id=name):
            return known[name]
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -_evaluate(operand, known)
        case ast.BinOp(left=left, op=op, right=right):
            return OPERATORS[type(op)](_evaluate(left, known), _evaluate(right, known))
    raise KeyError(ast.dump(node))


def _value(expression: str, known: dict[str, int]) -> int:
    plain = re.sub(r"\b(0x[0-9a-fA-F]+|\d+)[uU]\b", r"\1", expression.replace("(int)", ""))
    return _evaluate(ast.parse(" ".join(plain.split()), mode="eval").body, known)


def _enumerators(body: str, known: dict[str, int]) -> dict[str, int]:
    found, value = {}, -1
    for item in filter(str.strip, re.sub(r"(?m)^ *#.*", "", body).split(",")):
        name, _, expression = item.partition("=")
        value = _value(expression, known) if expression else value + 1
        known[name.strip()] = found[name.strip()] = value
    return found


def read(includes: list[Path]) -> dict[str, dict[str, int]]:
    classes: dict[str, dict[str, int]] = defaultdict(dict)
    known: dict[str, int] = {}
    for header, (package, main) in HEADERS.items():
        [file] = (folder / header for folder in includes if (folder / header).exists())
        text = re.sub(r"(?s)/\*.*?\*/|//[^\n]*", "", file.read_text(encoding="utf-8"))
        for part in PART.finditer(text):
            if part["body"]:
                name = (part["alias"] or part["tag"]).removesuffix("_t")
                classes[f"{package}.{name}"] |= _enumerators(part["body"], known)
                continue
            try:
                known[part["macro"]] = _value(part["value"], known)
            except (KeyError, SyntaxError):
                continue  # It is no number.
            starts = FORMER_ENUMS.items()
            owner = next((each for start, each in starts if part["macro"].startswith(start)), main)
            if owner:
                classes[f"{package}.{owner}"][part["macro"]] = known[part["macro"]]
    return {name: found for name, found in classes.items() if ".cl_" not in name}
