import re

import pytest

from support import ROOT
from tools import apdu_spec


@pytest.mark.parametrize("path", apdu_spec.committed_files(), ids=lambda path: path.name)
def test_committed_file_is_fresh(path):
    expected = apdu_spec.committed_files()[path]
    assert path.read_text(encoding="utf-8") == expected, "run: python -m tools.apdu_spec"


def test_the_dispatcher_serves_every_command():
    source = (ROOT / "card" / "os" / "dispatch.c").read_text(encoding="utf-8")
    served = re.findall(r"SERVE\(([A-Z_]+),", source)
    assert sorted([*served, "GET_RESPONSE"]) == sorted(apdu_spec.COMMANDS)


def test_instructions_are_distinct_and_fit_t0():
    codes = [apdu_spec.header_byte(name, 1) for name in apdu_spec.COMMANDS]
    assert len(set(codes)) == len(codes)
    assert not [code for code in codes if code % 2 or code >> 4 in (6, 9)]


def test_the_examples_decrypt(issued):
    issued.load(b"alice")
    ciphertext = issued.ciphertext(b"alice").hex()
    examples = [
        command["example"] for command in apdu_spec.COMMANDS.values() if "example" in command
    ]
    for example in examples:
        answer = issued.transport.transmit(
            bytes.fromhex(example.replace("<ciphertext>", ciphertext))
        )
        assert answer.endswith(b"\x90\x00")
    assert answer[:-2] == b"sixteen bytes..."
