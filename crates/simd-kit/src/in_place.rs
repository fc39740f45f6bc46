//! Building a large value where it is going to stay.
#![allow(unsafe_code)]

#[cfg(not(unoptimised))]
use core::mem::MaybeUninit;

/// The value of `blank` after `fill` has changed it.
///
/// Written with a local variable, that is built on the stack and then copied. The optimiser builds a
/// value straight in the caller's place only if a single call writes all of it, as here.
#[cfg(not(unoptimised))]
#[inline(always)]
pub fn built_in_place<T>(blank: impl FnOnce() -> T, fill: impl FnOnce(&mut T)) -> T {
    #[inline(never)]
    fn build<T>(place: &mut MaybeUninit<T>, blank: impl FnOnce() -> T, fill: impl FnOnce(&mut T)) {
        fill(place.write(blank()));
    }
    let mut place = MaybeUninit::uninit();
    build(&mut place, blank, fill);
    // SAFETY: `build` has written a value, and `fill` can only have replaced it by another.
    unsafe { place.assume_init() }
}

/// The value of `blank` after `fill` has changed it. Without the optimiser, a local variable makes
/// the fewest copies.
#[cfg(unoptimised)]
pub fn built_in_place<T>(blank: impl FnOnce() -> T, fill: impl FnOnce(&mut T)) -> T {
    let mut value = blank();
    fill(&mut value);
    value
}
