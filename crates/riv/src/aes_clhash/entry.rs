//! The ways into a back end. Each runs in a frame of its own, which is scrubbed afterwards.

use super::instance::{self, Instance, Keys};
use crate::mode::{self, Block, Buffer, Functions, Inputs};
use aead::Result;
use aes::Aes128;
use aes_polyval::{Aes, Cipher, enter, enter_measured};
use core::any::Any;

/// Defines functions of the keys, the [`Inputs`] and the listed arguments. Each evaluates its body
/// on the keys' back end, with `f` as the [`Instance`]. With `short_if`, it gets a second, faster copy
/// for when that text and the inputs are short.
///
/// The two block lengths of the named types go through functions that are not generic, so their
/// kernels are compiled here and not in the user's crate.
macro_rules! entries {
    ($(fn $name:ident($($argument:ident: $type:ty),+) -> $output:ty $(, short_if: $text:ident)? = |$f:ident| $body:expr;)+) => {$(
        #[inline(always)]
        pub(super) fn $name<const M: usize>(keys: &Keys<M>, inputs: &Inputs<'_>, $($argument: $type),+) -> $output {
            #[inline(always)]
            fn any<const M: usize>(keys: &Keys<M>, inputs: &Inputs<'_>, $($argument: $type),+) -> $output {
                enter_measured!(keys.ke, $(longest: inputs.longest($text.len()),)? |aes, frames| {
                    let $f = &Instance::new(aes, &keys.kh, frames, *inputs);
                    $body
                })
            }
            #[inline(never)]
            fn riv1024(keys: &Keys<128>, inputs: &Inputs<'_>, $($argument: $type),+) -> $output {
                any(keys, inputs, $($argument),+)
            }
            #[inline(never)]
            fn riv256(keys: &Keys<32>, inputs: &Inputs<'_>, $($argument: $type),+) -> $output {
                any(keys, inputs, $($argument),+)
            }

            if const { M == 128 } {
                riv1024(same_keys(keys), inputs, $($argument),+)
            } else if const { M == 32 } {
                riv256(same_keys(keys), inputs, $($argument),+)
            } else {
                any(keys, inputs, $($argument),+)
            }
        }
    )+};
}

/// Names the block length of `keys`, where `M` is known to equal `NAMED`.
#[inline(always)]
fn same_keys<const M: usize, const NAMED: usize>(keys: &Keys<M>) -> &Keys<NAMED> {
    (keys as &dyn Any).downcast_ref().expect("the block lengths are equal")
}

entries! {
    fn seal(buffer: &mut Buffer<'_>) -> Block, short_if: buffer =
        |f| mode::seal(f, buffer.reborrow());
    fn open(buffer: &mut Buffer<'_>, tag: &Block) -> Result<()>, short_if: buffer =
        |f| mode::open(f, buffer.reborrow(), tag);
    fn open_and_release(buffer: &mut Buffer<'_>, tag: &Block) -> bool =
        |f| mode::open_and_release(f, buffer.reborrow(), tag);
    fn seal_two_pass(buffer: &mut Buffer<'_>) -> Block, short_if: buffer =
        |f| mode::seal_two_pass(f, buffer.reborrow());
    fn open_two_pass(buffer: &mut Buffer<'_>, tag: &Block) -> Result<()>, short_if: buffer =
        |f| mode::open_two_pass(f, buffer.reborrow(), tag);

    // These two and `stream` serve a user who takes the parts one at a time.
    fn prf(domain: u8, text: &[u8]) -> Block =
        |f| f.bytes(f.prf(domain, text));
    fn stream_then_prf(iv: &Block, buffer: &mut Buffer<'_>, domain: u8) -> Block =
        |f| f.bytes(f.stream_then_prf(f.load(iv), buffer.reborrow(), domain));
}

#[inline(never)]
pub(super) fn stream(ke: &Aes<Aes128>, iv: &Block, buffer: Buffer<'_>) {
    enter!(ke, |aes| instance::stream(&aes, aes.load(iv), buffer));
}
