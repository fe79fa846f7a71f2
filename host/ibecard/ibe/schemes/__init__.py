"""Identity-based encryption on the host: the authority's part, the sender's, and the card's."""

from ibecard.ibe.schemes.base import InvalidCiphertext, InvalidKey, Scheme
from ibecard.ibe.schemes.boneh_franklin import BonehFranklin
from ibecard.ibe.schemes.sakai_kasahara import SakaiKasahara
from ibecard.ibe.schemes.sakke import Sakke
from ibecard.ibe.schemes.sm9 import Sm9
from ibecard.ibe.suites import get_suite
from ibecard.util.errors import IbecardError

__all__ = ["SCHEME_NAMES", "InvalidCiphertext", "InvalidKey", "Scheme", "get_scheme"]

_ON_ANY_SUITE: dict[str, type[Scheme]] = {"bf": BonehFranklin, "sk": SakaiKasahara}
_STANDARDS: dict[str, type[Scheme]] = {"sm9": Sm9, "sakke": Sakke}

SCHEME_NAMES = tuple(_ON_ANY_SUITE)


def get_scheme(suite_name: str, name: str | None = None) -> Scheme:
    """The scheme of that name on a suite, or the suite's default."""
    suite = get_suite(suite_name)
    if name is None:
        name = suite.facts.default_scheme
    if name not in suite.facts.schemes:
        raise IbecardError(
            f"{suite.name} has no scheme {name!r}", f"use {' or '.join(suite.facts.schemes)}"
        )
    return _STANDARDS.get(suite.name, _ON_ANY_SUITE[name])(suite)
