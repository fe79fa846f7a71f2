"""What a person means by the name that they type or paste, and its domain."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from ibecard.ibe.names import BadName, normalize_name
from ibecard.util.errors import IbecardError

_DOMAIN = r"[^\s@<>()\[\]\\,;:\"'/?#%.]+(?:\.[^\s@<>()\[\]\\,;:\"'/?#%.]+)*"
_ADDRESS = re.compile(rf"[^\s@<>()\[\]\\,;:\"]+@{_DOMAIN}(?<=\w)")
# What mail programs put around an address. Each is taken off in turn, and leaves its group.
_WRAPPINGS = (
    r"(.*?)[\s,;]*",
    r"[^<>]*<([^<>]+@[^<>]+)>",
    r"(\S+@\S+)\s+\([^()@]*\)",
    r"[^@]*[(\[]([^()\[\]]+@[^()\[\]]+)[)\]]",
    r"\s*['\"‘’“”„«`]\s*(\S+@\S+?)\s*['\"‘’“”»`]\s*",
    r"(?i)\s*smtp:(.*)",
)
_KEY = re.compile(r"(?i)age1\w{20}|age-(secret-key|plugin)-|-----BEGIN|(ssh|sk|ecdsa)-\S+ +AAAA")
_PATH = re.compile(r"(\.{0,2}|~\w*|[A-Za-z]:)[/\\]|\w+://")


def parse_name(text: str) -> str:
    """The normalised name, or BadName if the text could mean something else."""
    text = text.strip().replace("\N{NO-BREAK SPACE}", " ")
    if len(text) > 1024:
        raise BadName(f"the name {text[:20]!r}... is far too long", "use a shorter name")
    for pattern, what in (_KEY, "a key"), (_PATH, "a path"):
        if pattern.match(text):
            raise BadName(f"{text[:24]!r} is {what}, not a name", "give a name such as an address")
    if re.search(r"@[^\s,;<>]*>?[\s,;]+[^<>]*@|>[\s,;][^@]*@", text):
        raise BadName(f"{text[:80]!r} holds several addresses", "give them one by one")
    name = normalize_name(_unwrapped(text) if "@" in text else text)
    if "@" in name and not is_address(name):
        raise BadName(f"{text[:80]!r} is not an e-mail address", "write it like alice@example.org")
    return name


def is_address(text: str) -> bool:
    return bool(_ADDRESS.fullmatch(text))


def domain_of(name: str) -> str | None:
    """None for a plain name: one that is no address."""
    return name.rpartition("@")[2] if is_address(name) else None


def parse_domain(text: str) -> str:
    domain = normalize_name(text).removeprefix("@")
    if not is_address(f"a@{domain}"):
        raise IbecardError(f"{text[:80]!r} is not a domain", "write it like example.org")
    return domain


def ascii_domain(domain: str) -> str:
    """The one spelling by which domains are compared (UTS 46)."""
    if domain.isascii():
        return domain
    import idna  # Slow to import, and seldom needed.

    try:
        return idna.encode(domain, uts46=True).decode()
    except idna.IDNAError:
        return domain


def respelt(name: str, domains: Iterable[str]) -> str | None:
    """The address with its domain spelt as in `domains`, or None if it is none of them."""
    local, at, domain = name.rpartition("@")
    same = [listed for listed in domains if at and ascii_domain(listed) == ascii_domain(domain)]
    return None if not same else name if domain in same else f"{local}@{same[0]}"


def _unwrapped(text: str) -> str:
    for wrapping in _WRAPPINGS:
        if found := re.fullmatch(wrapping, text):
            text = found[1]
    if link := re.fullmatch(r"(?i)\s*mailto:([^?]*)(\?subject=[^&]*)?", text):
        return unquote(link[1])
    return text
