//! Names items so that a move between private modules, or the renaming of a hidden item, changes
//! no fact.

use std::collections::{BTreeMap, BTreeSet};

use public_api::Builder;
use serde_json::{Value, json};

use crate::Result;
use crate::json::{elements, read_json, text};
use crate::package::Package;

/// Stands for any item of ours that users cannot name.
pub const HIDDEN: &str = "{hidden}";

/// For each of our crates, the paths at which its public items are defined.
pub struct PublicNames(BTreeMap<String, BTreeSet<String>>);

impl PublicNames {
    pub fn of(packages: &[Package]) -> Result<Self> {
        let mut crates: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for package in packages {
            let docs = read_json(&package.with_features)?;
            let api = Builder::from_rustdoc_json(&package.with_features)
                .omit_blanket_impls(true)
                .build()?;
            let paths =
                api.items().map(|item| docs["paths"][item.id().0.to_string()]["path"].to_string());
            crates.entry(package.crate_name.clone()).or_default().extend(paths);
        }
        Ok(Self(crates))
    }

    /// Rewrites the table from which `public-api` names all but the crate's own public items.
    pub fn shorten_paths(&self, docs: &mut Value) {
        for (_, entry) in docs["paths"].as_object_mut().into_iter().flatten() {
            let path = &entry["path"];
            let ours = self.0.get(text(&path[0]));
            entry["path"] = if ours.is_some_and(|public| !public.contains(&path.to_string())) {
                json!([HIDDEN])
            } else {
                elements(path).take(1).chain(elements(path).skip(1).last()).cloned().collect()
            };
        }
    }
}
