//! Finds the tag in a sealed message, on the side where the cipher puts it.
//!
//! Both functions return the ciphertext and the tag, and panic if there is no room for a tag.

use aead::array::typenum::Unsigned;
use aead::{AeadCore, Tag, TagPosition};

#[inline]
pub(crate) fn split<A: AeadCore>(sealed: &[u8]) -> (&[u8], &Tag<A>) {
    let (ciphertext, tag) = match A::TAG_POSITION {
        TagPosition::Postfix => sealed.split_at(sealed.len() - A::TagSize::USIZE),
        TagPosition::Prefix => swap(sealed.split_at(A::TagSize::USIZE)),
    };
    (ciphertext, tag.try_into().expect("it was cut to the tag's size"))
}

#[inline]
pub(crate) fn split_mut<A: AeadCore>(sealed: &mut [u8]) -> (&mut [u8], &mut Tag<A>) {
    let (ciphertext, tag) = match A::TAG_POSITION {
        TagPosition::Postfix => sealed.split_at_mut(sealed.len() - A::TagSize::USIZE),
        TagPosition::Prefix => swap(sealed.split_at_mut(A::TagSize::USIZE)),
    };
    (ciphertext, tag.try_into().expect("it was cut to the tag's size"))
}

fn swap<T>((first, second): (T, T)) -> (T, T) {
    (second, first)
}
