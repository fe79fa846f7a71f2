"""The register's file, in the hands of someone who lacks the secrets."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest
import rfc8785

import ibecard
from ibecard.authority import renewing

REGISTER = Path("acme/register.jsonl")


@pytest.fixture
def lines(run):
    """Bob's card is retired in line 7, and a backup follows."""
    run.authority("retire --name bob@example.org")
    run.authority("backup --out-dir backup")
    lines = REGISTER.read_bytes().splitlines(keepends=True)
    assert b'"retired"' in lines[6] and len(lines) == 8
    return lines


def blinded(line):
    return line.replace(b'"allow": []', b'"allow": ["blinded"]')


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda lines: lines[:6] + lines[7:], "line 7, is not as the authority wrote it"),
        (lambda lines: lines[:6], "last lines were deleted"),
        (lambda lines: [*lines, blinded(lines[2])], "line 9, is not as"),
        (lambda lines: [*lines, lines[2]], "line 9, is not as"),
        (lambda lines: list(map(blinded, lines)), "line 3, is not as"),
        (lambda lines: [*lines[:5], lines[6], lines[5], lines[7]], "line 6, is not as"),
        (lambda lines: [*lines[:3], b"nonsense\n", *lines[3:]], "damaged in line 4"),
        (lambda lines: [], "damaged in line 1"),
    ],
)
def test_a_change_is_named_before_any_key_is_made_and_a_copy_mends_it(run, lines, change, cause):
    REGISTER.write_bytes(changed := b"".join(change(lines)))
    for command in "renew --out-dir out", "recover --name alice@example.org -o out letter.age":
        said = run.authority(command, status=1).stderr
        assert cause in said and "--register COPY" in said
    assert REGISTER.read_bytes() == changed and not Path("out").exists()
    run.authority("restore --register backup/register.jsonl")
    assert run.renew() == {run.card_id("alice")}


@pytest.mark.parametrize(
    "saved",
    [
        lambda data: data[:-1],
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: data.decode().encode("utf-16"),
        lambda data: data.decode().encode("utf-8-sig") + b"\n\n",
        lambda data: data + b'{"time": "2026-01-01T00:00:00Z", "event": "reti',
    ],
)
def test_an_editor_or_a_crash_loses_no_line(run, saved):
    run.authority("retire --name bob@example.org")
    REGISTER.write_bytes(saved(whole := REGISTER.read_bytes()))
    assert run.renew() == {run.card_id("alice")}
    assert REGISTER.read_bytes().startswith(whole) and run.renew()


def test_an_old_register_copied_over_it_during_renew_is_not_damaged(run, lines, monkeypatch):
    record, old = renewing.record, b"".join(lines[:6])

    def meanwhile(*arguments):
        REGISTER.write_bytes(old)
        return record(*arguments)

    monkeypatch.setattr(renewing, "record", meanwhile)
    assert "replaced while it was in use" in run.authority("renew --out-dir o", status=1).stderr
    assert REGISTER.read_bytes() == old and not list(Path("o").iterdir())


def test_two_administrators_lose_no_line(run):
    both = [ibecard.Authority.open("acme", "correct horse") for _ in range(2)]
    for authority, name in zip(both, ("alice", "bob"), strict=True):
        authority.retire(run.card_id(name))
    assert [entry["state"] for entry in run.register()] == ["retired", "retired"]


def test_an_unsigned_file_does_not_bring_the_first_format_back(run, lines):
    public = json.loads(Path("acme/authority.json").read_text())
    del public["signature"]
    Path("acme/authority.json").write_text(json.dumps(public | {"format": "ibecard-authority-v1"}))
    heading = {"format": "ibecard-register-v1", "authority": run.card("bob")["authority"]}
    REGISTER.write_text(json.dumps(heading) + "\n")
    assert "is unsigned" in run.authority("renew --out-dir out", status=1).stderr


@pytest.mark.parametrize("suite", ["bls12-381", "bls12-381 --scheme sk", "sm9", "sakke"])
def test_the_signature_is_a_private_key_and_covers_every_field(run, suite):
    shutil.rmtree("acme")
    run(f"authority init acme --name 'Bücher \"AG\"' --domain bücher.example --suite {suite}")
    public, fields = ibecard.PublicParameters.load("acme"), Path("acme/authority.json").read_text()
    signature = bytes.fromhex((fields := json.loads(fields)).pop("signature"))
    assert fields["register"] == hashlib.sha256(REGISTER.read_bytes()).hexdigest()
    identity = b"ibecard-notice-v1\0" + hashlib.sha256(rfc8785.dumps(fields)).digest()
    identity = hashlib.sha256(identity).digest() if suite == "sakke" else identity
    public.ibe.check_key(public.master_public, identity, signature)

    edits = {"epoch": "none", "serial": fields["serial"] + 1, "domains": [], "more": 1}
    for key, value in edits.items():
        edited = fields | {key: value, "signature": signature.hex()}
        Path("edited.json").write_text(json.dumps(edited))
        assert "signature is wrong" in run.fails("inspect edited.json")
