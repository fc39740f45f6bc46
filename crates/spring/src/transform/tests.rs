//! No element overflows: the bound is derived by running the transform on bounds, the rules for
//! those are checked on all inputs, and the real transform is run at the extremes.

extern crate std;

use super::*;
use mode_kit::Backend;
use mode_kit::simd::{Kernel, MixedEngine};
use std::vec::Vec;

const MAX_VALUE: i16 = MAX_FACTOR * MAX_FACTOR;
const MAX_REDUCIBLE: i32 = 32_639;

/// The largest magnitude that a row can hold.
#[derive(Clone, Copy)]
struct Bound(i32);

fn fits(bound: i32) -> Bound {
    assert!(bound <= i16::MAX.into(), "{bound} overflows");
    Bound(bound)
}

impl Residues for Bound {
    fn plus(self, other: Self) -> Self {
        fits(self.0 + other.0)
    }
    fn minus(self, other: Self) -> Self {
        self.plus(other)
    }
    fn scale(self, factor: i16) -> Self {
        fits(self.0 * i32::from(factor.abs()))
    }
    fn times(self, _: Factors) -> Self {
        Bound(129 + self.0 / 512)
    }
    fn reduce(self) -> Self {
        assert!(self.0 <= MAX_REDUCIBLE);
        Bound(129)
    }
    fn transpose(rows: &[Self; 8]) -> [Self; 8] {
        [Bound(rows.iter().map(|row| row.0).max().unwrap()); 8]
    }
}

#[test]
fn no_element_can_overflow() {
    assert!(interpolate(&[Bound(MAX_VALUE.into()); 16]).iter().all(|bound| bound.0 <= 256));
}

#[test]
#[should_panic]
fn the_bounds_notice_larger_values() {
    interpolate(&[Bound(16_320); 16]);
}

fn engines() -> impl Iterator<Item = MixedEngine> {
    Backend::ALL.iter().filter_map(|&backend| MixedEngine::new(backend))
}

fn row<V: Vector>(token: V::Token, elements: &[i16]) -> Lanes<V> {
    Lanes(V::constant(
        token,
        elements.iter().rev().fold(0, |lane, &x| lane << 16 | u128::from(x as u16)),
    ))
}

fn elements<V: Vector>(row: Lanes<V>) -> [i32; 8] {
    let lane = u128::from_le_bytes(row.0.lane(V::LANES - 1).to_bytes());
    core::array::from_fn(|c| ((lane >> (16 * c)) as i16).into())
}

struct CheckReductions;

impl Kernel for CheckReductions {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self, token: V::Token) {
        for x in -i16::MAX..=i16::MAX {
            let (input, x) = (row::<V>(token, &[x; 8]), i32::from(x));
            let reduced = elements(input.reduce())[7];
            assert!(x.abs() > MAX_REDUCIBLE || (reduced.abs() <= 129 && (reduced - x) % 257 == 0));
            for factors in OMEGA.into_iter().chain(TWISTS) {
                let plain = elements(Lanes(V::constant(token, factors.plain)));
                for (product, factor) in elements(input.times(factors)).into_iter().zip(plain) {
                    assert!(product.abs() <= Bound(x.abs()).times(factors).0);
                    assert_eq!((product - x * factor) % 257, 0);
                }
            }
        }
    }
}

#[test]
fn the_reductions_keep_their_bounds_on_every_input() {
    engines().for_each(|engine| engine.run(CheckReductions));
}

struct Interpolate<'a>(&'a [i16]);

impl Kernel for Interpolate<'_> {
    type Output = Vec<i32>;

    #[inline(always)]
    fn run<V: Vector>(self, token: V::Token) -> Vec<i32> {
        let values = core::array::from_fn(|n| row::<V>(token, &self.0[8 * n..][..8]));
        interpolate(&values).into_iter().flat_map(elements).collect()
    }
}

#[test]
fn extreme_values_give_the_right_coefficients() {
    let powers: Vec<i64> = (0..256).map(|exponent| power_of_three(exponent).into()).collect();
    let factor = |k: usize, i: usize| powers[(256 - (2 * k + 1) * i % 256) % 256];
    // The signs that make each coefficient's sum largest, and every pattern of a Walsh function.
    let signs = |pattern: usize, k: usize| match pattern {
        0..128 => factor(k, pattern) > 0,
        _ => (pattern & (k | 128)).count_ones().is_multiple_of(2),
    };
    for pattern in 0..384 {
        let values: Vec<i16> =
            (0..128).map(|k| if signs(pattern, k) { MAX_VALUE } else { -MAX_VALUE }).collect();
        for engine in engines() {
            for (i, coefficient) in engine.run(Interpolate(&values)).into_iter().enumerate() {
                let sum: i64 = (0..128).map(|k| i64::from(values[k]) * factor(k, i)).sum();
                assert!(coefficient.abs() <= 256);
                assert_eq!((3 * i64::from(coefficient) - 255 * sum) % 257, 0);
            }
        }
    }
}
