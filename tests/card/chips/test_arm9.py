"""The arm9 chip and its back end."""

import sys
from contextlib import closing

import pytest

from ibecard.build.firmware import Image
from ibecard.card import Card
from ibecard.card.transport import TransportError
from ibecard.ibe.schemes import get_scheme
from ibecard.ibe.suites import get_suite
from ibecard.lab import measure
from ibecard.lab.bench.papers.phone import operands
from ibecard.lab.operations import LabCard
from ibecard.lab.throwaway import ThrowawayCard
from ibecard.routes.emulated import EmulatedCard
from ibecard.util.errors import IbecardError
from support import require_module, vectors

IMAGE = Image("char3-97", "arm9")


@pytest.fixture
def unicorn():
    return require_module("unicorn")


@pytest.fixture
def card(unicorn):
    with closing(LabCard("char3-97", "arm9", get_suite("char3-97").keys.generator)) as card:
        yield card


def test_the_default_suite_decrypts(unicorn):
    case = vectors("bf-bls12-381")["valid"][0]
    result = measure.decrypt(get_scheme("bls12-381"), "arm9", case)
    assert result.answer.hex() == case["message"]
    assert result.cost.cycles is None
    assert 4096 < result.cost.ram_bytes <= 8192


def test_counting_by_block_equals_counting_each_instruction(unicorn, card):
    executed, engine = [], card.transport.core.engine
    engine.hook_add(unicorn.UC_HOOK_CODE, lambda _, address, *__: executed.append(address))
    engine.ctl_flush_tb()
    card.transport.start_measurement()
    card.run("comb", operands("char3-97", "comb"))
    assert card.transport.cost.instructions == len(executed)


def test_the_trace_tells_a_table_look_up_from_constant_time(card):
    core = card.transport.core
    core.watch_memory()

    def traces(operation):
        for element in b"\1" * 25, operands("char3-97", "cube"):
            core.meter.trace = 0
            card.run(operation, element)
            yield core.meter.trace

    assert len(set(traces("cube"))) == 1
    assert len(set(traces("cube-by-table"))) == 2


def test_a_command_leaves_nothing_on_the_stack(card):
    card.run("pair", operands("char3-97", "kwon"))
    core = card.transport.core
    floor, top = (core.program.symbols[name] for name in ("stack_floor", "stack_top"))
    waiting_frame = 64 + 264  # return addresses and the empty APDU buffer
    assert not any(core.engine.mem_read(floor, top - floor - waiting_frame))
    assert core.engine.mem_read(top - waiting_frame, waiting_frame).count(0) > waiting_frame - 32


def test_flash_outlives_the_processor(unicorn):
    with ThrowawayCard(get_scheme("char3-97"), "arm9") as first:
        info = first.session.info()
    assert Card(EmulatedCard(IMAGE, first.transport.flash)).info() == info
    assert Card(EmulatedCard(IMAGE)).info() != info


def test_a_command_longer_than_the_buffer_is_refused(unicorn):
    assert EmulatedCard(IMAGE).transmit(bytes(4000)) == b"\x67\x00"


def test_a_runaway_command_is_stopped(card):
    card.transport.core.limit = 100_000
    with pytest.raises(TransportError, match="limit on instructions"):
        card.run("pair", operands("char3-97", "kwon"))


def test_without_unicorn_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "unicorn", None)
    monkeypatch.delitem(sys.modules, "ibecard.emulator.arm9", raising=False)
    with pytest.raises(IbecardError, match="Unicorn") as refusal:
        EmulatedCard(IMAGE)
    assert "lab" in refusal.value.hint
