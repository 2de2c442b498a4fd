"""Chooses the Rust toolchain, the linker and the C compiler that build for a platform."""

from __future__ import annotations

import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from tools.build import fetch
from tools.build.layout import CACHE, HOST, LINUX_X86_64, TARGET, Platform, output, run

GLIBC_FLOOR = "2.17"
MINGW = "x86_64-w64-mingw32-gcc"


@dataclass(frozen=True)
class Cargo:
    """A cargo command line that builds this crate's shared library for one platform."""

    command: list[str]
    environment: dict[str, str]
    product: Path

    def build(self, *options: str) -> Path:
        run(*self.command, *options, env=self.environment)
        return self.product


def rust_target(platform: Platform) -> str:
    if platform.windows:
        return f"{platform.arch}-pc-windows-{'msvc' if HOST.windows else 'gnu'}"
    return f"{platform.arch}-unknown-linux-gnu"


def has_standard_library(target: str) -> bool:
    return Path(output("rustc", "--print=target-libdir", f"--target={target}").strip()).is_dir()


def cargo(platform: Platform) -> Cargo:
    target = rust_target(platform)
    folder = TARGET / "cargo"
    search_first: list[Path] = []
    environment: dict[str, str] = {}
    options = ["--lib", "--crate-type=cdylib", "--release", "--locked", "--quiet"]

    if not has_standard_library(target):
        if HOST != LINUX_X86_64:
            sys.exit(f"Rust lacks the target for {platform}; run `rustup target add {target}`")
        folder = TARGET / "cargo-spare"
        search_first.append(fetch.spare_rust() / "bin")
        if platform.windows:
            environment["RUSTC_BOOTSTRAP"] = "1"
            options.append("-Zbuild-std=std,panic_unwind")

    if platform.windows:
        program = "cargo"
        options.append(f"--target={target}")
        if HOST.windows:
            # The DLLs then need no Visual C++ redistributable.
            options.append('--config=build.rustflags=["-Ctarget-feature=+crt-static"]')
    else:
        program = "cargo-zigbuild"
        options.append(f"--target={target}.{GLIBC_FLOOR}")
        search_first.append(fetch.zig())
        environment["CARGO_ZIGBUILD_ZIG_PATH"] = str(fetch.zig() / "zig")
        environment["CARGO_ZIGBUILD_CACHE_DIR"] = str(CACHE / "zigbuild")

    environment["PATH"] = os.pathsep.join([*map(str, search_first), os.environ["PATH"]])
    command = [program, "rustc", *options, f"--target-dir={folder}"]
    return Cargo(command, environment, folder / target / "release" / platform.library("jcuda_rs"))


def c_compiler(platform: Platform) -> list[str]:
    """For the test doubles. On Windows that is MinGW's gcc."""
    if platform == HOST:
        return [os.environ.get("CC", "gcc" if HOST.windows else "cc")]
    if not platform.windows:
        return [str(fetch.zig() / "zig"), "cc", f"--target={platform.arch}-linux-gnu.{GLIBC_FLOOR}"]
    if not shutil.which(MINGW):
        sys.exit(f"{MINGW} is missing; on Debian, install gcc-mingw-w64-x86-64-win32")
    return [MINGW]
