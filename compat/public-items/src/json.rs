//! Reads untyped JSON. A field that a later format drops reads as empty, which loses a released
//! fact and so fails the check.

use std::path::Path;

use serde_json::Value;

use crate::{Result, read};

pub fn read_json(path: &Path) -> Result<Value> {
    Ok(serde_json::from_str(&read(path)?)?)
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn elements(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// The item of a crate's rustdoc JSON that has the given id.
pub fn item(docs: &Value, id: impl ToString) -> &Value {
    &docs["index"][id.to_string()]
}

/// The path of the item that a type, a bound or a `use` refers to.
pub fn path_of(docs: &Value, reference: &Value) -> String {
    let path = &docs["paths"][reference["id"].to_string()]["path"];
    elements(path).map(text).collect::<Vec<_>>().join("::")
}
