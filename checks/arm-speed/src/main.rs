//! `arm-speed seal|open LENGTH[,LENGTH...] NAME[:BACKEND]...` makes one marked call for each cipher
//! and length, and prints a line for each. `scripts/arm-speed` estimates what lies between the marks.

mod ciphers;
#[path = "../../../benches/src/ring_like.rs"]
mod ring_like;

use bench_kit::InPlace;
use std::hint::black_box;

/// The CPU ignores these hints, but they show in a trace.
fn marked<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a hint that is not allocated does nothing.
    unsafe {
        std::arch::asm!("hint #126", options(nostack, preserves_flags));
    }
    let result = black_box(work());
    #[cfg(target_arch = "aarch64")]
    // SAFETY: as above.
    unsafe {
        std::arch::asm!("hint #127", options(nostack, preserves_flags));
    }
    result
}

/// What is to be marked.
#[derive(Clone, Copy)]
struct Call {
    opens: bool,
    len: usize,
}

impl Call {
    /// A short call goes first, because it may also detect the CPU.
    fn make<C: InPlace>(self, cipher: C) {
        cipher.seal(&mut vec![0; 8 + C::TAG_LEN]);
        let mut buffer: Vec<u8> = vec![0; self.len + C::TAG_LEN];
        if self.opens {
            cipher.seal(&mut buffer);
            assert!(marked(|| cipher.open(black_box(&mut buffer))));
        } else {
            marked(|| cipher.seal(black_box(&mut buffer)));
        }
    }
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [operation, lengths, names @ ..] = &arguments[..] else { panic!("too few arguments") };
    assert!(operation == "seal" || operation == "open", "the operation is seal or open");
    for name in names {
        for len in lengths.split(',').map(|len| len.parse().expect("a length")) {
            ciphers::call(name, Call { opens: operation == "open", len });
            println!("{name} {len}");
        }
    }
}
