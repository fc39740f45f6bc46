#![no_std]
#![doc = include_str!("../README.md")]

mod backend;
mod limits;

#[doc(hidden)]
pub mod buffer;
#[doc(hidden)]
pub mod passage;
#[doc(hidden)]
pub mod secret;
#[doc(hidden)]
pub mod simd;
#[doc(hidden)]
pub mod sponge;
#[doc(hidden)]
pub mod tag;
#[cfg(aead_valgrind)]
#[doc(hidden)]
pub mod valgrind;

pub use backend::{Backend, WithBackend};
pub use limits::LengthLimits;

/// Whether to choose the smallest code over the fastest.
#[doc(hidden)]
pub const SMALL_CPU: bool = !cfg!(target_pointer_width = "64");

/// Implements a `Debug` that shows only the type's name.
#[doc(hidden)]
#[macro_export]
macro_rules! opaque_debug {
    ([$($parameter:tt)*] $name:ident $($argument:tt)*) => {
        impl<$($parameter)*> ::core::fmt::Debug for $name $($argument)* {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    };
}
