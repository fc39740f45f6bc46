//! GHASH by itself. The AES operations are tested through the modes.

use aes_polyval::{Engine, Ghash};
use mode_kit::{Backend, enter_portable};
use testkit::reference::{gcm_siv::ghash, zpad};
use testkit::{memory::bytes_after_drop, noise};

#[test]
fn equals_the_reference_at_every_split() {
    let (key, input) = ([0xc3; 16], noise(1, 1100));
    for engine in Backend::ALL.iter().filter_map(|&backend| Engine::new(backend)) {
        let hash = enter_portable(|frames| Ghash::new(frames, engine, &key));
        for split in 0..=input.len() {
            let (first, second) = input.split_at(split);
            let sum = enter_portable(|frames| {
                let mut hasher = hash.within(frames);
                hasher.update_padded(first);
                hasher.update_padded(second);
                hasher.finish()
            });
            assert_eq!(sum[..], ghash(&key, &[zpad(16, first), zpad(16, second)].concat()));
        }
        assert!(bytes_after_drop(hash).iter().all(|&byte| byte == 0));
    }
}
