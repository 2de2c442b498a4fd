"""Builds the four libraries that JCuda loads, and lays them out in target/natives/<platform>/."""

from __future__ import annotations

import argparse
import os
import shutil
from pathlib import Path

from tools.build import fetch, licences, toolchain
from tools.build.layout import (
    HOST,
    JCUDA_VERSION,
    NATIVES,
    ROOT,
    TARGET,
    Platform,
    cached,
    digest,
    platform_named,
    report,
)

# JCuda's name for each library, by the cargo feature that builds it.
LIBRARIES = {
    "driver": "JCudaDriver",
    "runtime": "JCudaRuntime",
    "nvrtc": "JNvrtc",
    "nvptx": "JNvPTXCompiler",
}
# Its natives are a subset of those of 12.6.0, so the same files serve it.
OLDER_JCUDA_VERSION = "12.0.0"
BUILD_FILES = (
    "Cargo.toml",
    "Cargo.lock",
    "build.rs",
    "java/src/embedded",
    "tools/build/pins.py",
    "tools/build/toolchain.py",
)


def file_name(api: str, platform: Platform, version: str = JCUDA_VERSION) -> str:
    return platform.library(f"{LIBRARIES[api]}-{version}-{platform}")


def _sources(api: str) -> list[Path]:
    """Cargo forgets one feature's build when it makes the next, so freshness is judged here."""
    others = set(LIBRARIES) - {api}
    modules = [path for path in sorted((ROOT / "src").iterdir()) if path.name not in others]
    return modules + [ROOT / name for name in BUILD_FILES]


def _library(api: str, platform: Platform, planted: bool) -> Path:
    name = file_name(api, platform)
    options = ["--no-default-features", f"--features={api}"]
    if planted:
        # These only have to panic, and compile several times faster unoptimised.
        options += [
            "--features=planted-panic",
            "--config=profile.release.package.jcuda-rs.opt-level=0",
        ]

    def build(folder: Path) -> None:
        if api == "nvptx" and not platform.windows:
            fetch.ptx_compiler(platform)
        cargo = toolchain.cargo(platform)
        report(f"Building {name}{' with planted panics' if planted else ''}")
        shutil.copy(cargo.build(*options), folder / name)

    settings = [os.environ.get(variable) for variable in ("RUSTFLAGS", "JCUDA_NVPTX_DIR")]
    folder = TARGET / "libraries" / f"{platform}{'-planted' if planted else ''}" / api
    return cached(folder, digest(*_sources(api), options, settings), build) / name


def build(platform: Platform, out: Path, planted: bool = False) -> Path:
    """Makes `out` a complete folder for `java.library.path`."""
    built = {api: _library(api, platform, planted) for api in LIBRARIES}
    runtime = fetch.packaged_runtime(platform)

    def lay_out(folder: Path) -> None:
        for api, library in built.items():
            copy = Path(shutil.copy(library, folder))
            alias = folder / file_name(api, platform, OLDER_JCUDA_VERSION)
            if platform.windows:
                shutil.copy(copy, alias)
            else:
                alias.symlink_to(copy.name)
        for file in runtime.glob("*cudart*"):
            shutil.copy(file, folder)
        licences.write(platform, folder / "licenses")

    recipe = (Path(__file__), Path(licences.__file__), ROOT / "LICENSE")
    return cached(out, digest(*built.values(), runtime, *recipe), lay_out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("platforms", nargs="*", default=[str(HOST)], help="default: this machine's")
    for name in parser.parse_args().platforms:
        build(platform_named(name), NATIVES / name)


if __name__ == "__main__":
    main()
