"""Makes an archive of each platform in target/natives/, for use under the published JCuda jar."""

from __future__ import annotations

import shutil
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tools.build.layout import NATIVES, PLATFORMS, TARGET, Platform


def archive(platform: Platform) -> Path:
    """On Linux a tar file, which keeps the links that serve the older JCuda."""
    stem = TARGET / f"jcuda-rs-natives-{platform}"
    kind, suffix = ("zip", "zip") if platform.windows else ("gztar", "tar.gz")
    file = Path(f"{stem}.{suffix}")
    if not file.exists() or file.stat().st_mtime < (NATIVES / str(platform)).stat().st_mtime:
        shutil.make_archive(str(stem), kind, root_dir=NATIVES, base_dir=str(platform))
    return file


def main() -> None:
    built = [platform for name, platform in PLATFORMS.items() if (NATIVES / name).is_dir()]
    with ProcessPoolExecutor() as pool:
        list(pool.map(archive, built))


if __name__ == "__main__":
    main()
