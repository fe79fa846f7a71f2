"""Runs the guides' commands and the API's example, as they are printed."""

import re
import shutil
import subprocess
from pathlib import Path

import ibecard
from support import ROOT, require_program


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return "".join(re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL))


def follow(page):
    command = [require_program("bash"), "-exo", "pipefail", "-c", blocks(page, "sh")]
    result = subprocess.run(
        command, input="", capture_output=True, text=True, start_new_session=True
    )
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_the_administrators_guide(run, installed, monkeypatch):
    Path("empty").mkdir()
    monkeypatch.chdir("empty")
    monkeypatch.setenv("IBECARD_NEW_PASSPHRASE", "another")
    assert follow("guides/administrator.md").count("The plan\n") == 2
    assert Path("recovered.txt").read_text() == "The plan\n"
    assert [card["state"] for card in run.register()] == ["retired", "active", "active", "active"]
    assert len(run.card("alice-2")["keys"]) == 6


def test_the_card_holders_guide(run, installed, monkeypatch):
    require_program("age")
    run("issue alice@example.org --authority acme --card emu:alice.card")
    run("authority renew --authority acme --epoch 2019 --out-dir .")
    shutil.copy("acme/authority.json", ".")
    shutil.rmtree("acme")
    monkeypatch.setenv("IBECARD_NEW_PIN", "246810")
    assert "See you at noon" in follow("guides/card-holder.md")
    assert Path("plain/mail.txt").read_text() == "See you at noon\n"
    assert run.card("alice")["keys"][0]["epoch"] == "2019"


def test_the_delegation_page(run, installed):
    Path("alice.card").unlink()
    follow("research/delegation.md")
    assert Path("plan").read_bytes() == Path("plan2").read_bytes() == Path("letter").read_bytes()


def test_the_api_page(run, monkeypatch):
    Path("empty").mkdir()
    monkeypatch.chdir("empty")
    exec(blocks("reference/python-api.md", "python"), {})
    page = (ROOT / "docs" / "reference/python-api.md").read_text(encoding="utf-8")
    for name in ibecard.__all__:
        assert f"`{getattr(ibecard, name).__name__}" in page
