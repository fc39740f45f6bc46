//! The `aead` traits as the macros write them, around a toy mode.

use aead::consts::{U1, U2};
use aead::inout::InOutBuf;
use aead::{AeadCore, AeadInOut, Buffer, Error, Nonce, Result, Tag, TagPosition};
use mode_kit::LengthLimits;
use mode_kit::buffer::verify;

/// XORs the key and the nonce into each byte. Its tag is two sums.
struct Toy<const KEY: u8>;

impl<const KEY: u8> Toy<KEY> {
    fn crypt(nonce: &Nonce<Self>, mut buffer: InOutBuf<'_, '_, u8>) {
        buffer.xor_in2out(&vec![KEY ^ nonce[0]; buffer.len()]);
    }

    fn tag(associated_data: &[u8], message: &[u8]) -> Tag<Self> {
        [associated_data, message].map(|bytes| bytes.iter().sum()).into()
    }

    fn seal(&self, nonce: &Nonce<Self>, data: &[u8], buffer: InOutBuf<'_, '_, u8>) -> Tag<Self> {
        let tag = Self::tag(data, buffer.get_in());
        Self::crypt(nonce, buffer);
        tag
    }

    fn open(
        &self,
        nonce: &Nonce<Self>,
        data: &[u8],
        mut buffer: InOutBuf<'_, '_, u8>,
        tag: &Tag<Self>,
    ) -> Result<()> {
        Self::crypt(nonce, buffer.reborrow());
        verify(&Self::tag(data, buffer.get_out()), tag, buffer, |plain| Self::crypt(nonce, plain))
    }
}

impl<const KEY: u8> LengthLimits for Toy<KEY> {
    const MAX_MESSAGE_LEN: u64 = 3;
    const MAX_ASSOCIATED_DATA_LEN: u64 = 2;
}

mode_kit::aead_traits!([const KEY: u8] Toy<KEY>, nonce: U1, tag: U2);
mode_kit::opaque_debug!([const KEY: u8] Toy<KEY>);

const TOY: Toy<0x10> = Toy;
const NONCE: [u8; 1] = [0x20];

/// A buffer that cannot grow beyond `room` bytes.
struct Bounded {
    bytes: Vec<u8>,
    room: usize,
}

impl AsRef<[u8]> for Bounded {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl AsMut<[u8]> for Bounded {
    fn as_mut(&mut self) -> &mut [u8] {
        &mut self.bytes
    }
}

impl Buffer for Bounded {
    fn extend_from_slice(&mut self, more: &[u8]) -> Result<()> {
        let fits = self.bytes.len() + more.len() <= self.room;
        fits.then(|| self.bytes.extend(more)).ok_or(Error)
    }

    fn truncate(&mut self, len: usize) {
        self.bytes.truncate(len);
    }
}

#[test]
fn the_tag_follows_the_ciphertext() {
    assert!(matches!(Toy::<0>::TAG_POSITION, TagPosition::Postfix));
    let mut buffer = Bounded { bytes: vec![1, 2, 3], room: 5 };
    TOY.encrypt_in_place(&NONCE.into(), &[4, 5], &mut buffer).unwrap();
    assert_eq!(buffer.bytes, [0x31, 0x32, 0x33, 9, 6]);
    assert!(TOY.decrypt_in_place(&NONCE.into(), &[4, 6], &mut buffer).is_err());
    TOY.decrypt_in_place(&NONCE.into(), &[4, 5], &mut buffer).unwrap();
    assert_eq!(buffer.bytes, [1, 2, 3]);
}

#[test]
fn a_tag_that_does_not_fit_leaves_the_message() {
    let mut buffer = Bounded { bytes: vec![1, 2, 3], room: 4 };
    assert!(TOY.encrypt_in_place(&NONCE.into(), &[4, 5], &mut buffer).is_err());
    assert_eq!(buffer.bytes, [1, 2, 3]);
}

#[test]
fn input_over_a_limit_is_refused_before_the_output_is_touched() {
    for (data, message) in [(&[0; 3][..], &[0; 1][..]), (&[], &[0; 4])] {
        let mut output = vec![7; message.len()];
        let buffer = InOutBuf::new(message, &mut output).unwrap();
        assert!(TOY.encrypt_inout_detached(&NONCE.into(), data, buffer).is_err());
        let buffer = InOutBuf::new(message, &mut output).unwrap();
        assert!(TOY.decrypt_inout_detached(&NONCE.into(), data, buffer, &[0; 2].into()).is_err());
        assert_eq!(output, vec![7; message.len()]);
    }
}

#[test]
fn debug_shows_only_the_name() {
    assert_eq!(format!("{TOY:?}"), "Toy { .. }");
}
