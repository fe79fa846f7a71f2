"""Issuing at a distance: a shell script with which GlobalPlatformPro's `gp` loads a card."""

import secrets
from collections.abc import Iterable
from pathlib import Path

from ibecard.authority.folder import Unlocked
from ibecard.authority.issuing import Order
from ibecard.authority.pins import Codes
from ibecard.card import AuthorityInfo, ChannelKeys
from ibecard.card.keys import modes_of, policy_for
from ibecard.card.link import Command
from ibecard.card.scp03 import BLANK_CARD_KEYS
from ibecard.card.spec import AID, CARD_ID_BYTES, Ins
from ibecard.ibe.names import Label
from ibecard.util.storage import atomic_output

_HEADING = """\
#!/bin/sh
# ibecard-gp-v1: the keys of {name} for card {card_id}.
# This file holds private keys in the clear. Run it once, then delete it.
# Its arguments go to gp, as in: sh FILE --reader 'Virtual PCD 00 00'
set -e
"""


def export(
    authority: Unlocked, name: str, order: Order, card: str | Codes, path: Path, overwrite: bool
) -> str:
    """Write the script and return the card's id.

    `card` is the id of one of the authority's cards, or else the PIN and PUK for a blank one.
    """
    public, policy = authority.public, policy_for(order.allow)
    card_id = card if isinstance(card, str) else secrets.token_hex(CARD_ID_BYTES)
    own = authority.card_secrets(card_id)
    current = public.epoch.current()
    epochs = sorted(order.epochs, key=lambda epoch: (epoch == current, epoch), reverse=True)
    records = [authority.key_record(Label(name, epoch), policy).to_bytes() for epoch in epochs]

    calls = [_call(f"Load {len(records)} key(s).", own.channel, "--store-data", records)]
    if isinstance(card, Codes):
        fingerprint = bytes.fromhex(public.fingerprint)
        about = AuthorityInfo(public.scheme, public.epoch, fingerprint, public.master_public)
        set_up = own.set_up_record(about, card.pin, card.puk)
        # A new card fills its slots in order. gp goes on when the card has no room for a table.
        lines = (Command(Ins.SET_LINES, 1, slot).header for slot in range(len(records)))
        calls = [
            _call("Set the blank card up.", BLANK_CARD_KEYS, "--store-data", [set_up]),
            *calls,
            _call("Have the card compute their lines.", own.channel, "--secure-apdu", lines),
        ]

    with atomic_output(path, private=True, overwrite=overwrite) as file:
        file.write("\n".join((_HEADING.format(name=name, card_id=card_id), *calls)).encode())
        authority.assign(card_id, name)  # No key exists outside before the register has its card.
    allow = modes_of(policy)
    authority.register.record("issued", card=card_id, name=name, epochs=order.epochs, allow=allow)
    return card_id


def _call(purpose: str, keys: ChannelKeys, option: str, values: Iterable[bytes]) -> str:
    """The channel's keys go by the environment, which other users cannot read."""
    named = ("ENC", keys.enc), ("MAC", keys.mac), ("DEK", keys.dek)
    parts = [
        *(f"GP_KEY_{name}={key.hex().upper()}" for name, key in named),
        f'  gp "$@" --connect {AID.hex().upper()} --mode ENC',
        *(f"  {option} {value.hex().upper()}" for value in values),
    ]
    return f"# {purpose}\n" + " \\\n".join(parts) + "\n"
