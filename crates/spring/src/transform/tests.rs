//! No element overflows: the bound is derived by running the transform on bounds, the rules for
//! those are checked on all inputs, and the real transform is run at the extremes.

extern crate std;

use super::*;
use crate::backends::Engine;
use mode_kit::Backend;
use mode_kit::enter;
use simd_kit::Cpu;
use std::vec::Vec;

const MAX_REDUCIBLE: i32 = MAX_INPUT as i32;
const MAX_COMPARABLE: i32 = 63 * 257;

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
    fn shift(self, count: u32) -> Self {
        fits(self.0 << count)
    }
    fn times(self, _: Factors) -> Self {
        Bound(129 + self.0 / 512)
    }
    fn reduce(self) -> Self {
        assert!(self.0 <= MAX_REDUCIBLE);
        Bound(129)
    }
    fn fold(self) -> Self {
        assert!(self.0 <= MAX_REDUCIBLE);
        Bound(129 + self.0 / 256)
    }
    fn in_upper_half(self, factor: i16) -> Self {
        assert!(self.0 * i32::from(factor.abs()) <= MAX_COMPARABLE);
        Bound(0)
    }
    fn transpose(rows: &[Self; 8]) -> [Self; 8] {
        [Bound(rows.iter().map(|row| row.0).max().unwrap()); 8]
    }
}

#[test]
fn no_element_can_overflow() {
    let inputs = [Bound(MAX_REDUCIBLE); 8];
    assert!(parities(&inputs, &inputs).iter().all(|bound| bound.0 == 0));
}

#[test]
#[should_panic]
fn the_bounds_notice_larger_values() {
    parities(&[Bound(0); 8], &[Bound(MAX_REDUCIBLE + 1); 8]);
}

fn engines() -> impl Iterator<Item = Engine> {
    Backend::ALL.iter().filter_map(|&backend| Engine::new(backend))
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

fn check_reductions<V: Vector>(cpu: Cpu<'_, V>) {
    let token = cpu.token();
    cpu.apart(
        #[inline(always)]
        || {
            for x in -i16::MAX..=i16::MAX {
                let (input, x) = (row::<V>(token, &[x; 8]), i32::from(x));
                let reduced = elements(input.reduce())[7];
                assert!(
                    x.abs() > MAX_REDUCIBLE || (reduced.abs() <= 129 && (reduced - x) % 257 == 0)
                );
                if x.abs() <= MAX_REDUCIBLE {
                    let folded = elements(input.fold())[7];
                    assert!(folded.abs() <= Bound(x.abs()).fold().0 && (folded - x) % 257 == 0);
                }
                for factor in (0..7).flat_map(|log| [1 << log, -1 << log]) {
                    let (product, top) =
                        (x * i32::from(factor), elements(input.in_upper_half(factor))[7]);
                    assert!(
                        product.abs() > MAX_COMPARABLE
                            || (top < 0) == (product.rem_euclid(257) > 128)
                    );
                }
                for factors in TWISTS {
                    let plain = elements(Lanes(V::constant(token, factors.plain)));
                    for (product, factor) in elements(input.times(factors)).into_iter().zip(plain) {
                        assert!(product.abs() <= Bound(x.abs()).times(factors).0);
                        assert_eq!((product - x * factor) % 257, 0);
                    }
                }
            }
        },
    );
}

#[test]
fn the_reductions_keep_their_bounds_on_every_input() {
    engines().for_each(|engine| enter!(engine, |cpu| check_reductions(cpu)));
}

fn parities_on<V: Vector>(cpu: Cpu<'_, V>, values: &[i16]) -> Vec<bool> {
    let half = |start: usize| {
        core::array::from_fn(|n| row::<V>(cpu.token(), &values[start + 8 * n..][..8]))
    };
    let rows = cpu.apart(
        #[inline(always)]
        || parities(&half(0), &half(64)),
    );
    rows.into_iter().flat_map(elements).rev().map(|top| top < 0).collect()
}

#[test]
fn extreme_values_give_the_right_parities() {
    let powers: Vec<i64> = (0..256).map(|exponent| power_of_three(exponent).into()).collect();
    // What input k adds to coefficient i. The sums reach the even ones, and the differences the odd.
    let factor = |k: usize, i: usize| {
        let (c, n, is_difference) = (k % 8, k / 8 % 8, k / 64);
        let exponent = 176 + 16 * n * is_difference + 255 * (EXCESS + (2 * c + 16 * n + 1) * i);
        if i % 2 == is_difference { powers[exponent % 256] } else { 0 }
    };
    // The signs that make each coefficient's sum largest, and every pattern of a Walsh function.
    let signs = |pattern: usize, k: usize| match pattern {
        0..128 => factor(k, pattern) > 0,
        _ => (pattern & (k | 128)).count_ones().is_multiple_of(2),
    };
    // The largest input, and the largest whose residue is the largest too.
    for (pattern, size) in
        (0..384).flat_map(|pattern| [(pattern, MAX_INPUT), (pattern, MAX_INPUT - 129)])
    {
        let values: Vec<i16> =
            (0..128).map(|k| if signs(pattern, k) { size } else { -size }).collect();
        let coefficient =
            |i: usize| (0..128).map(|k| i64::from(values[k]) * factor(k, i)).sum::<i64>();
        let expected: Vec<bool> =
            (0..128).map(|i| coefficient(i).rem_euclid(257) % 2 == 1).collect();
        engines().for_each(|engine| {
            let values = &values;
            assert_eq!(enter!(engine, |cpu| parities_on(cpu, values)), expected)
        });
    }
}
