//! Measures the subject that `SUBJECT` names at build time. No other subject is linked in.
//!
//! It prints the key's size, the peak stack of key set-up and of a message, and instructions a
//! byte at three lengths.
#![no_std]
#![no_main]

use core::hint::black_box;
use cortex_m::peripheral::{Peripherals, SYST, syst::SystClkSource};
use firmware::console::{exit, print, print_number};
use firmware::small;
use firmware::stack::Painted;
use saeb::aead::consts::{U13, U16};
use saeb::aead::{AeadInOut, Key, KeyInit, Nonce, Tag};
use saeb::cipher::BlockCipherEncrypt;

/// What SysTick counts on QEMU's mps2-an386 under `-icount shift=0`.
const INSTRUCTIONS_A_TICK: u32 = 40;

/// Zeros, from which keys, nonces and the header are borrowed.
static ZEROS: [u8; 64] = [0; 64];

/// Everything that an operation is given. The compiler can assume nothing about it.
struct Packet<'a> {
    nonce: &'a [u8; 64],
    header: &'a [u8],
    message: &'a mut [u8],
    tag: &'a mut [u8; 32],
}

/// An operation under a key, which says whether it succeeded.
type Operation<K> = fn(&K, &mut Packet<'_>) -> bool;

#[inline(always)]
fn front<N: saeb::aead::array::ArraySize>(bytes: &[u8]) -> &saeb::aead::array::Array<u8, N> {
    bytes.get(..N::USIZE).and_then(|front| front.try_into().ok()).unwrap_or_else(|| exit(false))
}

fn seal<A: AeadInOut>(cipher: &A, packet: &mut Packet<'_>) -> bool {
    let nonce: &Nonce<A> = front(packet.nonce);
    let sealed = cipher.encrypt_inout_detached(nonce, packet.header, packet.message.into());
    let Ok(tag) = &sealed else { return false };
    for (place, byte) in packet.tag.iter_mut().zip(tag) {
        // SAFETY: it is a reference. A plain copy would charge `memcpy` to the subject.
        unsafe { core::ptr::write_volatile(place, *byte) };
    }
    true
}

fn open<A: AeadInOut>(cipher: &A, packet: &mut Packet<'_>) -> bool {
    let (nonce, tag): (&Nonce<A>, &Tag<A>) = (front(packet.nonce), front(packet.tag));
    cipher.decrypt_inout_detached(nonce, packet.header, packet.message.into(), tag).is_ok()
}

fn encrypt_block<C: BlockCipherEncrypt<BlockSize = U16>>(
    cipher: &C,
    packet: &mut Packet<'_>,
) -> bool {
    packet.message.first_chunk_mut::<16>().map(|block| cipher.encrypt_block(block.into())).is_some()
}

fn succeed<K>(_: &K, _: &mut Packet<'_>) -> bool {
    true
}

/// Runs `operation`, and gives its result and the stack that it used.
#[inline(never)]
fn with_stack<K>(operation: Operation<K>, key: &K, packet: &mut Packet<'_>) -> (bool, u32) {
    let stack = Painted::new();
    (operation(key, packet), stack.used())
}

#[inline(never)]
fn measure<K>(key: &K, setting_up: u32, operations: [Operation<K>; 2]) -> ! {
    let (key, (seal, open)) =
        (black_box(key), (black_box(operations[0]), black_box(operations[1])));
    // Zeroed at reset, so that `memset` is linked in, and counted, only if the subject needs it.
    static mut MEMORY: [u8; 288] = [0; 288];
    let memory = &raw mut MEMORY;
    // SAFETY: this function runs once, and nothing else names the static.
    let memory = unsafe { &mut *memory };
    let Some((tag, message)) = memory.split_first_chunk_mut() else { exit(false) };
    let mut packet = Packet { nonce: &ZEROS, header: &ZEROS[..13], message, tag };

    let (sealed, sealing) = with_stack(seal, key, &mut packet);
    let (opened, opening) = with_stack(open, key, &mut packet);
    // The buffer now holds plaintext, so this takes the path of a failure.
    let (_, refusing) = with_stack(open, key, &mut packet);
    for figure in [size_of::<K>() as u32, setting_up, sealing.max(opening).max(refusing)] {
        print_number(figure);
        print(" ");
    }

    // SAFETY: nothing else uses the timer.
    let mut timer = unsafe { Peripherals::steal() }.SYST;
    timer.set_clock_source(SystClkSource::Core);
    timer.set_reload(0xff_ffff);
    timer.enable_counter();
    for shift in [4, 6, 8] {
        let Some(message) = packet.message.get_mut(..1 << shift) else { exit(false) };
        let mut packet = Packet { message, tag: packet.tag, ..packet };
        let start = SYST::get_current();
        for _ in 0..INSTRUCTIONS_A_TICK {
            seal(key, &mut packet);
        }
        print_number((start.wrapping_sub(SYST::get_current()) & 0xff_ffff) >> shift);
        print(" ");
    }
    print("\n");
    exit(sealed && opened)
}

/// Measures the key that `set_up` makes. The stack of set-up includes that key.
#[inline(always)]
fn subject<K>(set_up: impl FnOnce() -> K, operations: [Operation<K>; 2]) -> ! {
    #[inline(never)]
    fn in_new_frame<K>(
        stack: Painted,
        set_up: impl FnOnce() -> K,
        operations: [Operation<K>; 2],
    ) -> ! {
        let key = set_up();
        measure(black_box(&key), stack.used(), operations)
    }
    in_new_frame(Painted::new(), set_up, operations)
}

fn key<K: KeyInit>() -> K {
    let key: &Key<K> = front(black_box(&ZEROS));
    K::new(key)
}

fn aead<A: AeadInOut + KeyInit>() -> ! {
    subject(key::<A>, [seal, open])
}

fn bare<C: BlockCipherEncrypt<BlockSize = U16> + KeyInit>() -> ! {
    subject(key::<C>, [encrypt_block, succeed])
}

const fn is_subject(name: &str) -> bool {
    match option_env!("SUBJECT") {
        Some(subject) => subject.as_bytes().eq_ignore_ascii_case(name.as_bytes()),
        None => false,
    }
}

macro_rules! subjects {
    ($($name:literal => $run:expr,)+) => {
        $(if const { is_subject($name) } {
            $run
        })+
    };
}

#[cortex_m_rt::entry]
fn main() -> ! {
    // `scripts/firmware` reads the names from these lines.
    subjects! {
        "nothing" => subject(|| 0u8, [succeed, succeed]),
        "bare small Speck" => bare::<saeb::small::Speck128>(),
        "bare small Simon" => bare::<saeb::small::Simon128>(),
        "bare small AES" => bare::<saeb::small::Aes128>(),
        "bare AES-128" => bare::<aes::Aes128Enc>(),
        "SAEB, small Speck" => aead::<small::Speck128Saeb>(),
        "SAEB, small Simon" => aead::<small::Simon128Saeb>(),
        "SAEB, small AES" => aead::<small::Aes128Saeb>(),
        "SAEB, AES-128" => aead::<saeb::Aes128Saeb>(),
        "ascon-aead128" => aead::<ascon_aead128::AsconAead128>(),
        "chacha20poly1305" => aead::<chacha20poly1305::ChaCha20Poly1305>(),
        "aes-gcm, AES-128" => aead::<aes_gcm::Aes128Gcm>(),
        "ccm, AES-128" => aead::<ccm::Ccm<aes::Aes128Enc, U16, U13>>(),
        "Aes128GcmSiv" => aead::<gcm_siv::Aes128GcmSiv>(),
        "Aes128Gcm" => aead::<plain_gcm::Aes128Gcm>(),
        "Opp4" => aead::<opp_mro::Opp4>(),
        "Mro4" => aead::<opp_mro::Mro4>(),
        "Mrs4" => aead::<opp_mro::Mrs4>(),
        "Riv256" => aead::<riv_aead::Riv256>(),
        "Lae2" => aead::<lae::Lae2>(),
    }
    print("set SUBJECT at build time\n");
    exit(false)
}
