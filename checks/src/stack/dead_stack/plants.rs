//! Leaks that the search must find, so that finding nothing elsewhere means something.

use super::search::{Finding, search};
use super::secrets;
use std::hint::black_box;
use std::mem::MaybeUninit;

fn findings_of(leak: fn(&[u8; 16])) -> Vec<Finding> {
    search(16, &secrets::raw, &|key, recording| {
        let key: &[u8; 16] = key.try_into().expect("16 bytes");
        recording.record("planted", &mut || black_box(leak)(key));
    })
}

/// Copies the key to xmm0 to xmm15. That breaks Windows' convention, which keeps the last ten, so
/// no compiled function would do it.
///
/// # Safety
/// No caller, up to the start of the painted stack, may have a value in a vector register.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
#[unsafe(naked)]
unsafe extern "C" fn fill_vector_registers(key: &[u8; 16]) {
    std::arch::naked_asm!(
        ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15",
        ".if {is_windows}",
        "movups xmm\\n, [rcx]",
        ".else",
        "movups xmm\\n, [rdi]",
        ".endif",
        ".endr",
        "ret",
        is_windows = const cfg!(windows) as u8,
    )
}

const UNWRITTEN_LEN: usize = 200 << 10;

fn under_an_unwritten_frame(key: &[u8; 16]) {
    let frame: MaybeUninit<[u8; UNWRITTEN_LEN]> = MaybeUninit::uninit();
    black_box(&frame);
    let copy: fn(&[u8; 16]) = |key| _ = black_box(*key);
    black_box(copy)(key);
    black_box(&frame);
}

pub(super) fn assert_all_found() {
    #[cfg(target_arch = "x86_64")]
    {
        #[allow(unsafe_code)]
        // SAFETY: the callers only pass a pointer on, and do nothing after the call.
        let filled = findings_of(|key| unsafe { fill_vector_registers(key) });
        assert!(filled[0].registers.iter().copied().eq(0..16), "a vector register is not seen");
    }
    assert!(findings_of(|key| _ = black_box(key)).is_empty(), "a clean call was reported");

    let copied = findings_of(|key| _ = black_box(*key));
    assert!(copied[0].names.contains("raw key") && copied[0].depths.len() >= 16);
    // A copy passes through a register, and nothing clears it.
    assert!(!copied[0].registers.is_empty());

    let deep = findings_of(under_an_unwritten_frame);
    assert!(
        deep[0].depths.last().is_some_and(|&depth| depth >= UNWRITTEN_LEN),
        "a deep copy is not seen"
    );

    let disguised = findings_of(|key| _ = black_box(key[3].wrapping_mul(3)));
    assert!(disguised[0].names.is_empty() && !disguised[0].depths.is_empty());
}
