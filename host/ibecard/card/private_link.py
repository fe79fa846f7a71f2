"""The private link: SCP03's wrapping, under keys from ephemeral Diffie-Hellman.

It stops a listener, and not an impostor.
"""

import hashlib

from ibecard.card.errors import CardError, ProtocolError
from ibecard.card.link import Command, Exchange
from ibecard.card.scp03 import SecureChannel
from ibecard.card.spec import Form, Ins, Sw
from ibecard.ibe.suites import InvalidElement, Suite


def open_link(exchange: Exchange, suite: Suite) -> SecureChannel:
    points, secret = suite.points, suite.random_scalar()
    ours = points.multiply(points.generator, secret)
    sent, form = (ours, Form.PLAIN)
    if witness := points.witness(ours):
        sent, form = witness, Form.WITNESS
    lacking = CardError(
        "the card offers no private link, and gets no secret without one",
        "update its firmware; if it has worked before, distrust the reader",
    )
    theirs = exchange(Command(Ins.OPEN_LINK, form, 0, sent)).checked(
        {Sw.UNKNOWN_INSTRUCTION: lacking}
    )
    try:
        points.check(theirs)
    except InvalidElement as error:
        raise ProtocolError(f"the card sent a bad point: {error}") from None
    transcript = sent + theirs + points.multiply(theirs, secret)
    keys = b"".join(
        hashlib.sha256(b"ibecard-v1 link%c%s" % (i, transcript)).digest() for i in (0, 1)
    )
    return SecureChannel(exchange, keys[:16], keys[16:32], keys[32:48])
