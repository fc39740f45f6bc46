"""The other side of crates/envelope/tests/suite/peers.rs, which gives the format of a line."""

import os
import pathlib
import re
import sys

from cryptography import cobblestone

# Values go through the manual's own Python example, so that it is known to work.
MANUAL = pathlib.Path(__file__).parent.parent / "docs" / "envelope.md"
example: dict = {}
exec(re.search(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1], example)


def tink_aead(key_id: str, key: bytes):
    """Tink's AEAD for one key, which is of prefix type RAW if the id is `-`."""
    if key_id == "-":
        return example["keyring"]({1: key}, primary=1, unprefixed={1})
    return example["keyring"]({int(key_id): key}, primary=int(key_id))


def through_stream(direction: str, key: bytes, context: bytes, data: bytes) -> bytes:
    worker = getattr(cobblestone, f"Cobblestone{8 * len(key)}{direction}")(key, context)
    return worker.update(data) + worker.finalize()


def answer(line: str) -> str:
    """Opens a line, and returns a fresh one of the same kind."""
    kind, key_id, *fields = line.split()
    key, context, plain, sealed = (bytes.fromhex(field.strip("-")) for field in fields)
    if kind == "value":
        opened = tink_aead(key_id, key).decrypt(sealed, context)
    else:
        opened = through_stream("Decryptor", key, context, sealed)
    if opened != plain:
        sys.exit(f"a {kind} of {len(plain)} bytes opened to other bytes")

    key, context, plain = (os.urandom(len(field)) for field in (key, context, plain))
    if kind == "value":
        sealed = tink_aead(key_id, key).encrypt(plain, context)
    else:
        sealed = through_stream("Encryptor", key, context, plain)
    return " ".join([kind, key_id, *(field.hex() or "-" for field in (key, context, plain, sealed))])


if __name__ == "__main__":
    print("\n".join([answer(line) for line in sys.stdin.readlines()]))
