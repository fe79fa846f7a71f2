"""What only an authority may do, through the secure channel."""

from collections.abc import Mapping

from ibecard.card.directory import Directory
from ibecard.card.errors import BadKey, BlankCard, CardError, CardFull
from ibecard.card.link import Command
from ibecard.card.records import AuthorityInfo, CardSecrets, KeyEntry, KeyRecord
from ibecard.card.scp03 import MAX_PLAIN_BYTES
from ibecard.card.spec import Ins, Slot, Sw

_LAST_BLOCK = 0x80


class Management(Directory):
    """An open secure channel, from `Card.manage`."""

    def load_key(self, key: KeyRecord) -> KeyEntry:
        """Add a key without lines, or replace the one of the same identity."""
        errors = {
            Sw.WRONG_DATA: BadKey(
                "the card refused the key: it is malformed, or its modes exclude each other",
                f"the card takes keys of the suite {self._suite}, for its authority's scheme",
            ),
            Sw.FULL: CardFull("the card is full, and drops no key unasked"),
            Sw.WRONG_STATE: BlankCard(),
        }
        slot = int.from_bytes(self.making_room(lambda: self._store(key.to_bytes(), errors)))
        has_lines = self.status().slots[slot] == Slot.KEY_WITH_LINES
        return KeyEntry(slot, key.identity, key.policy, has_lines, key.label or key.identity)

    def set_up(self, secrets: CardSecrets, authority: AuthorityInfo, pin: str, puk: str) -> None:
        """Bind a blank card to an authority, in one step that also closes this channel."""
        refusal = BadKey(
            f"the card's firmware ({self._suite}) cannot serve this authority",
            "use a card of the authority's suite",
        )
        self._store(secrets.set_up_record(authority, pin, puk), {Sw.WRONG_DATA: refusal})

    def reset(self) -> None:
        """Erase everything, make the card blank and close this channel."""
        self._exchange(Command(Ins.RESET)).checked()

    def _store(self, record: bytes, errors: Mapping[Sw, CardError]) -> bytes:
        answer = b""
        for number, start in enumerate(range(0, len(record), MAX_PLAIN_BYTES)):
            end = start + MAX_PLAIN_BYTES
            last = _LAST_BLOCK if end >= len(record) else 0
            block = Command(Ins.STORE_DATA, last, number, record[start:end])
            answer = self._exchange(block).checked(errors)
        return answer
