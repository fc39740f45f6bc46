//! The removals that CHANGELOG.md names for the next release.

/// An item or a feature that some packages no longer have.
pub struct Removal<'a> {
    packages: Vec<&'a str>,
    name: &'a str,
    is_feature: bool,
}

/// Reads the tables under "Unreleased". A row's first cell names packages, and its second what they
/// have lost, as in "`Item`, feature `name`".
pub fn removals(changelog: &str) -> Vec<Removal<'_>> {
    let unreleased = changelog.split("\n## ").filter(|section| section.starts_with("Unreleased"));
    let mut removals: Vec<Removal<'_>> = Vec::new();
    for row in unreleased.flat_map(str::lines) {
        let ["", packages, lost, ..] = row.split('|').collect::<Vec<&str>>()[..] else { continue };
        for entry in lost.split(',') {
            removals.extend(quoted(entry).map(|name| Removal {
                packages: quoted(packages).collect(),
                name,
                is_feature: entry.trim_start().starts_with("feature "),
            }));
        }
    }
    removals
}

fn quoted(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

impl Removal<'_> {
    /// Whether a released fact goes with this removal.
    pub fn covers(&self, fact: &str) -> bool {
        let (label, claim) = fact.split_once(": ").expect("a package before each fact");
        let (package, _version) = label.split_once(' ').expect("a version after the name");
        let mut words =
            claim.split(|letter: char| !letter.is_alphanumeric() && !"_-".contains(letter));
        // A feature takes with it the dependency of its name.
        let is_of_its_kind = self.is_feature == claim.starts_with("feature ");
        let is_its_dependency =
            claim.starts_with(&format!("exposes {} ", self.name.replace('-', "_")));
        self.packages.contains(&package)
            && (is_of_its_kind && words.any(|word| word == self.name)
                || self.is_feature && is_its_dependency)
    }
}

#[test]
fn a_removal_covers_only_its_own_name_kind_package_and_release() {
    let removals = removals(
        "# Changelog\n## Unreleased\n| `a`, `b` | `Old`, feature `x-y` | use `New` |\n## 0.1\n| `a` | `Older` | |",
    );
    let is_covered = |fact: &str| removals.iter().any(|removal| removal.covers(fact));
    for fact in ["a 0.1: pub enum a::Old", "b 0.1: feature x-y turns on z", "a 0.1: exposes x_y 1"]
    {
        assert!(is_covered(fact), "{fact}");
    }
    for fact in [
        "c 0.1: pub enum c::Old",
        "a 0.1: pub enum a::New",
        "a 0.1: pub enum a::Older",
        "a 0.1: feature Old",
    ] {
        assert!(!is_covered(fact), "{fact}");
    }
}
