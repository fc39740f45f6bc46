//! A statistical test for the back ends that Valgrind cannot run, after Reparaz, Balasch and
//! Verbauwhede's dudect: do a fixed key and plaintext take another time than random ones?

use mode_kit::Backend;
use std::hint::black_box;
use std::time::Instant;
use testkit::noise;
use testkit::subject::{Cipher, Subject};

const SAMPLES: usize = 100_000;
/// With this many samples, noise alone can pass the textbook 4.5.
const THRESHOLD: f64 = 10.0;

/// Welch's t between the two classes, among the samples faster than `limit`.
fn welch(samples: &[(bool, f64)], limit: f64) -> f64 {
    let [(mean, error), (other_mean, other_error)] = [false, true].map(|class| {
        let times = || {
            samples
                .iter()
                .filter(|sample| sample.0 == class && sample.1 <= limit)
                .map(|sample| sample.1)
        };
        let count = times().count() as f64;
        let mean = times().sum::<f64>() / count;
        (mean, times().map(|time| (time - mean).powi(2)).sum::<f64>() / (count - 1.0) / count)
    });
    (mean - other_mean).abs() / (error + other_error).sqrt().max(1e-9)
}

/// The largest |t|, with the slow tail cut at several places. `extra` runs inside the timing.
fn largest_t(subject: &Subject, backend: Backend, len: usize, extra: fn(&[u8])) -> Option<f64> {
    let [key_len, nonce_len, tag_len] = subject.spec.sizes;
    let (nonce, mut tag) = (noise(1, nonce_len), vec![0; tag_len]);
    let mut samples = Vec::with_capacity(SAMPLES);
    for (index, coin) in (1u64..).zip(noise(2, SAMPLES)) {
        // Both classes are prepared by the same instructions.
        let mut secrets = noise(black_box(index * u64::from(coin & 1)), key_len + len);
        let (key, buffer) = secrets.split_at_mut(key_len);
        let cipher: Box<dyn Cipher> = (subject.with_backend)(key, backend)?;

        let start = Instant::now();
        extra(buffer);
        _ = black_box(cipher.seal(&nonce, b"context", buffer.into(), &mut tag));
        _ = black_box(cipher.open(&nonce, b"other", buffer.into(), &tag));
        _ = black_box(cipher.open(&nonce, b"context", buffer.into(), &tag));
        samples.push((coin & 1 == 1, start.elapsed().as_nanos() as f64));
    }
    let mut times: Vec<f64> = samples.iter().map(|sample| sample.1).collect();
    times.sort_by(f64::total_cmp);
    [50, 75, 90, 99]
        .into_iter()
        .map(|percent| welch(&samples, times[SAMPLES * percent / 100]))
        .reduce(f64::max)
}

/// Works a little longer for each set bit of one byte.
fn planted_leak(plaintext: &[u8]) {
    for step in 0..plaintext[0].count_ones() {
        black_box(step);
    }
}

pub(crate) fn run(subjects: &[Subject]) -> bool {
    let planted = largest_t(&subjects[0], Backend::Vaes, 64, planted_leak);
    println!("planted leak: |t| = {:.1}", planted.unwrap_or(f64::NAN));
    let mut passed = planted.is_some_and(|t| t > THRESHOLD);
    for subject in subjects {
        // The short path, the wide vectors and SPRING's batches, and the loops over strides. Those
        // start at three strides, and a batch's packets each get only a share of the message.
        let stride = subject.spec.stride;
        let lengths = [if stride > 127 { 64 } else { 16 }, stride.max(400) + 50, 4 * stride + 333];
        for backend in [Backend::Vaes, Backend::Avx512] {
            if let [Some(short), Some(middle), Some(long)] =
                lengths.map(|len| largest_t(subject, backend, len, |_| {}))
            {
                let name = subject.spec.name;
                println!("{name:22} {backend:7} |t| = {short:.1}, {middle:.1} and {long:.1}");
                passed &= short.max(middle).max(long) < THRESHOLD;
            }
        }
    }
    passed
}
