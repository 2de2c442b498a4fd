"""`python3 -m tools.test.recorder` builds the recording libraries by themselves."""

from . import build

build()
