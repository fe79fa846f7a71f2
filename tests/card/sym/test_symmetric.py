"""card/sym, called inside the firmware of both MIPS chips."""

import hashlib
import random

import pytest

from gp_host import cbc, cmac
from ibecard.build.firmware import Image
from ibecard.emulator.machine import Machine
from images import MIPS_CHIPS

CONTEXT_BYTES = 512  # more than any of the contexts takes
some = random.Random(0).randbytes


@pytest.fixture(scope="module", params=MIPS_CHIPS)
def machine(request):
    return Machine(Image(chip=request.param).build(), request.param)


@pytest.mark.parametrize("length", [0, 1, 55, 56, 63, 64, 65, 119, 120, 1000])
def test_sha256(machine, length):
    data, context, digest = some(length), bytearray(CONTEXT_BYTES), bytearray(32)
    machine.call("sha256_init", context)
    for part in data[: length // 3], data[length // 3 :]:
        machine.call("sha256_update", context, part, len(part))
    machine.call("sha256_final", context, digest)
    assert digest == hashlib.sha256(data).digest()


def test_sha256_fits_the_instruction_cache(machine):
    context = bytearray(CONTEXT_BYTES)
    machine.call("sha256_init", context)
    counts = machine.call("sha256_update", context, bytes(64 * 50), 64 * 50).counts
    # Code that overflowed the cache would miss on each of its 128 lines in every block. Some
    # conflicts remain, wherever the linker puts the callers.
    assert counts.misses < 50 * 64
    assert counts.instructions < 50 * 3650  # with the hardening


def test_aes_with_every_byte_value_in_the_first_round(machine):
    key, cipher = some(16), bytearray(CONTEXT_BYTES)
    machine.call("aes_init", cipher, key)
    for first in range(0, 256, 16):
        plain = bytes(value ^ mask for value, mask in enumerate(key, first))
        block = bytearray(plain)
        machine.call("aes_encrypt", cipher, block)
        assert block == cbc(key, plain)
        machine.call("aes_decrypt", cipher, block)
        assert block == plain


@pytest.mark.parametrize("length", [0, 1, 15, 16, 17, 32, 100])
def test_cmac(machine, length):
    key, data, context, tag = some(16), some(length), bytearray(CONTEXT_BYTES), bytearray(16)
    machine.call("cmac_init", context, key)
    machine.call("cmac_update", context, data, length)
    machine.call("cmac_final", context, tag)
    assert tag == cmac(key, data)


@pytest.mark.parametrize(
    ("padded", "length"),
    [
        (b"\x80" + bytes(15), 0),
        (b"\x80" * 16, 15),
        (bytes(16) + b"\x80" + bytes(15), 16),
        (bytes(16), None),
        (b"\x80" + bytes(14) + b"\1", None),
        (b"\x80" * 16 + bytes(16), None),
    ],
)
def test_cbc_padding(machine, padded, length):
    key, nonce = some(16), some(16)
    data = bytearray(cbc(key, padded, cbc(key, nonce)))
    size = bytearray(len(data).to_bytes(4, "little"))
    accepted = machine.call("cbc_decrypt", key, nonce, data, size).value
    assert data == padded
    assert (int.from_bytes(size, "little") if accepted else None) == length


def test_drbg_gives_nists_answer(machine):
    """CAVP, HMAC_DRBG.rsp without reseeding: SHA-256, no personalisation, COUNT = 0."""
    seed = bytes.fromhex(
        "ca851911349384bffe89de1cbdc46e6831e44d34a4fb935ee285dd14b71a7488"
        "659ba96c601dc69fc902940805ec0ca8"
    )
    generator, out = bytearray(CONTEXT_BYTES), bytearray(128)
    machine.call("drbg_init", generator, seed, len(seed))
    for _ in range(2):
        machine.call("drbg_generate", generator, out, len(out))
    assert out.hex() == (
        "e528e9abf2dece54d47c7e75e5fe302149f817ea9fb4bee6f4199697d04d5b89"
        "d54fbb978a15b5c443c9ec21036d2460b6f73ebad0dc2aba6e624abf07745bc1"
        "07694bb7547bb0995f70de25d6b29e2d3011bb19d27676c07162c8b5ccde0668"
        "961df86803482cb37ed6d5c0bb8d50cf1f50d476aa0458bdaba806f48be9dcb8"
    )
