"""The binary records inside recipient strings, identity strings, backups and cards.

A record is a version byte, then fields that each begin with their length in two bytes.
"""

_VERSION = 1


def pack(*fields: bytes) -> bytes:
    return bytes([_VERSION]) + b"".join(len(field).to_bytes(2) + field for field in fields)


def unpack(record: bytes, count: int) -> list[bytes]:
    """Raises ValueError, with a clause that says what is wrong."""
    if record and record[0] > _VERSION:
        raise ValueError("it was made by a newer ibecard")
    fields, rest = [], record[1:]
    for _ in range(count):
        end = 2 + int.from_bytes(rest[:2])
        fields.append(rest[2:end])
        rest = rest[end:]
    if pack(*fields) != record:
        raise ValueError("its fields are malformed")
    return fields
