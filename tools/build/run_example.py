"""Runs the built examples on the packed jar, with NVRTC from the cache unless another is chosen."""

from __future__ import annotations

import os

from tools.build import fetch
from tools.build.layout import TARGET, java_tool, run


def main() -> None:
    nvrtc = os.environ.get("JCUDA_NVRTC_LIBRARY") or str(fetch.cuda(12))
    class_path = os.pathsep.join(
        [str(TARGET / "jcuda-rs.jar"), str(TARGET / "example-classes"), os.environ["JCUBLAS_JAR"]]
    )
    options = ["--enable-native-access=ALL-UNNAMED", "-cp", class_path]
    program = ["example.Tour", str(TARGET / "edges.png")]
    run(java_tool("java"), *options, *program, env={"JCUDA_NVRTC_LIBRARY": nvrtc})


if __name__ == "__main__":
    main()
