//! One test program, so that the kernels are compiled once.

mod parts;
mod robustness;

use testkit::battery::assert_case;
use testkit::{noise, subject::Subject, vectors::Case};

testkit::battery!(riv_aead: Riv1024, Riv256, Riv1024TwoPass, Riv256TwoPass, Riv1024Deterministic);

/// Every part of the hash's input is padded to 16 bytes. So this puts the end of each part at
/// every such place in the first two blocks and just past them, with and without padding.
#[test]
fn every_part_straddles_a_block_boundary_in_every_way() {
    for (subject, block_len) in [
        (Subject::of::<riv_aead::Riv1024>("Riv1024"), 1024),
        (Subject::of::<riv_aead::Riv1024Deterministic>("Riv1024Deterministic"), 1024),
        (Subject::of::<riv_aead::Riv256>("Riv256"), 256),
    ] {
        let (key, nonce) = (noise(1, 16), noise(2, subject.spec.sizes[1]));
        let (reference, ciphers) = ((subject.spec.reference)(&key), subject.ciphers(&key));
        for associated_data_len in (0..block_len + 64).step_by(16) {
            // Totals near the first two boundaries, and one that takes several interleaved strides.
            let totals = [block_len, 2 * block_len].map(|end| (end - 48..=end + 16).step_by(16));
            let totals = totals.into_iter().flatten().chain([associated_data_len + 2100]);
            for len in totals.filter_map(|total: usize| total.checked_sub(associated_data_len)) {
                for short in [0, 15] {
                    let associated_data = noise(3, associated_data_len.saturating_sub(short));
                    let message = noise(4, len.saturating_sub(short));
                    let sealed = reference(&nonce, &associated_data, &message);
                    let case = Case {
                        key: key.clone(),
                        nonce: nonce.clone(),
                        associated_data,
                        message,
                        sealed,
                    };
                    ciphers.iter().for_each(|cipher| assert_case(&**cipher, &case));
                }
            }
        }
    }
}

#[test]
fn a_key_is_under_3_kib() {
    assert!(size_of::<riv_aead::Riv1024>() < 3 << 10);
}
