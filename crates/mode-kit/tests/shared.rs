//! The tag check, the failure rule, the limits and the sponge, without a cipher around them.

use aead::array::Array;
use aead::consts::U15;
use aead::inout::InOutBuf;
use mode_kit::buffer::{Passage, filled, verify};
use mode_kit::sponge::{Input, Sponge};
use mode_kit::{Backend, LengthLimits, tag};

#[test]
fn tags_match_only_if_every_bit_does() {
    let tag: Array<u8, U15> = Array::from_fn(|at| 37u8.wrapping_mul(at as u8));
    assert!(tag::matches(&tag, &tag.clone()));
    // Two flips too: differences must not cancel.
    for (first, second) in
        (0..120).flat_map(|first| (first..120).map(move |second| (first, second)))
    {
        let mut flips: Array<u8, U15> = filled(0);
        [first, second].iter().for_each(|bit| flips[bit / 8] |= 1 << (bit % 8));
        assert!(!tag::matches(&tag, &Array::from_fn(|at| tag[at] ^ flips[at])));
    }
}

#[test]
fn a_failure_reseals_one_buffer_and_zeroes_a_second() {
    let (good, bad): (Array<u8, U15>, _) = (filled(1), filled(2));
    let reseal = |buffer: InOutBuf<'_, '_, u8>| buffer.into_out().fill(9);
    let mut buffer = [5; 20];
    assert!(verify(&good, &good, (&mut buffer[..]).into(), reseal).is_ok() && buffer == [5; 20]);
    assert!(verify(&good, &bad, (&mut buffer[..]).into(), reseal).is_err() && buffer == [9; 20]);
    let two = InOutBuf::new(&[5; 20], &mut buffer).unwrap();
    assert!(verify(&good, &bad, two, reseal).is_err() && buffer == [0; 20]);
}

#[test]
fn limits_include_their_ends() {
    struct Limited;
    impl LengthLimits for Limited {
        const MAX_MESSAGE_LEN: u64 = 1 << 36;
        const MAX_ASSOCIATED_DATA_LEN: u64 = 5;
    }
    let fits = [(5, 1 << 36), (6, 0), (0, (1 << 36) + 1)]
        .map(|(a, m)| Limited::check_lengths(a, m).is_ok());
    assert_eq!(fits, [true, false, false]);
}

#[test]
fn back_ends_print_their_names() {
    let names: Vec<String> = Backend::ALL.iter().map(Backend::to_string).collect();
    assert_eq!(names, ["portable", "avx2", "vaes", "avx512", "neon", "sha3", "simd128"]);
}

/// Writes down each byte's place, and a bar for each permutation.
struct Log<const BYTEWISE: bool>(String);

impl<const BYTEWISE: bool> Sponge for Log<BYTEWISE> {
    const BYTEWISE: bool = BYTEWISE;

    fn permute(&mut self) {
        self.0.push('|');
    }

    fn exchange(&mut self, at: usize, mut piece: Passage<'_>, _: Input) {
        assert!(piece.output().is_some() && (!BYTEWISE || piece.len() == 1));
        self.0.extend((at..at + piece.len()).map(|at| at.to_string()));
    }
}

#[test]
fn a_sponge_permutes_only_when_more_data_comes() {
    fn log<const BYTEWISE: bool>(split: usize) -> (usize, String) {
        let (mut sponge, mut data) = (Log::<BYTEWISE>(String::new()), [0; 12]);
        let (front, back) = data.split_at_mut(split);
        let at = sponge.duplex(0, 3, InOutBuf::from(front).into(), Input::Mixes);
        (sponge.duplex(at, 3, InOutBuf::from(back).into(), Input::Mixes), sponge.0)
    }
    for result in (0..=12).flat_map(|split| [log::<false>(split), log::<true>(split)]) {
        assert_eq!(result, (3, "012|012|012|012".into()));
    }
}
