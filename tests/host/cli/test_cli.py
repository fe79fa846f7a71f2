import io
import subprocess
import sys
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from ibecard.cli import main
from ibecard.cli.streams import writing


def commands(group=main, path=()):
    for name in group.list_commands(click.Context(group)):
        command = group.get_command(click.Context(group), name)
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))
        else:
            yield " ".join((*path, name))


@pytest.mark.parametrize("command", list(commands()))
def test_help_has_an_example(command):
    shown = CliRunner().invoke(main, [*command.split(), "--help"]).stdout
    assert f"ibecard {command}" in shown.partition("\n")[2]


def test_every_command_with_a_result_takes_json(run):
    without = {command for command in commands() if "--json" not in run(f"{command} --help").stdout}
    assert without == {"demo", "completion", "card serve"}
    for line, status in ("card info --card emu:none", 1), ("decrypt --no-such-option", 2):
        assert set(run.json(line, status=status)) == {"error", "hint"}


@pytest.mark.parametrize(
    ("statement", "absent"),
    [
        ("from ibecard.cli import main; main(['--help'], standalone_mode=False)", "rich"),
        ("import ibecard.plugin", "click"),
    ],
)
def test_starting_imports_nothing_slow(statement, absent):
    script = f"{statement}; import sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {absent, "cryptography", "pyrage", "ibecard.ibe.suites", "ibecard.card"} & set(
        loaded
    )


def test_no_commands_help_imports_a_slow_library():
    script = """
import sys
from ibecard.cli import COMMANDS, main
for name in COMMANDS:
    main([name, "--help"], standalone_mode=False)
print(*sys.modules, file=sys.stderr)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    slow = {"elftools", "filelock", "flint", "matplotlib", "platformdirs", "rich", "unicorn"}
    assert not slow & set(done.stderr.decode().split())


@pytest.mark.parametrize(
    ("rest", "ending"),
    [
        ("<&-", b"is closed; name a file instead\n"),
        ("letter >&-", b"is closed; name a file instead\n"),
        ("letter >/dev/full", b"or write somewhere else\n"),
        ("-o out letter <&- >&- 2>&-", b""),
    ],
)
def test_a_broken_stream_matters_only_if_it_is_used(run, installed, rest, ending):
    line = f"PYTHONUNBUFFERED= ibecard encrypt --authority acme -r a@example.org {rest}"
    done = subprocess.run(line, shell=True, capture_output=True)
    assert done.returncode == (1 if ending else 0)
    assert done.stderr.endswith(ending)


@pytest.mark.parametrize(
    ("card", "cause"),
    [("qemu:x", "always mips32"), ("jcardsim:x", "always native"), ("pcsc:", "its own")],
)
def test_a_chip_that_the_route_cannot_give_is_refused(run, card, cause):
    for command in "issue carol", "card import --identity carol key":
        assert cause in run.fails(f"{command} --authority acme --card {card} --chip smartmips")
    assert not Path("x").exists()


def test_even_by_force_no_output_replaces_the_card_or_the_authority(run):
    Path("alice.card.age").write_bytes(Path("letter.age").read_bytes())
    recover = "authority recover --authority acme --name alice@example.org letter.age"
    for line, file in [
        ("decrypt --card emu:alice.card letter.age -o ./alice.card", "alice.card"),
        ("decrypt --card emu:alice.card alice.card.age --out-dir .", "alice.card"),
        (f"{recover} -o acme/secrets.age", "acme/secrets.age"),
    ]:
        before = Path(file).read_bytes()
        assert "choose another output" in run.fails(f"{line} --force")
        assert Path(file).read_bytes() == before


def test_completion(run):
    assert "_IBECARD_COMPLETE" in run("completion zsh").stdout
    typed = {
        "_IBECARD_COMPLETE": "bash_complete",
        "COMP_WORDS": "ibecard card ch",
        "COMP_CWORD": "2",
    }
    offered = CliRunner().invoke(main, env=typed).stdout
    assert offered.split() == ["plain,change-pin", "plain,change-puk"]


@pytest.mark.parametrize(
    "line",
    [
        "issue --authority acme --card emu:x",
        "issue carol --authority acme",
        "decrypt letter.age",
        "decrypt --card emu:alice.card letter.age letter",
        "authority retire --authority acme",
    ],
)
def test_wrong_usage_is_status_2(run, line):
    assert "Usage:" in run(line, status=2).stderr


def test_text_from_outside_cannot_drive_the_terminal(run, monkeypatch):
    assert "\\x1b[2J" in run.fails("inspect \x1b[2J")

    class Screen(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr(sys, "stdout", screen := Screen())
    with writing(None, io.BytesIO(), force=False, private=True) as terminal:
        terminal.write("é\t\x1b]0;x\x07\r\n".encode() + b"\xff")
    assert screen.getvalue() == "é\t\\x1b]0;x\\x07\n\\xff"


def test_the_demo_decrypts_a_given_file_and_shows_the_cost(run):
    shown = run("demo letter").stdout
    assert "200,000 bytes" in shown and "Refused:" in shown and "equals the original" in shown
    cycles = int(shown.split("cycles")[1].split()[0].replace(",", ""))
    assert 1_000_000 < cycles <= 18_000_000
