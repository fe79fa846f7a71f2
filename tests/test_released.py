"""A golden file stands for what users stored with a release, so it never changes.

released.sha256 has each one's hash and the end of its path. A new version of a format adds a file
and a line; no line is ever edited or removed.
"""

import hashlib
import re

import pytest

from support import ROOT

PINNED = {
    name: digest
    for digest, name in map(str.split, (ROOT / "tests/released.sha256").read_text().splitlines())
}


@pytest.mark.parametrize("name", PINNED)
def test_a_golden_file_is_as_it_was_released(name):
    [path] = ROOT.glob(f"tests/**/{name}")
    assert hashlib.sha256(path.read_bytes()).hexdigest() == PINNED[name]


def test_every_golden_file_is_pinned():
    pinned = {path for name in PINNED for path in ROOT.glob(f"tests/**/{name}")}
    for path in ROOT.glob("tests/**/[!.]*"):
        golden = re.search(r"golden|(layout|renewal)-\d", path.relative_to(ROOT).as_posix())
        if golden and path.is_file() and path.suffix not in (".py", ".pyc", ".c"):
            assert path in pinned
