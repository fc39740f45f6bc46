//! What each type must be, written down apart from the types.

use crate::reference::{Sealer, gcm_siv, lae, mem, riv, saeb};

/// The sizes, limits and reference implementation of one type.
#[derive(Clone, Copy)]
pub struct Spec {
    /// The type's name, which is also that of its vector files.
    pub name: &'static str,
    /// Key, nonce and tag in bytes.
    pub sizes: [usize; 3],
    /// The longest associated data and message.
    pub limits: [u64; 2],
    /// The most bytes that any back end handles in one step.
    pub stride: usize,
    /// Whether other people have published vectors.
    pub published: bool,
    /// Keys the reference implementation.
    pub reference: fn(&[u8]) -> Sealer,
}

impl Spec {
    /// The spec of the type called `name`.
    pub fn named(name: &str) -> Self {
        let found = all().into_iter().find(|spec| spec.name == name);
        found.unwrap_or_else(|| panic!("{name} has no spec"))
    }

    /// The spec of GCM in another shape, which has no files of vectors.
    pub fn of_gcm<const TAG: usize>(name: &'static str, key_len: usize, nonce_len: usize) -> Self {
        let (sizes, reference) = ([key_len, nonce_len, TAG], gcm_siv::plain_gcm::<TAG>);
        Self { name, sizes, reference, published: false, ..Self::named("Aes128Gcm") }
    }
}

/// One line for each type: name, sizes, whether vectors are published, and reference.
macro_rules! family {
    ($limits:expr, $stride:expr; $($name:ident $sizes:expr, $published:expr, $reference:expr;)+) => {
        vec![$(Spec {
            name: stringify!($name),
            sizes: $sizes,
            limits: $limits,
            stride: $stride,
            published: $published,
            reference: $reference,
        }),+]
    };
}

/// Every type's spec.
pub fn all() -> Vec<Spec> {
    [
        family! { [1 << 36, 1 << 36], 512;
            Aes128GcmSiv [16, 12, 16], true, gcm_siv::rfc8452;
            Aes256GcmSiv [32, 12, 16], true, gcm_siv::rfc8452;
        },
        family! { [(1 << 61) - 1, (1 << 36) - 16], 512;
            GcmSivThreeKey [48, 16, 16], false, gcm_siv::paper;
            GcmSivTwoKey [32, 15, 16], false, gcm_siv::paper;
            GcmSivOneKey [16, 15, 16], false, gcm_siv::paper;
        },
        family! { [(1 << 61) - 1, (1 << 36) - 32], 512;
            Aes128Gcm [16, 12, 16], true, gcm_siv::plain_gcm::<16>;
            Aes256Gcm [32, 12, 16], true, gcm_siv::plain_gcm::<16>;
        },
        family! { [u64::MAX, u64::MAX], 2048;
            Opp4 [32, 16, 32], true, mem::opp::<4>;
            Opp6 [32, 16, 32], false, mem::opp::<6>;
            Mro4 [32, 16, 32], true, mem::mro::<4>;
            Mro6 [32, 16, 32], false, mem::mro::<6>;
            Mrs4 [32, 16, 32], true, mem::mrs::<4>;
            Mrs6 [32, 16, 32], false, mem::mrs::<6>;
            Mrso4 [32, 16, 32], false, mem::mrso::<4>;
            Mrso6 [32, 16, 32], false, mem::mrso::<6>;
        },
        family! { [(1 << 60) - 1, (1 << 60) - 1], 1024;
            Riv1024 [16, 16, 16], false, riv::riv::<128, 3>;
            Riv256 [16, 16, 16], false, riv::riv::<32, 3>;
            Riv1024TwoPass [16, 16, 16], false, riv::riv::<128, 2>;
            Riv256TwoPass [16, 16, 16], false, riv::riv::<32, 2>;
            Riv1024Deterministic [16, 0, 16], true, riv::riv::<128, 3>;
        },
        family! { [u64::MAX, u64::MAX], 16;
            Aes128Saeb [16, 8, 16], false, saeb::aes::<15, 8, 16>;
            Aes128SaebFast [16, 8, 16], false, saeb::aes::<15, 10, 16>;
            Speck128Saeb [16, 8, 16], false, saeb::speck;
            Simon128Saeb [16, 8, 16], false, saeb::simon;
            Saeaes128A64T64 [16, 15, 8], true, saeb::aes::<8, 8, 8>;
            Saeaes128A64T128 [16, 15, 16], true, saeb::aes::<8, 8, 16>;
            Saeaes128A120T64 [16, 15, 8], true, saeb::aes::<15, 8, 8>;
            Saeaes128A120T128 [16, 15, 16], true, saeb::aes::<15, 8, 16>;
            Saeaes192A64T64 [24, 15, 8], true, saeb::aes::<8, 8, 8>;
            Saeaes192A64T128 [24, 15, 16], true, saeb::aes::<8, 8, 16>;
            Saeaes192A120T128 [24, 15, 16], true, saeb::aes::<15, 8, 16>;
            Saeaes256A64T64 [32, 15, 8], true, saeb::aes::<8, 8, 8>;
            Saeaes256A64T128 [32, 15, 16], true, saeb::aes::<8, 8, 16>;
            Saeaes256A120T128 [32, 15, 16], true, saeb::aes::<15, 8, 16>;
        },
        family! { [(1 << 31) - 1, (127 << 29) - 16], 127;
            Lae1 [32, 12, 15], false, lae::lae1;
            Lae2 [32, 12, 15], false, lae::lae2;
            Lae3 [32, 12, 15], false, lae::lae3;
        },
    ]
    .concat()
}
