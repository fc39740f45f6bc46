//! The README's first example. It reads `keyset.json` from the current folder.

use aead_envelope::aead::Payload;
use aead_envelope::keyset::Keyset;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let keys = Keyset::read_json(std::fs::File::open("keyset.json")?)?.keyring()?;
    let aad = b"users.email:42"; // the context: the value opens nowhere else
    let sealed = keys.seal(Payload { msg: b"ada@example.com", aad })?;
    assert_eq!(keys.open(Payload { msg: &sealed, aad })?, b"ada@example.com");
    Ok(())
}
