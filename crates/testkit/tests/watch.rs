//! The watch sees a value that stands in a buffer for one instruction.
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use std::hint::black_box;
use testkit::watch::watch;

#[test]
fn a_brief_stray_byte_is_seen_on_any_thread() {
    if testkit::emulated() {
        return;
    }
    let (old, new) = (vec![1; 9000], vec![2; 9000]);
    let write_twice = |buffer: &mut [u8], first: u8| {
        // This store straddles two pages.
        buffer[4092..4100].copy_from_slice(&[2, 2, 2, 2, 2, 2, 2, first]);
        black_box(buffer)[4099] = 2;
    };
    let seen = watch([&old, &new, &new], |buffer| write_twice(buffer, 1));
    assert!(seen.writes >= 2 && seen.stray.is_none());

    let here = watch([&old, &new, &new], |buffer| write_twice(buffer, 7));
    let elsewhere = watch([&old, &new, &new], |buffer| {
        std::thread::scope(|scope| _ = scope.spawn(|| write_twice(buffer, 7)));
    });
    for seen in [here, elsewhere] {
        assert_eq!(seen.stray.map(|stray| (stray.at, stray.value)), Some((4099, 7)));
    }
}
