"""Loading a private key that another key centre issued."""

from collections.abc import Callable

from ibecard.authority import managing
from ibecard.authority.codes import Codes
from ibecard.authority.unlocked import Unlocked
from ibecard.build.firmware import Image
from ibecard.card import Card, KeyRecord, Life, Trace
from ibecard.card.keys import by_need_for_lines
from ibecard.routes.address import Address


def import_key(
    authority: Unlocked,
    key: KeyRecord,
    address: Address,
    image: Image,
    choose_codes: Callable[[], Codes],
    trace: Trace | None = None,
) -> str:
    """Put a checked key on a blank card or one of the authority's own. Returns the card's id."""
    if address.file:
        address.file.parent.mkdir(parents=True, exist_ok=True)
    with address.open(image) as transport:
        card = Card(transport, trace)
        info = card.info()
        managing.check_firmware(authority, info, insecure=False)
        if info.life == Life.BLANK:
            card_id, _ = managing.set_up(authority, card, choose_codes())
        else:
            card_id = managing.own_card_id(authority, info)
            managing.check_not_retired(authority, card_id)
        with card.manage(authority.card_secrets(card_id).channel) as management:
            loaded = management.load_key(key)
            held = management.keys()
            others = [entry for entry in held if entry.slot != loaded.slot]
            management.choose_lines([loaded, *by_need_for_lines(others, authority.public.epoch)])
    authority.record({"event": "imported", "card": card_id, "identity": key.identity.hex()})
    return card_id
