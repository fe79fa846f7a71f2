"""Each name goes to its own authority, or nowhere."""

import io
import json
from pathlib import Path

import pytest

import ibecard

BOTH = "-r ann@example.org -r bob@other.example"


@pytest.fixture
def two(org):
    org.issue("ann")
    org("authority init other")
    org("issue bob@other.example --authority other --card emu:bob.card --chip native")
    return org


def fingerprint(org, folder):
    return org.json(f"inspect {folder}/authority.json")["fingerprint"]


@pytest.mark.parametrize("how", ["given", "trusted", "one of each"])
def test_each_address_goes_to_its_own_authority(two, how):
    trusted = {"given": [], "trusted": ["acme", "other"], "one of each": ["other"]}[how]
    for folder in trusted:
        two(f"trust add {folder}/authority.json --fingerprint {fingerprint(two, folder)}")
    given = [folder for folder in ("acme", "other") if folder not in trusted]
    sent = two(f"encrypt {' '.join(f'--authority {one}' for one in given)} {BOTH}", stdin=b"news")
    assert two.opens("ann", sent.stdout_bytes) and two.opens("bob", sent.stdout_bytes)
    assert all(fingerprint(two, folder) in sent.stderr for folder in given)
    recover = "authority recover --authority other --name ann@example.org -"
    assert "not for ann" in two.fails(recover, stdin=sent.stdout_bytes)


@pytest.mark.parametrize(
    ("recipient", "cause"),
    [
        ("bob@other.example", "only example.org"),
        ("ecdsa-sha2-nistp256 AAAAE2VjZHNh", "is a key"),
        ("./team.txt", "is a path"),
        ("Ann Lee", "no address"),
        ("age1pq1" + "q" * 60, "age forbids"),
    ],
)
def test_what_the_authority_does_not_serve_is_refused(two, recipient, cause):
    line = f"encrypt --authority acme -r ann@example.org -r '{recipient}' -o out"
    assert cause in two.fails(line, stdin=b"") and not Path("out").exists()


def test_an_authority_without_domains_serves_any_name_but_only_alone(two):
    two("authority init new")
    two("encrypt --authority new -r cy@third.example", stdin=b"")
    two.fails("encrypt --authority new --authority acme -r cy@third.example", stdin=b"")


def test_trust_needs_the_whole_fingerprint_and_takes_over_no_domain(two):
    two("authority init rogue --domain example.org")
    acme, rogue = fingerprint(two, "acme"), fingerprint(two, "rogue")
    shown = two("trust add acme/authority.json", status=1)
    assert acme in shown.stdout and "--fingerprint" in shown.stderr
    assert "64 hex digits" in two.fails(f"trust add acme/ --fingerprint {acme[:16]}")
    assert "do not trust it" in two.fails(f"trust add rogue/ --fingerprint {acme}")
    assert two.json("trust list") == {"authorities": []}

    ibecard.trust("acme/authority.json", acme)
    assert "is bound to" in two.fails(f"trust add rogue/ --fingerprint {rogue}")
    assert "is bound to" in two.fails("encrypt --authority rogue -r ann@example.org", stdin=b"")
    two("trust remove example.org")
    assert "needs an authority" in two.fails("encrypt -r ann@example.org", stdin=b"")


def test_an_unsigned_file_with_an_edited_epoch_is_refused_once_the_authority_is_known(two):
    two.send("ann")
    public = json.loads(Path("acme/authority.json").read_text())
    del public["signature"]
    Path("edited").write_text(
        json.dumps(public | {"format": "ibecard-authority-v1", "epoch": "none"})
    )
    assert "was altered" in two.fails("encrypt --authority edited -r ann@example.org", stdin=b"")


@pytest.mark.parametrize("listed", ["bücher.example", "xn--bcher-kva.example"])
def test_both_spellings_of_a_domain_mean_the_listed_one(org, listed):
    org(f"issue ann@{listed} --authority acme --card emu:ann.card --chip native")
    for typed in "Bücher.example", "XN--BCHER-KVA.example":
        org(f"issue ann@{typed} --authority acme --card emu:ann.card")
        assert org.opens(
            "ann", org(f"encrypt --authority acme -r ann@{typed}", stdin=b"news").stdout_bytes
        )
    assert [key["name"] for key in org.card("ann")["keys"]] == [f"ann@{listed}"]


def test_recipients_from_a_file(two):
    Path("team").write_text("# Team\r\n\r\nAnn <ann@example.org>;\r\nbob@other.example", "utf-16")
    file = two("encrypt --authority acme --authority other -R team", stdin=b"news").stdout_bytes
    assert two.opens("ann", file) and two.opens("bob", file)


def test_what_no_card_opens_or_nobody_should_trust_is_said(two):
    assert (
        "no card"
        in two("encrypt --authority acme --raw -r ann@example.org", stdin=bytes(16)).stderr
    )
    weak = ibecard.Authority.create("weak", "correct horse", suite="eta-2-379", insecure=True)
    with pytest.warns(ibecard.IbecardWarning, match="research suite"):
        ibecard.encrypt(io.BytesIO(), io.BytesIO(), "ann", weak.public)
