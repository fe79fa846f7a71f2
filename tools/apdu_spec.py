"""Turns apdu-spec/commands.toml into constants for C, Java and Python, and the reference page.

All four files are committed. `python -m tools.apdu_spec` rewrites them.
"""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
NOTICE = "Generated from apdu-spec/commands.toml by `python -m tools.apdu_spec`. Do not edit."

SPEC = tomllib.loads((ROOT / "apdu-spec" / "commands.toml").read_text(encoding="utf-8"))
AID = bytes.fromhex(SPEC["aid"])
COMMANDS: dict[str, Any] = SPEC["commands"]


def members(enum: str) -> dict[str, Any]:
    return {name: member for name, member in SPEC["enums"][enum].items() if name.isupper()}


def in_hex(value: int, enum: str) -> str:
    wide = any(member["value"] > 0xFF for member in members(enum).values())
    return f"{value:04X}" if wide else f"{value:02X}"


def header_byte(command: str, index: int) -> int:
    return int(COMMANDS[command]["header"].split()[index], 16)


def flat_constants() -> Iterator[tuple[str, int]]:
    """Every number, for the languages that have one name space."""
    for name, constant in SPEC["constants"].items():
        yield name, constant["value"]
    for enum in SPEC["enums"]:
        for name, member in members(enum).items():
            yield f"{enum.upper()}_{name}", member["value"]
    for name, command in COMMANDS.items():
        yield f"INS_{name}", header_byte(name, 1)
        yield f"RIGHTS_{name}", sum(members("right")[r]["value"] for r in command["rights"])


def c_header() -> Iterator[str]:
    yield from (f"/* {NOTICE} */", "// clang-format off")
    yield from ("#ifndef OS_APDU_SPEC_H", "#define OS_APDU_SPEC_H")
    yield f"#define AID_BYTES {len(AID)}"
    yield f"#define AID {', '.join(map(hex, AID))}"
    yield from (f"#define {name} {value:#x}" for name, value in flat_constants())
    yield "#endif"


def java_class() -> Iterator[str]:
    yield from (f"// {NOTICE}", "package ibecard;", "", "final class ApduSpec {")
    yield f"    static final byte[] AID = {{{', '.join(f'(byte) {byte:#x}' for byte in AID)}}};"
    for name, value in flat_constants():
        kind = "byte" if name.startswith("INS_") else "short"
        yield f"    static final {kind} {name} = ({kind}) {value:#x};"
    yield from ("", "    private ApduSpec() {}", "", "    static boolean takesData(byte ins) {")
    yield "        switch (ins) {"
    yield from (f"        case INS_{name}:" for name, each in COMMANDS.items() if "data" in each)
    yield from ("            return true;", "        default:", "            return false;")
    yield from ("        }", "    }", "}")


def python_module() -> Iterator[str]:
    yield from (f'"""{NOTICE}"""', "", "from enum import IntEnum, IntFlag", "")
    yield f'AID = bytes.fromhex("{SPEC["aid"]}")'
    yield from (f"{name} = {constant['value']}" for name, constant in SPEC["constants"].items())
    for enum, table in SPEC["enums"].items():
        yield from (
            "",
            "",
            f"class {enum.title()}({'IntFlag' if 'flags' in table else 'IntEnum'}):",
        )
        yield from (f'    """{table["doc"]}"""', "")
        yield from (f"    {n} = 0x{in_hex(m['value'], enum)}" for n, m in members(enum).items())
    yield from ("", "", "class Ins(IntEnum):")
    yield from (f"    {name} = 0x{header_byte(name, 1):02X}" for name in COMMANDS)
    yield ""
    groups = {"ISO_CLASS": [name for name in COMMANDS if header_byte(name, 0) == 0]}
    groups["RETURNS_DATA"] = [name for name, command in COMMANDS.items() if "response" in command]
    for way in "command", "response":
        secret = [name for name, command in COMMANDS.items() if way in command.get("secret", [])]
        groups[f"SECRET_{way.upper()}"] = secret
    for group, names in groups.items():
        yield from ("", f"{group} = {{", *(f"    Ins.{name}," for name in names), "}")


def table(*rows: tuple[str, ...]) -> Iterator[str]:
    for row in rows[0], ("---",) * len(rows[0]), *rows[1:]:
        yield "| " + " | ".join(cell.replace("\n", " ") for cell in row) + " |"
    yield ""


def reference_page() -> Iterator[str]:
    yield from (f"<!-- {NOTICE} -->", "", "# The command set", "")
    yield from (f"The application's AID is `{AID.hex(' ').upper()}`.", "", SPEC["introduction"])
    for name, command in COMMANDS.items():
        yield from (f"## {name.replace('_', ' ')}", "", command["doc"], "")
        errors = (f"`{members('sw')[e]['value']:04X}` {e}" for e in command.get("errors", []))
        rows = {
            "Needs": " or ".join(command["rights"]),
            "Data": command.get("data"),
            "Response": command.get("response"),
            "Status": ", ".join(errors),
            "Example": "example" in command and f"`{command['example']}`",
        }
        yield from table(("Header", f"`{command['header']}`"), *(r for r in rows.items() if r[1]))
    yield from ("## Values", "")
    for enum, values in SPEC["enums"].items():
        yield from (f"### {enum}", "", values["doc"], "")
        listed = ((f"`{in_hex(m['value'], enum)}`", n, m["doc"]) for n, m in members(enum).items())
        yield from table(("Value", "Name", "Meaning"), *listed)
    yield from ("### Constants", "")
    constants = ((n, str(c["value"]), c["doc"]) for n, c in SPEC["constants"].items())
    yield from table(("Name", "Decimal", "Meaning"), *constants)


def text(lines: Iterator[str]) -> str:
    return "\n".join(lines).rstrip() + "\n"


def committed_files() -> dict[Path, str]:
    return {
        ROOT / "host" / "ibecard" / "card" / "spec.py": text(python_module()),
        ROOT / "card" / "os" / "apdu_spec.h": text(c_header()),
        ROOT / "card" / "javacard" / "ibecard" / "ApduSpec.java": text(java_class()),
        ROOT / "apdu-spec" / "README.md": text(reference_page()),
    }


def main() -> None:
    for path, content in committed_files().items():
        path.write_text(content, encoding="utf-8")


if __name__ == "__main__":
    main()
