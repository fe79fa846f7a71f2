"""Coming to trust an authority: looking at it, and then binding domains to it."""

import re
from dataclasses import dataclass
from pathlib import Path

from ibecard.ibe import copies, trust
from ibecard.ibe.public import PublicParameters
from ibecard.ibe.site import Site
from ibecard.ibe.typed_names import parse_domain, respelt
from ibecard.util.errors import IbecardError


@dataclass(frozen=True)
class Offer:
    public: PublicParameters
    domains: list[str]
    url: str | None

    def check_fingerprint(self, typed: str) -> None:
        digits = re.sub(r"[\s:-]", "", typed).lower()
        if not re.fullmatch("[0-9a-f]{64}", digits):
            raise IbecardError("a fingerprint has 64 hex digits", "give the whole of it")
        if digits != self.public.fingerprint:
            raise IbecardError(
                f"the authority's fingerprint is {self.public.fingerprint}, not the one given",
                "do not trust it; ask its people which of the two is right",
            )

    def accept(self) -> None:
        trust.check_free(self.public.fingerprint, self.domains, trust.trusted())
        copies.keep(copies.newest(self.public), fetched=bool(self.url))
        trust.bind(self.public.fingerprint, self.domains, self.url)


def look_at(text: str) -> Offer:
    """`text` is a URL, a file or folder, or a domain. A domain asks for itself alone."""
    if "://" in text:
        site = Site.at(text)
        public = site.public()
        offer = Offer(public, list(public.notice.domains), str(site))
    elif Path(text).is_file() or re.search(r"[/\\]|\.json$|^[^.]*$|^\.", text):
        public = PublicParameters.load(text)
        offer = Offer(public, list(public.notice.domains), None)
    else:
        site = Site.of_domain(domain := parse_domain(text))
        offer = Offer(public := site.public(), [domain], str(site))
        if public.notice.domains and not respelt(f"a@{domain}", public.notice.domains):
            raise IbecardError(
                f"the authority at {site} does not serve {domain}", "ask its people which it serves"
            )
    trust.check_free(public.fingerprint, offer.domains, trust.trusted())
    return offer
