"""Issuing at a distance: a shell script with which GlobalPlatformPro's `gp` loads a card."""

from collections.abc import Iterable
from pathlib import Path

from ibecard.authority import codes
from ibecard.authority.admission import CardAtHand, Request, admit, meant_name
from ibecard.authority.codes import Codes
from ibecard.authority.keys import keys_for
from ibecard.authority.managing import as_cards_know_it
from ibecard.authority.unlocked import Unlocked
from ibecard.card import ChannelKeys
from ibecard.card.link import Command
from ibecard.card.scp03 import BLANK_CARD_KEYS
from ibecard.card.spec import AID, Ins
from ibecard.ibe.modes import SPLIT_KEY, check_exists
from ibecard.util.errors import IbecardError
from ibecard.util.storage import atomic_output

_HEADING = """\
#!/bin/sh
# ibecard-gp-v1: the keys of {name} for card {card_id}.
# This file holds private keys in the clear. Run it once, then delete it.
# Its arguments go to gp, as in: sh FILE --reader 'Virtual PCD 00 00'
set -e
"""


def export(
    authority: Unlocked, text: str, request: Request, card: str | Codes, path: Path, overwrite: bool
) -> tuple[str, str]:
    """Write the script, and return the name and the card's id.

    `card` is the id of one of the authority's cards, or else the typed codes for a blank one.
    """
    authority.require_master_secret()
    for mode in request.allow:
        check_exists(mode, authority.public.ibe)
    calls = []
    with authority.turn() as register:
        name = meant_name(register, text)
        if isinstance(card, Codes):
            card_id, pin, puk = codes.new_card(authority.secrets.management, card)
            about = as_cards_know_it(authority.public)
            set_up = authority.card_secrets(card_id).set_up_record(about, pin, puk)
            calls.append(_call("Set the blank card up.", BLANK_CARD_KEYS, "--store-data", [set_up]))
        elif (record := register.find_card(card)).in_doubt:
            raise IbecardError(f"card {record.id} is in doubt", "see it again with: ibecard issue")
        else:
            card_id = record.id
        admission = admit(register, name, request, CardAtHand(card_id))
        if any(SPLIT_KEY in allow for allow in admission.allow.values()):
            raise IbecardError("export-gp makes no split keys", "use `ibecard issue`, or --allow")

        with atomic_output(path, private=True, overwrite=overwrite) as file:
            loaded = {"card": card_id, "names": list(admission.epochs), "counter": 0}
            authority.record(*admission.events, {"event": "issued", **loaded})
            keys, current = keys_for(authority, card_id, admission.epochs), register.epoch.current()
            by_need = sorted(keys, key=lambda one: (one.epoch == current, one.epoch, one.edition))
            records = [keys[label].to_bytes() for label in reversed(by_need)]
            channel = authority.card_secrets(card_id).channel
            calls.append(_call(f"Load {len(records)} key(s).", channel, "--store-data", records))
            if isinstance(card, Codes):
                # A new card fills its slots in order. gp goes on when no table is left.
                lines = (Command(Ins.SET_LINES, 1, slot).header for slot in range(len(records)))
                purpose = "Have the card compute their lines."
                calls.append(_call(purpose, channel, "--secure-apdu", lines))
            file.write("\n".join((_HEADING.format(name=name, card_id=card_id), *calls)).encode())
    return name, card_id


def _call(purpose: str, keys: ChannelKeys, option: str, values: Iterable[bytes]) -> str:
    """The channel's keys go by the environment, which other users cannot read."""
    named = ("ENC", keys.enc), ("MAC", keys.mac), ("DEK", keys.dek)
    parts = [
        *(f"GP_KEY_{name}={key.hex().upper()}" for name, key in named),
        f'  gp "$@" --connect {AID.hex().upper()} --mode ENC',
        *(f"  {option} {value.hex().upper()}" for value in values),
    ]
    return f"# {purpose}\n" + " \\\n".join(parts) + "\n"
