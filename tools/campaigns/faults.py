"""Skips one instruction of a command, and demands that the attacker gains nothing.

The card may refuse, stop or misreport. It may not grant a right, change what it stores, answer a
guess without spending a try, or send anything that the attacker did not know.
"""

import random
import secrets
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from unittest import mock

from ibecard.build.firmware import DEFAULT_CHIP
from ibecard.card import Policy
from ibecard.emulator.library import TraceEntry
from ibecard.ibe.modes import BLINDED, modes_on
from ibecard.ibe.schemes import get_scheme
from ibecard.ibe.suites import DEFAULT_SUITE
from tools.campaigns import Figures
from tools.campaigns.attacks import Attack, Target
from tools.campaigns.blinding import Blinding
from tools.campaigns.judge import Judge

# Up to this length, the whole campaign skips every instruction that a check executes.
EXHAUSTIVE_INSTRUCTIONS = 60_000


def run(whole: bool, seed: int, suite: str = DEFAULT_SUITE, chip: str = DEFAULT_CHIP) -> Figures:
    rng = random.Random(seed)
    # Where a stray load ends up depends on the host's nonces too.
    with mock.patch.multiple(secrets, token_bytes=rng.randbytes, randbelow=rng.randrange):
        return _run(whole, seed, suite, chip)


def _run(whole: bool, seed: int, suite: str, chip: str) -> Figures:
    rng = random.Random(seed)
    target = Target(suite, chip, seed)
    honest, altered = target.honest_decryption(), target.altered_ciphertext()
    other = Target(suite, chip, seed + 1)
    honest = replace(honest, other_key=other.honest_decryption().replay)
    trace = honest.replay.trace()
    length = sum(entry.length for entry in trace)
    twin = Target(suite, chip, seed, twin=True)
    target.core.limit = other.core.limit = twin.core.limit = 2 * length
    symbols = target.core.machine.program.symbols
    pairing = _span(trace, symbols["suite_pair"])
    # Boneh-Franklin's check follows its re-encryption. Otherwise, take all after the pairing.
    check = pairing.stop
    if get_scheme(suite).name == "bf":
        check = _span(trace, symbols["suite_generator_multiply"]).stop

    plan = [(each, _choose(each.replay.trace(), 0, whole, rng)) for each in target.checks(twin)]
    for attack in altered, honest:
        final = replace(attack, name=f"{attack.name}: from the final check on")
        plan.append((final, _choose(attack.replay.trace(), check, whole, rng)))
    for attack, part, span, count in (
        (honest, "the pairing", pairing, 2000),
        (altered, "before the pairing", range(pairing.start), 500),
        (altered, "hashing and re-encryption", range(pairing.stop, check), 2000),
    ):
        sample = rng.sample(span, min(len(span), count if whole else count // 50))
        plan.append((replace(attack, name=f"{attack.name}: {part}"), sample))

    figures: Figures = {}
    findings: list[str] = []
    scrambled = 0
    for attack, indices in plan:
        judge = Judge(target, attack)
        outcomes = judge.try_all(indices, findings)
        scrambled += judge.scrambled_addresses
        tally = ", ".join(f"{count} {outcome}" for outcome, count in sorted(outcomes.items()))
        figures[attack.name] = f"{len(indices)} skips: {tally}"
    skips = sum(len(indices) for _, indices in plan)
    for blinding in _blindings(suite, chip, seed, whole):
        rare = _choose(blinding.replay.trace(), 0, False, rng)
        indices = rare if whole else rng.sample(rare, 300)
        blinding.try_all(indices, findings)
        figures[blinding.name] = f"{len(indices)} skips"
        skips += len(indices)
    assert not findings, f"{len(findings)} skips win:\n" + "\n".join(dict.fromkeys(findings))
    figures["skips in all"] = skips
    figures["skips that stop at an address which AES made of the data"] = scrambled
    arithmetic = range(_span(trace, symbols["ibe_decrypt"]).start, check)
    figures["cycles of a decryption outside its arithmetic"] = _cycles_outside(honest, arithmetic)
    return figures


def _blindings(suite: str, chip: str, seed: int, whole: bool) -> Iterator[Blinding]:
    cheapest = Policy.BLINDED if BLINDED in modes_on(get_scheme(suite)) else Policy.DELEGATED
    yield Blinding(suite, chip, seed, cheapest, table=True)
    if whole:
        yield Blinding(suite, chip, seed, cheapest, table=False)
    if whole and cheapest != Policy.DELEGATED:
        yield Blinding(suite, chip, seed, Policy.DELEGATED, table=True)


def _cycles_outside(attack: Attack, span: range) -> str:
    """All checks, their doubling and the wiping lie there, so this bounds what they cost."""
    core, marks = attack.replay.core, []
    attack.replay.start()
    for length in span.start, len(span), None:
        core.run(pause_after=length)
        marks.append(core.machine.counts.cycles())
    outside = marks[0] + marks[2] - marks[1]
    return f"{outside} of {marks[2]}, {outside / marks[2]:.2%}"


def _span(trace: list[TraceEntry], function: int) -> range:
    """The numbers of the instructions from a function's first entry to its return."""
    entry = next(i for i, run in enumerate(trace) if run.pc == function)
    back = trace[entry - 1].pc + 4 * trace[entry - 1].length
    end = next(i for i in range(entry, len(trace)) if trace[i].pc == back)
    return range(*(sum(run.length for run in trace[:i]) for i in (entry, end)))


def _choose(trace: list[TraceEntry], start: int, whole: bool, rng: random.Random) -> list[int]:
    """The numbers of the instructions to skip, from `start` on."""
    executions: dict[int, list[int]] = defaultdict(list)
    number = 0
    for run in trace:
        if number >= start:
            for offset in range(run.length):
                executions[run.pc + 4 * offset].append(number + offset)
        number += run.length
    if whole and number - start <= EXHAUSTIVE_INSTRUCTIONS:
        return list(range(start, number))
    if whole:  # The rest is the rounds of AES.
        return sorted({n for numbers in executions.values() for n in numbers[:8] + numbers[-8:]})
    # What runs only a few times is what decides; loops are sampled.
    rare = {n for numbers in executions.values() if len(numbers) <= 2 for n in numbers}
    return sorted(rare | set(rng.sample(range(start, number), 50)))
