"""The applet by itself: its life cycle over a stand-in core, and the Java Card subset."""

import os
import re
import subprocess
from pathlib import Path

from ibecard.build import javacard

# Steps for Core.java, and indented what they cause.
LIFE_CYCLE = """\
install 05f0000000020001aa
  refused
install 05f00000000101ff00
T=1
00a4040005f00000000100
  core: reset
  core: 00a4040000
  ab9000
802a000002112210
  core: 802a000002112210
  ab9000
00a4040005f000000001
  core: 00a40400
  core: 00a40400
  ab9000
reset
00a4040005f000000001
  core: reset
  core: 00a40400
  ab9000
reset
T=0
00a4040005f000000001
  core: reset
  6999
"""


def java(tool, *arguments):
    return subprocess.check_output([javacard.jdk() / "bin" / tool, *arguments], text=True)


def test_install_select_deselect_and_reset(jcardsim, tmp_path):
    class_path = os.pathsep.join(map(str, (tmp_path, javacard.facade(), javacard.jcardsim())))
    source = Path(__file__).with_name("Core.java")
    java("javac", "-Xlint:all", "-Werror", "-cp", class_path, "-d", tmp_path, source)
    steps = [line for line in LIFE_CYCLE.splitlines() if not line.startswith(" ")]
    assert java("java", "-cp", class_path, "ibecard.vendor.Core", *steps) == LIFE_CYCLE


def test_the_applet_stays_within_the_classic_subset(jcardsim):
    listing = java("javap", "-p", "-v", "-cp", javacard.facade(), "ibecard.IbeCardApplet")
    classes = set(re.findall(r"= Class +#\d+ +// (\w\S*)", listing))
    foreign = {name for name in classes if not name.startswith("javacard/framework/")}
    assert foreign == {"ibecard/IbeCardApplet", "ibecard/vendor/Core", "java/lang/Throwable"}

    descriptors = re.findall(r"(?:descriptor: |NameAndType .*:)(\S+)$", listing, re.MULTILINE)
    primitives = set(re.sub(r"L[^;]*;", "", "".join(descriptors)))
    assert primitives <= set("()[BSZV")
    assert not re.search(r": (ldc|[lfd]const|i2[lfdc]|monitor|multianewarray)", listing)

    methods = re.split(r"^  (?=public|private)", listing, flags=re.MULTILINE)[1:]
    allocating = [m for m in methods if re.search(r": (new|newarray|anewarray) |makeTransient", m)]
    assert [re.match(r".*?(\w+)\(", m)[1] for m in allocating] == ["IbeCardApplet", "install"]
