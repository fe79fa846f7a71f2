"""Remakes golden/: `python tests/host/make_golden.py`.

Released formats must stay readable, so run this only to add a new version beside the old.
"""

import gzip
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from ibecard import PublicParameters
from ibecard.age.strings import CardIdentity
from ibecard.authority.folder import Folder
from ibecard.ibe.names import Label

_SCRIPT = """
echo 'Golden files never change.' > letter
ibecard authority init authority --name 'Golden Ltd'
ibecard issue 'Zoë@example.org' --authority authority --card emu:card --epoch 2025 --allow blinded
ibecard issue lost@example.org --authority authority --card emu:lost --epoch 2025 \
    --secrets-out pins.csv
ibecard authority retire --authority authority --name lost@example.org --reason lost
ibecard encrypt --authority authority -r zoë@example.org --epoch 2025 -o letter.age letter
ibecard encrypt --authority authority -r zoë@example.org --epoch 2026 -a -o letter.asc letter
ibecard authority recover --authority authority --name zoë@example.org letter.age
ibecard authority renew --authority authority --epoch 2026 --out-dir .
ibecard authority backup --authority authority --out-dir backup
ibecard recipient zoë@example.org --authority authority > recipient.txt
mv *.renewal 2026.renewal
rm lost authority/.*.lock
"""


def main():
    golden = Path(__file__).parent / "golden"
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    secrets = {"IBECARD_PASSPHRASE": "golden", "IBECARD_PIN": "123456", "IBECARD_PUK": "12345678"}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        environment = {**os.environ, **secrets, "PATH": path}
        subprocess.run(["sh", "-ec", _SCRIPT], cwd=folder, env=environment, check=True)
        # `ibecard identity` would name the card by an absolute path.
        identity = CardIdentity(PublicParameters.load(folder / "authority").id, "emu:card")
        (folder / "identity.txt").write_text(f"{identity}\n")
        authority = Folder(folder / "authority").unlock("golden")
        authority.host_key("00" * 16, [Label("split", "2025")]).save(folder / "split.hostkey")
        (folder / "card.gz").write_bytes(gzip.compress((folder / "card").read_bytes(), mtime=0))
        (folder / "card").unlink()
        (folder / ".gitattributes").write_text("* -text\n")
        shutil.rmtree(golden, ignore_errors=True)
        shutil.copytree(folder, golden)


if __name__ == "__main__":
    main()
