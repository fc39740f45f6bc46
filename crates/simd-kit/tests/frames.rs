//! The scrub of frames that an entry calls.
#![cfg(all(feature = "zeroize", target_arch = "x86_64", not(miri)))]
#![allow(unsafe_code)]

use simd_kit::{Depth, enter_portable, is_optimised, scrubbed};
use std::hint::black_box;

const SECRET: u64 = 0x5ec2_e75e_c2e7_5ec2;

/// Fills a deep frame with the secret, and gives the address of its lowest word.
#[inline(always)]
fn plant() -> usize {
    let mut words = [SECRET; 2048];
    black_box(&mut words).as_ptr().addr()
}

#[inline(always)]
fn dead_word(address: usize) -> u64 {
    let word;
    // SAFETY: the address is in this thread's stack, which stays mapped.
    unsafe { std::arch::asm!("mov {}, [{}]", out(reg) word, in(reg) address) };
    word
}

#[inline(never)]
fn unmeasured() -> usize {
    plant()
}

#[test]
fn generic_code_knows_how_it_was_compiled() {
    struct Here;
    assert_eq!(is_optimised::<Here>(), !cfg!(unoptimised));
}

#[test]
fn a_measured_frame_is_scrubbed_and_an_unmeasured_one_only_if_unoptimised() {
    let expected = if cfg!(unoptimised) { 0 } else { SECRET };
    assert_eq!(dead_word(enter_portable(|_| unmeasured())), expected);
    #[expect(clippy::redundant_closure, reason = "only a closure is sure to be inlined")]
    let measured = enter_portable(|frames| {
        let address = frames.cpu().apart(
            #[inline(always)]
            || plant(),
        );
        // A shallower frame that comes later must not raise the floor.
        frames.cpu().apart(|| ());
        address
    });
    assert_eq!(dead_word(measured), 0);
}

#[test]
fn the_greatest_depth_covers_an_unmeasured_frame() {
    assert_eq!(dead_word(scrubbed(Depth::SMALL_SET_UP, unmeasured)), 0);
    let covered = enter_portable(|frames| {
        frames.cover(Depth::SMALL_SET_UP);
        frames.cover(Depth::BLOCK_CIPHER);
        unmeasured()
    });
    assert_eq!(dead_word(covered), 0);
}
