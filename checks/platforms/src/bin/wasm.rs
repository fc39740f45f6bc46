//! Every type's known answers, and some speeds, as a WebAssembly module. `run.mjs` is its host.
#![no_std]
#![no_main]

use platforms::{LONGEST, each_type, equals_portable, known_answers};
use saeb::aead::AeadInOut;
use saeb::{Backend, WithBackend};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Copies the named file of `vectors/` to `memory`, and gives its length. It throws if the
    /// file is longer than `room`.
    fn read_vectors(name: *const u8, name_len: usize, memory: *mut u8, room: usize) -> usize;
    /// Prints whether the named type passed.
    fn report(name: *const u8, name_len: usize, passed: bool);
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    core::arch::wasm32::unreachable()
}

#[inline(never)]
fn check<A: AeadInOut + WithBackend>(name: &str) {
    let mut file: [u8; 16 << 10] = [0; _];
    // SAFETY: the host reads only the name, and writes only within the room.
    let len = unsafe { read_vectors(name.as_ptr(), name.len(), file.as_mut_ptr(), file.len()) };
    let on_every_back_end = Backend::ALL
        .iter()
        .filter_map(|&backend| equals_portable::<A>(backend, &[0, 511, 1500, LONGEST]))
        .all(|equal| equal);
    let passed = known_answers::pass::<A>(&file[..len]) && on_every_back_end;
    // SAFETY: the host reads only the name.
    unsafe { report(name.as_ptr(), name.len(), passed) };
}

#[unsafe(no_mangle)]
extern "C" fn check_every_type() {
    each_type!(|A, name| check::<A>(name));
}

/// Each export `seal_NAME(len, count)` seals `count` messages of `len` bytes, in place.
#[cfg(feature = "wasm-speed")]
mod speed {
    use core::hint::black_box;
    use saeb::aead::{AeadInOut, Key, KeyInit, Nonce};

    fn seal<A: AeadInOut + KeyInit>(len: usize, count: usize) {
        let (cipher, nonce) = (A::new(black_box(&Key::<A>::default())), Nonce::<A>::default());
        let mut message: [u8; 16 << 10] = [0; _];
        for _ in 0..count {
            let (associated_data, buffer) =
                (black_box(&[0; 13][..]), black_box(&mut message[..len]));
            let tag =
                cipher.encrypt_inout_detached(black_box(&nonce), associated_data, buffer.into());
            black_box(tag.expect("lengths within the limits"));
        }
    }

    macro_rules! exports {
        ($($home:ident::$name:ident),+) => {$(
            const _: () = {
                #[unsafe(export_name = concat!("seal_", stringify!($name)))]
                extern "C" fn export(len: usize, count: usize) {
                    seal::<$home::$name>(len, count);
                }
            };
        )+};
    }

    exports!(
        chacha20poly1305::ChaCha20Poly1305,
        gcm_siv::Aes256GcmSiv,
        opp_mro::Opp4,
        opp_mro::Opp6,
        opp_mro::Mro4,
        opp_mro::Mro6,
        opp_mro::Mrs4,
        riv_aead::Riv1024,
        saeb::Aes128Saeb,
        saeb::Speck128Saeb,
        lae::Lae2
    );
}
