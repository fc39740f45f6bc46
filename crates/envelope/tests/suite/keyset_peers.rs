//! Passes fresh keysets to Tink and back, and rotates them on both sides.
//!
//! Each line to `peers.py` is `keyset FORM PREFIX_TYPE KEY KEYSET VALUE...`, where `KEY` stands for
//! a key service, and a `KEYSET` of `-` has no keys yet. Tink opens the values, adds a primary of
//! each key type with that prefix type, seals a value under each, and answers `KEYSET VALUE...`.

use crate::common::from_hex;
use crate::keyset_inputs::KEY_TYPES;
use crate::peers::{ask, hex};
use aead_envelope::aead::{Generate, KeyInit, Payload};
use aead_envelope::gcm_siv::Aes256GcmSiv;
use aead_envelope::keyset::{EncryptedKeyset, Keyset, PrefixType};

const FORMS: [&str; 4] = ["json", "binary", "encrypted-json", "encrypted-binary"];
const KEYSET_CONTEXT: &[u8] = b"keysets";

/// The email of a row, and its context.
fn row(number: usize) -> [Vec<u8>; 2] {
    [format!("user{number}@example.com").into(), format!("users.email:{number}").into()]
}

/// A column of emails and its keyset, which is stored in one form.
struct Table {
    form: &'static str,
    service_key: [u8; 32],
    keyset: Option<Keyset>,
    values: Vec<Vec<u8>>,
}

impl Table {
    fn new(form: &'static str, keyset: Option<Keyset>) -> Self {
        Self { form, service_key: Generate::generate(), keyset, values: Vec::new() }
    }

    fn store(&self, keyset: &Keyset) -> Vec<u8> {
        let payload = Payload { msg: &keyset.to_binary(), aad: KEYSET_CONTEXT };
        let ciphertext = aead_envelope::seal(&Aes256GcmSiv::new(&self.service_key.into()), payload);
        let encrypted = EncryptedKeyset::new(ciphertext.unwrap(), keyset);
        match self.form {
            "json" => keyset.to_json().as_bytes().into(),
            "binary" => keyset.to_binary().to_vec(),
            "encrypted-json" => encrypted.to_json().into(),
            _ => encrypted.to_binary(),
        }
    }

    fn load(&self, stored: &[u8]) -> Keyset {
        let text = || str::from_utf8(stored).unwrap();
        let encrypted = match self.form {
            "json" => return Keyset::from_json(text()).unwrap(),
            "binary" => return Keyset::from_binary(stored).unwrap(),
            "encrypted-json" => EncryptedKeyset::from_json(text()).unwrap(),
            _ => EncryptedKeyset::from_binary(stored).unwrap(),
        };
        let payload = Payload { msg: encrypted.ciphertext(), aad: KEYSET_CONTEXT };
        let binary = aead_envelope::open(&Aes256GcmSiv::new(&self.service_key.into()), payload);
        Keyset::from_binary(&binary.unwrap()).unwrap()
    }

    fn line(&self, prefix_type: PrefixType) -> String {
        let stored = self.keyset.as_ref().map_or(Vec::new(), |keyset| self.store(keyset));
        let fields = [&self.service_key[..], &stored].into_iter();
        let fields: Vec<String> =
            fields.chain(self.values.iter().map(Vec::as_slice)).map(hex).collect();
        let prefix_type = format!("{prefix_type:?}").to_uppercase();
        format!("keyset {} {prefix_type} {}\n", self.form, fields.join(" "))
    }

    /// Takes the keyset that Tink rotated, and opens every value.
    fn accept(&mut self, answer: &str, prefix_type: PrefixType) {
        let mut fields = answer.split(' ').map(from_hex);
        let (keyset, old_rows) = (self.load(&fields.next().unwrap()), self.values.len());
        self.values = fields.collect();
        assert_eq!(self.values.len(), old_rows + KEY_TYPES.len());
        let added: Vec<_> = keyset.keys().skip(keyset.keys().len() - KEY_TYPES.len()).collect();
        assert!(added.iter().map(|key| key.key_type.unwrap()).eq(KEY_TYPES));
        assert!(added.iter().all(|key| key.prefix_type == prefix_type));
        assert_eq!(keyset.primary(), added[3].id);

        let keys = keyset.keyring().unwrap();
        for (number, value) in self.values.iter().enumerate() {
            let [email, context] = row(number);
            assert_eq!(keys.open(Payload { msg: value, aad: &context }).unwrap(), email);
        }
        self.keyset = Some(keyset);
    }

    /// Adds a key of each type and a disabled one, and seals a value under every key in use.
    fn rotate(&mut self) {
        let Some(keyset) = &mut self.keyset else { return };
        KEY_TYPES.into_iter().for_each(|key_type| _ = keyset.add_key(key_type).unwrap());
        for id in keyset.keyring().unwrap().ids() {
            keyset.set_primary(id).unwrap();
            let [email, context] = row(self.values.len());
            let value = keyset.keyring().unwrap().seal(Payload { msg: &email, aad: &context });
            self.values.push(value.unwrap());
        }
        keyset.add_key(KEY_TYPES[0]).and_then(|id| keyset.disable(id)).unwrap();
    }
}

#[test]
#[ignore = "needs Tink and cryptography: run scripts/peers"]
fn keysets_go_both_ways_and_are_rotated_on_either_side() {
    use PrefixType::{Crunchy, Legacy, Raw, Tink};
    let ours = || Some(Keyset::generate(KEY_TYPES[1]).unwrap());
    let mut tables: Vec<Table> =
        FORMS.iter().flat_map(|form| [Table::new(form, None), Table::new(form, ours())]).collect();
    // The last round has Tink open what we sealed under the keys of the one before.
    for prefix_type in [Legacy, Crunchy, Raw, Tink, Raw] {
        tables.iter_mut().for_each(Table::rotate);
        let lines: Vec<String> = tables.iter().map(|table| table.line(prefix_type)).collect();
        let answers = ask(&lines).expect("Tink refused a keyset or a value");
        assert_eq!(answers.lines().count(), tables.len());
        for (table, answer) in tables.iter_mut().zip(answers.lines()) {
            table.accept(answer, prefix_type);
        }
    }
}

#[test]
#[ignore = "needs Tink and cryptography: run scripts/peers"]
fn tink_notices_a_key_that_we_disabled() {
    let mut table = Table::new("json", Some(Keyset::generate(KEY_TYPES[1]).unwrap()));
    table.rotate();
    assert!(ask(&[table.line(PrefixType::Tink)]).is_some());
    let keyset = table.keyset.as_mut().unwrap();
    keyset.disable(keyset.keyring().unwrap().ids().next().unwrap()).unwrap();
    assert_eq!(ask(&[table.line(PrefixType::Tink)]), None);
}
