"""read_keysets.py ROW CONTEXT FILE...

Seals and opens under each keyset with Tink. Prints its keys, and then the plaintext of the row in hex, or `-`.
"""

import pathlib
import sys

import tink
from tink import aead, secret_key_access
from tink.proto import tink_pb2

row: bytes = bytes.fromhex(sys.argv[1])
context: bytes = sys.argv[2].encode()
aead.register()
for name in sys.argv[3:]:
    keyset = tink.json_proto_keyset_format.parse(pathlib.Path(name).read_text("utf-8"), secret_key_access.TOKEN)
    keys, info = keyset.primitive(aead.Aead), keyset.keyset_info()
    keys.decrypt(keys.encrypt(row, context), context)
    for key in info.key_info:
        print(key.key_id, tink_pb2.KeyStatusType.Name(key.status) + " primary" * (key.key_id == info.primary_key_id))
    try:
        print(keys.decrypt(row, context).decode())
    except tink.TinkError:
        print("-")
