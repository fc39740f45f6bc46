//! Finds the packages in a folder that `scripts/public-items` has filled.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::json::{elements, read_json, text};
use crate::{Result, manifest};

pub struct Package {
    /// The package's entry in the output of `cargo metadata`.
    pub manifest: Value,
    pub crate_name: String,
    /// Rustdoc's JSON under `--no-default-features`.
    pub without_features: PathBuf,
    /// Rustdoc's JSON under `--all-features`.
    pub with_features: PathBuf,
}

impl Package {
    /// The packages of one workspace that were documented.
    pub fn all_in(folder: &Path) -> Result<Vec<Self>> {
        let metadata = read_json(&folder.join("metadata.json"))?;
        let packages = elements(&metadata["packages"]).map(|manifest| {
            let crate_name = text(&manifest["name"]).replace('-', "_");
            Self {
                manifest: manifest.clone(),
                without_features: folder.join(format!("no-default-features/{crate_name}.json")),
                with_features: folder.join(format!("all-features/{crate_name}.json")),
                crate_name,
            }
        });
        Ok(packages.filter(|package| package.with_features.exists()).collect())
    }

    /// Two stand-ins share a name, so the label has the version too.
    pub fn label(&self) -> String {
        format!("{} {}", text(&self.manifest["name"]), manifest::series(&self.manifest["version"]))
    }
}
