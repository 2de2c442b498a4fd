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
    """A cargo command line, and the folder in which it leaves the libraries."""

    command: list[str]
    environment: dict[str, str]
    products: Path

    def build(self, *options: str) -> Path:
        run(*self.command, "--locked", "--quiet", *options, env=self.environment)
        return self.products


def rust_target(platform: Platform) -> str:
    if platform.windows:
        return f"{platform.arch}-pc-windows-{'msvc' if HOST.windows else 'gnu'}"
    return f"{platform.arch}-unknown-linux-gnu"


def has_standard_library(target: str) -> bool:
    return Path(output("rustc", "--print=target-libdir", f"--target={target}").strip()).is_dir()


def development() -> Cargo:
    """Shares its work with `cargo test`."""
    return Cargo(["cargo", "build", f"--target-dir={TARGET}"], {}, TARGET / "debug")


def release(platform: Platform) -> Cargo:
    target = rust_target(platform)
    folder = TARGET / "cargo"
    search_first: list[Path] = []
    environment: dict[str, str] = {}
    options = ["--release"]

    if not has_standard_library(target):
        if HOST != LINUX_X86_64:
            sys.exit(f"Rust lacks the target for {platform}; run `rustup target add {target}`")
        folder = TARGET / "cargo-spare"
        search_first.append(fetch.spare_rust() / "bin")
        # Only Windows needs this, but a change of it rebuilds the macros that both platforms share.
        environment["RUSTC_BOOTSTRAP"] = "1"
        if platform.windows:
            options.append("-Zbuild-std=std,panic_unwind")

    if platform.windows:
        program = ["cargo", "build"]
        options.append(f"--target={target}")
        if HOST.windows:
            # The DLLs then need no Visual C++ redistributable.
            options.append('--config=build.rustflags=["-Ctarget-feature=+crt-static"]')
    else:
        program = ["cargo-zigbuild", "zigbuild"]
        options.append(f"--target={target}.{GLIBC_FLOOR}")
        search_first.append(fetch.zig())
        environment["CARGO_ZIGBUILD_ZIG_PATH"] = str(fetch.zig() / "zig")
        environment["CARGO_ZIGBUILD_CACHE_DIR"] = str(CACHE / "zigbuild")

    environment["PATH"] = os.pathsep.join([*map(str, search_first), os.environ["PATH"]])
    command = [*program, *options, f"--target-dir={folder}"]
    return Cargo(command, environment, folder / target / "release")


def c_compiler(platform: Platform) -> list[str]:
    """For the test doubles. On Windows that is MinGW's gcc."""
    if platform == HOST:
        return [os.environ.get("CC", "gcc" if HOST.windows else "cc")]
    if not platform.windows:
        return [str(fetch.zig() / "zig"), "cc", f"--target={platform.arch}-linux-gnu.{GLIBC_FLOOR}"]
    if not shutil.which(MINGW):
        sys.exit(f"{MINGW} is missing; on Debian, install gcc-mingw-w64-x86-64-win32")
    return [MINGW]
