"""Keys and ciphertexts travel both ways between us and wolfSSL (SAKKE) or gmalg (SM9)."""

import pytest

from ibecard.card import KeyRecord
from ibecard.ibe.schemes import get_scheme
from ibecard.lab.throwaway import ThrowawayCard
from peers import Gmalg, WolfSsl

IDENTITY = b"2027-03\0tel:+15550100\0"
MESSAGE = b"sixteen byte key"


def on_the_host(scheme, public, key, ciphertext):
    return scheme.decrypt(scheme.material(public, IDENTITY, key), IDENTITY, ciphertext)


def on_the_card(scheme, public, key, ciphertext):
    with ThrowawayCard(scheme, "smartmips") as card:
        entry = card.load(KeyRecord(IDENTITY, scheme.material(public, IDENTITY, key)))
        with card.measuring() as session:
            return session.decrypt(entry, ciphertext)


@pytest.fixture(params=[on_the_host, on_the_card])
def receive(request):
    return request.param


@pytest.fixture(scope="module", params=["wolfssl", "gmalg"])
def peer(request, tmp_path_factory):
    return Gmalg() if request.param == "gmalg" else WolfSsl(tmp_path_factory.mktemp("wolfssl"))


@pytest.fixture(scope="module", params=["our centre", "their centre"])
def issued(request, peer):
    scheme = get_scheme(peer.suite)
    if request.param == "our centre":
        secret, public = scheme.setup()
        return scheme, public, scheme.extract(secret, IDENTITY)
    public, key = peer.issue(IDENTITY)
    scheme.check_key(public, IDENTITY, key)
    return scheme, public, key


def test_we_read_what_they_send(peer, issued, receive):
    scheme, public, key = issued
    ciphertext = scheme.read_raw(peer.encrypt(public, IDENTITY, MESSAGE))
    assert receive(scheme, public, key, ciphertext) == MESSAGE


def test_they_read_what_we_send(peer, issued):
    scheme, public, key = issued
    assert peer.decrypt(public, IDENTITY, key, scheme.encrypt(public, IDENTITY, MESSAGE)) == MESSAGE


def test_sm9_encapsulations_travel_both_ways():
    scheme = get_scheme("sm9")
    secret, public = scheme.setup()
    key = scheme.extract(secret, IDENTITY)
    them = Gmalg().user(public, IDENTITY, key)
    point, shared = scheme.encapsulate(public, IDENTITY, 45)
    assert them.decapsulate(point, 45) == shared
    shared, point = them.encapsulate(45, IDENTITY)
    assert scheme.decapsulate(key, IDENTITY, point, 45) == shared
