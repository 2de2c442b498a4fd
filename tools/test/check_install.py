"""Tries the recipes of the manual as a new user would, with Maven, Gradle, sbt and Java 8."""

from __future__ import annotations

import argparse
import re
import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from tools.build import fetch
from tools.build.layout import (
    CACHE,
    HOST,
    JCUDA_VERSION,
    LINUX_X86_64,
    ROOT,
    java_tool,
    output,
    report,
    run,
)
from tools.test import testbed

SAMPLES = ROOT / "tools/test/sample_projects"
SOURCES = (ROOT / "examples/src/main/java/example/VectorAdd.java", SAMPLES / "Audit.java")
MAVEN_REPOSITORY = Path.home() / ".m2/repository"
RECIPE = re.compile(r"<!-- recipe: (\w+) (\w+) -->\n```\w+\n(.*?)```", re.DOTALL)
# The recipes that make up each route. The second keeps a sibling's published jar beside ours.
ROUTES = {"jar": ["jar"], "jcublas": ["jar", "jcublas"], "natives": ["natives", "jcublas"]}
# The README's route for a machine with only a driver.
REDIST = ["jar", "redist"]
PAGES = (ROOT / "docs/install.md", ROOT / "README.md")
JAVA_8 = "openjdk=8.0.472"


@dataclass(frozen=True)
class Tool:
    build_file: str
    command: tuple[str, ...]
    conda_package: str | None = None


TOOLS = {
    "maven": Tool("pom.xml", ("mvn", "--batch-mode", "--quiet")),
    "gradle": Tool("build.gradle.kts", ("gradle", "--no-daemon", "-q", "run"), "gradle=9.3.1"),
    "sbt": Tool("build.sbt", ("sbt", "--batch", "run"), "sbt=1.12.6"),
}


def conda_program(package: str, program: str) -> Path:
    prefix = CACHE / "conda" / package.replace("=", "-")
    if not (prefix / "bin" / program).exists():
        report(f"Downloading {package}")
        run("micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", "--no-deps", package)
    return prefix / "bin" / program


def published_jar(name: str) -> Path:
    """Our own build needs none of JCuda's jars, so the local repository may lack it."""
    options = ("--batch-mode", "--quiet", "--non-recursive", "-Dtransitive=false")
    run("mvn", *options, "dependency:get", f"-Dartifact=org.jcuda:{name}:{JCUDA_VERSION}", cwd=ROOT)
    return MAVEN_REPOSITORY / f"org/jcuda/{name}/{JCUDA_VERSION}/{name}-{JCUDA_VERSION}.jar"


def install_from_clone(scratch: Path) -> Path:
    clone = scratch / "clone"
    run("git", "clone", "--quiet", ROOT.as_uri(), clone)
    run("mvn", "--batch-mode", "--quiet", "install", "-DskipTests", cwd=clone)
    return clone


def machine_settings(scratch: Path) -> dict[str, str]:
    """Gives this machine what it lacks of CUDA, and keeps unpacked files out of the user's cache."""
    libraries = scratch / "double"
    testbed.build_doubles(HOST, scratch)
    settings = {
        "JCUDA_CACHE_DIR": str(scratch / "cache"),
        "JCUDA_NVRTC_LIBRARY": str(fetch.cuda(12)),
    }
    if not Path("/dev/nvidiactl").exists():
        report("This machine has no GPU, so the test doubles stand in for CUDA.")
        settings["JCUDA_DRIVER_LIBRARY"] = str(libraries)
        settings["JCUDA_RUNTIME_LIBRARY"] = str(libraries / "12")
    return settings


@dataclass(frozen=True)
class Trial:
    """A folder outside the checkout, with the natives unpacked in it."""

    scratch: Path
    settings: dict[str, str]

    @property
    def natives(self) -> Path:
        return self.scratch / str(HOST)

    def expect(self, title: str, wanted: str, *command: str | Path, cwd: Path, route: str) -> None:
        printed = output(*command, env={**self.settings, "SAMPLE_ROUTE": route}, cwd=cwd)
        if not re.search(wanted, printed, re.DOTALL):
            sys.exit(f"{title} did not print /{wanted}/, but:\n{printed}")
        report(f"Passed: {title}")

    def only_a_driver(self, name: str) -> None:
        """No variable names CUDA, and nothing has been unpacked or compiled before."""
        places = ("JCUDA_NVRTC_LIBRARY", "CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX", "VIRTUAL_ENV")
        cache = {"JCUDA_CACHE_DIR": str(self.scratch / f"{name}-cache")}
        clean = Trial(self.scratch, self.settings | dict.fromkeys(places, "") | cache)
        clean.project(name, "redist", "OnlyADriver", "The kernel gave 42")

    def project(
        self, name: str, route: str, main: str = "Audit", wanted: str = "are right.*Audit passed"
    ) -> None:
        pages = "".join(page.read_text(encoding="utf-8") for page in PAGES)
        recipes = {part: text for tool, part, text in RECIPE.findall(pages) if tool == name}
        recipe = "".join(recipes[part] for part in ROUTES.get(route, REDIST))

        tool, project = TOOLS[name], self.scratch / f"{name}-{route}"
        sources = project / "src/main/java/example"
        sources.mkdir(parents=True)
        for source in SOURCES if route in ROUTES else [SAMPLES / f"{main}.java"]:
            shutil.copy(source, sources)
        template = (SAMPLES / tool.build_file).read_text(encoding="utf-8")
        template = template.replace("example.Audit", f"example.{main}")
        (project / tool.build_file).write_text(template.replace("@RECIPE@", recipe))
        if route == "natives":
            (project / "natives").symlink_to(self.natives)

        program, *options = tool.command
        if tool.conda_package:
            program = str(conda_program(tool.conda_package, program))
        self.expect(f"{name}, {route}", wanted, program, *options, cwd=project, route=route)

    def java_8(self) -> None:
        java = conda_program(JAVA_8, "java")
        version = ElementTree.parse(ROOT / "pom.xml").findtext("{*}version")
        ours = MAVEN_REPOSITORY / f"io/github/jcuda-rs/jcuda-rs/{version}/jcuda-rs-{version}.jar"
        published, jcublas = published_jar("jcuda"), published_jar("jcublas")
        classes = self.scratch / "classes"
        run(java_tool("javac"), "--release=8", "-nowarn", "-cp", ours, "-d", classes, *SOURCES)

        routes = {
            "jar": ["-cp", f"{ours}:."],
            "natives": ["-cp", f"{published}:{jcublas}:.", f"-Djava.library.path={self.natives}"],
        }
        for route, options in routes.items():
            wanted, command = r"are right.*passed on Java 1\.8", [*options, "example.Audit"]
            self.expect(f"Java 8, {route}", wanted, java, *command, cwd=classes, route=route)
        wanted = "JCuda works here"
        self.expect("Java 8, self-check", wanted, java, "-jar", ours, cwd=classes, route="jar")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--installed",
        action="store_true",
        help="use what `mvn install` last built in this checkout, and not a fresh clone",
    )
    parser.add_argument("--tools", nargs="*", choices=list(TOOLS), default=list(TOOLS))
    arguments = parser.parse_args()
    if HOST != LINUX_X86_64:
        sys.exit(f"Gradle, sbt and Java 8 are fetched for {LINUX_X86_64}, so this runs only there")

    with tempfile.TemporaryDirectory(prefix="jcuda-install") as folder:
        scratch = Path(folder)
        checkout = ROOT if arguments.installed else install_from_clone(scratch)
        run("tar", "xf", checkout / f"target/jcuda-rs-natives-{HOST}.tar.gz", cwd=scratch)
        trial = Trial(scratch, machine_settings(scratch))
        trial.java_8()
        for name in arguments.tools:
            for route in ROUTES:
                trial.project(name, route)
            if name != "sbt":
                trial.only_a_driver(name)


if __name__ == "__main__":
    main()
