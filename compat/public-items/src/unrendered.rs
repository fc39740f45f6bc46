//! The facts about an item that `public-api` leaves out, or that an addition can break.

use serde_json::Value;

use crate::json::{elements, item, path_of, text};
use crate::names::HIDDEN;

pub fn facts(docs: &Value, this: &Value) -> Vec<String> {
    let Some((kind, inner)) = this["inner"].as_object().and_then(|kinds| kinds.iter().next())
    else {
        return Vec::new();
    };
    let mut facts = defaults(docs, &inner["generics"]);
    facts.extend(match kind.as_str() {
        "constant" => Some(format!("= {}", constant(&inner["const"]))),
        "function" if inner["header"]["is_const"] == true => Some("is const".to_owned()),
        "struct" | "enum" | "variant" => all_members(docs, this, inner),
        "trait" => required_items(docs, inner),
        _ => None,
    });
    if inner["is_dyn_compatible"] == true {
        facts.push("is dyn-compatible".to_owned());
    }
    facts
}

fn constant(constant: &Value) -> &str {
    constant["value"].as_str().unwrap_or(text(&constant["expr"]))
}

/// Users can leave out a generic parameter that has a default.
fn defaults(docs: &Value, generics: &Value) -> Vec<String> {
    let default_of = |parameter: &Value| {
        let kind = &parameter["kind"];
        let default =
            kind.get("type").or(kind.get("const"))?.get("default").filter(|it| !it.is_null())?;
        Some(format!("defaults {} to {}", text(&parameter["name"]), outline(docs, default)))
    };
    elements(&generics["params"]).filter_map(default_of).collect()
}

/// The names and numbers in a type, in order. The library has no way to render a type by itself.
fn outline(docs: &Value, value: &Value) -> String {
    let parts: Vec<String> = match value {
        Value::Object(path) if path.contains_key("id") => {
            vec![path_of(docs, value), outline(docs, &value["args"])]
        }
        Value::Object(fields) => fields.values().map(|field| outline(docs, field)).collect(),
        Value::Array(values) => values.iter().map(|each| outline(docs, each)).collect(),
        _ => vec![text(value).to_owned()],
    };
    parts.join(" ").trim().to_owned()
}

/// Users can build or match an exhaustive type in full, so one more field or variant breaks them.
fn all_members(docs: &Value, this: &Value, inner: &Value) -> Option<String> {
    let kind = &inner["kind"];
    let shape = ["plain", "struct", "tuple"].iter().find_map(|key| kind.get(key)).unwrap_or(inner);
    let ids = shape.get("variants").or(shape.get("fields")).unwrap_or(shape);
    let is_open = shape["has_stripped_variants"] == true
        || shape["has_stripped_fields"] == true
        || elements(ids).any(Value::is_null)
        || elements(&this["attrs"]).any(|attribute| attribute == "non_exhaustive");
    let names: Vec<&str> = elements(ids).map(|id| text(&item(docs, id)["name"])).collect();
    (!is_open).then(|| format!("has only ({})", names.join(", ")))
}

/// Users can implement a trait that is not sealed, so one more required item breaks them.
fn required_items(docs: &Value, inner: &Value) -> Option<String> {
    let is_sealed = elements(&inner["bounds"])
        .any(|bound| path_of(docs, &bound["trait_bound"]["trait"]) == HIDDEN);
    let has_default = |member: &Value| {
        member["function"]["has_body"] == true
            || !member["assoc_const"]["value"].is_null()
            || !member["assoc_type"]["type"].is_null()
    };
    let members = elements(&inner["items"]).map(|id| item(docs, id));
    let mut names: Vec<&str> = members
        .filter(|each| !has_default(&each["inner"]))
        .map(|each| text(&each["name"]))
        .collect();
    names.sort_unstable();
    (!is_sealed).then(|| format!("requires only ({})", names.join(", ")))
}
