//! Lists what users of the packages can rely on, one fact a line, and compares two such lists.
//! `scripts/public-items` prepares the input.

mod changelog;
mod compare;
mod items;
mod json;
mod manifest;
mod names;
mod package;
mod unrendered;

use std::collections::BTreeSet;
use std::path::Path;
use std::process::ExitCode;

use names::PublicNames;
use package::Package;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Facts = BTreeSet<String>;

/// Ends a fact that holds with all features on, but not with none.
const WITH_FEATURES: &str = " (with features)";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let outcome = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["list", ref folders @ ..] => list(folders),
        ["compare", released, changelog, today] => compare::files(released, changelog, today),
        _ => Err("usage: public-items list FOLDER... | compare RELEASED CHANGELOG TODAY".into()),
    };
    outcome
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn list(folders: &[&str]) -> Result<()> {
    let mut packages = Vec::new();
    for folder in folders {
        packages.extend(Package::all_in(Path::new(folder))?);
    }
    packages.sort_by_key(Package::label);
    let names = PublicNames::of(&packages)?;
    for package in &packages {
        let mut facts = items::facts(&package.without_features, &names)?;
        let with_features = &items::facts(&package.with_features, &names)? - &facts;
        facts.extend(with_features.into_iter().map(|fact| fact + WITH_FEATURES));
        facts.extend(manifest::facts(&package.manifest, &facts));
        for fact in facts {
            println!("{}: {fact}", package.label());
        }
    }
    Ok(())
}

fn read(path: impl AsRef<Path>) -> Result<String> {
    let path = path.as_ref();
    Ok(std::fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))?)
}
