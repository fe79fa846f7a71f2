"""`ibecard demo`."""

import filecmp
import secrets
import shutil
import tempfile
from pathlib import Path

import click

import ibecard
from ibecard.age.files import decrypt_stream
from ibecard.age.header import read_header
from ibecard.age.wrapped_key import wrapped_keys
from ibecard.build.firmware import DEFAULT_CHIP
from ibecard.cli.options import PATH, tracer, verbose_option
from ibecard.cli.output import show, show_table
from ibecard.emulator.counts import DEFAULT_MHZ, Cost
from ibecard.holder.held_card import HeldCard
from ibecard.holder.pin_pad import Asking
from ibecard.ibe import trust
from ibecard.routes.address import Address
from ibecard.routes.emulated import EmulatedCard

_ALICE, _BOB = "alice@example.org", "bob@example.org"
_LETTER = "Dear Alice, I knew nothing of you but your name, and only your card can read this.\n"


@click.command()
@verbose_option
@click.argument("file", type=PATH, required=False)
def demo(file: Path | None) -> None:
    """Create an authority, issue a card, encrypt FILE and decrypt it on the card.

    It all happens in a temporary folder. Without FILE, a short letter is used.

    \b
    Example:
      ibecard demo report.pdf
    """
    with tempfile.TemporaryDirectory(prefix="ibecard-demo-") as name:
        folder = Path(name)
        if file:
            shutil.copyfile(file, folder / "letter")
        else:
            (folder / "letter").write_text(_LETTER, encoding="utf-8")
        with trust.living_in(folder / "home"):  # The user's own example.org is not this one.
            _play(folder, quote=not file)


def _play(folder: Path, quote: bool) -> None:
    letter, encrypted, decrypted = (folder / name for name in ("letter", "letter.age", "plain"))

    _step("An organisation creates its authority.", "authority init acme")
    authority = ibecard.Authority.create(folder / "acme", secrets.token_urlsafe())
    public = ibecard.PublicParameters.load(folder / "acme")
    show(f"  Suite {public.suite}, fingerprint {public.fingerprint}")

    _step(
        "Anyone can now encrypt to a name, even before it has a card.",
        f"encrypt --authority acme/authority.json -r {_ALICE} -o letter.age letter",
    )
    with letter.open("rb") as source, encrypted.open("wb") as target:
        ibecard.encrypt(source, target, _ALICE, public)
    show(f"  {letter.stat().st_size:,} bytes became an age file of {encrypted.stat().st_size:,}.")

    _step(
        f"Alice and Bob each get a card: here, a simulated {DEFAULT_CHIP} chip.",
        f"issue {_ALICE} --authority acme --card emu:alice.card",
    )
    cards = {name: f"emu:{folder / name}.card" for name in (_ALICE, _BOB)}
    epochs = " and ".join(public.epoch.usual())
    ids = {name: authority.issue(name, card) for name, card in cards.items()}
    pins = {name: authority.codes(card_id)[0] for name, card_id in ids.items()}
    for name, card_id in ids.items():
        show(f"  Card {card_id[:8]} has the keys of {name} for {epochs}.")

    _step("Bob's card is of no use.", "decrypt --card emu:bob.card letter.age")
    _show_refusal(cards[_BOB], pins[_BOB], encrypted)

    _step("Alice's card computes the pairing.", "decrypt --card emu:alice.card letter.age")
    cost = _decrypt(cards[_ALICE], pins[_ALICE], encrypted, decrypted)
    _compare(letter, decrypted)
    if quote:
        show(f"  {decrypted.read_text(encoding='utf-8').strip()}")
    show("  The decrypted file equals the original.")

    _step(
        "Alice's card is stolen, PIN and all.", f"authority retire --authority acme --name {_ALICE}"
    )
    authority.retire(ids[_ALICE], "stolen")
    with letter.open("rb") as source, (later := folder / "later.age").open("wb") as target:
        ibecard.encrypt(source, target, _ALICE, authority.public)
    show("  The thief tries it on the next file for Alice.")
    _show_refusal(cards[_ALICE], pins[_ALICE], later)

    _step("She gets a new one.", f"issue {_ALICE} --replace --authority acme --card emu:new.card")
    new_id = authority.issue(_ALICE, new := f"emu:{folder / 'new.card'}", replace=True)
    for file in encrypted, later:
        _decrypt(new, authority.codes(new_id)[0], file, decrypted)
        _compare(letter, decrypted)
    show("  It opens both the old file and the new.")
    _show_cost(cost)


def _compare(original: Path, decrypted: Path) -> None:
    filecmp.clear_cache()
    if not filecmp.cmp(original, decrypted, shallow=False):
        raise ibecard.IbecardError("the file came back changed", "please report this as a bug")


def _show_refusal(card: str, pin: str | None, encrypted: Path) -> None:
    try:
        _decrypt(card, pin, encrypted, encrypted.with_name("refused"))
    except ibecard.NoMatchingKey as refusal:
        show(f"  Refused: {refusal}")
    else:
        raise ibecard.IbecardError("the wrong card opened the file", "please report this as a bug")


def _step(story: str, command: str) -> None:
    click.secho(f"\n{story}", bold=True)
    click.secho(f"  $ ibecard {command}", dim=True)


def _decrypt(card: str, pin: str | None, encrypted: Path, decrypted: Path) -> Cost:
    """Return what the card spent once it had listed its keys and checked the PIN."""
    with HeldCard(Address.parse(card), Asking(pin), trace=tracer()) as holder:
        chip = holder.turns.held
        assert isinstance(chip, EmulatedCard)
        with encrypted.open("rb") as source:
            holder.choose(wrapped_keys(read_header(source).stanzas))
        holder.verify_pin()
        chip.start_measurement()
        with encrypted.open("rb") as source, decrypted.open("wb") as target:
            decrypt_stream(source, target, holder)
        return chip.cost


def _show_cost(cost: Cost) -> None:
    assert cost.counts
    click.secho("\nWhat the card spent on one decryption:", bold=True)
    show_table(
        [
            ("  instructions", f"{cost.instructions:,}, counted"),
            ("  cycles", f"{cost.cycles:,}, modelled"),
            ("  time", f"{cost.counts.seconds():.2f} s at {DEFAULT_MHZ:g} MHz"),
            ("  RAM", f"{cost.ram_bytes:,} bytes"),
            ("  link", f"{cost.link_bytes:,} bytes in {cost.round_trips} round trips"),
        ]
    )
