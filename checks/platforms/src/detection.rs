//! Shows which back end a target gets, without running anything.
//!
//! With the right target features the choice is a constant, so the optimised code of each function
//! here calls just one of the names below. `scripts/platforms detection` reads which.

use aes_polyval::Engine;
use mode_kit::Backend;

unsafe extern "C" {
    safe fn chose_portable();
    safe fn chose_avx2();
    safe fn chose_vaes();
    safe fn chose_avx512();
    safe fn chose_neon();
    safe fn chose_sha3();
    safe fn chose_hardware_aes();
    safe fn chose_software_aes();
}

cpufeatures::new!(has_aes, "aes");

/// Without those features, this stores what was detected. Where nothing is, that is a constant zero.
#[unsafe(no_mangle)]
fn detect() -> bool {
    has_aes::get()
}

/// The choice that `gcm-siv` and `riv-aead` make. Every other engine asks for fewer features.
#[unsafe(no_mangle)]
fn our_back_end() {
    match Engine::best().backend() {
        Backend::Avx2 => chose_avx2(),
        Backend::Vaes => chose_vaes(),
        Backend::Avx512 => chose_avx512(),
        Backend::Neon => chose_neon(),
        Backend::Sha3 => chose_sha3(),
        _ => chose_portable(),
    }
}

/// The choice that the `aes` crate makes, under SAEB and the portable back end.
#[unsafe(no_mangle)]
fn back_end_of_aes() {
    if aes::hardware_accelerated() { chose_hardware_aes() } else { chose_software_aes() }
}
