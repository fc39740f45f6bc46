//! The tag check, the failure rule, the limits and the sponge, without a cipher around them.

use aead::array::Array;
use aead::consts::U15;
use aead::inout::InOutBuf;
use mode_kit::buffer::{take, verify, xor_front};
use mode_kit::passage::Passage;
use mode_kit::secret::{Scratch, filled};
use mode_kit::simd::{Soft, Vector};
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
    assert!(
        verify(&mut { good }, &good, (&mut buffer[..]).into(), reseal).is_ok() && buffer == [5; 20]
    );
    assert!(
        verify(&mut { good }, &bad, (&mut buffer[..]).into(), reseal).is_err() && buffer == [9; 20]
    );
    let two = InOutBuf::new(&[5; 20], &mut buffer).unwrap();
    assert!(verify(&mut { good }, &bad, two, reseal).is_err() && buffer == [0; 20]);
}

#[test]
fn buffers_are_taken_from_the_front() {
    let (input, mut output): ([u8; 30], _) = (std::array::from_fn(|at| at as u8), [0; 30]);
    let mut buffer = InOutBuf::new(&input, &mut output).unwrap();
    assert_eq!(take(&mut buffer, 2).get_in(), [0, 1]);
    (0..2).for_each(|_| xor_front(&mut buffer, Soft::constant((), u128::MAX)));
    assert!(take(&mut buffer, 1).is_empty());
    assert!((2..30).all(|at| output[at] == !input[at]));

    let mut passage = Passage::from(InOutBuf::new(&input, &mut output).unwrap());
    assert_eq!(passage.take(3).input(), [0, 1, 2]);
    let mut rest = passage.into_buffer().unwrap();
    assert_eq!((rest.get_in()[0], rest.get_out()[0], rest.len()), (3, !3, 27));
    assert!(Passage::from(&input[..]).into_buffer().is_none());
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
    assert_eq!(names, ["portable", "avx2", "vaes", "avx512", "neon"]);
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

/// Wrong lengths must not reach the vector instructions, which read 16 bytes of each.
#[test]
fn merging_stops_at_the_shortest_slice() {
    for (state_len, given_len, kept_len) in [(15, 16, 16), (16, 15, 16), (16, 16, 15)] {
        let mut state = [1; 16];
        mode_kit::simd::merge(
            &mut state[..state_len],
            &[2; 16][..given_len],
            Some(&[0; 16][..kept_len]),
        );
        assert_eq!((state[14], state[15]), (2, 1));
    }
}

#[test]
fn scratch_memory_starts_as_zeros_and_keeps_what_is_written() {
    let mut scratch = Scratch::<32, 3>::new();
    assert!(scratch.first(0).is_empty());
    assert_eq!(scratch.first(1), [[0; 32]]);
    scratch.first(2).fill([7; 32]);
    assert_eq!(scratch.first(1), [[7; 32]]);
    assert_eq!(scratch.first(4), [[7; 32], [7; 32], [0; 32]]);
    assert_eq!(*scratch.all(), [[7; 32], [7; 32], [0; 32]]);
}
