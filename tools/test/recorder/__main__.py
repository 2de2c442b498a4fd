"""`python3 -m tools.test.recorder` builds the recording libraries by themselves."""

from . import ROOT, build

build(ROOT / "target/testbed/recorder")
