//! Stands for `scrub.rs` without the feature `zeroize`. It takes no room and does nothing.

use crate::depth::Depth;
use core::marker::PhantomData;

pub(crate) struct Guard;

impl Guard {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self
    }

    #[inline(always)]
    pub(crate) fn frames(&self) -> Frames<'_> {
        Frames(PhantomData)
    }
}

/// With `zeroize`, the record of how much stack one entry has used.
#[derive(Clone, Copy)]
pub struct Frames<'a>(PhantomData<&'a Guard>);

impl Frames<'_> {
    #[inline(always)]
    pub(crate) fn measure(self) {}

    /// With `zeroize`, records that code runs which needs this much more stack.
    #[inline(always)]
    pub fn cover(self, _: Depth) {}
}
