"""The binary records inside recipient strings, identity strings and backups.

A record is a version byte, then fields that each begin with their length in two bytes.
"""


def pack(*fields: bytes, version: int = 1) -> bytes:
    return bytes([version]) + b"".join(len(field).to_bytes(2) + field for field in fields)


def unpack(record: bytes, *counts: int) -> list[bytes]:
    """`counts` has the number of fields in each version, from 1.

    Raises ValueError, with a clause that says what is wrong.
    """
    version = record[0] if record and record[0] else 1
    if version > len(counts):
        raise ValueError("it was made by a newer ibecard")
    fields, rest = [], record[1:]
    for _ in range(counts[version - 1]):
        end = 2 + int.from_bytes(rest[:2])
        fields.append(rest[2:end])
        rest = rest[end:]
    if pack(*fields, version=version) != record:
        raise ValueError("its fields are malformed")
    return fields
