"""Builds the libraries that JCuda loads, and lays them out in target/natives/<platform>/."""

from __future__ import annotations

import argparse
import shutil
from collections.abc import Iterable
from pathlib import Path

from tools.build import catalogue, fetch, licences, toolchain
from tools.build.catalogue import SHIPPED, Library
from tools.build.layout import (
    HOST,
    NATIVES,
    ROOT,
    Platform,
    cached,
    digest,
    forget,
    platform_named,
    report,
)

# Its natives are a subset of those of 12.6.0, so the same files serve it. A sibling's jar asks for
# the version of the core that it finds, and so needs the name too.
OLDER_JCUDA_VERSION = "12.0.0"


def _compile(
    cargo: toolchain.Cargo, platform: Platform, keys: Iterable[str], *options: str
) -> dict[Library, Path]:
    libraries = [SHIPPED[key] for key in keys]
    if SHIPPED["nvptx"] in libraries and not platform.windows:
        fetch.ptx_compiler(platform)
    if SHIPPED["nvml"] in libraries:
        fetch.nvml_headers()
    products = cargo.build(*(f"--package={each.package}" for each in libraries), *options)
    return {each: products / platform.library(f"jcuda_{each.key}") for each in libraries}


def _lay_out(built: dict[Library, Path], platform: Platform, folder: Path) -> None:
    def vacated(name: str) -> Path:
        """A running JVM may have mapped the old file, which therefore must not be written to."""
        (folder / name).unlink(missing_ok=True)
        return folder / name

    for library, product in built.items():
        name = library.natives_file(platform)
        shutil.copy(product, vacated(name))
        if not library.published:
            continue
        alias = vacated(library.natives_file(platform, OLDER_JCUDA_VERSION))
        if platform.windows:
            shutil.copy(product, alias)
        else:
            alias.symlink_to(name)
    for file in fetch.packaged_runtime(platform).glob("*cudart*"):
        shutil.copy(file, vacated(file.name))


def build(platform: Platform, out: Path) -> Path:
    """Makes `out` a complete folder for `java.library.path`, as it ships."""
    report(f"Building the natives for {platform}")
    built = _compile(toolchain.release(platform), platform, SHIPPED)

    def fill(folder: Path) -> None:
        _lay_out(built, platform, folder)
        licences.write(platform, folder / "licenses")

    recipe = (Path(__file__), Path(licences.__file__), catalogue.FILE, ROOT / "LICENSE")
    return cached(out, digest(*built.values(), fetch.packaged_runtime(platform), *recipe), fill)


def build_unoptimised(keys: Iterable[str], out: Path, *options: str) -> None:
    """Puts some libraries for this machine in `out`, and leaves the others there as they are."""
    built = _compile(toolchain.development(), HOST, keys, *options)
    out.mkdir(parents=True, exist_ok=True)
    forget(out)
    _lay_out(built, HOST, out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    what = parser.add_mutually_exclusive_group()
    what.add_argument("platforms", nargs="*", default=[str(HOST)], help="default: this machine's")
    what.add_argument(
        "--dev",
        nargs="*",
        choices=list(SHIPPED),
        help="build these, or else all, quickly: unoptimised, and for this machine alone",
    )
    arguments = parser.parse_args()
    if arguments.dev is not None:
        build_unoptimised(arguments.dev or SHIPPED, NATIVES / str(HOST))
    else:
        for name in arguments.platforms:
            build(platform_named(name), NATIVES / name)


if __name__ == "__main__":
    main()
