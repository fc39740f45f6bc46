//! Quick checks for builds with special flags, where the whole battery would take too long.

use platforms::{
    each_type, equals_portable, gcm_siv, known_answers, lae, opp_mro, plain_gcm, riv_aead,
};
use saeb::aead::{AeadInOut, Key, KeyInit};
use saeb::{Backend, WithBackend};

/// With `--cfg aead_backend="portable"`: every type has only that back end, and is right on it.
fn only_portable() {
    each_type!(|A, name| {
        let key = Key::<A>::default();
        assert_eq!(A::new(&key).backend(), Backend::Portable, "{name}");
        let built =
            Backend::ALL.iter().filter(|&&backend| A::with_backend(&key, backend).is_some());
        assert_eq!(built.count(), 1, "{name} has a tuned back end");
        assert_known_answers::<A>(name);
    });
}

fn assert_known_answers<A: AeadInOut + KeyInit>(name: &str) {
    let path = format!("{}/../../vectors/{name}.txt", env!("CARGO_MANIFEST_DIR"));
    let file = std::fs::read(path).expect("the type's known answers");
    assert!(known_answers::pass::<A>(&file), "the known answers of {name}");
}

/// On aarch64 with SHA3: every type is right, and has the back ends that it should, which agree.
fn neon() {
    each_type!(|A, name| {
        assert_known_answers::<A>(name);
        let is_portable_only = name.contains("Sae") || ["Mrs4", "Mrs6"].contains(&name);
        let agrees = equals_portable::<A>(Backend::Neon, &[21, 300, 1100]);
        assert_eq!(agrees, (!is_portable_only).then_some(true), "{name}");
        let agrees = equals_portable::<A>(Backend::Sha3, &[21, 300, 1100]);
        assert_eq!(agrees, (!is_portable_only && !name.contains("Lae")).then_some(true), "{name}");
        println!("ok      {name}");
    });
}

fn on_avx512<A: AeadInOut + WithBackend>(lengths: &[usize]) {
    let name = std::any::type_name::<A>();
    assert_eq!(equals_portable::<A>(Backend::Avx512, lengths), Some(true), "{name}");
    println!("ok      {name}");
}

/// For Miri: each kernel with a 512-bit form runs a short message, and one with whole strides.
fn avx512() {
    on_avx512::<gcm_siv::Aes128GcmSiv>(&[21, 1100]);
    on_avx512::<gcm_siv::Aes256GcmSiv>(&[21, 1100]);
    on_avx512::<plain_gcm::Aes256Gcm>(&[21, 1100]);
    on_avx512::<riv_aead::Riv1024>(&[21, 1100]);
    on_avx512::<opp_mro::Opp4>(&[21, 2300]);
    on_avx512::<opp_mro::Mro4>(&[21, 2300]);
    // The portable LAE, which is the yardstick, takes thousands of instructions a byte.
    on_avx512::<lae::Lae2>(&[21, 300]);
    on_avx512::<lae::Lae3>(&[70]);
}

fn main() {
    match std::env::args().nth(1).as_deref() {
        Some("only-portable") => only_portable(),
        Some("avx512") => avx512(),
        Some("neon") => neon(),
        _ => panic!("usage: host only-portable | avx512 | neon"),
    }
}
