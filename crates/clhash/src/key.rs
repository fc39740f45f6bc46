//! The key, laid out for loading.

use simd_kit::LANE;

/// The key of CLHASH\[`M`, `T`\]. Each field has one entry for each word of the output.
#[derive(Clone)]
#[repr(C)]
#[cfg_attr(target_arch = "x86_64", repr(align(64)))]
pub struct Key<const M: usize, const T: usize> {
    /// Entry i is KN from word 2i on. The entries overlap in the key's bytes, but are copied apart
    /// so that vectors load from each without crossing a cache line.
    kn: [[[u8; 8]; M]; T],
    pub(crate) kp: [[u8; LANE]; T],
    pub(crate) ka: [[u8; LANE]; T],
    pub(crate) kl: [[u8; 8]; T],
}

impl<const M: usize, const T: usize> Key<M, T> {
    /// A key to be filled in place.
    pub const ZERO: Self = {
        assert!(M > 0 && M.is_multiple_of(2), "a block has an even, positive number of words");
        assert!(T > 0, "the output has at least one word");
        Self { kn: [[[0; 8]; M]; T], kp: [[0; LANE]; T], ka: [[0; LANE]; T], kl: [[0; 8]; T] }
    };

    /// For each output word, the part of KN that meets `len` bytes at `position` in a block.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(crate) fn kn(&self, position: usize, len: usize) -> [&[u8]; T] {
        let mut parts: [&[u8]; T] = [&[]; T];
        for i in 0..T {
            parts[i] = &self.kn[i].as_flattened()[position..][..len];
        }
        parts
    }

    /// Fills the key from the string KN ‖ KP ‖ KA ‖ KL. `read` gets an offset in that string, which
    /// is a multiple of 16, and the place for the bytes from there on.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn fill(&mut self, mut read: impl FnMut(usize, &mut [u8])) {
        for i in 0..T {
            read(8 * 2 * i, self.kn[i].as_flattened_mut());
        }
        let kn_len: usize = 8 * (M + 2 * T - 2);
        read(kn_len, self.kp.as_flattened_mut());
        read(kn_len + LANE * T, self.ka.as_flattened_mut());
        read(kn_len + 2 * LANE * T, self.kl.as_flattened_mut());
        for kp in &mut self.kp {
            // The definition clears the top two bits, which lets a product be reduced in one step.
            kp[LANE - 1] &= 0b0011_1111;
        }
    }
}
