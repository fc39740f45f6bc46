//! What the programs share. None of it can panic, and none of it uses `core::fmt`.
#![no_std]

pub mod console;
pub mod ecb;
pub mod known_answers;
pub mod small;
pub mod stack;

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    console::exit(false)
}

/// Checks each named type, and stops with a failure at the first mismatch.
#[macro_export]
macro_rules! check_known_answers {
    ($($home:ident::$name:ident),+ $(,)?) => {$(
        $crate::console::check(
            concat!("known answers of ", stringify!($name)),
            $crate::known_answers::pass::<$home::$name>(include_bytes!(concat!(
                env!("CARGO_MANIFEST_DIR"), "/../vectors/", stringify!($name), ".txt"
            ))),
        );
    )+};
}
