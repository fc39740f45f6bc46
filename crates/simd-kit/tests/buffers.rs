//! Walking through buffers.

use inout::InOutBuf;
use simd_kit::{Passage, Soft, Vector, merge, take, xor_front};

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

/// Wrong lengths must not reach the vector instructions, which read 16 bytes of each.
#[test]
fn merging_refuses_unequal_lengths() {
    for (state_len, given_len, kept_len) in [(15, 16, 16), (16, 15, 16), (16, 16, 15)] {
        let (given, kept) = (&[2; 16][..given_len], &[0; 16][..kept_len]);
        let merging = || merge(&mut [1; 16][..state_len], given, Some(kept));
        assert!(std::panic::catch_unwind(merging).is_err());
    }
}

#[test]
fn skipping_is_slicing() {
    let mut bytes = [1, 2, 3];
    for count in 0..=3 {
        assert_eq!(simd_kit::skip(&bytes, count), &[1, 2, 3][count..]);
        assert_eq!(simd_kit::skip_mut(&mut bytes, count), &[1, 2, 3][count..]);
    }
    assert!(std::panic::catch_unwind(|| simd_kit::skip(&[0; 3], 4).len()).is_err());
    assert!(std::panic::catch_unwind(|| simd_kit::skip_mut(&mut [0; 3], 4).len()).is_err());
}
