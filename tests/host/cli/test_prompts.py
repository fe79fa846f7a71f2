import subprocess
from pathlib import Path

import pytest

from support import require_program
from terminals import at_a_terminal

DECRYPT = "ibecard decrypt --card emu:alice.card"
PIN = "Card PIN: ", "246810"


@pytest.fixture(autouse=True)
def _no_pin(run, installed, monkeypatch):
    monkeypatch.delenv("IBECARD_PIN")


def without_a_terminal(line, stdin=b""):
    return subprocess.run(
        line, shell=True, input=stdin, capture_output=True, start_new_session=True
    )


def test_the_pin_is_asked_for_whatever_is_redirected():
    shown = at_a_terminal(f"cat letter.age | {DECRYPT} >out 2>log", PIN)
    assert Path("out").read_bytes() == Path("letter").read_bytes()
    assert "246810" not in shown and not Path("log").read_text()


def test_two_prompts_take_turns_and_echo_nothing():
    both = f"cmp <({DECRYPT} letter.age) <({DECRYPT} letter.age) && stty"
    shown = at_a_terminal(both, PIN, PIN)
    assert "246810" not in shown and "-echo " not in shown


@pytest.mark.parametrize(("answer", "keys"), [("y", 1), ("", 2)])
def test_so_is_a_question(run, answer, keys):
    line = "echo y | ibecard card delete --card emu:alice.card --epoch 2020 &>log"
    at_a_terminal(line, ("[y/N]", answer), *[PIN] * (2 - keys), status=keys - 1)
    assert len(run.keys("alice")) == keys


def test_the_card_is_free_during_a_prompt():
    other = "until [ -e asked ]; do sleep .1; done; ibecard card info --card emu:alice.card"
    Path("pinentry").write_text(f"#!/bin/sh\ntouch asked; {other} >info && echo D 246810")
    Path("pinentry").chmod(0o700)
    assert without_a_terminal(f"PINENTRY_PROGRAM=./pinentry {DECRYPT} letter.age").returncode == 0


def test_a_pin_is_never_read_from_the_data_pipe():
    assert b"no terminal" in without_a_terminal(f"{DECRYPT} letter.age", b"246810\n").stderr


def test_binary_plaintext_is_not_shown():
    assert "would go to a terminal" in at_a_terminal(f"{DECRYPT} letter.age", PIN, status=1)


@pytest.mark.parametrize("by", ["variable", "settings", "path"])
def test_pinentry_serves_ibecard_and_age(run, monkeypatch, by):
    """The answers are those of "Pinentry's Assuan Protocol", in its manual."""
    run("card change-pin --card emu:alice.card", pin="246810", new_pin="100% é")
    Path("identity").write_text(run("identity --card emu:alice.card").stdout)
    Path("bin").mkdir()
    (program := Path("bin/pinentry").absolute()).write_text(
        "#!/bin/sh\necho OK Pleased to meet you\nwhile read -r line; do echo $line >>heard\n"
        '[ "$line" = GETPIN ] && echo "D 100%25 é"; echo OK; done'
    )
    program.chmod(0o700)
    monkeypatch.delenv("PINENTRY_PROGRAM")
    monkeypatch.setenv("GNUPGHOME", str(Path.cwd()))
    if by == "settings":
        Path("gpg-agent.conf").write_text(f"# pinentry-program no\npinentry-program {program}\n")
    else:
        name, value = ("PATH", program.parent) if by == "path" else ("PINENTRY_PROGRAM", program)
        monkeypatch.setenv(name, str(value), prepend=":")
    for line in DECRYPT, f"{require_program('age')} -d -i identity":
        assert without_a_terminal(f"{line} letter.age").stdout == Path("letter").read_bytes()
    assert "SETDESC Card PIN" in Path("heard").read_text()


def test_a_wrong_variable_is_named(run):
    assert "unset IBECARD_PIN" in run.fails("card verify --card emu:alice.card", pin="0000")
    unblock = "card unblock --card emu:alice.card"
    assert "unset IBECARD_PUK" in run.fails(unblock, puk="0000", new_pin="1234")
