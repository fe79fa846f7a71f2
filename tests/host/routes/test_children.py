"""QEMU and the JVM as child processes: they open no port, and end when the host does."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from ibecard.build.firmware import Image
from ibecard.routes.address import Address
from ibecard.util.errors import IbecardError
from support import missing
from virtual_reader import wait_until

SELECT = bytes.fromhex("00a4040000")
both = pytest.mark.parametrize("route", ["qemu", "jcardsim"], indirect=True)

HOST = """
import sys
from ibecard.build.firmware import Image
from ibecard.routes.address import Address
card = Address.parse(sys.argv[1]).open(Image())
card.transmit(bytes(4))
print(card._child.process.pid, flush=True)
sys.stdin.read()
"""


def state(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
    except (FileNotFoundError, ProcessLookupError):
        return None


def network_sockets(pid):
    tables = (Path(f"/proc/{pid}/net/{kind}") for kind in ("tcp", "tcp6", "udp", "udp6"))
    rows = (row for table in tables if table.exists() for row in table.read_text().splitlines()[1:])
    held = {str(descriptor.readlink()) for descriptor in Path(f"/proc/{pid}/fd").iterdir()}
    return held & {f"socket:[{row.split()[9]}]" for row in rows}


@both
def test_the_child_idles_without_a_port_and_dies_with_its_host(route, tmp_path):
    if sys.platform != "linux":
        missing("Linux's /proc")
    address = f"{route}:{tmp_path / 'card'}"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOST, address], **pipes) as host:
        child = int(host.stdout.readline())
        wait_until(lambda: state(child) in ("S", "T"))
        assert network_sockets(child) == set()
        host.kill()
    wait_until(lambda: state(child) in (None, "Z"))
    with Address.parse(address).open() as card:
        assert card.transmit(SELECT).endswith(b"\x90\x00")


@both
def test_a_child_that_dies_is_reported_and_replaced(route, tmp_path):
    with Address.parse(f"{route}:{tmp_path / 'a, b.card'}").open(Image()) as card:
        answer = card.transmit(SELECT)
        os.kill(card._child.process.pid, signal.SIGKILL)
        with pytest.raises(IbecardError, match="stopped answering"):
            card.transmit(SELECT)
        assert card.transmit(SELECT) == answer


@both
def test_a_file_of_another_chip_is_named(route, tmp_path):
    Address.parse(f"emu:{tmp_path / 'card'}").open(Image()).close()
    with pytest.raises(IbecardError, match="is a smartmips card"):
        Address.parse(f"{route}:{tmp_path / 'card'}").open()


@both
def test_a_suite_that_needs_the_coprocessor_is_refused(route, tmp_path):
    with pytest.raises(IbecardError, match="needs the coprocessor"):
        Address.parse(f"{route}:{tmp_path / 'card'}").open(Image("char3-89-normal"))
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("prefix", "package"), [("qemu", "qemu-system-mips"), ("jcardsim", "jdk")])
def test_a_missing_program_is_named_before_a_file_is_made(prefix, package, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("JAVA_HOME", raising=False)
    with pytest.raises(IbecardError) as error:
        Address.parse(f"{prefix}:{tmp_path / 'card'}").open(Image())
    assert package in error.value.hint
    assert list(tmp_path.iterdir()) == []
