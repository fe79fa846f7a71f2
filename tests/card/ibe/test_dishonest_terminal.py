"""Whatever the terminal does, the card gives the right plaintext or nothing."""

import random
from functools import cached_property

import pytest

from ibecard.card import Policy, errors
from ibecard.card.host_key import split
from ibecard.card.keys import POLICIES
from ibecard.card.link import Command
from ibecard.card.spec import Form, Ins, Sw
from ibecard.ibe.modes import modes_on
from ibecard.ibe.schemes import get_scheme
from ibecard.ibe.suites.bls12_381 import get_generic_suite
from ibecard.lab.throwaway import PIN
from tools.campaigns.specimen import MESSAGE, Specimen

# The default; a scheme with no re-encryption behind the check; Lucas ladders; characteristic three.
SUITES = "bls12-381", "sm9", "ate-k4", "char3-97"
CASES = [
    (suite, mode)
    for suite in SUITES
    for mode in ("delegated", "blinded")
    if mode in modes_on(get_scheme(suite))
]
ON_THE_DEFAULT = pytest.mark.parametrize("table", CASES[:2], indirect=True, ids="-".join)


class Table:
    """A card with a key for one mode, and a terminal that takes each step by hand."""

    def __init__(self, suite, mode):
        self.specimen = specimen = Specimen(suite)
        self.card, self.scheme, self.policy = specimen.card, specimen.scheme, POLICIES[mode]
        self.suite = self.scheme.suite
        specimen.set_up()
        with self.card.manage(specimen.secrets.channel) as management:
            self.key = management.load_key(specimen.record(b"alice", self.policy))
            management.choose_lines([self.key])
        self.ciphertext = specimen.ciphertext(b"alice")

    @cached_property
    def values(self):
        return get_generic_suite(self.suite.name).values

    def ask(self, ciphertext=None):
        """Return the pairs that the card wants paired."""
        ciphertext = ciphertext or self.ciphertext
        keys, size = self.card.prepare(self.key, self.policy), self.suite.keys.size
        point, self.rest = self.scheme.cut(ciphertext)
        query = self.card.query(point)
        first = keys[:size], point
        return [first, (keys[size:], query)] if query else [first]

    def honest(self, ciphertext=None):
        return [self.suite.pair(*pair) for pair in self.ask(ciphertext)]

    def refuses(self, answers):
        with pytest.raises(errors.BadCiphertext):
            self.card.answer(self.rest, *answers)
        self.is_idle()

    def is_idle(self):
        assert not any(self.memory())
        for number in 1, 2:
            assert self.card.exchange(Command(Ins.ANSWER, number, 0, b"\1")).status != Sw.OK

    def memory(self):
        machine = self.specimen.core.machine
        size = 3 * self.suite.scalar_bytes + self.suite.value_bytes  # less than all of it
        return machine.read("pending", size)


@pytest.fixture(scope="module", params=CASES, ids="-".join)
def table(request):
    return Table(*request.param)


@pytest.fixture
def at(table):
    with table.card.unlocked(PIN):
        yield table


def lies(table):
    """Each turns a right answer into a wrong one."""
    values, rng = table.values, random.Random(0)
    one = values.power(values.random(rng), 0)
    small = [p for p in (2, 3, 5, 7, 13, 4513) if values.units % p == 0]
    yield from (lambda _, v=v: v for v in (bytes(len(one)), one, b"\xff" * len(one)))
    yield lambda _: values.random(rng)
    yield from (lambda right, k=k: values.power(right, k) for k in (2, table.suite.order - 1))
    for root in (values.of_order(prime, rng) for prime in dict.fromkeys((small[0], small[-1]))):
        yield lambda _, root=root: root
        yield lambda right, root=root: values.multiply(right, root)


def test_the_right_answers_open_it_once(at):
    answers = at.honest()
    assert any(at.memory())
    assert at.card.answer(at.rest, *answers) == MESSAGE
    at.is_idle()


def test_wrong_values(at):
    """Each lie is told about one answer and about both, to one state of the card."""
    right = at.honest()
    machine = at.specimen.core.machine
    waiting = machine.snapshot()
    for lie in lies(at):
        for lied_about in [(0,)] if len(right) == 1 else [(0,), (1,), (0, 1)]:
            machine.restore(waiting)
            at.refuses([lie(v) if i in lied_about else v for i, v in enumerate(right)])
    machine.restore(waiting)
    assert at.card.answer(at.rest, *right) == MESSAGE


def test_right_values_out_of_place(at):
    earlier = at.honest()
    if len(earlier) == 2:
        at.refuses(earlier[::-1])
    at.ask()
    at.refuses(earlier)

    other = at.specimen.ciphertext(b"alice")
    for_other = at.honest(other)
    (blinded_key, _), *rest = at.ask()
    swapped_point = at.suite.pair(blinded_key, at.scheme.point(other))
    at.refuses([swapped_point, *(at.suite.pair(*pair) for pair in rest)])
    at.ask()
    at.refuses(for_other)


@ON_THE_DEFAULT
def test_an_answer_of_the_wrong_order_never_meets_x(at):
    """Order 4513 is cyclotomic. A refusal after the power could tell x mod 4513."""
    root = at.values.of_order(4513, random.Random(1))

    def cost_of_refusing(factor):
        first, *rest = at.honest()
        at.specimen.transport.start_measurement()
        at.refuses([at.values.multiply(first, factor or first), *rest])
        return at.specimen.transport.cost.instructions

    assert cost_of_refusing(root) < cost_of_refusing(None) / 3


def cut_the_power(at):
    at.specimen.transport.reset()
    at.card.verify_pin(PIN)


def cut_the_power_in_an_answer(at):
    at.specimen.core.send(bytes([0x90, Ins.ANSWER, 1, 0, 255, *bytes(255)]))
    at.specimen.core.run(pause_after=3000)
    cut_the_power(at)


INTERRUPTIONS = {
    "second point": lambda at: at.card.exchange(Command(Ins.QUERY, 0, 0, at.ciphertext[:48])),
    "short answer": lambda at: at.card.exchange(Command(Ins.ANSWER, 1, 0, b"\1")),
    "other command": lambda at: at.card.info(),
    "failed restart": lambda at: at.card.exchange(Command(Ins.PREPARE, at.policy, 0x7F)),
    "no APDU": lambda at: at.specimen.transport.transmit(b"\x80"),
    "power cut": cut_the_power,
    "power cut in an answer": cut_the_power_in_an_answer,
}


@ON_THE_DEFAULT
@pytest.mark.parametrize("interruption", INTERRUPTIONS)
def test_an_interruption_wipes_the_exchange(at, interruption):
    answers = at.honest()
    INTERRUPTIONS[interruption](at)
    at.is_idle()
    with pytest.raises(errors.ProtocolError, match="6985"):
        at.card.answer(at.rest, *answers)


@ON_THE_DEFAULT
def test_no_blinding_value_comes_twice(at):
    """Not after a restart, a power cut or a copy of the flash; and none of it reaches the flash."""
    flash, seen = at.specimen.flash, []
    for _ in range(2):
        seen += [*at.ask(), *at.ask()]
        assert at.specimen.flash == flash
        at.specimen.restore(flash)
        at.card.verify_pin(PIN)
        flash = at.specimen.flash
    sent = [element for pair in seen for element in pair if element != at.ciphertext[:48]]
    assert len({*sent, at.specimen.record(b"alice").material}) == len(sent) + 1


@pytest.mark.parametrize("table", CASES[:1], indirect=True, ids="-".join)
def test_the_check_cannot_be_left_out_or_tried_twice(at):
    first, second = at.honest()
    assert at.card.exchange(Command(Ins.ANSWER, 1, 0, at.rest + first)).status == Sw.WRONG_STATE
    first, second = at.honest()
    statuses = [at.card.exchange(Command(Ins.ANSWER, 2, 0, second)).status for _ in range(2)]
    assert statuses == [Sw.OK, Sw.WRONG_STATE]
    at.is_idle()


@ON_THE_DEFAULT
def test_without_noise_the_card_sends_nothing(at, monkeypatch):
    monkeypatch.setattr(at.specimen.core, "noise", lambda count: None)
    assert at.card.exchange(Command(Ins.PREPARE, at.policy, at.key.slot)) == (b"", Sw.NO_ENTROPY)
    at.is_idle()


def stray_point(suite):
    """On the curve, and outside the subgroup."""
    points = get_generic_suite(suite.name).points
    candidates = (points.hash(bytes([seed])) for seed in range(9))
    point = next(p for p in candidates if points.curve.multiply(points.decode(p), suite.order))
    if suite.name == "bls12-381":
        point = bytes([point[0] | 0x80, *point[1:48]])
    return point


@pytest.mark.parametrize("table", [c for c in CASES if c[0] != "sm9"], indirect=True, ids="-".join)
def test_a_point_of_the_wrong_order(at):
    point = stray_point(at.suite)
    at.card.prepare(at.key, at.policy)
    with pytest.raises(errors.BadCiphertext):
        at.card.query(point)
    at.is_idle()


def test_a_split_key_multiplies_points_of_order_r_alone():
    specimen = Specimen()
    card, suite, x = specimen.card, specimen.scheme.suite, 0x1234567 << 200
    specimen.set_up()
    with card.manage(specimen.secrets.channel) as management:
        key = management.load_key(split(suite, specimen.record(b"alice"), x)[0])
    stray = get_generic_suite(suite.name).points.hash(b"stray")
    refused = {
        Form.PLAIN: [stray_point(suite), b"\xc0" + bytes(47), b"\x80" + bytes(47), b""],
        Form.WITNESS: [stray[:-1] + bytes([stray[-1] ^ 1]), bytes(96), bytes(95) + b"\2", b""],
    }
    with card.unlocked(PIN):
        for form, points in refused.items():
            for point in points:
                with pytest.raises(errors.BadCiphertext):
                    card.multiply(key, point, form)
        # Any point of the curve is the witness of one in the subgroup.
        suite.points.check(card.multiply(key, stray, Form.WITNESS))
        generator = suite.points.generator
        assert card.multiply(key, generator) == suite.points.multiply(generator, x)


@pytest.mark.parametrize("suite", ["sm9", "sakke", "eta-2-379", "char3-97"])
def test_the_card_itself_refuses_a_mode_that_its_suite_cannot_have(suite):
    specimen = Specimen(suite)
    record = specimen.record(b"alice", Policy.BLINDED)
    if suite != "sm9":
        record, _ = split(specimen.scheme.suite, record, 2)
    specimen.set_up()
    with pytest.raises(errors.BadKey), specimen.card.manage(specimen.secrets.channel) as management:
        management.load_key(record)
