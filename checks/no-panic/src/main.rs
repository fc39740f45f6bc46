//! The panic handler calls a function that does not exist. So this links only if the optimiser
//! has shown that no seal or open, on any back end, can reach it. It is never run.
#![no_std]
#![no_main]

use ::gcm_siv::aead::inout::InOutBuf;
use ::gcm_siv::aead::{AeadInOut, Nonce, Result, Tag};
use core::hint::black_box;

#[path = "../../../crates/catalog/src/list.rs"]
mod list;
use ::{gcm_siv, lae, opp_mro, riv_aead, saeb};

#[link(name = "c")]
unsafe extern "C" {
    safe fn sealing_or_opening_can_panic() -> !;
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    sealing_or_opening_can_panic()
}

fn seal_and_open<A: AeadInOut>(
    cipher: &A,
    nonce: &Nonce<A>,
    header: &[u8],
    mut buffer: InOutBuf<'_, '_, u8>,
    tag: &mut Tag<A>,
) -> Result<()> {
    #[cfg(feature = "plant")]
    black_box(header[3]);
    cipher.decrypt_inout_detached(nonce, header, buffer.reborrow(), tag)?;
    *tag = cipher.encrypt_inout_detached(nonce, header, buffer)?;
    Ok(())
}

#[unsafe(no_mangle)]
extern "C" fn main() -> i32 {
    black_box(each_type!(|A, _name| seal_and_open::<A> as *const ()));
    0
}
