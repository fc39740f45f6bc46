//! Reads the JSON form: the standard mapping of protocol buffers, and Tink for Java's negative ids.
//!
//! `serde_json` checks only the shape, because its messages quote the input. Values are checked
//! afterwards, when the key's id is known. In the mapping, `null` is the same as a missing field.

use super::error::{Error, check_len};
use super::messages::{self, MATERIAL_TYPES, Names, PREFIX_TYPES, STATUSES, Stored, wiped};
use crate::text::{decode_base64, without_byte_order_mark};
use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use bytes::Bytes;
use core::fmt;
use core::marker::PhantomData;
use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::error::Category;
use zeroize::Zeroizing;

/// Has the fields of both a clear and an encrypted keyset, to tell which one it is.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Document {
    #[serde(alias = "primary_key_id")]
    primary_key_id: Scalar,
    key: Option<Vec<Object<Key>>>,
    #[serde(alias = "encrypted_keyset")]
    encrypted_keyset: Scalar,
    #[serde(alias = "keyset_info")]
    keyset_info: Option<Object<KeysetInfo>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Key {
    #[serde(alias = "key_data")]
    key_data: Option<Box<Object<KeyData>>>,
    status: Scalar,
    #[serde(alias = "key_id")]
    key_id: Scalar,
    #[serde(alias = "output_prefix_type")]
    output_prefix_type: Scalar,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct KeyData {
    #[serde(alias = "type_url")]
    type_url: Option<String>,
    value: Scalar,
    #[serde(alias = "key_material_type")]
    key_material_type: Scalar,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct KeysetInfo {
    #[serde(alias = "primary_key_id")]
    primary_key_id: Scalar,
    #[serde(alias = "key_info")]
    key_info: Option<Vec<Object<KeyInfo>>>,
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
    let Object(document): Object<Document> = serde_json::from_str(without_byte_order_mark(text))
        .map_err(|error| {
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
        Stored::Encrypted(messages::EncryptedKeyset {
            clear_primary_key_id: None,
            encrypted_keyset: document.encrypted_keyset.bytes("encryptedKeyset", None)?,
            keyset_info: document.keyset_info.map(keyset_info).transpose()?,
        })
    } else {
        Stored::Clear(messages::Keyset {
            primary_key_id: document.primary_key_id.id("primaryKeyId")?,
            key: document.key.into_iter().flatten().map(key).collect::<Result<_, Error>>()?,
        })
    })
}

fn key(Object(json): Object<Key>) -> Result<messages::Key, Error> {
    let id = json.key_id.id("keyId")?;
    Ok(messages::Key {
        key_data: json.key_data.map(|data| key_data(*data, id).map(Box::new)).transpose()?,
        status: json.status.one_of(STATUSES).ok_or(Error::UnknownStatus(id))?,
        key_id: id,
        output_prefix_type: (json.output_prefix_type.one_of(PREFIX_TYPES))
            .ok_or(Error::UnknownPrefixType(id))?,
    })
}

fn key_data(Object(json): Object<KeyData>, id: u32) -> Result<messages::KeyData, Error> {
    Ok(messages::KeyData {
        type_url: json.type_url.into_iter().collect(),
        value: json.value.bytes("value", Some(id))?,
        key_material_type: (json.key_material_type.one_of(MATERIAL_TYPES))
            .ok_or(invalid("keyMaterialType", Some(id)))?,
    })
}

fn keyset_info(Object(json): Object<KeysetInfo>) -> Result<messages::KeysetInfo, Error> {
    Ok(messages::KeysetInfo {
        primary_key_id: json.primary_key_id.id("primaryKeyId")?,
        key_info: json
            .key_info
            .into_iter()
            .flatten()
            .map(key_info)
            .collect::<Result<_, Error>>()?,
    })
}

fn key_info(Object(json): Object<KeyInfo>) -> Result<messages::KeyInfo, Error> {
    let KeyInfo { type_url, status, key_id, output_prefix_type } = json;
    let messages::Key { status, key_id, output_prefix_type, .. } =
        key(Object(Key { key_data: None, status, key_id, output_prefix_type }))?;
    let type_url = type_url.into_iter().collect();
    Ok(messages::KeyInfo { type_url, status, key_id, output_prefix_type })
}

fn invalid(field: &'static str, id: Option<u32>) -> Error {
    Error::JsonValue { field, id }
}

/// A message in braces. A derived reader alone would also take a list of its fields' values.
struct Object<T>(T);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Object<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ObjectVisitor(PhantomData))
    }
}

struct ObjectVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for ObjectVisitor<T> {
    type Value = Object<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'de>>(self, fields: M) -> Result<Object<T>, M::Error> {
        T::deserialize(MapAccessDeserializer::new(fields)).map(Object)
    }
}

/// A number or a string, either of which the mapping allows in most places.
#[derive(Default)]
enum Scalar {
    #[default]
    Missing,
    /// This holds every integer of 32 bits exactly.
    Number(f64),
    Text(Zeroizing<String>),
}

impl Scalar {
    /// A whole number, which may be in quotes or have an exponent.
    fn integer(&self) -> Option<i64> {
        let number: f64 = match self {
            Self::Missing => 0.0,
            Self::Number(number) => *number,
            Self::Text(text) => text.parse().ok()?,
        };
        (number as i64 as f64 == number).then_some(number as i64)
    }

    fn id(&self, field: &'static str) -> Result<u32, Error> {
        let in_range = i64::from(i32::MIN)..=i64::from(u32::MAX);
        let id = self.integer().filter(|id| in_range.contains(id));
        id.map(|id| id as u32).ok_or(invalid(field, None))
    }

    /// A value of an enumeration, by its name or its number.
    fn one_of(&self, names: Names) -> Option<i32> {
        if let Self::Text(text) = self
            && let Some(number) = names.iter().position(|name| *name == **text)
        {
            return number.try_into().ok();
        }
        self.integer()?.try_into().ok()
    }

    fn bytes(&self, field: &'static str, id: Option<u32>) -> Result<Bytes, Error> {
        let text: &str = match self {
            Self::Missing => "",
            Self::Number(_) => return Err(invalid(field, id)),
            Self::Text(text) => text,
        };
        let mut bytes: Vec<u8> = alloc::vec![0; text.len()];
        let len = decode_base64(text, &mut bytes);
        let bytes = wiped(bytes);
        len.map(|len| bytes.slice(..len)).ok_or(invalid(field, id))
    }
}

impl<'de> Deserialize<'de> for Scalar {
    // A derived version would copy each string to a place that is not wiped.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ScalarVisitor)
    }
}

struct ScalarVisitor;

impl Visitor<'_> for ScalarVisitor {
    type Value = Scalar;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number or a string")
    }

    fn visit_unit<E>(self) -> Result<Scalar, E> {
        Ok(Scalar::Missing)
    }

    fn visit_i64<E>(self, number: i64) -> Result<Scalar, E> {
        Ok(Scalar::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Scalar, E> {
        Ok(Scalar::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Scalar, E> {
        Ok(Scalar::Number(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Scalar, E> {
        Ok(Scalar::Text(Zeroizing::new(text.into())))
    }
}
