"""The other side of crates/envelope/tests/suite/{peers,keyset_peers}.rs, which give the lines' formats."""

import os
import pathlib
import re
import sys

import tink
from cryptography import cobblestone
from google.protobuf import json_format
from tink import aead
from tink.proto import aes_gcm_siv_pb2, tink_pb2
from tink.secret_key_access import TOKEN

# Keysets and values go through the manual's own Python example, so that it is known to work.
MANUAL: pathlib.Path = pathlib.Path(__file__).parent.parent / "docs" / "keys.md"
example: dict = {}
exec(re.search(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1], example)

KEY_TYPES: list[str] = ["AES128_GCM_SIV", "AES256_GCM_SIV", "AES128_GCM", "AES256_GCM"]
KEYSET_CONTEXT: bytes = b"keysets"


def tink_aead(key_id: str, key: bytes) -> aead.Aead:
    """Tink's AEAD for one key, which is of prefix type RAW if the id is `-`."""
    keyset = tink_pb2.Keyset(primary_key_id=1 if key_id == "-" else int(key_id))
    keyset.key.add(
        key_id=keyset.primary_key_id,
        status=tink_pb2.ENABLED,
        output_prefix_type=tink_pb2.RAW if key_id == "-" else tink_pb2.TINK,
        key_data=tink_pb2.KeyData(
            type_url="type.googleapis.com/google.crypto.tink.AesGcmSivKey",
            value=aes_gcm_siv_pb2.AesGcmSivKey(key_value=key).SerializeToString(),
            key_material_type=tink_pb2.KeyData.SYMMETRIC,
        ),
    )
    return example["load_keys"](json_format.MessageToJson(keyset))


def load_keyset(form: str, stored: bytes, service: aead.Aead) -> tink.KeysetHandle:
    is_json = form.endswith("json")
    codec = tink.json_proto_keyset_format if is_json else tink.proto_keyset_format
    data = stored.decode() if is_json else stored
    if form.startswith("encrypted"):
        return codec.parse_encrypted(data, service, KEYSET_CONTEXT)
    return codec.parse(data, TOKEN)


def store_keyset(form: str, handle: tink.KeysetHandle, service: aead.Aead) -> bytes:
    is_json = form.endswith("json")
    codec = tink.json_proto_keyset_format if is_json else tink.proto_keyset_format
    if form.startswith("encrypted"):
        data = codec.serialize_encrypted(handle, service, KEYSET_CONTEXT)
    else:
        data = codec.serialize(handle, TOKEN)
    return data.encode() if is_json else data


def rotated(old: tink.KeysetHandle | None, key_type: str, prefix_type: str) -> tink.KeysetHandle:
    """Adds a new primary. Tink for Python has no call for that, but joined messages merge."""
    template = tink_pb2.KeyTemplate()
    template.CopyFrom(getattr(aead.aead_key_templates, key_type))
    template.output_prefix_type = tink_pb2.OutputPrefixType.Value(prefix_type)
    handles = filter(None, [old, tink.new_keyset_handle(template)])
    joined = b"".join(tink.proto_keyset_format.serialize(handle, TOKEN) for handle in handles)
    return tink.proto_keyset_format.parse(joined, TOKEN)


def answer_keyset(form: str, prefix_type: str, key: str, stored: str, *values: str) -> str:
    """Opens the values, and seals one more under a new primary of each key type."""
    service, handle = tink_aead("-", bytes.fromhex(key)), None
    sealed = [bytes.fromhex(value) for value in values]
    if stored != "-":
        handle = load_keyset(form, bytes.fromhex(stored), service)
        is_clear_json = form == "json"
        keys = example["load_keys"](bytes.fromhex(stored).decode()) if is_clear_json else handle.primitive(aead.Aead)
        for row, value in enumerate(sealed):
            if example["read_email"](keys, row, value) != f"user{row}@example.com":
                sys.exit(f"row {row} opened to other bytes")

    for row, key_type in enumerate(KEY_TYPES, len(sealed)):
        handle = rotated(handle, key_type, prefix_type)
        email, context = f"user{row}@example.com", f"users.email:{row}"
        sealed.append(handle.primitive(aead.Aead).encrypt(email.encode(), context.encode()))
    return " ".join(field.hex() for field in [store_keyset(form, handle, service), *sealed])


def through_stream(direction: str, key: bytes, context: bytes, data: bytes) -> bytes:
    worker = getattr(cobblestone, f"Cobblestone{8 * len(key)}{direction}")(key, context)
    return worker.update(data) + worker.finalize()


def answer(line: str) -> str:
    """Opens a line, and returns a fresh one of the same kind."""
    kind, key_id, *fields = line.split()
    if kind == "keyset":
        return answer_keyset(*line.split()[1:])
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
