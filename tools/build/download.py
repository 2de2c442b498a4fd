"""Downloads one pinned package, checks its SHA-256 and unpacks it."""

from __future__ import annotations

import asyncio
import hashlib
import importlib
import sys
import tempfile
import zipfile
from pathlib import Path

from tools.build import pins
from tools.build.layout import CACHE, HOST, Platform, cached, digest, output, report
from tools.build.pins import Conda, Wheel


def unpack(package: Wheel | Conda, folder: Path) -> None:
    """Adds the package's files to `folder`. Nothing is unpacked unless the checksum is right."""
    with tempfile.TemporaryDirectory() as scratch:
        if isinstance(package, Wheel):
            _unpack_wheel(package, Path(scratch), folder)
        else:
            _unpack_conda(package, Path(scratch), folder)


def verify(file: Path, sha256: str) -> None:
    actual = hashlib.sha256(file.read_bytes()).hexdigest()
    if actual != sha256:
        sys.exit(f"{file.name} has the SHA-256 {actual}, but tools/build/pins.py expects {sha256}")


def _wheel_tags(platform: Platform) -> list[str]:
    if platform.windows:
        return ["win_amd64"]
    return [f"manylinux{tag}_{platform.arch}" for tag in ("2014", "_2_18", "_2_28")]


def _unpack_wheel(wheel: Wheel, scratch: Path, folder: Path) -> None:
    report(f"Downloading {wheel.requirement} for {wheel.platform}")
    pip = [sys.executable, "-m", "pip", "download", "--disable-pip-version-check"]
    platforms = [f"--platform={tag}" for tag in _wheel_tags(wheel.platform)]
    output(*pip, "--no-deps", "--only-binary=:all:", *platforms, "-d", scratch, wheel.requirement)
    [file] = scratch.iterdir()
    verify(file, wheel.sha256)
    with zipfile.ZipFile(file) as archive:
        for member in archive.infolist():
            extracted = Path(archive.extract(member, folder))
            unix_mode = member.external_attr >> 16
            if unix_mode & 0o100:
                extracted.chmod(0o755)


def _unpack_conda(package: Conda, scratch: Path, folder: Path) -> None:
    wheel = pins.RATTLER[HOST]
    sys.path.append(str(cached(CACHE / "rattler", digest(wheel), lambda to: unpack(wheel, to))))
    rattler = importlib.import_module("rattler")
    streaming = importlib.import_module("rattler.package_streaming")

    file = scratch / Path(package.path).name
    report(f"Downloading {file.name}")
    url = rattler.Channel("conda-forge").base_url + package.path
    asyncio.run(streaming.download_to_path(rattler.Client(), url, file))
    verify(file, package.sha256)
    streaming.extract(file, folder)
