"""Runs every formatter in check mode and every linter, at pinned versions, on x86-64 Linux.

Warnings of javac and of the C compiler are errors in the build itself.
"""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path

from tools.build import fetch, pins
from tools.build.layout import CACHE, HOST, ROOT, cached, digest, output, report

Command = list[str | Path]


def _python_linters() -> Path:
    def install(folder: Path) -> None:
        output(sys.executable, "-m", "pip", "install", f"--target={folder}", *pins.LINTERS)

    return cached(CACHE / "linters", digest(pins.LINTERS, sys.executable), install)


def _tracked(*patterns: str) -> list[str]:
    return output("git", "ls-files", "--", *patterns).splitlines()


def _rust_checks() -> list[Command]:
    # A crate's test target has all of its code, so a second pass would only double the time.
    clippy = ["cargo", "clippy", "--tests", "--locked", "--quiet"]
    return [
        ["cargo", "fmt", "--all", "--check"],
        [*clippy, "--workspace", "--", "-Dwarnings"],
        [*clippy, "--package=jcuda-base", "--features=planted-panic", "--", "-Dwarnings"],
    ]


def _other_checks() -> list[Command]:
    return [
        ["mvn", "--batch-mode", "--quiet", "spotless:check"],
        ["ruff", "format", "--check", "--quiet", "tools"],
        ["ruff", "check", "--quiet", "tools"],
        ["mypy", "--no-error-summary"],
        ["clang-format", "--dry-run", "-Werror", *_tracked("*.c", "*.h", "*/maths/*.cu", "*.cuh")],
        ["shellcheck", *_tracked("*.sh", ".ci/run")],
        [fetch.actionlint() / "actionlint"],
    ]


def main() -> None:
    fetch.ptx_compiler(HOST)
    fetch.nvml_headers()
    linters = _python_linters()
    path = os.pathsep.join([str(linters / "bin"), os.environ["PATH"]])
    environment = {**os.environ, "PATH": path, "PYTHONPATH": str(linters)}
    failed = []
    for command in _rust_checks() + _other_checks():
        title = " ".join(Path(word).name for word in command[:7])
        report(f"Checking: {title}")
        if subprocess.run(command, check=False, cwd=ROOT, env=environment).returncode != 0:
            failed.append(title)
    if failed:
        sys.exit("\n".join(["These checks failed:", *failed]))


if __name__ == "__main__":
    main()
