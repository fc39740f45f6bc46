//! SAEB on an 8-bit ATmega1284P. `CIPHER` and `TASK` say at build time what is linked in.
//!
//! The task `answers` checks the known answers. `measure` prints the key's size, the peak stack,
//! and the cycles a byte at three lengths.
#![no_std]
#![no_main]
#![feature(asm_experimental_arch)]

use core::hint::black_box;
use platforms::{known_answers, small};
use saeb::aead::consts::{U8, U16};
use saeb::aead::{AeadInOut, KeyInit};

// Registers by their addresses in data memory, as avr-libc's `iom1284p.h` gives them.
const STACK_POINTER: *mut u16 = 0x5d as _;
const TIMER_CONTROL: *mut u8 = 0x81 as _;
const TIMER_COUNT: *mut u16 = 0x84 as _;
const SERIAL_STATUS: *mut u8 = 0xc0 as _;
const SERIAL_CONTROL: *mut u8 = 0xc1 as _;
const SERIAL_DATA: *mut u8 = 0xc6 as _;
const SERIAL_IS_READY: u8 = 1 << 5;
const SERIAL_TRANSMITS: u8 = 1 << 3;
/// The timer's setting for [`CYCLES_A_TICK`], at which it wraps after 16 million cycles.
const SLOW_CLOCK: u8 = 4;
const CYCLES_A_TICK: u32 = 256;

/// Any byte that a frame is unlikely to end with.
const PAINT: u8 = 0xa5;
const PAINTED_LEN: usize = 4096;

/// The key, the nonce and a header as long as the paper's.
static ZEROS: [u8; 16] = [0; 16];

fn put(byte: u8) {
    // SAFETY: these are the registers of the serial port, which nothing else uses.
    unsafe {
        SERIAL_CONTROL.write_volatile(SERIAL_TRANSMITS);
        while SERIAL_STATUS.read_volatile() & SERIAL_IS_READY == 0 {}
        SERIAL_DATA.write_volatile(byte);
    }
}

fn put_number(number: u32) {
    if number >= 10 {
        put_number(number / 10);
    }
    put(b'0' + (number % 10) as u8);
}

fn exit(passed: bool) -> ! {
    (if passed { b"passed\n" } else { b"FAILED\n" }).iter().copied().for_each(put);
    loop {
        // SAFETY: it touches no memory. simavr stops at a sleep that no interrupt can end.
        unsafe { core::arch::asm!("cli", "sleep") };
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    exit(false)
}

/// Seals or opens a message under a key, with its tag, and says whether that succeeded.
type Operation<K> = fn(&K, &mut [u8], &mut [u8; 16]) -> bool;

trait Recommended: KeyInit<KeySize = U16> + AeadInOut<NonceSize = U8, TagSize = U16> {}
impl<A: KeyInit<KeySize = U16> + AeadInOut<NonceSize = U8, TagSize = U16>> Recommended for A {}

fn seal<A: Recommended>(cipher: &A, message: &mut [u8], tag: &mut [u8; 16]) -> bool {
    let (nonce, header) = black_box(((&[0; 8]).into(), &ZEROS[..]));
    cipher.encrypt_inout_detached(nonce, header, message.into()).map(|new| *tag = new.0).is_ok()
}

fn open<A: Recommended>(cipher: &A, message: &mut [u8], tag: &mut [u8; 16]) -> bool {
    let (nonce, header) = black_box(((&[0; 8]).into(), &ZEROS[..]));
    cipher.decrypt_inout_detached(nonce, header, message.into(), (&*tag).into()).is_ok()
}

#[inline(never)]
fn measure<K>(key: &K, operations: [Operation<K>; 2]) -> ! {
    let (key, [seal, open]) = black_box((key, operations));
    let (message, tag) = (&mut [0; 256], &mut [0; 16]);
    // SAFETY: the stack pointer is the address of the first free byte, far above the statics, and
    // no interrupt is enabled.
    let (passed, stack) = unsafe {
        let free = STACK_POINTER.read_volatile() as *mut u8;
        let mut depth = PAINTED_LEN;
        while depth > 0 {
            depth -= 1;
            free.sub(depth).write_volatile(PAINT);
        }
        // The second open sees plaintext, and so takes the path of a failure.
        let passed = seal(key, message, tag) & open(key, message, tag);
        open(key, message, tag);
        depth = PAINTED_LEN;
        while depth > 0 && free.sub(depth - 1).read_volatile() == PAINT {
            depth -= 1;
        }
        (passed, depth)
    };

    let cycles_a_byte = [4, 6, 8].map(|shift| {
        // SAFETY: these are the registers of timer 1, which nothing else uses.
        let ticks = unsafe {
            TIMER_CONTROL.write_volatile(SLOW_CLOCK);
            let start = TIMER_COUNT.read_volatile();
            seal(key, &mut message[..1 << shift], tag);
            TIMER_COUNT.read_volatile().wrapping_sub(start)
        };
        (u32::from(ticks) * CYCLES_A_TICK) >> shift
    });
    for figure in [size_of::<K>() as u32, stack as u32].into_iter().chain(cycles_a_byte) {
        put_number(figure);
        put(b' ');
    }
    exit(passed)
}

const fn is(variable: Option<&str>, value: &str) -> bool {
    matches!(variable, Some(given) if given.eq_ignore_ascii_case(value))
}

macro_rules! ciphers {
    ($($cipher:literal => $home:ident::$name:ident,)+) => {$(
        if const { is(option_env!("CIPHER"), $cipher) } {
            if const { is(option_env!("TASK"), "answers") } {
                let file = include_bytes!(concat!("../../../../vectors/", stringify!($name), ".txt"));
                exit(known_answers::pass::<$home::$name>(file))
            }
            measure(&$home::$name::new(black_box(&ZEROS).into()), [seal, open])
        }
    )+};
}

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    if const { is(option_env!("CIPHER"), "small AES in SAEAES") } {
        let file = include_bytes!("../../../../vectors/Saeaes128A64T128.txt");
        exit(known_answers::pass::<small::Saeaes128A64T128>(file))
    }
    ciphers! {
        "small Speck" => small::Speck128Saeb,
        "small Simon" => small::Simon128Saeb,
        "small AES" => small::Aes128Saeb,
        "AES-128" => saeb::Aes128Saeb,
    }
    // With no cipher, this is the program whose flash is taken off the others'.
    measure(&ZEROS, [|_, _, _| true; 2])
}
