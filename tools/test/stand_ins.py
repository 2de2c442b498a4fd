"""Builds tiny Linux libraries with the names and needs of NVIDIA's, for tests of the search."""

from __future__ import annotations

from pathlib import Path

from tools.build import catalogue, fetch
from tools.build.catalogue import CUDA_VERSIONS, LIBRARIES, Library
from tools.build.layout import LINUX_X86_64, ROOT, run

SOURCES = ROOT / "java/src/test/c/double/stand_in"
MATHS = {each.key: each for each in catalogue.MATHS}
# The libraries of CUDA 11 whose files have the names of CUDA 12's.
NAMED_AS_IN_12 = ("curand", "cusolver", "cusolvermg", "cudnn")
# Those that have a working model, for use with the test driver.
MODELLED = ("cublaslt", "cufft", "nvml")
# A part of cuDNN that it can do without.
ENGINES = "cudnn_engines_runtime_compiled"
NVRTC_TARGETS = {
    (12, 4): "50,70,75,80,90",
    (12, 9): "50,70,75,80,90,100,120",
    (13, 0): "75,80,88,90,100,110,120",
}


def build(out: Path, cc: list[str]) -> None:
    """Fills `out`/maths/<major>, `out`/models, `out`/nvjitlink and `out`/nvrtc/<major>.<minor>."""

    def compile_library(file: Path, source: str, *options: str | Path) -> None:
        file.parent.mkdir(parents=True, exist_ok=True)
        # With no run path, like some of the real ones, so that the search must open its needs.
        link = ["-shared", "-fPIC", f"-Wl,-soname,{file.name}", "-Wl,--no-as-needed"]
        run(*cc, "-Wall", "-Werror", *link, SOURCES / source, *options, "-ldl", "-o", file)

    def maths(library: Library, cuda: int) -> Path:
        file = out / "maths" / str(cuda) / library.nvidia_file(LINUX_X86_64, max(cuda, 12))
        if not file.exists():
            needs = [maths(MATHS[key], cuda) for key in library.needs if cuda != 11]
            compile_library(file, "maths.c", f"-DPROBE={library.probe}", f"-DCUDA={cuda}", *needs)
            for part in (*library.parts, ENGINES) if library.parts else ():
                name = file.name.replace(library.key, part, 1)
                compile_library(file.with_name(name), "maths.c", "-DPROBE=part", f"-DCUDA={cuda}")
        return file

    for cuda in CUDA_VERSIONS:
        for library in MATHS.values():
            maths(library, cuda)
    for key in NAMED_AS_IN_12:
        maths(MATHS[key], 11)
    linker = out / "nvjitlink" / MATHS["nvjitlink"].nvidia_file(LINUX_X86_64, 12)
    compile_library(linker, "nvjitlink.c")
    headers = fetch.cuda(12), fetch.maths_headers(12), fetch.nvml_headers()
    for key in MODELLED:
        model = out / "models" / LIBRARIES[key].nvidia_file(LINUX_X86_64, 12)
        compile_library(model, f"{key}.c", *(f"-isystem{each}/include" for each in headers))
    for (major, minor), targets in NVRTC_TARGETS.items():
        name = LIBRARIES["nvrtc"].nvidia_file(LINUX_X86_64, major)
        facts = [f"-DMAJOR={major}", f"-DMINOR={minor}", f"-DTARGETS={targets}"]
        compile_library(out / "nvrtc" / f"{major}.{minor}" / name, "nvrtc.c", *facts)
