//! Sets up a key, seals, opens and fails to open with one type of each kind, on secrets from
//! standard input. It is built for a bare-metal target, and makes Linux system calls under QEMU.
#![no_std]
#![no_main]

use core::hint::black_box;
use gcm_siv::aead::consts::{U12, U16};
use gcm_siv::aead::{AeadInOut, Key, KeyInit, Nonce};
use saeb::{Recommended, Saeb, small};

const KEY_LEN: usize = 48;
const MESSAGE_LEN: usize = 40;

#[cfg(target_arch = "arm")]
const READ_AND_EXIT: [usize; 2] = [3, 1];
#[cfg(target_arch = "riscv32")]
const READ_AND_EXIT: [usize; 2] = [63, 93];

/// # Safety
/// The call must touch only memory that the caller may.
unsafe fn system_call(number: usize, [mut first, second, third]: [usize; 3]) -> usize {
    // SAFETY: these are the registers of Linux's convention. r7 is the frame pointer, and is put back.
    #[cfg(target_arch = "arm")]
    unsafe {
        core::arch::asm!("mov r4, r7", "mov r7, r3", "svc 0", "mov r7, r4",
            inout("r0") first, in("r1") second, in("r2") third, in("r3") number, out("r4") _);
    }
    // SAFETY: these are the registers of Linux's convention.
    #[cfg(target_arch = "riscv32")]
    unsafe {
        core::arch::asm!("ecall", inout("a0") first, in("a1") second, in("a2") third, in("a7") number);
    }
    first
}

fn exit(succeeded: bool) -> ! {
    loop {
        // SAFETY: it touches no memory.
        unsafe { system_call(READ_AND_EXIT[1], [usize::from(!succeeded), 0, 0]) };
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    exit(false)
}

#[inline(never)]
fn exercise<A: AeadInOut + KeyInit>(key: &[u8], message: &mut [u8]) -> bool {
    let (cipher, nonce) = (A::new(&Key::<A>::from_fn(|at| key[at])), Nonce::<A>::default());
    let associated_data = &key[..21];
    let Ok(tag) = cipher.encrypt_inout_detached(&nonce, associated_data, message.into()) else {
        return false;
    };
    cipher.decrypt_inout_detached(&nonce, b"", message.into(), &tag).is_err()
        && cipher.decrypt_inout_detached(&nonce, associated_data, message.into(), &tag).is_ok()
}

#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    let mut secrets = [0; KEY_LEN + MESSAGE_LEN];
    // SAFETY: it writes at most the array.
    let len =
        unsafe { system_call(READ_AND_EXIT[0], [0, secrets.as_mut_ptr() as usize, secrets.len()]) };
    let (key, message) = black_box(&mut secrets).split_at_mut(KEY_LEN);
    if cfg!(feature = "plant") && key[0] & 1 == 1 {
        black_box(key[1]);
    }
    type Run = fn(&[u8], &mut [u8]) -> bool;
    let runs: [Run; _] = [
        exercise::<gcm_siv::Aes256GcmSiv>,
        exercise::<gcm_siv::GcmSivOneKey>,
        exercise::<plain_gcm::Aes256Gcm>,
        exercise::<plain_gcm::AesGcm<plain_gcm::aes::Aes192, U16, U12>>,
        exercise::<opp_mro::Opp4>,
        exercise::<opp_mro::Mro4>,
        exercise::<opp_mro::Mrs4>,
        exercise::<riv_aead::Riv256>,
        exercise::<saeb::Aes128Saeb>,
        exercise::<saeb::Speck128Saeb>,
        exercise::<Saeb<small::Aes128, Recommended>>,
        exercise::<Saeb<small::Simon128, Recommended>>,
        exercise::<Saeb<small::Speck128, Recommended>>,
        exercise::<lae::Lae1>,
        exercise::<lae::Lae2>,
        exercise::<lae::Lae3>,
    ];
    exit(len == KEY_LEN + MESSAGE_LEN && runs.iter().all(|run| run(key, message)))
}
