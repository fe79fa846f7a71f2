"""The host's side of every pairing. A suite's arithmetic is imported when it is first used."""

from functools import cache
from importlib import import_module

from ibecard.ibe.suites.base import Facts, Group, InvalidElement, Suite
from ibecard.util.errors import IbecardError

__all__ = ["DEFAULT_SUITE", "FACTS", "Facts", "Group", "InvalidElement", "Suite", "get_suite"]

DEFAULT_SUITE = "bls12-381"

_TERNARY = ("97", "167", "193", "239", "313", "97-coprocessor", "89-normal")

# Each suite, and the module whose `build(facts)` makes it.
_CATALOGUE = {
    Facts(DEFAULT_SUITE, "about 126 bits", research=False): "arkworks",
    Facts("sm9", "about 100 bits", research=False, reencrypts=False, schemes=("sk",)): "sm9",
    Facts("sakke", "112 bits at most", research=False, symmetric=True, schemes=("sk",)): "sakke",
    Facts("tate-k2", "80 bits at most"): "tate_k2",
    Facts("ate-k4", "below 80 bits"): "ate_k4",
    Facts("eta-2-379", "broken", symmetric=True): "eta_2_379",
    **{Facts(f"char3-{field}", "broken", symmetric=True): "char3" for field in _TERNARY},
    Facts("freeman-196", "80 to 90 bits"): "freeman_196",
}

FACTS = {facts.name: facts for facts in _CATALOGUE}


@cache
def get_suite(name: str) -> Suite:
    if name not in FACTS:
        raise IbecardError(f"there is no suite {name!r}", f"choose from {', '.join(FACTS)}")
    facts = FACTS[name]
    suite: Suite = import_module(f"{__name__}.{_CATALOGUE[facts]}").build(facts)
    return suite
