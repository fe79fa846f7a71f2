"""The plugin: under Debian's age, and message by message."""

import hashlib
import io
import subprocess
from pathlib import Path

import pytest

from ibecard import plugin
from ibecard.age.header import read_header
from ibecard.age.stanzas import Stanza
from support import require_program

LETTER_FOR_AGE = "-d", "-i", "identity.txt", "letter.age"


@pytest.fixture
def age(run, installed):
    program = require_program("age")
    Path("identity.txt").write_text(run("identity --card emu:alice.card").stdout)

    def age(*arguments, stdin=b"", status=0, cwd=None):
        # A session of its own has no terminal to prompt on.
        result = subprocess.run(
            [program, *arguments], input=stdin, capture_output=True, cwd=cwd, start_new_session=True
        )
        assert result.returncode == status, result.stderr
        return result.stderr.decode() if status else result.stdout

    return age


def test_age_decrypts_what_ibecard_wrote_from_any_folder(run, age):
    plain = age("-d", "-i", "../identity.txt", "../letter.age", cwd="acme")
    assert plain == Path("letter").read_bytes()
    armored = run("encrypt --authority acme -r alice@example.org --epoch 2021 -a", stdin=b"hi")
    assert age("-d", "-i", "identity.txt", stdin=armored.stdout_bytes) == b"hi"


@pytest.mark.parametrize("armor", [[], ["-a"]])
def test_ibecard_decrypts_what_age_wrote(run, age, armor):
    run("issue alice@example.org --authority acme --card emu:alice.card")
    recipient = run("recipient alice@example.org --authority acme").stdout.strip()
    for to in ["-r", recipient], ["-e", "-i", "identity.txt"]:
        encrypted = age(*armor, *to, "letter")
        plain = run("decrypt --card emu:alice.card", stdin=encrypted).stdout_bytes
        assert plain == Path("letter").read_bytes()


@pytest.mark.parametrize("mode", ["delegated", "blinded", "split-key --host-key half"])
def test_an_identity_carries_its_mode(run, age, mode):
    identity = run(f"identity --card emu:alice.card --mode {mode}").stdout
    Path("identity.txt").write_text(identity)
    assert "does not allow the mode" in age(*LETTER_FOR_AGE, status=1)
    issue = "issue alice@example.org --authority acme --card emu:alice.card --epoch 2020"
    run(f"{issue} --allow {mode}")
    plain = age("-d", "-i", "../identity.txt", "../letter.age", cwd="acme")
    assert plain == Path("letter").read_bytes()


def test_both_ends_of_a_pipe_can_use_one_card(run, age):
    run("issue alice@example.org --authority acme --card emu:alice.card")
    pipe = "(sleep 1; age -e -i identity.txt letter) | ibecard decrypt --card emu:alice.card"
    assert subprocess.check_output(pipe, shell=True) == Path("letter").read_bytes()


def test_age_passes_over_cards_that_cannot_help(run, age):
    Path("gone.card").write_bytes(Path("bob.card").read_bytes())
    others = [run(f"identity --card emu:{name}.card").stdout for name in ("gone", "bob")]
    Path("gone.card").unlink()
    Path("identity.txt").write_text("".join(others) + Path("identity.txt").read_text())
    assert age(*LETTER_FOR_AGE) == Path("letter").read_bytes()


@pytest.mark.parametrize("trouble", ["blocked", "no PIN"])
def test_age_goes_on_to_the_next_identity(run, age, monkeypatch, trouble):
    subprocess.run([require_program("age-keygen"), "-o", "key"], check=True, capture_output=True)
    friend = Path("key").read_text().split("public key: ")[1].split()[0]
    run(f"encrypt --authority acme --epoch 2020 -r alice@example.org -r {friend} -o both letter")
    for _ in range(3 if trouble == "blocked" else 0):
        run.fails("card verify --card emu:alice.card --last-try", pin="0000")
    monkeypatch.delenv("IBECARD_PIN")
    assert age("-d", "-i", "identity.txt", "-i", "key", "both") == Path("letter").read_bytes()


def test_an_identity_encrypts_to_the_chosen_name_alone(run, age):
    run.issue("alice")
    run.issue("accounts", "--add-name", card="alice")
    run.issue("bob")
    run.issue("accounts", "--add-name", card="bob")
    assert run.opens("alice", file := age("-e", "-i", "identity.txt", stdin=b"news"))
    assert not run.opens("bob", file)
    Path("identity.txt").write_text(run("identity --card emu:alice.card").stdout)
    assert "--name" in age("-e", "-i", "identity.txt", status=1)
    shared = run("identity --card emu:alice.card --name accounts@example.org").stdout
    Path("identity.txt").write_text(shared)
    assert run.opens("bob", age("-e", "-i", "identity.txt", stdin=b"news"))


def test_an_old_string_or_identity_cuts_off_a_card_once_the_news_is_known(run, age):
    run.issue("alice")
    recipient = run("recipient alice@example.org --authority acme").stdout.strip()
    run.authority("retire --name alice@example.org")
    run.issue("alice", "--replace", card="new")
    fingerprint = run.card("new")["fingerprint"]
    run(f"trust add acme/authority.json --fingerprint {fingerprint}")
    for to in ["-r", recipient], ["-e", "-i", "identity.txt"]:
        file = age(*to, stdin=b"news")
        assert run.opens("new", file) and not run.opens("alice", file)


def test_age_shows_our_messages(run, age, monkeypatch):
    monkeypatch.setenv("IBECARD_PIN", "0000")
    assert "wrong PIN: 2 tries left" in age(*LETTER_FOR_AGE, status=1)
    monkeypatch.delenv("IBECARD_PIN")
    assert "set IBECARD_PIN" in age(*LETTER_FOR_AGE, status=1)
    assert run.card("alice")["pin_tries"] == 2


OK = Stanza("ok")


def converse(machine, commands, answers):
    script = b"".join(map(bytes, [*commands, Stanza("grease", ("x",)), Stanza("done"), *answers]))
    said = io.BytesIO()
    assert plugin.run([f"--age-plugin={machine}-v1"], io.BytesIO(script), said) == 0
    said.seek(0)
    *messages, last = (Stanza.read(line, said.readline) for line in said)
    assert last == Stanza("done")
    return messages


def offer(run, *files):
    identity = run("identity --card emu:alice.card").stdout.split()[-1]
    return [
        Stanza("add-identity", (identity,)),
        *(
            Stanza("recipient-stanza", (str(file), stanza.type, *stanza.arguments), stanza.body)
            for file, stanzas in enumerate(files)
            for stanza in stanzas
        ),
    ]


def letter_stanzas():
    with Path("letter.age").open("rb") as file:
        return read_header(file).stanzas


def test_one_prompt_serves_every_file_and_the_last_try_is_confirmed(run, monkeypatch):
    for _ in range(2):
        run.fails("card verify --card emu:alice.card", pin="0000")
    monkeypatch.delenv("IBECARD_PIN")
    commands = offer(run, letter_stanzas(), [Stanza("X25519", ("a",), b"b")], letter_stanzas())
    refused = converse("identity", commands, [Stanza("ok", ("no",)), OK])
    assert [message.type for message in refused] == ["confirm", "msg"]

    answers = [Stanza("ok", ("yes",)), Stanza("ok", (), b"246810"), OK, OK]
    _, prompt, first, second = converse("identity", commands, answers)
    assert prompt.type == "request-secret" and b"PIN" in prompt.body
    assert (first[:2], second[:2]) == (("file-key", ("0",)), ("file-key", ("2",)))
    assert len(first.body) == 16


def test_a_malformed_stanza_spoils_its_file(run):
    stanzas = [Stanza("ibecard-v1", ("short",), b"body"), *letter_stanzas()]
    [message] = converse("identity", offer(run, stanzas), [OK])
    assert message[:2] == ("error", ("stanza", "0", "0"))


def test_one_invalid_identity_means_no_file_key(run):
    commands = [*offer(run, letter_stanzas()), Stanza("add-identity", ("AGE-PLUGIN-IBECARD-1Q",))]
    [message] = converse("identity", commands, [OK])
    assert message[:2] == ("error", ("identity", "1"))


def test_a_stanza_that_should_open_and_does_not_is_an_error(run):
    [stanza] = letter_stanzas()
    body, (authority, epoch, _) = stanza.body[:-1] + bytes([stanza.body[-1] ^ 1]), stanza.arguments
    tag = hashlib.sha256(body + b"ibecard-v1\0alice@example.org\0002020").hexdigest()[:8]
    forged = [Stanza("X25519", ("a",), b"b"), Stanza(stanza.type, (authority, epoch, tag), body)]
    error, opened = converse("identity", offer(run, forged, [stanza]), [OK, OK])
    assert (error[:2], opened[:2]) == (("error", ("stanza", "0", "1")), ("file-key", ("1",)))


def test_one_bad_recipient_means_no_stanzas(run):
    good = run("recipient alice@example.org --authority acme").stdout.strip()
    commands = [Stanza("add-recipient", (text,)) for text in (good, good[:-1])]
    [message] = converse("recipient", [*commands, Stanza("wrap-file-key", (), bytes(16))], [OK])
    assert message[:2] == ("error", ("recipient", "1"))


@pytest.mark.parametrize(
    ("argument", "script", "status"),
    [("identity-v2", b"", 2), ("identity-v1", b"-> add-id", 1), ("recipient-v1", b"nonsense\n", 1)],
)
def test_a_confused_client_gets_nothing(argument, script, status):
    said = io.BytesIO()
    assert plugin.run([f"--age-plugin={argument}"], io.BytesIO(script), said) == status
    assert not said.getvalue()
