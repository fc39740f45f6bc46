//! The facts in a package's manifest: its features, its Rust version and its public dependencies.

use serde_json::Value;

use crate::Facts;
use crate::json::{elements, text};

pub fn facts(manifest: &Value, items: &Facts) -> Facts {
    let mut facts = Facts::from([format!("needs Rust {}", text(&manifest["rust_version"]))]);
    let features = &manifest["features"];
    for (feature, _) in features.as_object().into_iter().flatten() {
        facts.insert(format!("feature {feature}"));
        let mut turned_on = Facts::new();
        follow(features, feature, &mut turned_on);
        // Users see the features of `aead` and `gcm-siv` through re-exports.
        turned_on.retain(|other| {
            features.get(other).is_some()
                || other.starts_with("aead/")
                || other.starts_with("gcm-siv/")
        });
        facts.extend(turned_on.iter().map(|other| format!("feature {feature} turns on {other}")));
    }
    let is_third_party = |each: &&Value| each["kind"].is_null() && each["path"].is_null();
    // A type from another series of a dependency is another type, though it has the same name.
    for dependency in elements(&manifest["dependencies"]).filter(is_third_party) {
        let name = text(&dependency["name"]).replace('-', "_");
        let mut words = items.iter().flat_map(|item| item.split([' ', '<', '(', '&']));
        if words.any(|word| word.split("::").next() == Some(&name)) {
            facts.insert(format!("exposes {name} {}", series(&dependency["req"])));
        }
    }
    facts
}

fn follow(features: &Value, feature: &str, turned_on: &mut Facts) {
    for next in elements(&features[feature]).map(text) {
        if turned_on.insert(next.to_owned()) {
            follow(features, next, turned_on);
        }
    }
}

/// The part of a version, or of a requirement, that compatible releases share.
pub fn series(version: &Value) -> String {
    let version = text(version).trim_start_matches(['^', '=', '~']);
    let len = if version.starts_with("0.") { 2 } else { 1 };
    version.split('.').take(len).collect::<Vec<_>>().join(".")
}
