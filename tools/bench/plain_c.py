"""Builds the C contender, as a program and as a library for a JVM. Maven runs this."""

from __future__ import annotations

import shutil

from tools.build import fetch
from tools.build.layout import LINUX_X86_64, ROOT, run

from .kit import FOLDER, default_jdk

SOURCES = ROOT / "bench/src/main/c"


def main() -> None:
    jni = default_jdk() / "include"
    headers = (f"-isystem{each}" for each in (fetch.cuda(12) / "include", jni, jni / "linux"))
    cc = "cc", "-O2", "-Wall", "-Wextra", "-Werror", "-pthread", *headers, f"{SOURCES}/plain.c"
    run(*cc, SOURCES / "main.c", "-o", FOLDER / "plain", "-ldl")
    run(*cc, SOURCES / "in_jvm.c", "-shared", "-fPIC", "-o", FOLDER / "libplain.so", "-ldl")
    shutil.copy(fetch.packaged_runtime(LINUX_X86_64) / "libcudart.so.12", FOLDER)


if __name__ == "__main__":
    main()
