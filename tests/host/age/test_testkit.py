"""The age format's conformance vectors (C2SP's CCTV), each with the damage that we name.

A vector gives its file key, which stands in for the card. Those whose fault lies inside an X25519
or hybrid stanza do not apply: ibecard opens no such stanza.
"""

import hashlib
import io
import re
import zlib

from ibecard import IbecardError
from ibecard.age import passphrase
from ibecard.age.files import unseal
from ibecard.age.header import read_header
from support import public_data

# Mail rewraps and indents armour, so we take these where the specification does not.
LAYOUT_ONLY = (
    "armor_(empty_last_line|empty_line_.*|eol_between_padding|long_line|short_line"
    "|whitespace_(begin|end|eol|last_line|line_start))"
)
# The first pattern that fits a vector's name gives what its message has to say.
DAMAGE = {
    "(armor_)?empty": "is empty",
    "armor_garbage_leading": "other text before",
    "armor_garbage_trailing": "other text after",
    "armor_(lowercase|wrong_type)": "BEGIN line",
    "armor_no_end_line": "no END line",
    "(armor_)?header_crlf": "converted as if it were text",
    "armor_garbage_encoded|stream_(trailing_garbage.*|two_final_chunks.*)": (
        "follows its end|altered in its last"
    ),
    "armor_.*": "armour is malformed",
    "hmac_bad": "header fails its check",
    "hmac_.*": "MAC",
    "scrypt_(and_x25519|double)": "beside another recipient",
    "scrypt_(bad_tag|no_match|work_factor_wrong)": "wrong passphrase",
    "scrypt_uppercase": "not under a passphrase",
    "scrypt_work_factor_23": "work factor is over",
    "scrypt_not_canonical.*": "not canonical",
    "scrypt_.*": "scrypt stanza is malformed",
    "stanza_.*|.*_not_canonical_body": "header is malformed .a stanza",
    "stream_last_chunk_empty": "ends in an empty chunk",
    "stream_bad_tag.*": "altered",
    "stream_.*": "truncated",
    "version_unsupported": "version v1234",
}


def vectors():
    for path in sorted(public_data("age-testkit").iterdir()):
        head, _, file = path.read_bytes().partition(b"\n\n")
        about = dict(line.split(": ", 1) for line in head.decode().splitlines())
        yield path.name, about, zlib.decompress(file) if "compressed" in about else file


def applies(name, about):
    of_another_stanza = re.match("x25519_|hybrid_|armor_no_match", name)
    return not of_another_stanza or about["expect"] == "success" or name.endswith("_body")


def outcome(name, about, file):
    """What was released, and the message if it failed."""
    released = io.BytesIO()
    try:
        if "scrypt" in name:
            released.write(passphrase.decrypt(file, about["passphrase"])[0])
        else:
            unseal(read_header(io.BytesIO(file)), bytes.fromhex(about["file key"]), released)
    except IbecardError as error:
        return released.getvalue(), str(error)
    return released.getvalue(), None


def test_each_vector_gives_its_outcome():
    tried = [vector for vector in vectors() if applies(*vector[:2])]
    assert len(tried) > 115
    for name, about, file in tried:
        released, message = outcome(name, about, file)
        if about["expect"] == "success" or re.fullmatch(LAYOUT_ONLY, name):
            assert message is None, name
        else:
            damage = next(said for names, said in DAMAGE.items() if re.fullmatch(names, name))
            assert re.search(damage, message or ""), (name, message)
        if "payload" in about and about["expect"] != "armor failure":
            assert hashlib.sha256(released).hexdigest() == about["payload"], name
        elif about["expect"] != "armor failure":
            assert not released, name
