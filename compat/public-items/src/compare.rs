//! Checks that every released fact still holds.

use std::collections::BTreeSet;

use crate::{Result, WITH_FEATURES, read};

pub fn files(released: &str, allowed: &str, today: &str) -> Result<()> {
    let (released, allowed, today) = (read(released)?, read(allowed)?, read(today)?);
    let (released, today) = (lines(&released), lines(&today));
    if released.is_empty() {
        return Err("the list of released facts is empty".into());
    }
    let allowances: Vec<(&str, &str)> = lines(&allowed)
        .into_iter()
        .map(|line| line.split_once(" => ").ok_or(format!("`{line}` is not `OLD => NEW`")))
        .collect::<std::result::Result<_, _>>()?;

    // An item may stop needing a feature.
    let holds =
        |fact: &str| today.contains(fact) || today.contains(fact.trim_end_matches(WITH_FEATURES));
    let is_allowed =
        |fact: &str| allowances.iter().any(|(old, new)| holds(&fact.replace(old, new)));
    let lost: Vec<_> = released.iter().filter(|fact| !holds(fact) && !is_allowed(fact)).collect();
    for fact in &lost {
        eprintln!("removed or changed: {fact}");
    }
    if !lost.is_empty() {
        let count = lost.len();
        return Err(format!(
            "released facts lost: {count}; `scripts/public-items --list` prints today's"
        )
        .into());
    }
    println!("all {} released facts hold", released.len());
    Ok(())
}

fn lines(text: &str) -> BTreeSet<&str> {
    text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect()
}
