"""What a scheme offers. Keys, identities, messages and ciphertexts are all bytes."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager

from ibecard.ibe.suites import InvalidElement, Suite
from ibecard.util.errors import IbecardError


class InvalidKey(IbecardError):
    """A master secret, master public key or private key that cannot be used."""


class InvalidCiphertext(IbecardError):
    """As on the card, every way to fail looks the same."""

    def __init__(self) -> None:
        super().__init__(
            "the ciphertext is damaged, or is for another key",
            "check the identity, the authority and the suite that it was made for",
        )


class Scheme(ABC):
    """Identity-based encryption on one suite. The master public key is secret * G."""

    name: str
    """`bf` or `sk`. SM9 and SAKKE are forms of `sk`."""
    part_names: tuple[str, ...]
    """The parts of a ciphertext, as vector files call them; the point comes first."""

    def __init__(self, suite: Suite) -> None:
        self.suite = suite

    def setup(self) -> tuple[bytes, bytes]:
        """Return a fresh master secret and its master public key."""
        secret = self.suite.random_scalar().to_bytes(self.suite.scalar_bytes)
        return secret, self.master_public(secret)

    def master_public(self, secret: bytes) -> bytes:
        return self._times_generator(self._secret_scalar(secret))

    def check_master_public(self, public: bytes) -> None:
        with self._blaming("master public key"):
            self.suite.points.check(public)

    def check_key(self, public: bytes, identity: bytes, key: bytes) -> None:
        """Raise InvalidKey unless `key` is the private key of `identity` under `public`."""
        self.check_master_public(public)
        with self._blaming("private key"):
            self.suite.keys.check(key)
        if self.suite.pair(key, self._base(public, identity)) != self._value(public, identity, 1):
            raise InvalidKey(
                "the private key does not belong to this identity and master public key",
                "check the identity's exact bytes, and which authority issued the key",
            )

    def material(self, public: bytes, identity: bytes, key: bytes) -> bytes:
        """What a card keeps in order to decrypt for an identity. It begins with the key."""
        return key

    @abstractmethod
    def extract(self, secret: bytes, identity: bytes) -> bytes:
        """Return the private key of an identity."""

    @abstractmethod
    def encrypt(
        self, public: bytes, identity: bytes, message: bytes, randomness: bytes | None = None
    ) -> bytes:
        """Every scheme takes a 16-byte message. `randomness` is for known-answer tests only."""

    def decrypt(self, material: bytes, identity: bytes, ciphertext: bytes) -> bytes:
        """Do what the card does: return the message, or raise InvalidCiphertext."""
        key, extra = material[: self.suite.keys.size], material[self.suite.keys.size :]
        value = self.suite.pair(key, self.point(ciphertext))
        return self.finish(value, extra, identity, ciphertext)

    def point(self, ciphertext: bytes) -> bytes:
        """The ciphertext's point, checked: the one that decryption pairs with the key."""
        return self._checked(self.split(ciphertext)[0])

    @abstractmethod
    def finish(self, value: bytes, extra: bytes, identity: bytes, ciphertext: bytes) -> bytes:
        """Decrypt, given value = e(key, point). `extra` is the material after the key."""

    @abstractmethod
    def split(self, ciphertext: bytes) -> tuple[bytes, ...]:
        """The parts that `part_names` names. Raises InvalidCiphertext for a wrong length."""

    def cut(self, ciphertext: bytes) -> tuple[bytes, bytes]:
        """The point, unchecked, and all that follows it."""
        point, *others = self.split(ciphertext)
        return point, ciphertext[-sum(map(len, others)) :]

    def join(self, *parts: bytes) -> bytes:
        return b"".join(parts)

    def assemble(self, *parts: bytes) -> bytes:
        """Join parts from outside, unless that would hide what is wrong with them."""
        ciphertext = self.join(*parts)
        try:
            as_read = self.split(ciphertext)
        except InvalidCiphertext:
            return ciphertext  # whoever decrypts it will see that too
        if as_read != parts:
            raise InvalidCiphertext
        return ciphertext

    def read_raw(self, data: bytes) -> bytes:
        """Take a ciphertext as other software writes it, and check its length."""
        self.split(data)
        return data

    def to_der(self, ciphertext: bytes) -> bytes:
        raise IbecardError(f"{self.suite.name} has no DER form", "use the plain form")

    def read_raw_element(self, data: bytes) -> bytes:
        """Take, unchecked, a private key or a point as other software writes it."""
        return data

    @abstractmethod
    def _base(self, public: bytes, identity: bytes) -> bytes:
        """The point that a sender multiplies by the random scalar."""

    @abstractmethod
    def _value(self, public: bytes, identity: bytes, scalar: int) -> bytes:
        """e(key, scalar * base), which a sender computes without the key."""

    def _encapsulate(self, public: bytes, identity: bytes, scalar: int) -> tuple[bytes, bytes]:
        """Return a ciphertext's point, and the value that the identity's key pairs it to."""
        self.check_master_public(public)
        point = self.suite.points.multiply(self._base(public, identity), scalar)
        return point, self._value(public, identity, scalar)

    def _checked(self, point: bytes) -> bytes:
        try:
            self.suite.points.check(point)
        except InvalidElement:
            raise InvalidCiphertext from None
        return point

    def _check_reencryption(self, base: bytes, scalar: int, point: bytes) -> None:
        if scalar == 0 or self.suite.points.multiply(base, scalar) != point:
            raise InvalidCiphertext

    def _check_message(self, message: bytes, *lengths: int) -> None:
        if len(message) not in lengths:
            raise IbecardError(
                f"{self.suite.name} encrypts {' or '.join(map(str, lengths))} bytes, "
                f"not {len(message)}",
                "encrypt a key of that length, and the data under that key",
            )

    def _times_generator(self, scalar: int) -> bytes:
        return self.suite.points.multiply(self.suite.points.generator, scalar)

    def _secret_scalar(self, secret: bytes) -> int:
        scalar = int.from_bytes(secret)
        if len(secret) != self.suite.scalar_bytes or not 0 < scalar < self.suite.order:
            raise InvalidKey(
                f"the master secret is not a scalar of {self.suite.name}",
                "check that it belongs to an authority on this suite",
            )
        return scalar

    @contextmanager
    def _blaming(self, what: str) -> Iterator[None]:
        try:
            yield
        except InvalidElement as error:
            raise InvalidKey(
                f"the {what} is not valid on {self.suite.name}: {error}",
                f"check the suite, and that this is the {what}, copied whole",
            ) from None


def xor(data: bytes, mask: bytes) -> bytes:
    return (int.from_bytes(data) ^ int.from_bytes(mask[: len(data)])).to_bytes(len(data))
