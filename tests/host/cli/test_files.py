import errno
import hashlib
import io
import os
import re
import resource
from dataclasses import replace
from pathlib import Path

import pyrage
import pytest

import ibecard
from ibecard.age.header import read_header
from ibecard.age.wrapped_key import wrapped_keys
from ibecard.cli import access
from ibecard.holder.held_card import HeldCard
from ibecard.holder.pin_pad import Asking
from ibecard.ibe.names import Label
from ibecard.routes.address import Address

ENCRYPT = "encrypt --authority acme/authority.json --epoch 2020"
DECRYPT = "decrypt --card emu:alice.card"
CHUNK = 65536 + 16


def listing():
    return set(Path().rglob("*"))


@pytest.mark.parametrize("armor", ["", "--armor"])
@pytest.mark.parametrize("size", [0, 65536, 65537])
def test_pipes(run, size, armor):
    plain = os.urandom(size)
    encrypted = run(f"{ENCRYPT} -r ' Alice@Example.org' {armor}", stdin=plain).stdout_bytes
    assert encrypted.startswith(b"-----BEGIN AGE" if armor else b"age-encryption.org/v1\n")
    assert run(DECRYPT, stdin=encrypted).stdout_bytes == plain


def test_files_need_no_plugin_on_path_and_plaintext_is_private(run, monkeypatch):
    monkeypatch.setenv("PATH", "")
    run(f"{DECRYPT} -o out letter.age")
    assert Path("out").read_bytes() == Path("letter").read_bytes()
    assert Path("out").stat().st_mode & 0o777 == 0o600
    assert os.environ["PATH"] == ""


def test_every_kind_of_recipient_opens_the_file(run):
    friend = pyrage.x25519.Identity.generate()
    bob = run("recipient bob@example.org --authority acme/authority.json").stdout.strip()
    recipients = f"-r alice@example.org -r ALICE@example.org -r {bob} -r {friend.to_public()}"
    run(f"{ENCRYPT} {recipients} -o all.age", stdin=b"minutes")
    for name in "alice", "bob":
        assert run(f"decrypt --card emu:{name}.card all.age").stdout == "minutes"
    assert pyrage.decrypt(Path("all.age").read_bytes(), [friend]) == b"minutes"

    found, authority = run.json("inspect all.age"), run.card("alice")["authority"]
    assert [(one["authority"], one["epoch"]) for one in found["recipients"]] == [
        (authority, "2020")
    ] * 2
    assert found["other_recipients"] == ["X25519"]
    assert f"2 names of authority {authority}, epoch 2020" in run("inspect all.age").stdout


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-r alice@example.org", "needs an authority"),
        ("-r age1qqqq", "cannot be used"),
        ("-r age1ibecard1qqqqqqqq", "mistyped or cut short"),
        ("-r 'ssh-ed25519 AAAAC3'", "cannot be used"),
        ("-r AGE-SECRET-KEY-1QQQ", "not a recipient"),
        ("--authority acme -r a@example.org --epoch 2020-01", "counts in years"),
        ("--authority /dev/zero -r a", "too large"),
        ("--authority acme/register.jsonl -r a", "not JSON"),
        ("--authority nowhere -r a", "no authority at nowhere"),
    ],
)
def test_bad_recipients(run, options, cause):
    before = listing()
    assert cause in run.fails(f"encrypt {options} -o out letter")
    assert listing() == before


def test_a_file_for_another_key_says_why_and_costs_no_try(run):
    run("authority init other")
    run("encrypt --authority other -r alice@example.org -o authority.age letter")
    run("encrypt --authority acme -r alice@example.org --epoch 2022 -o late.age letter")
    run("encrypt --authority acme -r alice@example.org --epoch 2019 -o early.age letter")
    run(f"{ENCRYPT} -r bob@example.org -o name.age letter")
    run(f"encrypt -r {pyrage.x25519.Identity.generate().to_public()} -o plain.age letter")
    before = listing()
    for file, cause in {
        "authority.age": "authority.age is for authority",
        "late.age": "needs the key for epoch 2022, but this card stops at 2021",
        "early.age": "this card has only 2020..2021",
        "name.age": "not for this card, which holds alice@example.org",
        "plain.age": "not for any ibecard name",
        "letter": "letter is not an age file",
    }.items():
        assert cause in run.fails(f"{DECRYPT} -o out {file}", pin="0000")
    assert run.card("alice")["pin_tries"] == 3
    assert listing() == before


def flip(data, place):
    return data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :]


def payload_start(data):
    return data.index(b"\n", data.index(b"\n--- ") + 1) + 1


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: b"", "is empty"),
        (lambda data: data[:10], "ends inside its header"),
        (lambda data: data[:100], "ends inside its header"),
        (lambda data: data[: payload_start(data) + 5], "is truncated\n"),
        (lambda data: data[: payload_start(data) + 16 + CHUNK], "is truncated\n"),
        (lambda data: data[:-1], "is truncated, or was altered in its last"),
        (lambda data: data + b"\n", "is truncated, or was altered in its last"),
        (lambda data: flip(data, 70_000), "altered: its contents"),
        (lambda data: data.replace(b"\n--- ", b"\n-> extra\n\n--- ", 1), "header fails its check"),
        (lambda data: data.replace(b" 2020 ", b" 20x0 ", 1), "stanza is malformed"),
        (lambda data: data.replace(b"\n", b"\r\n"), "converted as if it were text"),
    ],
)
def test_a_damaged_file_says_how_and_leaves_nothing(run, damage, cause):
    Path("bad.age").write_bytes(damage(Path("letter.age").read_bytes()))
    before = listing()
    assert cause in run.fails(f"{DECRYPT} -o out bad.age")
    assert listing() == before


def test_the_card_refuses_a_forged_stanza_whose_tag_fits(run):
    with Path("letter.age").open("rb") as file:
        [key] = wrapped_keys(read_header(file).stanzas)
    body = flip(key.ciphertext, 79)
    tag = hashlib.sha256(body + bytes(Label("alice@example.org", "2020"))).hexdigest()[:8]
    forged = replace(key, tag=tag, ciphertext=body)
    with (
        HeldCard(Address.parse("emu:alice.card"), Asking(os.environ["IBECARD_PIN"])) as holder,
        pytest.raises(ibecard.DamagedFile, match="card refuses"),
    ):
        holder.unwrap([forged])


def test_armour_as_mail_and_editors_leave_it(run):
    text = run(f"{ENCRYPT} -r alice@example.org -a", stdin=b"hello" * 99).stdout_bytes
    for ending in "\r\n", "  \n", "\xa0\n", "\n\n", "\n    ", "\n> > ", " ":
        mailed = b"\xef\xbb\xbf" + (b"\n" + text).replace(b"\n", ending.encode())
        assert run(DECRYPT, stdin=mailed).stdout == "hello" * 99
    for encoding in "utf-16-le", "utf-16-be":
        saved = ("\ufeff" + text.decode().replace("\n", "\r\n")).encode(encoding)
        assert run(DECRYPT, stdin=saved).stdout == "hello" * 99
    for damaged, cause in {
        Path("letter.age").read_text("latin-1").encode("utf-16"): "converted as if it were text",
        text[:35] + b"\n" * 200_000: "64 KB of blank space",
        text[:-100]: "truncated",
        text[:-5]: "truncated",
        text[:300] + b"*" + text[301:]: "armour is malformed",
        b"Dear Alice,\n\n" + text: "other text before",
        text + b"-- \nBob\n": "other text after",
        text + text: "other text after",
    }.items():
        assert cause in run.fails(DECRYPT, stdin=damaged)


def test_nothing_is_overwritten_unasked(run):
    Path("out").write_text("precious")
    for command in f"{DECRYPT} letter.age", f"{ENCRYPT} -r a@example.org letter":
        assert "--force" in run.fails(f"{command} -o out", pin="0000")
    assert "wrong PIN: 2 tries left" in run.fails(
        f"{DECRYPT} letter.age -o out --force", pin="0000"
    )
    assert Path("out").read_text() == "precious"
    assert "both the input and the output" in run.fails(
        f"{ENCRYPT} -r a@example.org -o out --force out"
    )
    assert "nowhere/out: No such file" in run.fails(f"{DECRYPT} letter.age -o nowhere/out")
    run(f"{DECRYPT} letter.age -o out --force")
    assert Path("out").read_bytes() == Path("letter").read_bytes()


def test_many_files_take_one_pin_and_go_past_a_bad_one(run, monkeypatch):
    prompts = []
    monkeypatch.delenv("IBECARD_PIN")
    monkeypatch.setattr(access, "ask_secret", lambda *ask: prompts.append(ask) or "246810")
    good = Path("letter.age").read_bytes()
    Path("twin").mkdir()
    for name, data in {"a.age": good, "b.age": good[:-9], "c": good, "twin/a.age": good}.items():
        Path(name).write_bytes(data)
    said = run.fails(f"{DECRYPT} -v --force --out-dir out a.age b.age missing.age c twin/a.age")
    assert "Decrypted 3 of 5 files into out, 2 failed." in said
    assert sorted(map(str, Path("out").rglob("*"))) == [
        "out/a",
        "out/c.out",
        "out/twin",
        "out/twin/a",
    ]
    assert len(prompts) == len(re.findall(r"masked\] 00 \(VERIFY\)", said)) == 1
    assert b"246810".hex() not in said


def test_a_wrong_pin_ends_a_batch_at_the_cost_of_one_try(run):
    Path("second.age").write_bytes(Path("letter.age").read_bytes())
    said = run.fails(f"{DECRYPT} --out-dir out letter.age second.age", pin="0000")
    assert "1 failed, 1 not tried" in said
    assert run.card("alice")["pin_tries"] == 2


def test_a_pipe_is_never_read_for_the_pin(run):
    assert "set IBECARD_PIN" in run.fails(DECRYPT, stdin=Path("letter.age").read_bytes(), pin=None)


@pytest.mark.filterwarnings("ignore:2020 is over")
def test_no_other_process_is_started(run, monkeypatch):
    run.card("alice")  # Any compiler has run by now.
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    monkeypatch.setattr(os, "putenv", None)
    friend = pyrage.x25519.Identity.generate().to_public()
    public, encrypted, plain = ibecard.PublicParameters.load("acme"), io.BytesIO(), io.BytesIO()
    ibecard.encrypt(
        io.BytesIO(b"hi"), encrypted, ["alice@example.org", str(friend)], public, epoch="2020"
    )
    with ibecard.Holder("emu:alice.card", os.environ["IBECARD_PIN"]) as holder:
        ibecard.decrypt(io.BytesIO(encrypted.getvalue()), plain, holder)
    monkeypatch.undo()
    assert plain.getvalue() == b"hi"
    assert resource.getrusage(resource.RUSAGE_CHILDREN) == before


class FullDisk(io.BytesIO):
    def write(self, data):
        if self.tell() + len(data) >= 199_500:
            raise OSError(errno.ENOSPC, "No space left on device")
        return super().write(data)


def test_a_failed_write_is_reported_as_such(run):
    public = ibecard.PublicParameters.load("acme")
    with Path("letter").open("rb") as source, pytest.raises(OSError, match="No space"):
        ibecard.encrypt(source, FullDisk(), "a@example.org", public)
    friend = str(pyrage.x25519.Identity.generate().to_public())
    with Path("letter").open("rb") as source, pytest.raises(OSError, match="No space"):
        ibecard.encrypt(source, FullDisk(), friend)
    with (
        Path("letter.age").open("rb") as source,
        ibecard.Holder("emu:alice.card", os.environ["IBECARD_PIN"]) as holder,
        pytest.raises(OSError, match="No space"),
    ):
        ibecard.decrypt(source, FullDisk(), holder)


@pytest.mark.parametrize(
    "options", ["--scheme sk --epoch month", "--epoch none", "--suite eta-2-379 --insecure"]
)
def test_other_authorities(run, options):
    run(f"authority init other {options}")
    results = [
        run("issue carol --authority other --card emu:carol.card"),
        run("encrypt --authority other -r carol -o carol.age letter"),
        run("card verify --card emu:carol.card"),
        run("decrypt --card emu:carol.card carol.age"),
        run("authority recover --authority other --name carol carol.age"),
    ]
    assert results[-1].stdout_bytes == results[-2].stdout_bytes == Path("letter").read_bytes()
    assert {"research suite" in result.stderr for result in results} == {"insecure" in options}


def test_the_public_classes_offer_only_what_their_page_promises(run):
    page = (Path(__file__).parents[3] / "docs/reference/python-api.md").read_text()
    authority = ibecard.Authority.open("acme", os.environ["IBECARD_PASSPHRASE"])
    renewal = authority.renew(run.card("alice")["card_id"], "2019")
    with ibecard.Holder("emu:alice.card", os.environ["IBECARD_PIN"]) as holder:
        for name in {*dir(holder), *dir(authority)}:
            assert name.startswith("_") or re.search(rf"[`.]{name}[`(]", page)
        assert holder.load_renewal(renewal) == [("alice@example.org", "2019")]
