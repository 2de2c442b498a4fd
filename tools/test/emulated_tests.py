"""Cross-builds the natives and the test doubles, and tests them in a JVM of their own platform.

The ARM JVM runs under qemu and the Windows JVM under Wine. On x86-64 Debian, first:

    apt-get install qemu-user wine wine64 gcc-mingw-w64-x86-64-win32
"""

from __future__ import annotations

import argparse
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tools.build import fetch, natives, toolchain
from tools.build.layout import (
    CACHE,
    LINUX_AARCH64,
    NATIVES,
    TARGET,
    TESTBED,
    WINDOWS_X86_64,
    Platform,
    cached,
    digest,
    java_tool,
    output,
    platform_named,
    replacing,
    report,
    run,
)
from tools.test import published, testbed

TESTED_PACKAGES = ["jcudars.upstream", "jcudars.platform"]
ARM_PACKAGES = ["openjdk-17-jre-headless", "libc6", "libstdc++6", "libgcc-s1", "zlib1g"]
SLOWDOWN = 6


def _unpack_arm_packages(root: Path) -> None:
    """apt works on lists of its own here, so that the system's are left as they are."""
    report("Downloading Debian's JVM for ARM")
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "partial").mkdir()
        settings = ["APT::Architecture=arm64", "APT::Architectures=arm64"]
        settings += [f"Dir::State::Lists={scratch}", f"Dir::Cache={scratch}"]
        apt = ["apt-get", "-qq", *(f"--option={setting}" for setting in settings)]
        output(*apt, "update")
        output(*apt, "download", *ARM_PACKAGES, cwd=Path(scratch))
        for package in Path(scratch).glob("*.deb"):
            run("dpkg", "--extract", package, root)
    # The JVM's configuration is behind absolute links, which would lead out of the folder.
    for link in [path for path in root.rglob("*") if path.is_symlink()]:
        if (destination := link.readlink()).is_absolute():
            link.unlink()
            link.symlink_to(os.path.relpath(root / destination.relative_to("/"), link.parent))


@contextmanager
def _arm_java() -> Iterator[str]:
    root = cached(CACHE / "jdk" / str(LINUX_AARCH64), digest(ARM_PACKAGES), _unpack_arm_packages)
    yield f"qemu-aarch64 -L {root} {root}/usr/lib/jvm/java-17-openjdk-arm64/bin/java"


@contextmanager
def _windows_java() -> Iterator[str]:
    jdk = fetch.windows_jdk()
    prefix = CACHE / "wine"
    wine = ["env", f"WINEPREFIX={prefix}", "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml="]
    prefix.mkdir(exist_ok=True)
    # A server that stays spares every child JVM the start of Wine.
    run(*wine, "wineserver", "--persistent")
    try:
        run(*wine, "wine", "wineboot")
        shim = prefix / "drive_c/windows/system32/bcryptprimitives.dll"
        if not shim.exists():
            source = testbed.C_SOURCES / "wine/bcryptprimitives.c"
            run(toolchain.MINGW, "-shared", "-Wall", "-Wextra", "-Werror", "-o", shim, source)
        yield " ".join([*wine, "wine", str(jdk / "bin/java.exe")])
    finally:
        run(*wine, "wineserver", "--kill")
        # The drives link to the whole disk, which the Java formatter would walk.
        shutil.rmtree(prefix / "dosdevices", ignore_errors=True)


def test(platform: Platform, packages: list[str]) -> None:
    natives.build(platform, NATIVES / str(platform))
    own_testbed = TESTBED / str(platform)
    testbed.build_doubles(platform, own_testbed)
    with replacing(own_testbed / "cuda") as folder:
        (folder / "12").symlink_to(fetch.nvrtc(platform))
    (own_testbed / "jars").unlink(missing_ok=True)
    (own_testbed / "jars").symlink_to(published.JARS)

    class_path = [TARGET / "classes", TARGET / "test-classes", *published.JARS.glob("junit-*.jar")]
    with _windows_java() if platform.windows else _arm_java() as java:
        report(f"Testing {platform}")
        settings = {
            "java": java,
            "platform": platform,
            "target": TARGET,
            "testbed": own_testbed,
            "slowdown": SLOWDOWN,
        }
        run(
            java_tool("java"),
            *(f"-Djcuda.test.{name}={value}" for name, value in settings.items()),
            f"--class-path={os.pathsep.join(map(str, class_path))}",
            "org.junit.platform.console.ConsoleLauncher",
            *("execute", "--disable-banner", "--details=summary", "--fail-if-no-tests"),
            *(f"--select-package={package}" for package in packages),
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("platforms", nargs="*", default=[str(LINUX_AARCH64), str(WINDOWS_X86_64)])
    parser.add_argument("--packages", nargs="+", default=TESTED_PACKAGES, help="of Java tests")
    arguments = parser.parse_args()
    run("mvn", "--batch-mode", "--quiet", "test-compile")
    for name in arguments.platforms:
        test(platform_named(name), arguments.packages)


if __name__ == "__main__":
    main()
