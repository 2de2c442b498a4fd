"""Collects the licence texts of all that is in a platform's natives."""

from __future__ import annotations

import json
import shutil
from pathlib import Path

from tools.build import fetch
from tools.build.catalogue import SHIPPED
from tools.build.layout import ROOT, Platform, output
from tools.build.toolchain import rust_target

PREAMBLE = """\
The libraries hold code from these Rust crates, and from Rust's standard library, which is
copyright The Rust Project Contributors and under the MIT or Apache-2.0 licence.
"""


def _linked_crates(platform: Platform) -> list[tuple[str, str, Path]]:
    """Name and version, licence and source folder of each but ours. Tests and macros ship no code."""
    target = rust_target(platform)
    tree = ["tree", "--edges=normal,no-proc-macro", "--prefix=none", f"--target={target}"]
    tree += [f"--package={library.package}" for library in SHIPPED.values()]
    lines = output("cargo", *tree, "--locked", "--quiet").splitlines()
    linked = {" ".join(line.split()[:2]) for line in lines}
    query = ["metadata", "--format-version=1", f"--filter-platform={target}"]
    packages = json.loads(output("cargo", *query, "--locked", "--quiet"))["packages"]
    crates = [
        (f"{each['name']} v{each['version']}", each["license"], Path(each["manifest_path"]).parent)
        for each in packages
        if each["source"]
    ]
    return sorted(crate for crate in crates if crate[0] in linked)


def _crate_notices(platform: Platform) -> str:
    sections = [PREAMBLE]
    for title, licence, source in _linked_crates(platform):
        # Where a crate offers a choice, MIT is taken.
        files = sorted(source.glob("LICENSE-MIT*")) or sorted(source.glob("LICENSE*"))
        texts = [file.read_text(encoding="utf-8") for file in files]
        sections += [f"==== {title} ({licence}) ====\n", *texts]
    return "\n".join(sections)


def write(platform: Platform, folder: Path) -> None:
    """NVIDIA's terms go in a folder of their own, since the MIT licence does not cover its files."""
    nvidia = folder / "nvidia"
    nvidia.mkdir(parents=True)
    shutil.copy(ROOT / "LICENSE", folder / "jcuda-rs.txt")
    (folder / "rust-crates.txt").write_text(_crate_notices(platform), encoding="utf-8")
    shutil.copy(fetch.packaged_runtime(platform) / fetch.LICENCE, nvidia / "cuda-runtime.txt")
    shutil.copy(fetch.nvml_headers() / fetch.LICENCE, nvidia / "nvtx.txt")
    if not platform.windows:
        shutil.copy(fetch.ptx_compiler(platform) / fetch.LICENCE, nvidia / "nvptxcompiler.txt")
