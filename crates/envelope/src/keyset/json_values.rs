//! The kinds of value in the JSON mapping of protocol buffers.

use super::error::Error;
use super::messages::Names;
use super::wiped::Wiped;
use crate::text::decode_base64;
use alloc::string::String;
use alloc::vec::Vec;
use bytes::Bytes;
use core::fmt;
use core::marker::PhantomData;
use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use serde_json_core::str::{EscapedStr, EscapedStringFragment};
use zeroize::Zeroizing;

pub(super) fn invalid(field: &'static str, id: Option<u32>) -> Error {
    Error::JsonValue { field, id }
}

/// Decodes base64 into memory that is wiped.
pub(super) fn bytes_of(text: &str) -> Option<Bytes> {
    let mut bytes = Wiped::zeros(text.len());
    let len = decode_base64(text, &mut bytes.0)?;
    Some(Bytes::from_owner(bytes).slice(..len))
}

/// The bytes of a key, from a string as it stands in the input. `serde_json` would undo its escapes
/// in a buffer that is not wiped.
pub(super) fn secret_bytes_of(value: &RawValue) -> Option<Bytes> {
    let escaped = value.get().strip_prefix('"')?.strip_suffix('"')?;
    if !escaped.contains('\\') {
        return bytes_of(escaped);
    }
    // No character is longer than its escape, so this never grows.
    let mut text = Zeroizing::new(String::with_capacity(escaped.len()));
    for fragment in EscapedStr(escaped).fragments() {
        match fragment.ok()? {
            EscapedStringFragment::NotEscaped(plain) => text.push_str(plain),
            EscapedStringFragment::Escaped(character) => text.push(character),
        }
    }
    bytes_of(&text)
}

/// An entry of a list, which is checked as soon as it has been read.
pub(super) trait Entry {
    type Checked;

    fn checked(self) -> Result<Self::Checked, Error>;
}

/// The entries of a list, or the first fault among them. None is kept after a fault, because an
/// empty entry has three bytes and would take far more in memory.
pub(super) struct List<T: Entry>(pub(super) Result<Vec<T::Checked>, Error>);

impl<'de, T: Entry + Deserialize<'de>> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self(Ok(Vec::new())))
    }
}

impl<'de, T: Entry + Deserialize<'de>> Visitor<'de> for List<T> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<S: SeqAccess<'de>>(mut self, mut entries: S) -> Result<Self, S::Error> {
        while let Some(Object(entry)) = entries.next_element::<Object<T>>()? {
            if let Ok(list) = &mut self.0 {
                match entry.checked() {
                    Ok(entry) => list.push(entry),
                    Err(error) => self.0 = Err(error),
                }
            }
        }
        Ok(self)
    }
}

/// A message in braces. A derived reader alone would also take a list of its fields' values.
pub(super) struct Object<T>(pub(super) T);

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
pub(super) enum Scalar {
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

    pub(super) fn id(&self, field: &'static str) -> Result<u32, Error> {
        let in_range = i64::from(i32::MIN)..=i64::from(u32::MAX);
        let id = self.integer().filter(|id| in_range.contains(id));
        id.map(|id| id as u32).ok_or(invalid(field, None))
    }

    /// A value of an enumeration, by its name or its number.
    pub(super) fn one_of(&self, names: Names) -> Option<i32> {
        if let Self::Text(text) = self
            && let Some(number) = names.iter().position(|name| *name == **text)
        {
            return number.try_into().ok();
        }
        self.integer()?.try_into().ok()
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
