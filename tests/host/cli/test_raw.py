"""Keys and ciphertexts from other software: `card import` and `--raw`."""

import base64
import hashlib
import json
from functools import partial
from pathlib import Path

import gmalg
import pytest

from ibecard.card.raw_identity import identity_text, parse_identity
from ibecard.ibe.schemes import get_scheme
from support import public_data, vectors

CARD = "--card emu:raw.card"
PARTS = {"bls12-381": "U V W", "sm9": "C1 C3 C2", "sakke": "R H"}


def first_case(suite):
    return vectors("bf-bls12-381" if suite == "bls12-381" else suite)["valid"][0]


def import_case(run, suite, case, options="", status=0):
    Path("centre.pub").write_text(case["master_public"])
    Path("user.key").write_bytes(bytes.fromhex(case["private_key"]))
    if not Path("centre").exists():
        run(f"authority init centre --suite {suite} --master-public centre.pub")
    line = f"card import --authority centre {CARD} --identity hex:{case['identity']} user.key"
    return run(f"{line} {options}", status)


def ciphertext(suite, case):
    return bytes.fromhex("".join(case[part] for part in PARTS[suite].split()))


def message(case):
    return bytes.fromhex(case.get("message") or case["ssv"])


@pytest.mark.parametrize("suite", PARTS)
def test_a_foreign_key_opens_foreign_ciphertexts_and_ours(run, suite):
    case = first_case(suite)
    import_case(run, suite, case)
    assert run(f"decrypt --raw {CARD}", stdin=ciphertext(suite, case)).stdout_bytes == message(case)

    line = f"encrypt --raw --authority centre/authority.json -r hex:{case['identity']}"
    ours = run(line, stdin=b"sixteen byte key").stdout_bytes
    key, identity = bytes.fromhex(case["private_key"]), bytes.fromhex(case["identity"])
    scheme, public = get_scheme(suite), bytes.fromhex(case["master_public"])
    material = scheme.material(public, identity, key)
    assert scheme.decrypt(material, identity, ours) == b"sixteen byte key"
    assert run.json("authority list --authority centre")["imports"][0]["identity"] == identity.hex()


@pytest.mark.parametrize("chip", ["smartmips", "mips32"])
@pytest.mark.parametrize(("suite", "name"), [("sm9", "sm9"), ("sakke", "rfc6508")])
def test_the_standards_own_examples(run, suite, name, chip):
    case = json.loads(public_data(f"{name}-example.json").read_text())
    import_case(run, suite, case, f"--chip {chip}")
    assert run(f"decrypt --raw {CARD}", stdin=ciphertext(suite, case)).stdout_bytes == message(case)
    if suite == "sm9":
        import_case(run, suite, case, "--allow decapsulate")
        shared = run(f"decrypt --raw --decapsulate 32 {CARD}", stdin=case["kem_C"]).stdout_bytes
        assert shared.hex() == case["kem_key"]


def test_sm9_in_every_form_up_to_the_longest_message(run):
    case = first_case("sm9")
    import_case(run, "sm9", case)
    line = f"encrypt --raw --authority centre -r hex:{case['identity']}"
    plain = bytes(range(256)) * 16
    bare, der = (run(f"{line} {form}", stdin=plain).stdout_bytes for form in ("", "--der"))
    typed = "\ufeff" + bare.hex(" ").upper() + "\r\n"
    for form in (
        bare,
        b"\4" + bare,
        der,
        der.hex().encode(),
        typed.encode(),
        typed.encode("utf-16le"),
    ):
        assert run(f"decrypt --raw {CARD}", stdin=form).stdout_bytes == plain
    assert "4,096" in run.fails(line, stdin=plain + b"!")
    assert "4,096" in run.fails(f"decrypt --raw {CARD}", stdin=bare + b"!")
    assert "refused" in run.fails(f"decrypt --raw {CARD} -o out", stdin=bare[:-1])
    assert not Path("out").exists()


def test_files_as_gmsm_writes_them(run):
    files = vectors("gmsm-files")
    Path("centre.pub").write_bytes(base64.encodebytes(bytes.fromhex(files["master_public"])))
    run("authority init centre --suite sm9 --master-public centre.pub")
    line = f"card import --authority centre {CARD} --identity Bob bob.key"
    for key in (
        files["key_der"],
        files["key_pem"],
        "Bob's\n" + files["key_pem"].replace("\n", "\r\n"),
    ):
        Path("bob.key").write_text(key)
        run(line)
    for form in "plain", "der":
        assert run(f"decrypt --raw {CARD}", stdin=bytes.fromhex(files[form])).stdout == "hello\n"
    assert "XOR mode" in run.fails(f"decrypt --raw {CARD}", stdin=files["der_sm4"])


def der(tag, *parts):
    body = b"".join(parts)
    length = len(body).to_bytes(1 + (len(body) > 255))
    return bytes([tag, 0x80 + len(length)] if len(body) > 127 else [tag]) + length + body


def test_files_as_gmssl_writes_them(run):
    """The key is encrypted by hashlib and gmalg, in the layout of GmSSL 3's sm9_key.c."""
    case = first_case("sm9")
    sequence, octets, number = partial(der, 0x30), partial(der, 4), partial(der, 2)
    sm9, pbes2, pbkdf2, hmac_sm3, sm4_cbc = (
        der(6, bytes.fromhex(name))
        for name in (
            *("2a811ccf5501822e", "2a864886f70d01050d", "2a864886f70d01050c"),
            *("2a811ccf5501831102", "2a811ccf55016802"),
        )
    )
    key, public = (der(3, bytes.fromhex("00" + case[n])) for n in ("private_key", "master_public"))
    Path("centre.pub").write_bytes(sequence(sequence(sm9, sm9), public))
    run("authority init centre --suite sm9 --master-public centre.pub")

    plain = sequence(number(b"\0"), sequence(sm9), octets(sequence(key, public)))
    plain += bytes([16 - len(plain) % 16]) * (16 - len(plain) % 16)
    salt, blocks = b"sixteen byte salt"[:16], [bytes(range(16))]
    sm4 = gmalg.SM4(hashlib.pbkdf2_hmac("sm3", b"pass word", salt, 65536, 16))
    for start in range(0, len(plain), 16):
        blocks.append(sm4.encrypt(bytes(map(int.__xor__, blocks[-1], plain[start:]))))
    derivation = sequence(octets(salt), number(b"\1\0\0"), number(b"\x10"), sequence(hmac_sm3))
    scheme = sequence(sequence(pbkdf2, derivation), sequence(sm4_cbc, octets(blocks[0])))
    text = base64.encodebytes(sequence(sequence(pbes2, scheme), octets(*blocks[1:]))).decode()
    label = "ENCRYPTED SM9 ENC PRIVATE KEY-----"
    Path("key").write_text(f"-----BEGIN {label}\n{text}-----END {label}\n")

    line = f"card import --authority centre {CARD} --identity hex:{case['identity']} key"
    assert "set IBECARD_KEY_PASSWORD" in run.fails(line)
    assert "wrong password" in run.fails(line, key_password="guess")
    run(line, key_password="pass word")
    assert run(f"decrypt --raw {CARD}", stdin=ciphertext("sm9", case)).stdout_bytes == message(case)
    other_c3 = ciphertext("sm9", case | {"C3": "00" * 32})
    assert "HMAC-SM3(K2, C2)" in run.fails(f"decrypt --raw {CARD}", stdin=other_c3)


def test_a_key_either_decrypts_or_decapsulates(run):
    case = first_case("sm9")
    decapsulate = f"decrypt --raw --decapsulate {len(case['kem_key']) // 2} {CARD}"
    import_case(run, "sm9", case)
    assert "policy" in run.fails(decapsulate, stdin=case["kem_C"])
    import_case(run, "sm9", case, "--allow decapsulate")
    assert run(decapsulate, stdin=case["kem_C"]).stdout_bytes.hex() == case["kem_key"]
    assert "policy" in run.fails(f"decrypt --raw {CARD}", stdin=ciphertext("sm9", case))
    assert "not a key encapsulation" in run.fails(decapsulate, stdin=ciphertext("sm9", case))
    named = run("encrypt --authority centre -r Bob letter").stdout_bytes
    assert "encrypt --raw" in run.fails(f"decrypt {CARD}", stdin=named)
    assert run.json(f"card verify {CARD}")["ok"]


def test_a_key_of_another_identity_touches_no_card(run):
    case = first_case("bls12-381") | {"identity": "00"}
    assert "does not belong" in import_case(run, "bls12-381", case, status=1).stderr
    assert not Path("raw.card").exists()


def test_a_folder_without_the_master_secret_makes_no_keys_and_has_backups(run):
    import_case(run, "bls12-381", first_case("bls12-381"))
    assert "card import" in run.fails("issue eve --authority centre --card emu:eve.card")
    assert not Path("eve.card").exists()
    run("authority backup --authority centre --threshold 2 --shares 2 --out-dir shares")
    run(f"authority restore --authority again {' '.join(map(str, Path('shares').glob('share*')))}")
    run(f"card reset {CARD} --authority again --yes")
    assert run.card("raw")["state"] == "blank"


def test_raw_needs_to_know_the_key_and_refuses_age_files(run):
    assert "--identity" in run.fails("decrypt --raw --card emu:alice.card letter")
    identity = run.card("alice")["keys"][0]["identity"]
    Path("short.age").write_bytes(Path("letter.age").read_bytes()[:1000])
    said = run.fails(f"decrypt --raw --card emu:alice.card --identity hex:{identity} short.age")
    assert "without --raw" in said


@pytest.mark.parametrize(
    "identity", [b"Bob", b"2011-02\0tel:+1\0", b"hex:41", b"\xff", "é".encode()]
)
def test_an_identity_can_be_typed_as_it_is_shown(identity):
    assert parse_identity(identity_text(identity)) == identity
