"""`ibecard inspect`."""

from collections import Counter
from pathlib import Path
from typing import BinaryIO

import click

from ibecard.age.header import read_header
from ibecard.age.streams import read_up_to, rewound
from ibecard.age.wrapped_key import STANZA_TYPE, wrapped_keys
from ibecard.cli.options import PATH, report_option
from ibecard.cli.output import noted, report, show
from ibecard.cli.streams import blaming, reading
from ibecard.cli.trust import describe
from ibecard.ibe.public import MAX_FILE_BYTES, PublicParameters
from ibecard.util.decoding import decode
from ibecard.util.storage import PUBLIC_FILE
from ibecard.util.text import counted


@click.command()
@report_option
@click.argument("file", type=PATH, default="-")
def inspect(file: Path) -> None:
    """Show which authority and epoch FILE needs, or what a public file says.

    Names are written in neither.

    \b
    Examples:
      ibecard inspect plan.pdf.age
      ibecard inspect authority.json
    """
    file = file / PUBLIC_FILE if file.is_dir() else file
    with reading(file) as source, blaming(file):
        start = read_up_to(source, 256)
        if decode(start).lstrip().startswith("{"):
            data = start + read_up_to(source, MAX_FILE_BYTES)
            report(**describe(PublicParameters.parse(data, str(file))))
        else:
            _age_file(file, rewound(start, source))


def _age_file(file: Path, source: BinaryIO) -> None:
    header = read_header(source)
    keys, kinds = wrapped_keys(header.stanzas), [stanza.type for stanza in header.stanzas]
    # Grease is a random stanza that keeps parsers tolerant.
    others = [kind for kind in kinds if kind != STANZA_TYPE and not kind.endswith("-grease")]
    ours = [{"authority": key.authority_id, "epoch": key.stamp, "tag": key.tag} for key in keys]
    report(armor=header.armored, recipients=ours, other_recipients=others)
    if noted("as_json"):
        return
    show(f"{file}: an age file{', in ASCII armour' if header.armored else ''}, for")
    for (authority, epoch), count in Counter((key.authority_id, key.stamp) for key in keys).items():
        show(f"  {counted(count, 'name')} of authority {authority}, epoch {epoch}")
    for kind, count in Counter(others).items():
        show(f"  {counted(count, 'age recipient')} of the type {kind}")
