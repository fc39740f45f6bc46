//! The type stays inside its buffers, off the heap, and leaves no key behind.

use super::KeyedSubject;
use crate::memory::allocations;
use crate::noise;
use crate::subject::Subject;
use mode_kit::Backend;

/// Nothing faults when buffers end at an inaccessible page, or start after one.
#[cfg_attr(not(unix), expect(unused_variables, reason = "only Unix has the pages"))]
pub fn guard_pages(subject: &Subject) {
    #[cfg(unix)]
    {
        let keyed = KeyedSubject::for_many_cases(subject, 13);
        let stride = subject.spec.stride;
        let mut memory = [(); 3].map(|()| crate::memory::Fenced::writable(3 * stride + 200));
        let around_strides = (1..=3).flat_map(|n| [n * stride - 1, n * stride, n * stride + 17]);
        for len in (0..200).chain(around_strides) {
            let case = keyed.case(len, len);
            for at_end in [true, false] {
                let [associated_data, first, second] =
                    memory.each_mut().map(|page| page.slice(len, at_end));
                associated_data.copy_from_slice(&case.associated_data);
                for cipher in &keyed.ciphers {
                    super::assert_case_in(&**cipher, &case, associated_data, first, second);
                }
            }
        }
    }
}

/// Key set-up, sealing, opening and a failed open allocate nothing.
pub fn no_allocation(subject: &Subject) {
    let keyed = KeyedSubject::new(subject, 14);
    let mut buffer = noise(0, 3 * subject.spec.stride + 5);
    let mut tag = vec![0; subject.spec.sizes[2]];
    assert_eq!(allocations(|| drop(std::hint::black_box(tag.clone()))), 1, "the counter works");
    let count = allocations(|| {
        (subject.lend)(&keyed.key, None, &mut |_| {});
        for cipher in &keyed.ciphers {
            for len in [20, buffer.len()] {
                let buffer = &mut buffer[..len];
                cipher.seal(&keyed.nonce, b"context", buffer.into(), &mut tag).unwrap();
                cipher.open(&keyed.nonce, b"other", buffer.into(), &tag).unwrap_err();
                cipher.open(&keyed.nonce, b"context", buffer.into(), &tag).unwrap();
            }
        }
    });
    assert_eq!(count, 0);
}

/// A dropped cipher is all zeros, padding included.
pub fn wiped_on_drop(subject: &Subject) {
    let key = noise(15, subject.spec.sizes[0]);
    let remains: Vec<Vec<u8>> =
        Backend::ALL.iter().filter_map(|&backend| (subject.remains)(&key, backend)).collect();
    assert!(!remains.is_empty());
    for bytes in remains {
        assert!(bytes.len() >= 16 && bytes.iter().all(|&byte| byte == 0));
    }
}
