//! The panic handler calls a function that does not exist. So this links only if the optimiser
//! has shown that no seal or open, on any back end, can reach it. It is never run.
#![no_std]
#![no_main]

use aead::inout::InOutBuf;
use aead::{AeadInOut, Nonce, Result, Tag};
use core::hint::black_box;

#[path = "../../../crates/catalog/src/list.rs"]
mod list;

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
    associated_data: &[u8],
    mut buffer: InOutBuf<'_, '_, u8>,
    tag: &mut Tag<A>,
) -> Result<()> {
    #[cfg(feature = "plant")]
    black_box(associated_data[3]);
    cipher.decrypt_inout_detached(nonce, associated_data, buffer.reborrow(), tag)?;
    *tag = cipher.encrypt_inout_detached(nonce, associated_data, buffer)?;
    Ok(())
}

#[unsafe(no_mangle)]
extern "C" fn main() -> i32 {
    black_box(each_type! { enabled |A, _name| seal_and_open::<A> as *const () });
    0
}
