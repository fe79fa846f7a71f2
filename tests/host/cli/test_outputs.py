"""Whatever ends a run, and however the shell has set up its output, nothing is lost or left."""

import signal
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest

ENCRYPT = "encrypt --authority acme -r alice@example.org --epoch 2020"
DECRYPT = "decrypt --card emu:alice.card"
MAIN = "from ibecard.cli import main; main()"


def listing():
    return set(Path().rglob("*"))


@pytest.mark.parametrize(
    ("system", "name"),
    [("import os", "KILL")] + [("import os; del os.O_TMPFILE", n) for n in ("HUP", "QUIT", "TERM")],
)
def test_a_signal_leaves_no_plaintext(run, system, name):
    before = listing()
    heeded = "import signal as s; [s.signal(one, s.SIG_DFL) for one in (s.SIGHUP, s.SIGQUIT)]"
    command = [sys.executable, "-c", f"{system}; {heeded}; {MAIN}", *DECRYPT.split(), "-o", "out"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        # A pipe holds 64 KB, so this returns only once a chunk has been decrypted.
        process.stdin.write(Path("letter.age").read_bytes()[:-10])
        process.stdin.flush()
        assert len(listing() - before) == (name != "KILL")
        process.send_signal(getattr(signal, f"SIG{name}"))
        process.wait(60)
    assert listing() == before


@pytest.mark.parametrize("redirection", [">> letter", "-o /dev/stdout >> letter", "<> letter >&0"])
def test_the_shell_cannot_make_the_input_the_output(run, installed, redirection):
    done = subprocess.run(
        f"ibecard {ENCRYPT} letter {redirection}", shell=True, capture_output=True
    )
    assert b"both the input and the output" in done.stderr
    assert Path("letter").stat().st_size == 200_000


def test_a_descriptor_is_appended_to(run, installed):
    Path("log").write_text("earlier\n")
    line = f"ibecard {DECRYPT} letter.age -o /dev/stdout --force >> log"
    subprocess.run(line, shell=True, check=True)
    assert Path("log").read_bytes() == b"earlier\n" + Path("letter").read_bytes()


def test_a_tree_goes_there_and_back(run):
    texts = {Path(f"{folder}/notes"): folder for folder in ("a", "b", "b/c d")}
    for path, text in texts.items():
        ("tree" / path).parent.mkdir(parents=True)
        ("tree" / path).write_text(text)
    run(f"{ENCRYPT} --out-dir sealed tree")
    assert run.json(f"{DECRYPT} --out-dir plain sealed")["done"] == 3
    assert {path: ("plain" / path).read_text() for path in texts} == texts


def test_a_file_of_a_folder_costs_next_to_no_memory(run):
    def peak(count):
        (folder := Path(f"folder-{count}")).mkdir()
        for number in range(count):
            (folder / str(number)).touch()
        tracemalloc.start()
        run(f"encrypt -r {friend} --out-dir out-{count} {folder}")
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    friend = "age1ql3z7hjy54pw3hyww5ayyfg7zqgvc7w3j2elw8zmrj2kg5sfn9aqmcac8p"  # age's README
    peak(1)
    assert peak(600) - peak(100) < 500 * 120  # Only the names of one folder are kept.


KILLED_AT_A_LINK = f"""
import os, pathlib, sys
from ibecard.age import passphrase
passphrase.WORK_FACTOR, link, links = 4, pathlib.Path.hardlink_to, iter(range(int(sys.argv.pop(1))))
pathlib.Path.hardlink_to = lambda *both: os._exit(9) if next(links, None) is None else link(*both)
{MAIN}
"""


@pytest.mark.parametrize("moved", [0, 1, 2])
@pytest.mark.parametrize(
    "command", ["init new", "restore --authority new b/share-1.txt b/share-2.txt"]
)
def test_the_rerun_mends_a_killed_start_in_an_existing_folder(run, command, moved):
    run.authority("backup -k 2 -n 2 --out-dir b")
    Path("new").mkdir()
    arguments = str(moved), "authority", *command.split()
    assert subprocess.run([sys.executable, "-c", KILLED_AT_A_LINK, *arguments]).returncode == 9
    assert len(list(Path("new").iterdir())) == moved + 1
    run(f"authority {command}")
    run("issue eve@example.org --authority new --card emu:eve.card --chip native")
    assert not list(Path("new").glob(".ibecard-*"))


def test_even_by_force_no_file_of_a_folder_replaces_another(run):
    Path("in").mkdir()
    for name in "a.age", "a.ASC", "b.age", "b.age.age":
        Path("in", name).write_bytes(Path("letter.age").read_bytes())
    report = run.json(f"{DECRYPT} --force --out-dir in in", status=1)
    assert [error["file"] for error in report["errors"]] == ["in/a.age", "in/b.age.age"]
    assert Path("in/b.age").read_bytes() == Path("letter.age").read_bytes()
