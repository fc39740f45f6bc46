//! Leaks that the search must find, so that finding nothing elsewhere means something.

use super::search::{Finding, search};
use super::secrets;
use std::hint::black_box;

fn findings_of(leak: fn(&[u8; 16])) -> Vec<Finding> {
    search(16, &secrets::raw, &|key, recording| {
        let key: &[u8; 16] = key.try_into().expect("16 bytes");
        recording.record("planted", &mut || black_box(leak)(key));
    })
}

pub(super) fn assert_all_found() {
    assert!(findings_of(|key| _ = black_box(key)).is_empty(), "a clean call was reported");

    let copied = findings_of(|key| _ = black_box(*key));
    assert!(copied[0].names.contains("raw key") && copied[0].depths.len() >= 16);
    // A copy passes through a register, and nothing clears it.
    assert!(!copied[0].registers.is_empty());

    let disguised = findings_of(|key| _ = black_box(key[3].wrapping_mul(3)));
    assert!(disguised[0].names.is_empty() && !disguised[0].depths.is_empty());
}
