//! The LFSRs, the permutation and MEM by themselves. The bulk operations are tested by `opp-mro`.

use mem_masking::lfsr::*;
use mem_masking::{Blake2b, InvalidTweak, Mem, Permutation, Tweak, TweakSpace, Xor};
use std::fmt::Debug;
use testkit::proptest::prelude::any;
use testkit::reference::{mem, words};
use testkit::{check_property, memory::bytes_after_drop, noise, vectors};

/// The exponents of the minimal polynomial of a sequence of bits, from the highest down.
fn berlekamp_massey(bits: &[bool]) -> Vec<usize> {
    let mut current = vec![false; bits.len() + 1];
    current[0] = true;
    let (mut previous, mut len, mut gap) = (current.clone(), 0, 0);
    for n in 0..bits.len() {
        gap += 1;
        if (0..=len).fold(false, |sum, i| sum ^ (current[i] & bits[n - i])) {
            let before = current.clone();
            current[gap..].iter_mut().zip(&previous).for_each(|(bit, other)| *bit ^= other);
            if 2 * len <= n {
                (len, previous, gap) = (n + 1 - len, before, 0);
            }
        }
    }
    (0..=len).filter(|&i| current[i]).map(|i| len - i).collect()
}

/// Checks one row against its `feedback`, and returns its minimal polynomial.
fn check_row<M, W, const N: usize>(bits: usize, feedback: fn(&[W; N]) -> W) -> Vec<usize>
where
    M: TweakSpace<Mask = [W; N]>,
    W: Copy + Debug + PartialEq + From<u8> + Into<u64>,
{
    let start: [W; N] = std::array::from_fn(|i| noise(1, N)[i].into());
    let masks: Vec<[W; N]> =
        std::iter::successors(Some(start), |x| Some(M::alpha(x))).take(20_000).collect();
    for pair in masks.windows(2) {
        assert_eq!((&pair[1][..N - 1], pair[1][N - 1]), (&pair[0][1..], feedback(&pair[0])));
    }
    for index in [0, 1, 2, bits, 2 * bits, 2 * bits + 1, 4095, 4096, 12_345, 19_999] {
        assert_eq!(M::seek(&start, index as u64), masks[index], "index {index}");
    }
    let far = M::seek(&M::seek(&start, 1 << 63), (1 << 63) - 2);
    assert_eq!(M::seek(&start, u64::MAX), M::alpha(&far));

    let sequence: Vec<bool> = masks[..2 * bits].iter().map(|x| x[0].into() & 1 == 1).collect();
    let polynomial = berlekamp_massey(&sequence);
    assert_eq!((polynomial[0], M::DEGREE), (bits, bits));
    assert!(polynomial[1..].iter().copied().eq(M::LOWER_TERMS.iter().map(|&term| term.into())));
    polynomial
}

#[test]
fn each_row_is_the_papers_has_full_degree_and_seeks_as_it_steps() {
    check_row::<Lfsr128w8, _, _>(128, |x| x[0].rotate_left(1) ^ (x[9] >> 1) ^ (x[10] << 1));
    check_row::<Lfsr128w32And, _, _>(128, |x| x[0].rotate_left(1) ^ (x[1] & 31) ^ (x[2] & 127));
    check_row::<Lfsr128w32, _, _>(128, |x| x[0].rotate_left(5) ^ x[1] ^ (x[1] << 13));
    check_row::<Lfsr128w64, _, _>(128, |x| x[0].rotate_left(11) ^ x[1] ^ (x[1] << 13));
    check_row::<Lfsr256w32, _, _>(256, |x| x[0].rotate_left(17) ^ x[5] ^ (x[5] >> 13));
    check_row::<Lfsr256w64, _, _>(256, |x| x[0].rotate_left(3) ^ (x[3] >> 5));
    check_row::<Lfsr512w64, _, _>(512, |x| x[0].rotate_left(29) ^ (x[1] << 9));
    check_row::<Lfsr800w32, _, _>(800, |x| x[0].rotate_left(25) ^ x[21] ^ (x[21] >> 13));
    check_row::<Lfsr1024w8, _, _>(1024, |x| x[0].rotate_left(1) ^ x[125] ^ (x[125] >> 5));
    check_row::<Lfsr1600w32, _, _>(1600, |x| x[0].rotate_left(3) ^ (x[23] >> 3));
    check_row::<Lfsr1600w64Rot55, _, _>(1600, |x| x[0].rotate_left(55) ^ x[21] ^ (x[21] << 21));
    check_row::<Lfsr1600w64Rot15, _, _>(1600, |x| x[0].rotate_left(15) ^ x[23] ^ (x[23] << 23));

    let printed = check_row::<Lfsr512w32, _, _>(512, |x| x[0].rotate_left(5) ^ (x[3] >> 7));
    assert_eq!(printed, [512, 335, 201, 67, 0]);
    let printed = check_row::<Lfsr1024w64, _, _>(1024, |x| x[0].rotate_left(53) ^ (x[5] << 13));
    assert_eq!(printed, [1024, 901, 695, 572, 409, 366, 203, 163, 0]);
}

/// The exponents of x^`decimal` modulo the minimal polynomial of `M`.
fn power_of_x<M: TweakSpace>(decimal: &str) -> Vec<usize> {
    let mut digits: Vec<u8> = decimal.bytes().map(|digit| digit - b'0').collect();
    let mut bits = vec![];
    while digits.iter().any(|&digit| digit > 0) {
        bits.push(digits.iter_mut().fold(0, |carry, digit| {
            let value = 10 * carry + *digit;
            *digit = value / 2;
            value % 2
        }));
    }
    bits.into_iter().rev().fold(vec![0], |power, bit| {
        let mut square = vec![false; 2 * M::DEGREE];
        power.into_iter().for_each(|exponent| square[2 * exponent + usize::from(bit)] = true);
        for exponent in (0..M::DEGREE).rev() {
            if square[M::DEGREE + exponent] {
                M::LOWER_TERMS
                    .iter()
                    .for_each(|&term| square[exponent + usize::from(term)] ^= true);
            }
        }
        (0..M::DEGREE).filter(|&exponent| square[exponent]).collect()
    })
}

#[test]
fn the_papers_logarithms_are_right() {
    assert_eq!(power_of_x::<Lfsr512w32>("512"), [0, 67, 201, 335]);
    let rows = vectors::published("mem-logs");
    assert!(matches!(rows.len(), 0 | 4));
    for row in rows {
        let power = match row[0].as_str() {
            "512" => power_of_x::<Lfsr512w32>(&row[2]),
            _ => power_of_x::<Lfsr1024w64>(&row[2]),
        };
        assert_eq!(power, if row[1] == "x+1" { vec![0, 1] } else { vec![0, 1, 2] });
    }
}

fn block(bytes: &[u8]) -> [u64; 16] {
    words(bytes).try_into().unwrap()
}

#[test]
fn the_permutation_is_the_references_and_its_inverse_undoes_it() {
    fn check<const R: usize>(bytes: &[u8]) {
        let mut state = block(bytes);
        Blake2b::<R>::permute(&mut state);
        assert_eq!(state, block(&mem::permute(R, bytes)));
        Blake2b::<R>::invert(&mut state);
        assert_eq!(state, block(bytes));
    }
    check_property(64, any::<u64>(), |seed| {
        for check in [check::<0>, check::<1>, check::<4>, check::<6>, check::<12>] {
            check(&noise(seed, 128));
        }
    });
}

#[test]
fn mem_equals_the_reference_at_every_class() {
    let (key, nonce, input) = (noise(1, 32), noise(2, 16), noise(3, 128));
    let reference = mem::Tweakable::new(4, &key, &nonce, 128 * 3000);
    let mut start = block(&[&nonce[..], &[0; 80], &key].concat());
    start[10..12].copy_from_slice(&[4, 256]);
    let cipher = Mem::<Blake2b<4>, Lfsr1024w64>::new(&start).clone();
    for (i, class) in [0, 1, 3000].into_iter().flat_map(|i| (0..8).map(move |class| (i, class))) {
        let tweak = Tweak { i, j: class % 4, k: class / 4 };
        let mut state = block(&input);
        cipher.encrypt(tweak, &mut state).unwrap();
        assert_eq!(
            state,
            block(&reference.encrypt(i as usize, tweak.j.into(), tweak.k.into(), &input))
        );
        if tweak != Tweak::default() {
            cipher.decrypt(tweak, &mut state).unwrap();
            assert_eq!(state, block(&input));
        }
    }
    #[cfg(feature = "zeroize")]
    let _: &dyn mode_kit::zeroize::ZeroizeOnDrop = &cipher;
    assert!(bytes_after_drop(cipher).iter().all(|&byte| byte == 0));
}

#[test]
fn unproven_tweaks_are_refused() {
    /// A stand-in of another width. It is a permutation, if a useless one.
    enum Toy {}
    impl Permutation for Toy {
        type State = [u64; 2];
        fn permute(state: &mut [u64; 2]) {
            *state = state.xor(&[1, 2]);
        }
        fn invert(state: &mut [u64; 2]) {
            Self::permute(state);
        }
    }
    let tweak = |j, k| Tweak { i: 0, j, k };

    let (cipher, mut state) = (Mem::<Blake2b<4>, Lfsr1024w64>::new(&[1; 16]), [9; 16]);
    for tweak in [tweak(4, 0), tweak(0, 2)] {
        assert_eq!(cipher.encrypt(tweak, &mut state), Err(InvalidTweak));
        assert_eq!(cipher.decrypt(tweak, &mut state), Err(InvalidTweak));
    }
    assert_eq!(cipher.decrypt(tweak(0, 0), &mut state), Err(InvalidTweak));
    assert_eq!(state, [9; 16]);

    let (cipher, mut state) = (Mem::<Toy, Lfsr128w64>::new(&[3, 4]), [9; 2]);
    assert_eq!(cipher.encrypt(tweak(1, 0), &mut state), Err(InvalidTweak));
    assert_eq!(cipher.encrypt(tweak(0, 1), &mut state), Err(InvalidTweak));
    assert_eq!(cipher.encrypt(Tweak { i: u64::MAX, j: 0, k: 0 }, &mut state), Ok(()));
}
