//! Checks that every released fact still holds, unless the changelog names its removal.

use std::collections::BTreeSet;

use crate::{Result, WITH_FEATURES, changelog, read};

pub fn files(released: &str, changelog: &str, today: &str) -> Result<()> {
    let (released, changelog, today) = (read(released)?, read(changelog)?, read(today)?);
    let [released, today] = [released, today].map(|facts| without_private_fields(&facts));
    let (released, today) = (lines(&released), lines(&today));
    if released.is_empty() {
        return Err("the list of released facts is empty".into());
    }
    let removals = changelog::removals(&changelog);

    // An item may stop needing a feature.
    let holds =
        |fact: &str| today.contains(fact) || today.contains(fact.trim_end_matches(WITH_FEATURES));
    let is_named = |fact: &str| removals.iter().any(|removal| removal.covers(fact));
    let lost: Vec<_> = released.iter().filter(|fact| !holds(fact) && !is_named(fact)).collect();
    for fact in &lost {
        eprintln!("removed or changed: {fact}");
    }
    if !lost.is_empty() {
        let count = lost.len();
        return Err(format!(
            "released facts lost that CHANGELOG.md does not name: {count}; `scripts/public-items --list` prints today's"
        )
        .into());
    }
    println!("all {} released facts hold, or are named as removed", released.len());
    Ok(())
}

/// No user can tell whether private fields have names.
fn without_private_fields(facts: &str) -> String {
    let plain = |fact: &str| match fact.contains("pub struct ") {
        true => fact.replace("(_)", "").replace("(_, _)", "") + "\n",
        false => fact.to_owned() + "\n",
    };
    facts.lines().map(plain).collect()
}

fn lines(text: &str) -> BTreeSet<&str> {
    text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect()
}
