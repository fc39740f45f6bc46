//! What values and streams cost over the bare cipher: `cargo bench -p aead-envelope`.
//!
//! Each row is a ratio of two best times, taken in turns. Those depend on the machine, so a row that
//! misses its target is marked, and is no failure.

mod report;
mod streams;
mod values;

use aead_envelope::aead::{KeyInit, array::Array};
use aead_envelope::gcm_siv::{Aes256GcmSiv, WithBackend};
use aead_envelope::stream::{GcmSiv256, Key};
use report::Report;

const KEY: &Key<GcmSiv256> = &Array([7; 32]);

fn main() {
    let (cipher, report) = (&Aes256GcmSiv::new(KEY), &mut Report::default());
    println!("AES-256-GCM-SIV on the {} back end", cipher.backend());
    values::one_by_one(cipher, report);
    values::columns(cipher, report);
    values::scaling(cipher, report);
    values::large_keysets(report);
    streams::short(report);
    streams::long(cipher, 4, report);
    streams::long(cipher, 128, report);
    streams::scaling(report);
    streams::each_suite();
    println!("{} rows missed their targets", report.misses);
}
