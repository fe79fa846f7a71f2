"""How the library and the plugin work together.

pyrage takes a file key only from a plugin. The library therefore talks to the card itself, in one
session for any number of files, and then runs the plugin with an identity that means "ask me".
"""

from ibecard.age import bech32
from ibecard.util import record_codec

PLUGIN_NAME = "ibecard"
PROGRAM = f"age-plugin-{PLUGIN_NAME}"
RECIPIENT_PREFIX = f"age1{PLUGIN_NAME}"
IDENTITY_PREFIX = f"{PROGRAM}-"

RELAY_IDENTITY = bech32.encode(IDENTITY_PREFIX, record_codec.pack()).upper()
"""With this identity the plugin asks its client for the epoch, or for the file key in hex."""

PROCESS_NOTICE = "process "
"""It first sends this message with its process id, so that the library can wait for it."""
