"""Reads libraries.properties, whose header says what each field means."""

from __future__ import annotations

from configparser import ConfigParser
from dataclasses import dataclass
from pathlib import Path

from tools.build.layout import JCUDA_VERSION, ROOT, Platform

FILE = ROOT / "libraries.properties"
CUDA_VERSIONS = (12, 13)


@dataclass(frozen=True)
class Library:
    """One entry. A field that it does not have is empty, but `calls` is then its own key."""

    key: str
    natives: str
    classes: tuple[str, ...]
    own: tuple[str, ...]
    plain: str
    published: str
    statuses: str
    ended: tuple[str, ...]
    contextless: bool
    destroys_late: bool
    keeps_errors: bool
    comes_with: str
    calls: str
    title: str
    linux: tuple[str, ...]
    windows: tuple[str, ...]
    probe: str
    needs: tuple[str, ...]
    parts: tuple[str, ...]
    headers: tuple[str, ...]

    @property
    def package(self) -> str:
        """The cargo package that builds the natives."""
        return f"jcuda-{self.key}"

    @property
    def plain_class(self) -> str:
        return f"jcuda.rs.internal.calls.{self.plain}"

    def natives_file(self, platform: Platform, version: str = JCUDA_VERSION) -> str:
        """The name under which that version of JCuda loads the natives."""
        return platform.library(f"{self.natives}-{version}-{platform}")

    def nvidia_file(self, platform: Platform, cuda: int) -> str:
        """The name of NVIDIA's library in that major version of CUDA."""
        names = self.windows if platform.windows else self.linux
        return names[0] if cuda == CUDA_VERSIONS[0] else names[-1]


def read(file: Path) -> dict[str, Library]:
    parser = ConfigParser(interpolation=None)
    parser.read_string("[all]\n" + file.read_text(encoding="utf-8").replace("\\\n", ""))
    values = parser["all"]

    def entry(key: str) -> Library:
        def text(field: str) -> str:
            return values.get(f"{key}.{field}", "")

        def words(field: str) -> tuple[str, ...]:
            return tuple(text(field).split())

        return Library(
            key=key,
            natives=text("natives"),
            classes=words("classes"),
            own=words("own"),
            plain=text("plain"),
            published=text("published"),
            statuses=text("statuses"),
            ended=words("ended"),
            contextless=text("contextless") == "true",
            destroys_late=text("destroys_late") == "true",
            keeps_errors=text("keeps_errors") == "true",
            comes_with=text("comes_with"),
            calls=text("calls") or key,
            title=text("title"),
            linux=words("linux"),
            windows=words("windows"),
            probe=text("probe"),
            needs=words("needs"),
            parts=words("parts"),
            headers=words("headers"),
        )

    return {key: entry(key) for key in values["libraries"].split()}


# By key, in the catalogue's order.
LIBRARIES = read(FILE)
SHIPPED = {key: library for key, library in LIBRARIES.items() if library.natives}
PUBLISHED = {key: library for key, library in SHIPPED.items() if library.published}
# JCuda publishes these apart from its core.
SIBLINGS = {
    key: library
    for key, library in PUBLISHED.items()
    if library.published != PUBLISHED["driver"].published
}
# NVIDIA's libraries that are found together: all but the driver's own, the runtime and NVRTC.
MATHS = [
    each
    for each in LIBRARIES.values()
    if each.title and each.comes_with != "driver" and each.key not in ("runtime", "nvrtc")
]
