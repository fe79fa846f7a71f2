"""Whether a row says that its person is suspended, disabled or a guest."""

import re
from collections.abc import Callable

from ibecard.authority.roster.headings import key

_STATUS = re.compile(r".*(status|state|statut|estado|stato|type|typ)(readonly)?")
_GONE = re.compile(
    r".*(suspend|disabled|inactiv|deactivat|deprovision|archived|terminated|deleted|blocked|guest"
    r"|gesperrt|deaktiviert|inaktiv|ausgeschieden|desactiv|inactif|invit[ea]).*"
    r"|left|leaver|retired|former|resigned|offboarded|external|gast|notactive"
)
_YES_IS_GOOD = re.compile(r"(is|account|user|konto)?(enabled|active|aktiv|aktiviert|actif|activo)")
_YES_IS_BAD = re.compile(
    r"(is|account|user|signin|konto)?(suspended|disabled|archived|deleted|blocked|guest|terminated"
    r"|inactive|gesperrt|deaktiviert)|block(credential|signin)"
)
_YES = {"true", "yes", "y", "1", "x", "wahr", "ja", "vrai", "oui", "verdadero", "si"}
_NO = {"false", "no", "n", "0", "falsch", "nein", "faux", "non", "falso"}
_ACCOUNT_DISABLE = 2  # of Active Directory's userAccountControl


def inactivity(headings: list[str]) -> Callable[[list[str]], str | None]:
    """A function that gives the reason to skip a row, if there is one."""
    tests = [(column, test) for column, one in enumerate(headings) if (test := _test(key(one)))]

    def reason(cells: list[str]) -> str | None:
        for column, test in tests:
            if column < len(cells) and test(key(cells[column])):
                return f"{headings[column]} is {cells[column][:40]}"
        return "a guest" if any("#EXT#@" in cell.upper() for cell in cells) else None

    return reason


def _test(heading: str) -> Callable[[str], object] | None:
    if _YES_IS_GOOD.fullmatch(heading):
        return lambda cell: cell in _NO or _GONE.fullmatch(cell)
    if _YES_IS_BAD.fullmatch(heading):
        return lambda cell: cell in _YES or _GONE.fullmatch(cell)
    if heading == "useraccountcontrol":
        return lambda cell: cell.isdecimal() and int(cell) & _ACCOUNT_DISABLE
    # These say how a feature stands, and not the person: "2sv Enforced Status".
    if _STATUS.fullmatch(heading) and not re.search("2sv|2fa|mfa|password|marital", heading):
        return _GONE.fullmatch
    return None
