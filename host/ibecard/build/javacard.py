"""Fetches jCardSim, and builds the Java Card facade with its launcher and JNI library."""

import hashlib
import os
import shutil
import subprocess
from pathlib import Path

from ibecard.build.card_gen import SOURCES, BuildError
from ibecard.build.toolchain import LIBRARY_FLAGS, cached, cc

JCARDSIM = "com.klinec:jcardsim:3.0.6.0"
_JCARDSIM_SHA256 = "db6de7ffde71651c45d00df7e160771685cec3e14e444bf36b796658d289942f"
_MAVEN_COPY = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy"

_JAVA_FOLDERS = ("card/javacard", "emulator/jcardsim")
_INSTALL = "on Debian: apt install default-jdk-headless maven"


def jdk() -> Path:
    """The JDK in JAVA_HOME, or else the one whose compiler is on PATH."""
    home = os.environ.get("JAVA_HOME")
    javac = shutil.which("javac", path=home and Path(home, "bin"))
    if not javac:
        where = f"in JAVA_HOME ({home})" if home else "on PATH"
        raise BuildError(f"jcardsim: cards need a JDK, 17 or later; none is {where}", _INSTALL)
    return Path(javac).resolve().parents[1]


def jcardsim() -> Path:
    """jCardSim's jar, from whichever repository Maven is set up to use."""

    def make(output: Path) -> None:
        if not shutil.which("mvn"):
            raise BuildError("the first use of jcardsim: needs Maven, to fetch jCardSim", _INSTALL)
        request = _MAVEN_COPY, f"-Dartifact={JCARDSIM}", "-DoutputDirectory=."
        hint = f"Maven must be able to download {JCARDSIM}; check the network and its settings"
        _run(["mvn", "--batch-mode", "--quiet", *request], output.parent, hint)
        (jar,) = output.parent.glob("*.jar")
        if hashlib.sha256(jar.read_bytes()).hexdigest() != _JCARDSIM_SHA256:
            raise BuildError(f"Maven's copy of {JCARDSIM} is altered", "delete it from ~/.m2")
        jar.replace(output)

    return cached("jcardsim.jar", (), make)


def facade() -> Path:
    """A jar of the applet, jCardSim's form of the vendor's package, and the launcher."""

    def make(output: Path) -> None:
        scratch, tools = output.parent, jdk() / "bin"
        applet, bridge = (SOURCES / folder for folder in _JAVA_FOLDERS)
        sources = sorted([*applet.glob("ibecard/*.java"), *bridge.glob("*.java")])
        options = "-Xlint:all", "-Werror", "--release", "17", "-cp", jcardsim(), "-d", "classes"
        _run([tools / "javac", *options, *sources], scratch, "use a JDK of version 17 or later")
        shutil.make_archive(str(output), "zip", scratch / "classes")
        output.with_name(f"{output.name}.zip").replace(output)

    return cached("facade.jar", _JAVA_FOLDERS, make)


def jni_flags() -> list[str]:
    headers = jdk() / "include"
    folders = headers, *(path.parent for path in headers.glob("*/jni_md.h"))
    return [f"-I{SOURCES / 'card'}", *(f"-isystem{folder}" for folder in folders)]


def jni_library() -> Path:
    def make(output: Path) -> None:
        cc(*LIBRARY_FLAGS, *jni_flags(), SOURCES / "emulator/jcardsim/core_jni.c", "-o", output)

    return cached("core-jni.so", ("card/os", *_JAVA_FOLDERS), make)


def _run(command: list[str | Path], folder: Path, hint: str) -> None:
    result = subprocess.run(
        command,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    if result.returncode != 0:
        first_line = result.stdout.strip().partition("\n")[0]
        raise BuildError(f"{Path(command[0]).name} failed: {first_line}", hint)
