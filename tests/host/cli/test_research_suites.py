"""The user's commands on every research suite."""

from pathlib import Path

import pytest


@pytest.mark.parametrize("scheme", ["bf", "sk"])
def test_from_a_new_authority_to_a_decrypted_file(run, research_suite, scheme):
    for line in (
        f"authority init other --suite {research_suite} --scheme {scheme} --insecure",
        "issue carol --authority other --card emu:carol.card",
        "encrypt --authority other/authority.json -r carol -o carol.age letter",
        "decrypt --card emu:carol.card -o opened carol.age",
    ):
        assert "research suite" in run(line).stderr
    assert Path("opened").read_bytes() == Path("letter").read_bytes()
