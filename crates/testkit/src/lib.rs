//! Plain reference code, the vector reader, and the battery that every type passes.
//!
//! | variable | effect |
//! |---|---|
//! | `AEAD_PUBLISHED_VECTORS` | the folder of other people's vectors; a missing file then fails |
//! | `AEAD_EMULATED` | fewer cases, no 64 GiB mappings and no watched buffers, for QEMU; Miri implies it |
//! | `AEAD_EXPECT_BACKENDS` | `prefix=backend` pairs, with commas: what `new` must choose for types so named |
//! | `AEAD_EXPECT_DIT` | `true` or `false`: whether the CPU must have Arm's DIT bit |

pub mod battery;
pub mod driver;
pub mod memory;
pub mod reference;
#[cfg(any(
    all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")),
    all(windows, target_arch = "x86_64")
))]
pub mod residue;
pub mod spec;
#[cfg(any(
    all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")),
    all(windows, target_arch = "x86_64")
))]
pub mod stack;
pub mod subject;
pub mod vectors;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
pub mod watch;

#[cfg(feature = "proptest")]
pub use proptest;

/// Whether the tests run under an emulator, Miri included.
pub fn emulated() -> bool {
    cfg!(miri) || std::env::var_os("AEAD_EMULATED").is_some()
}

/// The bytes (start + i) mod 251, as in the sweeps.
pub fn pattern(start: usize, len: usize) -> Vec<u8> {
    (start..start + len).map(|i| (i % 251) as u8).collect()
}

/// Bytes that look random and depend only on `seed`. The constants are those of SplitMix64.
pub fn noise(seed: u64, len: usize) -> Vec<u8> {
    let mut state = seed;
    let next_byte = || {
        state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        ((mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb) >> 56) as u8
    };
    std::iter::repeat_with(next_byte).take(len).collect()
}

/// Runs a property on the same `cases` values every time, and shrinks one that fails.
#[cfg(feature = "proptest")]
pub fn check_property<S>(cases: u32, strategy: S, property: impl Fn(S::Value))
where
    S: proptest::strategy::Strategy,
{
    use proptest::test_runner::{Config, RngSeed, TestRunner};
    let mut runner = TestRunner::new(Config {
        cases: if emulated() { cases.div_ceil(8) } else { cases },
        rng_seed: RngSeed::Fixed(8452),
        failure_persistence: None,
        ..Config::default()
    });
    let outcome = runner.run(&strategy, |value| {
        property(value);
        Ok(())
    });
    if let Err(failure) = outcome {
        panic!("{failure}");
    }
}

/// Puts types through the battery: `battery!(opp_mro: Opp4, Opp6);`. Each must be in [`spec`].
#[macro_export]
macro_rules! battery {
    ($home:ident: $($name:ident),+ $(,)?) => {$(
        #[allow(non_snake_case)]
        mod $name {
            $crate::battery!(@tests $home $name:
                generated_vectors, published_vectors, sweep, every_length, unaligned_buffers,
                random_cases, forgeries, short_input, length_limits, buffer_types, threads,
                backend_choice, debug_hides_the_key, guard_pages, no_allocation, wiped_on_drop,
                output_is_not_scratch);
        }
    )+};
    (@tests $home:ident $name:ident: $($test:ident),+) => {$(
        #[test]
        fn $test() {
            let subject = $crate::subject::Subject::of::<$home::$name>(stringify!($name));
            $crate::battery::$test(&subject);
        }
    )+};
}
