//! Text and the exit status, through semihosting.

use cortex_m_semihosting::{debug, nr, syscall1};

fn put(byte: u8) {
    // SAFETY: this call reads one byte at the address, which is live.
    unsafe { syscall1(nr::WRITEC, &raw const byte as usize) };
}

/// Prints `text`.
pub fn print(text: &str) {
    text.bytes().for_each(put);
}

/// Prints `number` in decimal.
pub fn print_number(number: u32) {
    if number >= 10 {
        print_number(number / 10);
    }
    put(b'0' + (number % 10) as u8);
}

/// Reports a step, and stops with a failure unless it `passed`.
pub fn check(step: &str, passed: bool) {
    print(if passed { "ok      " } else { "FAILED  " });
    print(step);
    print("\n");
    if !passed {
        exit(false);
    }
}

/// Stops the emulator.
pub fn exit(success: bool) -> ! {
    loop {
        debug::exit(if success { debug::EXIT_SUCCESS } else { debug::EXIT_FAILURE });
    }
}
