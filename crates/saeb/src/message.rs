//! A whole message's way through the sponge, and its tag.

use crate::Parameters;
use crate::duplex::{self, Duplex, Steps};
use aead::array::Array;
use aead::array::typenum::Unsigned;
use aead::inout::InOutBuf;
use cipher::{Block, BlockCipherEncBackend, BlockCipherEncrypt};
use mode_kit::secret::filled;
use mode_kit::sponge::Input;
use mode_kit::{SMALL_CPU, tag};

pub(crate) type Nonce<P> = Array<u8, <P as Parameters>::NonceSize>;
pub(crate) type Tag<P> = Array<u8, <P as Parameters>::TagSize>;

pub(crate) struct Message<'a, P: Parameters> {
    pub(crate) header: &'a [u8],
    pub(crate) nonce: &'a Nonce<P>,
    pub(crate) buffer: InOutBuf<'a, 'a, u8>,
}

/// The header, or else the nonce and the text.
#[derive(Clone, Copy)]
enum Part {
    Header,
    Text(Input),
}

/// Passes `message`, from its header on or else from `state`, and leaves the tag in `state`.
#[inline(always)]
pub(crate) fn run<C: BlockCipherEncrypt, P: Parameters, const HEADER: bool>(
    cipher: &C,
    state: &mut Block<C>,
    message: &mut Message<'_, P>,
    input: Input,
) {
    // A small CPU has one copy of the loop. A large one has one for each rate and direction, and
    // enters the cipher's back end only once.
    if const { SMALL_CPU } {
        if HEADER {
            shared_part(message, cipher, state, Part::Header);
        }
        shared_part(message, cipher, state, Part::Text(input));
    } else {
        duplex::run(cipher, state, Pass::<P, HEADER>(message, input));
    }
}

#[inline(never)]
fn shared_part<C: BlockCipherEncrypt, P: Parameters>(
    message: &mut Message<'_, P>,
    cipher: &C,
    state: &mut Block<C>,
    part: Part,
) {
    duplex::run(cipher, state, OnePart(message, part));
}

struct OnePart<'m, 'a, P: Parameters>(&'m mut Message<'a, P>, Part);

impl<P: Parameters> Steps for OnePart<'_, '_, P> {
    #[inline(always)]
    fn run<B: BlockCipherEncBackend>(self, sponge: &mut Duplex<'_, B>) {
        self.0.part(sponge, self.1);
    }
}

struct Pass<'m, 'a, P: Parameters, const HEADER: bool>(&'m mut Message<'a, P>, Input);

impl<P: Parameters, const HEADER: bool> Steps for Pass<'_, '_, P, HEADER> {
    #[inline(always)]
    fn run<B: BlockCipherEncBackend>(self, sponge: &mut Duplex<'_, B>) {
        let Self(message, input) = self;
        if HEADER {
            message.part(sponge, Part::Header);
        }
        match input {
            Input::Mixes => message.part(sponge, Part::Text(Input::Mixes)),
            Input::Replaces => message.part(sponge, Part::Text(Input::Replaces)),
        }
    }
}

impl<P: Parameters> Message<'_, P> {
    #[inline(always)]
    fn part<B: BlockCipherEncBackend>(&mut self, sponge: &mut Duplex<'_, B>, part: Part) {
        let (rate, data) = if matches!(part, Part::Header) {
            *sponge.state = filled(0);
            (P::HEADER_RATE, self.header.into())
        } else {
            sponge.take_nonce(self.nonce);
            (P::MESSAGE_RATE, self.buffer.reborrow().into())
        };
        let replaces = matches!(part, Part::Text(Input::Replaces));
        sponge.take_in(rate, data, if replaces { Input::Replaces } else { Input::Mixes });
    }
}

#[inline(always)]
pub(crate) fn tag_matches<P: Parameters>(state: &[u8], received: &Tag<P>) -> bool {
    let computed: Option<&Tag<P>> = state.get(..P::TagSize::USIZE).and_then(Array::slice_as_array);
    computed.is_some_and(|computed| tag::matches(computed, received))
}
