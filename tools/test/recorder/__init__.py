"""Builds libraries that stand in for NVIDIA's and record their calls, from the headers alone."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from tools.build import pins
from tools.build.catalogue import LIBRARIES, MATHS, SIBLINGS, Library
from tools.build.layout import TESTBED, cached, digest, report

from . import core, maths
from .header import SOURCES


def _fill_core(folder: Path) -> None:
    report("Building the recorder")
    core.build(folder)


def _prepare(sibling: Library, folder: Path) -> None:
    report(f"Building the recorder for {sibling.natives}")
    maths.prepare(sibling, folder)


def build() -> None:
    """Fills recorder/ and recorder-maths/ in the testbed, which must hold stock's natives."""
    key = digest(SOURCES, Path(__file__).parent, pins.RUNTIME, pins.HEADERS, pins.MATHS_HEADERS)
    core_key = digest(key, LIBRARIES["driver"], LIBRARIES["runtime"])
    driver = cached(TESTBED / "recorder", core_key, _fill_core)
    prepared = [
        cached(TESTBED / "recorder-parts" / each.key, digest(key, each), partial(_prepare, each))
        for each in SIBLINGS.values()
    ]
    assemble = partial(maths.assemble, prepared, driver)
    cached(TESTBED / "recorder-maths", digest(key, SIBLINGS, MATHS), assemble)
