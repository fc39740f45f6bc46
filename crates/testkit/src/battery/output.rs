//! The caller's buffer is not scratch: another thread or a device may read it during a call.

use crate::subject::Subject;

/// While sealing, each byte of the output is its old value or its final one. While opening it may
/// also be unverified plaintext. Does nothing where a buffer cannot be watched.
pub fn output_is_not_scratch(subject: &Subject) {
    // Part of a block, whole blocks, and each kind of remainder after the widest loop.
    let stride = subject.spec.stride;
    let short = [1, 15, 16, 33, 64, 100, 128, 200];
    let long = [300, 500, 700, 1500, stride + 133, 2 * stride + 77];
    let lengths = short.into_iter().chain(long.into_iter().filter(|_| stride > 16));
    output_is_not_scratch_at(subject, &lengths.collect::<Vec<usize>>());
}

/// As [`output_is_not_scratch`], for messages of these lengths. Other threads are watched too, so
/// this can run inside a `rayon` pool. From 1 MiB, only a sample of the pages is watched.
pub fn output_is_not_scratch_at(subject: &Subject, lengths: &[usize]) {
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    if !crate::emulated() {
        let keyed = super::KeyedSubject::new(subject, 16);
        for case in lengths.iter().map(|&len| keyed.case(13, len)) {
            for cipher in &keyed.ciphers {
                watched::assert_case(subject.spec.name, &**cipher, &case);
            }
        }
        return;
    }
    eprintln!(
        "skipping {} at {lengths:?}: this needs Linux on a real x86-64 CPU",
        subject.spec.name
    );
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod watched {
    use crate::battery::describe;
    use crate::reference::riv;
    use crate::subject::Cipher;
    use crate::vectors::Case;
    use crate::watch::watch_sample;
    use aead::inout::InOutBuf;

    /// A case that does not open. Its message is the unverified plaintext.
    fn forge(name: &str, case: &Case) -> Case {
        let mut forged = case.clone();
        // The damage goes where decryption does not depend on it. Three-pass RIV has no such place.
        if name.contains("Saeb") || name.starts_with("Saeaes") {
            *forged.sealed.last_mut().expect("a tag") ^= 1;
        } else {
            forged.associated_data[0] ^= 1;
        }
        match name {
            "Riv1024" | "Riv1024Deterministic" => forged.message = riv::unverified::<128>(&forged),
            "Riv256" => forged.message = riv::unverified::<32>(&forged),
            _ => {}
        }
        forged
    }

    pub(super) fn assert_case(name: &str, cipher: &dyn Cipher, case: &Case) {
        let (len, forged) = (case.message.len(), forge(name, case));
        let (ciphertext, tag) = case.sealed.split_at(len);
        let seal = |buffer: InOutBuf<'_, '_, u8>| {
            cipher.seal(&case.nonce, &case.associated_data, buffer, &mut tag.to_vec()).is_ok()
        };
        let open = |case: &Case, buffer: InOutBuf<'_, '_, u8>| {
            cipher.open(&case.nonce, &case.associated_data, buffer, &case.sealed[len..]).is_ok()
        };
        let (old, zeros) = (vec![0xee; len], vec![0; len]);
        // `rayon`'s threads get parts of about 32 pages, so this watches where one part meets the next.
        let page_step = if len < 1 << 20 { 1 } else { 32 };

        type Call<'a> = &'a dyn Fn(InOutBuf<'_, '_, u8>) -> bool;
        let check = |step: &str, call: Call<'_>, input: &[u8], output: &[u8], last: &[u8]| {
            let in_place = watch_sample(page_step, [input, output, output], |buffer| {
                assert!(call(buffer.into()))
            });
            let second = watch_sample(page_step, [&old, output, last], |buffer| {
                assert!(call(InOutBuf::new(input, buffer).expect("equal lengths")));
            });
            assert!(second.writes > 0, "the watch saw no write");
            for (seen, place) in [(in_place, "in place"), (second, "into a second buffer")] {
                assert_eq!(seen.stray, None, "{name} {step} {place}: {}", describe(cipher, case));
            }
        };
        check("sealing", &seal, &case.message, ciphertext, ciphertext);
        check("opening", &|buffer| open(case, buffer), ciphertext, &case.message, &case.message);
        check(
            "failing to open",
            &|buffer| !open(&forged, buffer),
            ciphertext,
            &forged.message,
            &zeros,
        );
    }
}
