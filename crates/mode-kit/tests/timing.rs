//! Arm's DIT bit is held over the work, and then put back.

use mode_kit::with_data_independent_timing;
use std::panic::catch_unwind;

/// `None` on a CPU that lacks the bit.
fn bit() -> Option<bool> {
    #[cfg(all(target_arch = "aarch64", not(miri)))]
    if std::arch::is_aarch64_feature_detected!("dit") {
        let register: u64;
        #[allow(unsafe_code)]
        // SAFETY: the CPU has the register.
        unsafe {
            std::arch::asm!("mrs {}, s3_3_c4_c2_5", out(reg) register);
        }
        return Some(register != 0);
    }
    None
}

#[test]
fn the_bit_is_set_inside_and_restored_after_a_return_or_a_panic() {
    let (before, set) = (bit(), bit().map(|_| true));
    if let Ok(expected) = std::env::var("AEAD_EXPECT_DIT") {
        assert_eq!(before.is_some().to_string(), expected);
    }
    let inside = with_data_independent_timing(|| [bit(), with_data_independent_timing(bit), bit()]);
    assert_eq!((inside, bit()), ([set; 3], before));

    assert!(catch_unwind(|| with_data_independent_timing(|| panic!("in the work"))).is_err());
    assert_eq!(bit(), before);
}
