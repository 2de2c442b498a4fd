"""What the build scripts share: folders, platforms, running programs, and skipping done work."""

from __future__ import annotations

import hashlib
import os
import platform
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

if sys.platform != "win32":
    import fcntl

ROOT = Path(__file__).resolve().parents[2]
CACHE = ROOT / ".cache"
TARGET = ROOT / "target"
NATIVES = TARGET / "natives"
TESTBED = TARGET / "testbed"
JCUDA_VERSION = "12.6.0"


@dataclass(frozen=True)
class Platform:
    """An operating system and a processor, named as in JCuda's library files."""

    os: str
    arch: str

    def __str__(self) -> str:
        return f"{self.os}-{self.arch}"

    @property
    def windows(self) -> bool:
        return self.os == "windows"

    def library(self, name: str) -> str:
        return f"{name}.dll" if self.windows else f"lib{name}.so"


LINUX_X86_64 = Platform("linux", "x86_64")
LINUX_AARCH64 = Platform("linux", "aarch64")
WINDOWS_X86_64 = Platform("windows", "x86_64")
PLATFORMS = {str(each): each for each in (LINUX_X86_64, LINUX_AARCH64, WINDOWS_X86_64)}
HOST = Platform(platform.system().lower(), platform.machine().lower().replace("amd64", "x86_64"))


def platform_named(name: str) -> Platform:
    if name not in PLATFORMS:
        sys.exit(f"{name} is not one of the supported platforms: {', '.join(PLATFORMS)}")
    return PLATFORMS[name]


def _execute(
    command: Iterable[str | Path], env: Mapping[str, str] | None, cwd: Path, stdout: int | None
) -> str:
    words = [str(word) for word in command]
    environment = {**os.environ, **(env or {})}
    try:
        return subprocess.run(
            words, check=True, env=environment, cwd=cwd, stdout=stdout, encoding="utf-8"
        ).stdout
    except FileNotFoundError:
        sys.exit(f"{words[0]} is not installed, or not on the PATH")
    except subprocess.CalledProcessError as failure:
        sys.exit(f"Failed with status {failure.returncode}: {' '.join(words)[:500]}")


def run(*command: str | Path, env: Mapping[str, str] | None = None, cwd: Path = ROOT) -> None:
    """Runs a program, with `env` added to the environment. Its failure ends the script."""
    _execute(command, env, cwd, None)


def output(*command: str | Path, env: Mapping[str, str] | None = None, cwd: Path = ROOT) -> str:
    """Like `run`, and returns what the program printed."""
    return _execute(command, env, cwd, subprocess.PIPE)


def java_tool(name: str) -> str:
    home = os.environ.get("JAVA_HOME")
    return str(Path(home, "bin", name)) if home else name


def report(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def files_under(*paths: Path) -> list[Path]:
    """The given files, and those in the given folders, without Python's caches."""
    found = (file for path in paths for file in (path, *path.rglob("*")))
    return sorted(file for file in found if file.is_file() and file.suffix != ".pyc")


def digest(*inputs: object) -> str:
    """Changes when any input does: a path by its files' names and content, else by its repr."""
    hashed = hashlib.sha256()
    for each in inputs:
        if isinstance(each, Path):
            for file in files_under(each):
                hashed.update(file.name.encode() + b"\0" + file.read_bytes())
        else:
            hashed.update(repr(each).encode())
    return hashed.hexdigest()


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """Yields an empty folder that takes the place of `folder` once it is filled without error."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial", dir=folder.parent) as scratch:
        fresh = Path(scratch, "new")
        fresh.mkdir()
        yield fresh
        if folder.exists():
            folder.rename(Path(scratch, "old"))
        fresh.rename(folder)


def _stamp(folder: Path) -> Path:
    return folder.with_name(f".{folder.name}.key")


def forget(folder: Path) -> None:
    """Has `cached` make `folder` anew the next time."""
    _stamp(folder).unlink(missing_ok=True)


def cached(folder: Path, key: str, fill: Callable[[Path], object]) -> Path:
    """Has `fill` make `folder` anew, unless it was last made for the same key."""
    stamp = _stamp(folder)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with stamp.open("a") as lock:
        # Builds for two platforms may run side by side, and both ask for the linker.
        if sys.platform != "win32":
            fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder.is_dir() and stamp.read_text() == key):
            with replacing(folder) as fresh:
                fill(fresh)
            stamp.write_text(key)
    return folder
