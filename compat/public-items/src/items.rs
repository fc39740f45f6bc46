//! The facts about one crate's public items, as `public-api` renders them.

use std::collections::HashMap;
use std::path::Path;

use public_api::{Builder, PublicItem};
use serde_json::Value;

use crate::json::{item, path_of, read_json};
use crate::names::{HIDDEN, PublicNames};
use crate::{Facts, Result, unrendered};

/// Rustdoc lists impls of these, but users of stable Rust cannot name them.
const UNSTABLE_TRAITS: [&str; 4] =
    ["core::Freeze", "core::StructuralPartialEq", "core::TrivialClone", "core::UnsafeUnpin"];

pub fn facts(rustdoc_json: &Path, names: &PublicNames) -> Result<Facts> {
    let mut docs = read_json(rustdoc_json)?;
    names.shorten_paths(&mut docs);
    let shortened = rustdoc_json.with_extension("shortened");
    std::fs::write(&shortened, docs.to_string())?;
    // Other crates' blanket impls follow from the impls that are listed.
    let api = Builder::from_rustdoc_json(shortened).omit_blanket_impls(true).build()?;
    let by_id: HashMap<_, &PublicItem> = api.items().map(|each| (each.id(), each)).collect();

    let mut facts = Facts::new();
    for public in api.items() {
        let this = item(&docs, public.id().0);
        let mut line = public.to_string();
        if !is_promised(&docs, &this["inner"]["impl"]) {
            continue;
        }
        if let Some(parent) = public.parent_id()
            && let Some(block) = item(&docs, parent.0)["inner"].get("impl")
        {
            // A trait fixes the signatures of its methods, but not its types.
            let is_fixed = !block["trait"].is_null() && this["inner"]["assoc_type"].is_null();
            if is_fixed || !is_promised(&docs, block) {
                continue;
            }
            // The bounds of the block are the member's too.
            line = format!("{} {{ {line} }}", by_id[&parent]);
        }
        // A function may become `const`, so that is a fact of its own.
        line = line.replace("const fn ", "fn ");
        if let Some(target) = this["inner"].get("use").map(|used| path_of(&docs, used)) {
            if target == HIDDEN {
                return Err(format!(
                    "`{line}` cannot be guarded: make it public where it is defined"
                )
                .into());
            }
            line = format!("{line} = {target}");
        }
        facts.extend(unrendered::facts(&docs, this).iter().map(|fact| format!("{line} {fact}")));
        // An inherent block promises nothing but its members.
        if this["inner"].get("impl").is_none_or(|block| !block["trait"].is_null()) {
            facts.insert(line);
        }
    }
    Ok(facts)
}

/// Whether users can rely on an impl block.
fn is_promised(docs: &Value, block: &Value) -> bool {
    let trait_name = path_of(docs, &block["trait"]);
    block["is_negative"] != true
        && trait_name != HIDDEN
        && !UNSTABLE_TRAITS.contains(&trait_name.as_str())
        && path_of(docs, &block["for"]["resolved_path"]) != HIDDEN
}
