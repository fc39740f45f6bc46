//! What the programs share. None of it can panic, and none of it uses `core::fmt`.
#![no_std]

pub mod console;
pub mod known_answers;

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    console::exit(false)
}
