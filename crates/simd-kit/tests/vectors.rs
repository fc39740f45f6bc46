//! Every vector type does what plain integer code does.

use simd_kit::{Detected, Soft, Vector, merge};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Inputs with runs of equal and extreme bytes among the random ones.
fn input(seed: u64) -> [u8; 64] {
    let mut state = seed;
    std::array::from_fn(|_| {
        state = state.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(0x1405_7b7e_f767_814f);
        [(state >> 48) as u8, 0, 0xff, 0x7f][(state >> 62) as usize * (seed % 2) as usize]
    })
}

fn elements(bytes: &[u8], width: usize) -> Vec<u128> {
    let value =
        |bytes: &[u8]| bytes.iter().rev().fold(0, |value, &byte| value << 8 | u128::from(byte));
    bytes.chunks(width).map(value).collect()
}

#[inline(always)]
fn bytes<V: Vector>(vector: V) -> Vec<u8> {
    let mut bytes = vec![0; V::BYTES];
    vector.store(&mut bytes);
    bytes
}

fn carry_less(a: u128, b: u128) -> u128 {
    (0..64).filter(|bit| b >> bit & 1 == 1).fold(0, |sum, bit| sum ^ u128::from(a as u64) << bit)
}

#[inline(always)]
fn check<V: Vector>(token: V::Token, seed: u64) {
    let (x, y) = (&input(seed)[..V::BYTES], &input(seed + 1000)[..V::BYTES]);
    let (a, b) = (V::load(token, x), V::load(token, y));
    let same = |result: V, width: usize, operation: &dyn Fn(u128, u128) -> u128| {
        let pairs = elements(x, width).into_iter().zip(elements(y, width));
        let expected: Vec<u128> =
            pairs.map(|(a, b)| operation(a, b) & u128::MAX >> (128 - 8 * width)).collect();
        assert_eq!(elements(&bytes(result), width), expected);
    };
    same(a ^ b, 1, &|a, b| a ^ b);
    same(a & b, 1, &|a, b| a & b);
    same(a | b, 1, &|a, b| a | b);
    same(a.eq8(b), 1, &|a, b| if a == b { 0xff } else { 0 });
    same(a.add8_where(a, a.eq8(b)), 1, &|a, b| if a == b { 2 * a } else { a });
    for (sum, width) in [(a.add8(b), 1), (a.add16(b), 2), (a.add32(b), 4), (a.add64(b), 8)] {
        same(sum, width, &|a, b| a + b);
    }
    for (difference, width) in [(a.sub8(b), 1), (a.sub16(b), 2), (a.sub64(b), 8)] {
        same(difference, width, &u128::wrapping_sub);
    }
    same(a.mul_low16(b), 2, &|a, b| a * b);
    let small = b.shr16(1) & V::constant(token, u128::MAX / 0xff * 0x7f);
    same(a.mul_add8(small.sub8(V::constant(token, u128::MAX / 0xff * 64))), 2, &|a, b| {
        let product = |at: u32| (a >> at & 0xff) as i32 * ((b >> (at + 1) & 0x7f) as i32 - 64);
        (product(0) + product(8)) as u128
    });
    let odd = b | V::constant(token, u128::MAX / 0xffff);
    same(a.mul_high16(odd), 2, &|a, b| {
        ((i32::from(a as i16) * i32::from(b as i16 | 1)) >> 16) as u128
    });
    for count in [1, 5, 8, 15] {
        same(a.shl16(count), 2, &|a, _| a << count);
        same(a.shr16(count), 2, &|a, _| a >> count);
        same(a.shl64(4 * count), 8, &|a, _| a << (4 * count));
        same(a.shr64(4 * count), 8, &|a, _| a >> (4 * count));
        same(a.rotr64(4 * count), 8, &|a, _| (a as u64).rotate_right(4 * count).into());
    }
    for count in [5, 16, 24, 32, 63] {
        same(a.xor_rotr64(b, count), 8, &|a, b| ((a ^ b) as u64).rotate_right(count).into());
    }
    same(a.swap64(), 16, &|a, _| a.rotate_left(64));
    same(a.straddle64(b), 16, &|a, b| a >> 64 | b << 64);
    same(a.opaque(), 16, &|a, _| a);
    same(a.pinned(), 16, &|a, _| a);
    let words = x.chunks(16).zip(y.chunks(16)).flat_map(|(a, b)| elements(&[a, b].concat(), 2));
    assert_eq!(
        u128::from(a.signs16(b)),
        words.rev().fold(0, |signs, word| signs << 1 | word >> 15)
    );
    same(a.clmul::<false, false>(b), 16, &carry_less);
    same(a.clmul::<true, false>(b), 16, &|a, b| carry_less(a >> 64, b));
    same(a.clmul::<false, true>(b), 16, &|a, b| carry_less(a, b >> 64));
    same(a.clmul::<true, true>(b), 16, &|a, b| carry_less(a >> 64, b >> 64));
    same(a.shuffle8(b & V::constant(token, u128::MAX / 0x11)), 16, &|a, b| {
        u128::from_le_bytes(b.to_le_bytes().map(|index| a.to_le_bytes()[usize::from(index % 16)]))
    });
    for (halves, bits) in [(a.zip8(b), 8), (a.zip16(b), 16), (a.zip32(b), 32), (a.zip64(b), 64)] {
        for (half, start) in halves.into_iter().zip([0, 64]) {
            let pick = |value: u128, at: usize| value >> (start + at) & u128::MAX >> (128 - bits);
            let zip = |a, b| {
                (0..64)
                    .step_by(bits)
                    .map(|at| (pick(a, at) | pick(b, at) << bits) << (2 * at))
                    .sum()
            };
            same(half, 16, &zip);
        }
    }

    let lanes = elements(x, 16);
    assert_eq!(elements(&a.fold().to_bytes(), 16), [lanes.iter().fold(0, |sum, lane| sum ^ lane)]);
    assert_eq!(bytes(V::from_lanes([0, 1, 2, 3].map(|index| a.lane(index % V::LANES)))), x);
    same(V::splat(a.lane(0)), 16, &|_, _| lanes[0]);
    assert_eq!(bytes(V::widen(a.lane(0))), [&x[..16], &vec![0; V::BYTES - 16]].concat());
    let rows = [a, b, a ^ b, a.add8(b)];
    for (index, column) in V::transpose_lanes(rows).into_iter().enumerate() {
        let square = &rows[index / V::LANES * V::LANES..][..V::LANES];
        assert_eq!(
            bytes(column),
            square
                .iter()
                .flat_map(|row| row.lane(index % V::LANES).to_bytes())
                .collect::<Vec<u8>>()
        );
    }
    let long = [input(seed), input(seed + 1)].concat();
    for (len, start) in (0..=100).flat_map(|len| [0, 5, 16, 32, 96, 200].map(|start| (len, start)))
    {
        let padded: Vec<u8> =
            (start..start + V::BYTES).map(|at| *long[..len].get(at).unwrap_or(&0)).collect();
        assert_eq!(bytes(V::load_padded(token, &long[..len], start)), padded);

        // The bytes past `len` show a store that goes too far.
        let mut stored = long.clone();
        a.store_clipped(&mut stored[..len], start);
        let is_written = |at: &usize| (start..len.min(start + V::BYTES)).contains(at);
        let expected =
            (0..long.len()).map(|at| if is_written(&at) { x[at - start] } else { long[at] });
        assert_eq!(stored, expected.collect::<Vec<u8>>());
    }
    for len in 0..V::BYTES {
        let padded = [&x[..len], &vec![0; V::BYTES - len]].concat();
        assert_eq!(bytes(V::load_partial(token, &x[..len])), padded);
        let mut stored = vec![0; V::BYTES];
        a.store_partial(&mut stored[..len]);
        assert_eq!(stored, padded);
    }
}

/// Says whether this CPU has `V`.
fn check_if_present<V: Vector>() -> bool {
    let Some(detected) = Detected::<V>::new() else { return false };
    for seed in 0..if cfg!(miri) { 2 } else { 20 } {
        detected.enter(
            #[inline(always)]
            |cpu| check::<V>(cpu.token(), seed),
        );
    }
    // A partial access of a whole vector or more must not quietly do less.
    for len in [V::BYTES, V::BYTES + 1, 64, 65].into_iter().filter(|_| !cfg!(miri)) {
        let panics = |access: fn(V::Token, &mut [u8])| {
            let attempt = || detected.enter(|cpu| access(cpu.token(), &mut vec![0; len]));
            catch_unwind(AssertUnwindSafe(attempt)).is_err()
        };
        assert!(panics(|token, bytes| _ = V::load_partial(token, bytes)), "loading {len}");
        assert!(panics(|token, bytes| V::zero(token).store_partial(bytes)), "storing {len}");
    }
    true
}

#[test]
fn every_operation_on_every_vector_type() {
    use simd_kit::neon::{Neon, NeonAes, Quad, Sha3};
    use simd_kit::x86::{Avx2, Avx2Clmul, Avx512, Vaes, Xmm, Ymm, Zmm};
    assert!(check_if_present::<Soft>());
    check_if_present::<Xmm<Avx2Clmul>>();
    check_if_present::<Xmm<Avx512>>();
    check_if_present::<Ymm<Avx2>>();
    check_if_present::<Ymm<Avx2Clmul>>();
    check_if_present::<Ymm<Vaes>>();
    check_if_present::<Zmm<Avx512>>();
    check_if_present::<Quad<Neon>>();
    check_if_present::<Quad<NeonAes>>();
    check_if_present::<Quad<Sha3>>();
}

#[test]
fn merging_blocks_of_any_size() {
    for len in [8, 16, 32] {
        let (old, given, kept) = (&input(2)[..len], &input(4)[..len], &input(6)[..len]);
        let (mut mixed, mut replaced) = (old.to_vec(), old.to_vec());
        merge(&mut mixed, given, None);
        merge(&mut replaced, given, Some(kept));
        for at in 0..len {
            assert_eq!(mixed[at], old[at] ^ given[at]);
            assert_eq!(replaced[at], old[at] & kept[at] | given[at] & !kept[at]);
        }
    }
}
