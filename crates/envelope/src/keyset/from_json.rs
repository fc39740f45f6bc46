//! Reads the JSON form: the standard mapping of protocol buffers, and Tink for Java's negative ids.
//!
//! `serde_json` checks only the shape, because its messages quote the input. Values are checked
//! afterwards, when the key's id is known. In the mapping, `null` is the same as a missing field.

use super::error::{Error, check_len};
use super::info::{PrefixType, Status};
use super::json_values::{Entry, List, Object, Scalar, bytes_of, invalid, secret_bytes_of};
use super::messages::{self, MATERIAL_TYPES, PREFIX_TYPES, STATUSES, Stored};
use crate::text::without_byte_order_mark;
use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use bytes::Bytes;
use serde::Deserialize;
use serde_json::error::Category;
use serde_json::value::RawValue;

/// Has the fields of both a clear and an encrypted keyset, to tell which one it is.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Document<'a> {
    #[serde(alias = "primary_key_id")]
    primary_key_id: Scalar,
    #[serde(borrow)]
    key: Option<List<Key<'a>>>,
    #[serde(alias = "encrypted_keyset")]
    encrypted_keyset: Scalar,
    #[serde(alias = "keyset_info")]
    keyset_info: Option<Object<KeysetInfo>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Key<'a> {
    #[serde(alias = "key_data", borrow)]
    key_data: Option<Object<KeyData<'a>>>,
    status: Scalar,
    #[serde(alias = "key_id")]
    key_id: Scalar,
    #[serde(alias = "output_prefix_type")]
    output_prefix_type: Scalar,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct KeyData<'a> {
    #[serde(alias = "type_url")]
    type_url: Option<String>,
    #[serde(borrow)]
    value: Option<&'a RawValue>,
    #[serde(alias = "key_material_type")]
    key_material_type: Scalar,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct KeysetInfo {
    #[serde(alias = "primary_key_id")]
    primary_key_id: Scalar,
    #[serde(alias = "key_info")]
    key_info: Option<List<KeyInfo>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct KeyInfo {
    #[serde(alias = "type_url")]
    type_url: Option<String>,
    status: Scalar,
    #[serde(alias = "key_id")]
    key_id: Scalar,
    #[serde(alias = "output_prefix_type")]
    output_prefix_type: Scalar,
}

pub(super) fn read(text: &str) -> Result<Stored, Error> {
    check_len(text.as_bytes())?;
    let Object(document): Object<Document<'_>> =
        serde_json::from_str(without_byte_order_mark(text)).map_err(|error| {
            let (line, column) = (error.line(), error.column());
            match error.classify() {
                Category::Eof => Error::JsonCut,
                Category::Data => Error::JsonShape { line, column },
                Category::Syntax | Category::Io => Error::JsonSyntax { line, column },
            }
        })?;
    let is_encrypted = !matches!(document.encrypted_keyset, Scalar::Missing);
    let is_clear = document.key.is_some() || !matches!(document.primary_key_id, Scalar::Missing);
    if is_clear && is_encrypted {
        return Err(invalid("encryptedKeyset", None));
    }
    if is_clear && document.keyset_info.is_some() {
        return Err(invalid("keysetInfo", None));
    }
    Ok(if is_encrypted {
        let ciphertext = match &document.encrypted_keyset {
            Scalar::Text(text) => bytes_of(text),
            _ => None,
        };
        Stored::Encrypted(messages::EncryptedKeyset {
            encrypted_keyset: ciphertext.ok_or(invalid("encryptedKeyset", None))?,
            keyset_info: document.keyset_info.map(keyset_info).transpose()?,
        })
    } else {
        Stored::Clear(messages::Keyset {
            primary_key_id: document.primary_key_id.id("primaryKeyId")?,
            key: document.key.map_or(Ok(Vec::new()), |list| list.0)?,
        })
    })
}

impl Entry for Key<'_> {
    type Checked = messages::Key;

    fn checked(self) -> Result<messages::Key, Error> {
        let id = self.key_id.id("keyId")?;
        let key = messages::Key {
            key_data: self.key_data.map(|data| key_data(data, id).map(Box::new)).transpose()?,
            status: self.status.one_of(STATUSES).ok_or(Error::UnknownStatus(id))?,
            key_id: id,
            output_prefix_type: (self.output_prefix_type.one_of(PREFIX_TYPES))
                .ok_or(Error::UnknownPrefixType(id))?,
        };
        Status::of(&key).and(PrefixType::of(&key)).map(|_| key)
    }
}

fn key_data(Object(json): Object<KeyData<'_>>, id: u32) -> Result<messages::KeyData, Error> {
    let value = json.value.map_or(Some(Bytes::new()), secret_bytes_of);
    Ok(messages::KeyData {
        type_url: json.type_url.into_iter().collect(),
        value: value.ok_or(invalid("value", Some(id)))?,
        key_material_type: (json.key_material_type.one_of(MATERIAL_TYPES))
            .ok_or(invalid("keyMaterialType", Some(id)))?,
    })
}

fn keyset_info(Object(json): Object<KeysetInfo>) -> Result<messages::KeysetInfo, Error> {
    Ok(messages::KeysetInfo {
        primary_key_id: json.primary_key_id.id("primaryKeyId")?,
        key_info: json.key_info.map_or(Ok(Vec::new()), |list| list.0)?,
    })
}

impl Entry for KeyInfo {
    type Checked = messages::KeyInfo;

    fn checked(self) -> Result<messages::KeyInfo, Error> {
        let Self { type_url, status, key_id, output_prefix_type } = self;
        let messages::Key { status, key_id, output_prefix_type, .. } =
            Key { key_data: None, status, key_id, output_prefix_type }.checked()?;
        let type_url = type_url.into_iter().collect();
        Ok(messages::KeyInfo { type_url, status, key_id, output_prefix_type })
    }
}
