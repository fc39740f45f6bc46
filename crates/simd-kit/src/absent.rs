//! The vector of a back end that a target or a primitive lacks.
//!
//! No value of it can exist, so code for it is checked but never compiled. That lets a primitive
//! list its back ends once for all targets.

use crate::token::{Sealed, Token};
use crate::vector::{AesVector, Vector};
use core::marker::PhantomData;
use core::ops::{BitAnd, BitOr, BitXor};

/// The token that is never detected.
#[derive(Clone, Copy)]
pub enum Never {}

impl Sealed for Never {}

impl Token for Never {
    #[inline(always)]
    fn detect() -> Option<Self> {
        None
    }

    #[inline(always)]
    fn call<R>(self, _: impl FnOnce() -> R) -> R {
        match self {}
    }
}

/// The vector that is never made. `T` lets it stand for a vector type that takes a token.
#[derive(Clone, Copy)]
pub struct Absent<T = Never>(Never, PhantomData<T>);

/// Defines methods from their signatures. Nothing can call them, since each needs an `Absent`.
macro_rules! uncallable {
    ($($($name:ident),+: $arguments:tt -> $output:ty;)+) => {
        $($(uncallable!($name $arguments -> $output);)+)+
    };
    ($name:ident ($($argument:ty)?) -> $output:ty) => {
        fn $name(self $(, _: $argument)?) -> $output {
            match self.0 {}
        }
    };
}

impl<T> BitXor for Absent<T> {
    type Output = Self;
    uncallable!(bitxor(Self) -> Self);
}

impl<T> BitAnd for Absent<T> {
    type Output = Self;
    uncallable!(bitand(Self) -> Self);
}

impl<T> BitOr for Absent<T> {
    type Output = Self;
    uncallable!(bitor(Self) -> Self);
}

impl<T: Copy> Vector for Absent<T> {
    type Token = Never;
    type Lane = Self;
    lanes!(1);

    single_lane!();
    uncallable! {
        token: () -> Never;
        store: (&mut [u8]) -> ();
        shuffle8, add8, sub8, eq8, mul_add8, add16, sub16, mul_low16, mul_high16: (Self) -> Self;
        add32, add64, sub64: (Self) -> Self;
        shl16, shr16, shl64, shr64: (u32) -> Self;
        signs16: (Self) -> u64;
        swap64: () -> Self;
        zip8, zip16, zip32, zip64: (Self) -> [Self; 2];
    }

    fn load(token: Never, _: &[u8]) -> Self {
        match token {}
    }

    fn constant(token: Never, _: u128) -> Self {
        match token {}
    }

    fn clmul<const HIGH: bool, const OTHER_HIGH: bool>(self, _: Self) -> Self {
        self
    }
}

impl<T: Copy> AesVector for Absent<T> {
    uncallable!(aes_first, aes_round, aes_last, aes_substitute: (Self) -> Self;);
}
