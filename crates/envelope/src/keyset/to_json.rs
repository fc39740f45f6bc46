//! Writes the JSON that all of Tink's languages read: camelCase names, enumerations by name, ids as
//! unsigned numbers, standard base64 with padding, and fields that are zero too.

use super::messages::{EncryptedKeyset, Key, KeyInfo, Keyset, Names};
use super::messages::{MATERIAL_TYPES, PREFIX_TYPES, STATUSES};
use alloc::string::{String, ToString};
use base64ct::{Base64, Encoding};
use core::fmt::{self, Write};
use serde_json::{Value, json};
use zeroize::{Zeroize, Zeroizing};

// `json!` copies what it is given, so whatever holds key bytes is moved in by assignment.
pub(super) fn keyset(keyset: &Keyset) -> Zeroizing<String> {
    let mut tree = json!({ "primaryKeyId": keyset.primary_key_id });
    tree["key"] = keyset.key.iter().map(key).collect();

    // A string that grew would leave its old bytes behind, so it is measured first.
    let mut len = Len(0);
    write!(len, "{tree}").expect("counting cannot fail");
    let mut text = Zeroizing::new(String::with_capacity(len.0));
    write!(text, "{tree}").expect("a string takes everything");
    wipe(&mut tree);
    text
}

fn key(key: &Key) -> Value {
    let mut tree = key_fields(key.status, key.key_id, key.output_prefix_type);
    if let Some(data) = &key.key_data {
        let material_type = name(MATERIAL_TYPES, data.key_material_type);
        tree["keyData"] = json!({ "typeUrl": data.type_url, "keyMaterialType": material_type });
        tree["keyData"]["value"] = base64(&data.value);
    }
    tree
}

pub(super) fn encrypted_keyset(keyset: &EncryptedKeyset) -> String {
    let mut tree = json!({ "encryptedKeyset": base64(&keyset.encrypted_keyset) });
    if let Some(info) = &keyset.keyset_info {
        let keys: Value = info.key_info.iter().map(key_info).collect();
        tree["keysetInfo"] = json!({ "primaryKeyId": info.primary_key_id, "keyInfo": keys });
    }
    tree.to_string()
}

fn key_info(info: &KeyInfo) -> Value {
    let mut tree = key_fields(info.status, info.key_id, info.output_prefix_type);
    tree["typeUrl"] = json!(info.type_url);
    tree
}

fn key_fields(status: i32, id: u32, prefix_type: i32) -> Value {
    json!({
        "status": name(STATUSES, status),
        "keyId": id,
        "outputPrefixType": name(PREFIX_TYPES, prefix_type),
    })
}

/// The mapping writes a value that has no name as its number.
fn name(names: Names, number: i32) -> Value {
    let name = usize::try_from(number).ok().and_then(|index| names.get(index));
    name.map_or(number.into(), |&name| name.into())
}

fn base64(bytes: &[u8]) -> Value {
    Value::String(Base64::encode_string(bytes))
}

fn wipe(tree: &mut Value) {
    match tree {
        Value::String(text) => text.zeroize(),
        Value::Array(items) => items.iter_mut().for_each(wipe),
        Value::Object(fields) => fields.values_mut().for_each(wipe),
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}

/// Counts what is written to it.
struct Len(usize);

impl Write for Len {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 += text.len();
        Ok(())
    }
}
