//! The one list of every AEAD type, for the tour, the benchmarks, the checks and the fuzzers.
#![no_std]

mod list;

pub use {gcm_siv, lae, opp_mro, plain_gcm, riv_aead, saeb};

/// Tests the example in the workspace's README.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
pub struct Readme;
