//! How generic code reaches kernels that were compiled in our crates.

use core::any::Any;

/// `candidate`, if it is a `Table`.
///
/// Generic code is compiled in the crate that names its types, which is the user's. A static is not
/// generic. So each mode keeps the functions of its built-in types in static tables, and their kernels
/// are compiled once, in our crate, where `[profile.dev.package."*"] opt-level = 3` reaches them.
///
/// The language has no way for generic code to name the static of its type, so this compares types,
/// which an optimised build does at compile time. Choose `candidate` with `if const`, so that a program
/// carries only the tables that it uses.
#[inline(always)]
pub fn precompiled<Table: Any>(candidate: &'static dyn Any) -> Option<&'static Table> {
    candidate.downcast_ref()
}
