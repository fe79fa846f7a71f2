import errno
import getpass
import hashlib
import json
import os
import shutil
from pathlib import Path

import filelock
import pytest

from ibecard.age import passphrase as scrypt
from ibecard.cli import access

USUAL_COST = scrypt.WORK_FACTOR
RENEW = "authority renew --authority acme"


def renewal(run, name, epoch):
    report = run.json(f"{RENEW} --epoch {epoch} --name {name}@example.org --out-dir out --force")
    return report["renewals"][0]["file"]


def epochs(run, name):
    return [key["epoch"] for key in run.card(name)["keys"]]


def test_init(run):
    shown = run("authority init deep/new --epoch month").stdout
    public = json.loads(Path("deep/new/authority.json").read_text())
    assert [public[key] for key in ("name", "scheme", "epoch")] == ["new", "bf", "month"]
    hashed = b"bls12-381\0bf\0" + bytes.fromhex(public["master_public"])
    assert hashlib.sha256(hashed).hexdigest() in shown
    Path("empty").mkdir()
    run("authority init empty")
    assert {file.stem for file in Path("empty").glob("[!.]*")} == {
        "authority",
        "register",
        "secrets",
    }


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("acme", "never overwritten"),
        ("letter", "is a file"),
        ("new --suite char3-97", "add --insecure"),
        ("new --suite sm9 --scheme bf", "has no scheme"),
        (f"new --name {'x' * 65}", "up to 64 bytes"),
    ],
)
def test_init_refuses(run, arguments, cause):
    assert cause in run.fails(f"authority init {arguments}")
    assert not Path("new").exists()


def test_a_failed_write_changes_nothing(run, monkeypatch):
    def fail(_):
        raise OSError(5, "Input/output error")

    before = {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}
    monkeypatch.setattr(os, "fsync", fail)
    run.fails("authority init new")
    run.fails("authority change-passphrase --authority acme", new_passphrase="another passphrase")
    assert {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")} == before


def test_change_passphrase(run):
    run("authority change-passphrase --authority acme", new_passphrase="é" * 12)
    assert "wrong passphrase" in run.fails(f"{RENEW} --out-dir out")
    run(f"{RENEW} --out-dir out", passphrase="e\u0301" * 12)


def test_secrets_that_are_damaged_or_foreign(run):
    run("authority init other")
    sealed = Path("other/secrets.age").read_bytes()
    for content, cause in (sealed, "different authorities"), (sealed[:-5], "cannot open"):
        Path("acme/secrets.age").write_bytes(content)
        assert cause in run.fails(f"{RENEW} --out-dir out")


def test_renewals_go_to_the_cards_that_are_not_retired(run):
    said = run("authority retire --authority acme --name bob@example.org --reason lost").stderr
    assert "can still open older files to bob@example.org for epochs 2020..2021" in said
    run(f"{RENEW} --epoch 2022..2023 --out-dir out")
    [file] = Path("out").iterdir()
    assert "--force" in run.fails(f"{RENEW} --epoch 2022..2023 --out-dir out")
    bob = run.card("bob")["card_id"]
    assert "is retired" in run.fails(f"{RENEW} --card-id {bob[:8]} --out-dir out")
    assert "is for card" in run.fails(f"card load --card emu:bob.card {file}", pin=None)

    assert "epoch 2023" in run(f"card load --card emu:alice.card {file}").stderr
    assert all(key["lines"] for key in run.json("card verify --card emu:alice.card")["keys"])
    table = [line.split() for line in run("authority list --authority acme").stdout.splitlines()]
    assert [(row[0], row[2], row[4:]) for row in table[3:]] == [
        ("alice@example.org", "2020..2023", ["active,", "has", "run", "out"]),
        ("bob@example.org", "2020..2021", ["retired:", "lost"]),
    ]


def test_a_renewal_is_harmless_twice_and_brings_back_no_deleted_key(run):
    load = f"card load --card emu:alice.card {renewal(run, 'alice', 2022)}"
    run(load)
    assert "Nothing new" in run(load).stderr
    run("card delete --card emu:alice.card --epoch 2022 --yes")
    run(load)
    run(f"card load --card emu:alice.card {renewal(run, 'alice', 2019)}")
    assert "later renewal" in run.fails(load)
    assert epochs(run, "alice") == ["2019", "2020", "2021"]


def test_a_full_card_drops_nothing(run):
    assert "full" in run.fails(f"card load --card emu:bob.card {renewal(run, 'bob', '1780..1999')}")
    assert epochs(run, "bob") == ["2020", "2021"]


def test_a_spare_card_opens_old_files_and_is_retired_by_its_id(run):
    run("issue alice@example.org --authority acme --card emu:spare.card --epoch 2020")
    assert (
        run("decrypt --card emu:spare.card letter.age").stdout_bytes == Path("letter").read_bytes()
    )
    retire = "authority retire --authority acme"
    assert "has 2 cards" in run.fails(f"{retire} --name alice@example.org")
    run(f"{retire} --card-id {run.card('spare')['card_id'][:6].upper()}")
    assert [entry["state"] for entry in run.register()] == ["active", "retired", "active"]


def test_recovery_is_recorded(run):
    recover = "authority recover --authority acme letter.age -o out --name"
    assert "it is for alice@example.org" in run.fails(f"{recover} bob@example.org")
    run(f"{recover} Alice@example.org --reason audit")
    assert Path("out").read_bytes() == Path("letter").read_bytes()
    [entry] = run.json("authority list --authority acme")["recoveries"]
    assert list(entry.values())[1:4] == ["alice@example.org", "2020", "letter.age"]
    assert entry["sha256"] == hashlib.sha256(Path("letter.age").read_bytes()).hexdigest()
    assert (entry["operator"], entry["reason"]) == (getpass.getuser(), "audit")


def test_one_unlock_recovers_an_archive(run, monkeypatch):
    prompts = []
    monkeypatch.setattr(access, "ask_secret", lambda *ask: prompts.append(ask) or "correct horse")
    for folder in "archive/2019", "archive/2020":
        Path(folder).mkdir(parents=True)
        shutil.copy("letter.age", folder)
    run.authority("recover --name alice@example.org --out-dir plain archive")
    plain = [file.read_bytes() for file in Path("plain").glob("*/letter")]
    assert plain == [Path("letter").read_bytes()] * 2 and len(prompts) == 1
    assert len(run.json("authority list --authority acme")["recoveries"]) == 2


@pytest.mark.parametrize("passphrase", ["a", "eleven char", " " * 20])
def test_a_short_passphrase_is_refused(run, passphrase):
    assert "12 characters" in run.fails("authority init new", passphrase=passphrase)
    said = run.fails("authority change-passphrase --authority acme", new_passphrase=passphrase)
    assert "12 characters" in said and not Path("new").exists()


def test_the_vault_has_one_cost_and_a_weaker_one_is_strengthened(run, monkeypatch):
    def cost():
        return int(Path("acme/secrets.age").read_bytes().split(b"\n")[1].split()[-1])

    assert cost() == 4
    monkeypatch.setattr(scrypt, "WORK_FACTOR", USUAL_COST)
    run.renew()
    assert cost() == USUAL_COST >= 18


@pytest.mark.parametrize("name", ["secrets.age", "register.jsonl", "authority.json"])
def test_no_output_replaces_an_authoritys_file(run, name):
    file = Path("acme", name)
    before = file.read_bytes()
    Path("link").symlink_to(file)
    for output in file, "link":
        for line in "encrypt --authority acme -r bob@example.org", "decrypt --card emu:alice.card":
            assert "own files" in run.fails(f"{line} -o {output} --force letter.age")
        run.authority(f"export-gp carol@example.org -o {output} --force", status=1)
        run.issue("carol", f"--secrets-out {output}", status=1)
    assert file.read_bytes() == before


def test_a_read_only_folder_is_named_with_a_way_on(run, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(filelock.FileLock, "acquire", refuse)
    for line in "backup --out-dir backup", "recover --name alice@example.org letter.age":
        assert "copy the folder" in run.authority(line, status=1).stderr
