"""Backups: everything but the register, split k-of-n into SLIP-39 shares."""

import difflib
import re
import textwrap
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from shamir_mnemonic import MnemonicError, Share, combine_mnemonics, generate_mnemonics
from shamir_mnemonic.wordlist import WORDLIST

from ibecard.authority.vault import Secrets
from ibecard.ibe.public import PublicParameters
from ibecard.ibe.schemes import get_scheme
from ibecard.util import record_codec
from ibecard.util.errors import IbecardError
from ibecard.util.storage import read_text
from ibecard.util.text import counted, printable

MAX_SHARES = 16

_WORDS_A_LINE = 8
_BY_PREFIX = {word[:4]: word for word in WORDLIST}  # SLIP-39's words differ in four letters.


class BadShare(IbecardError):
    """A share that is mistyped, or belongs to another backup."""


@dataclass(frozen=True)
class Backup:
    """What enough shares give back."""

    public: PublicParameters
    secrets: Secrets


def split(backup: Backup, threshold: int, count: int) -> list[str]:
    """Return the text of each share file."""
    public, secrets = backup.public, backup.secrets
    *settings, _ = public.to_fields()
    master = secrets.master or public.master_public  # A point is longer than any secret.
    record = record_codec.pack(*settings, public.name.encode(), master, secrets.management)
    padded = record + (b"\x02\x02" if len(record) % 2 == 0 else b"\x01")  # SLIP-39 needs pairs.
    [mnemonics] = generate_mnemonics(1, [(threshold, count)], padded)
    return [
        textwrap.dedent(f"""\
            # ibecard backup, share {number} of {count}. Keep it secret, and apart from the others.
            # Any {threshold} of them restore the authority {printable(public.name)}:
            #   ibecard authority restore --authority DIR SHARE...
            # Fingerprint: {public.fingerprint}
            """)
        + _rows(mnemonic.split())
        for number, mnemonic in enumerate(mnemonics, 1)
    ]


def check_split(threshold: int, count: int) -> None:
    if not (2 <= threshold <= count <= MAX_SHARES or threshold == count == 1):
        raise IbecardError(
            f"SLIP-39 cannot split a secret {threshold} of {count}",
            f"choose 2 <= threshold <= shares <= {MAX_SHARES}",
        )


def read_share(path: Path) -> Share:
    return parse_share(read_text(path, "a share", 64 * 1024), str(path))


def parse_share(text: str, origin: str) -> Share:
    """Read words in any case and layout, numbered or not, whole or by their first four letters."""
    typed = re.findall(r"[^\W\d_]+", re.sub(r"#[^\r\n]*", "", text).lower())
    if not typed:
        raise BadShare(f"{origin} holds no share", "give a file that `authority backup` wrote")
    words = [_word(word, f"{origin}: word {place}") for place, word in enumerate(typed, 1)]
    try:
        return Share.from_mnemonic(" ".join(words))
    except MnemonicError:
        raise BadShare(
            f"{origin}: its {counted(len(words), 'word')} fail their checksum",
            "one is wrong, missing or out of place: compare them with the original",
        ) from None


def combine(shares: dict[str, Share]) -> Backup:
    """Rebuild a backup from shares, each under the name of where it came from."""
    check_together(shares)
    origins = list(shares)
    if len(shares) < (needed := shares[origins[0]].member_threshold):
        raise BadShare(
            f"this backup needs {needed} shares, and got {len(shares)}",
            f"add {counted(needed - len(shares), 'more share')}",
        )
    # Every share is tried, so that a rehearsal vouches for all that it was given.
    choices = [[*origins[: needed - 1], origin] for origin in origins[needed - 1 :]]
    records = [_combine({origin: shares[origin] for origin in choice}) for choice in choices]
    padded = records[0]
    try:
        suite, scheme, epoch, name, master, management = record_codec.unpack(
            padded[: -padded[-1]], 6
        )
        ibe = get_scheme(suite.decode(), scheme.decode())
        if len(master) == ibe.suite.points.size:
            master, master_public = b"", master
        else:
            master_public = ibe.master_public(master)
        public = PublicParameters.from_fields(suite, scheme, epoch, master_public)
        return Backup(replace(public, name=name.decode()), Secrets(master, management))
    except ValueError as error:
        raise BadShare(
            f"{', '.join(origins)} are shares of something that is no ibecard backup: {error}",
            "use the shares that `authority backup` wrote",
        ) from None


def check_together(shares: dict[str, Share]) -> None:
    def backup_of(share: Share) -> object:
        return share.group_parameters(), len(share.value)

    [(usual, votes)] = Counter(map(backup_of, shares.values())).most_common(1)
    ours = [origin for origin, share in shares.items() if backup_of(share) == usual]
    if votes < len(shares):
        foreign = [origin for origin in shares if origin not in ours]
        raise BadShare(
            f"{' and '.join(foreign)}: from another backup than {' and '.join(ours)}",
            "use shares of one backup; they all begin with the same two words",
        )
    first_with: dict[int, str] = {}
    for origin, share in shares.items():
        if (first := first_with.setdefault(share.index, origin)) != origin:
            raise BadShare(
                f"{first} and {origin} are both share {share.index + 1}", "give each share once"
            )


def _combine(shares: dict[str, Share]) -> bytes:
    try:
        return combine_mnemonics(share.mnemonic() for share in shares.values())
    except MnemonicError:
        raise BadShare(
            f"{' and '.join(shares)} do not fit together", "try another choice of shares"
        ) from None


def _word(typed: str, where: str) -> str:
    word = _BY_PREFIX.get(typed[:4])
    if word and word.startswith(typed):
        return word
    guesses = difflib.get_close_matches(typed[:16], WORDLIST, n=2)
    raise BadShare(
        f"{where}, {typed[:20]!r}, is not a word of a share",
        f"did you mean {' or '.join(guesses)}?" if guesses else "compare it with the original",
    )


def _rows(words: list[str]) -> str:
    starts = range(0, len(words), _WORDS_A_LINE)
    return "".join(" ".join(words[start : start + _WORDS_A_LINE]) + "\n" for start in starts)
