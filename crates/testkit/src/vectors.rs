//! Reads the vector files.

use crate::pattern;
use blake2::{Blake2b256, Digest};
use std::path::{Path, PathBuf};

/// One known answer.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Case {
    pub key: Vec<u8>,
    pub nonce: Vec<u8>,
    pub associated_data: Vec<u8>,
    pub message: Vec<u8>,
    /// The ciphertext and the tag.
    pub sealed: Vec<u8>,
}

/// The fields of each line of a file.
pub type Rows = Vec<Vec<String>>;

/// Decodes hex, where `-` is the empty string.
pub fn hex(field: &str) -> Vec<u8> {
    let digits = field.trim_start_matches('-');
    let byte = |at: usize| u8::from_str_radix(&digits[at..at + 2], 16).expect("hex digits");
    (0..digits.len()).step_by(2).map(byte).collect()
}

fn read(folder: &Path, name: &str) -> Rows {
    let path = folder.join(format!("{name}.txt"));
    let text = std::fs::read_to_string(&path)
        .unwrap_or_else(|error| panic!("cannot read {}: {error}", path.display()));
    let rows: Rows = text
        .lines()
        .filter(|line| !line.starts_with('#') && !line.is_empty())
        .map(|line| line.split_whitespace().map(String::from).collect())
        .collect();
    assert!(!rows.is_empty(), "{} has no cases", path.display());
    rows
}

/// A file of the project's `vectors/`.
pub fn generated(name: &str) -> Rows {
    read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../vectors"), name)
}

/// A file of other people's vectors, or no rows if their folder is not named.
pub fn published(name: &str) -> Rows {
    let Some(folder) = std::env::var_os("AEAD_PUBLISHED_VECTORS") else {
        eprintln!("skipping the published {name}: AEAD_PUBLISHED_VECTORS is not set");
        return Rows::new();
    };
    read(&PathBuf::from(folder), name)
}

/// Reads rows of key, nonce, associated data, message, ciphertext and tag.
pub fn cases(rows: Rows) -> impl Iterator<Item = Case> {
    rows.into_iter().map(|row| Case {
        key: hex(&row[0]),
        nonce: hex(&row[1]),
        associated_data: hex(&row[2]),
        message: hex(&row[3]),
        sealed: [hex(&row[4]), hex(&row[5])].concat(),
    })
}

/// Asserts that `seal`, given associated data and a message, reproduces the type's line of `sweeps.txt`.
pub fn assert_sweep(name: &str, mut seal: impl FnMut(&[u8], &[u8]) -> Vec<u8>) {
    const LONG: [usize; 14] =
        [511, 512, 513, 976, 992, 1008, 1024, 1025, 1500, 3810, 3811, 3826, 4096, 7621];
    let lengths = (0..=300).map(|n| (n % 37, n)).chain((120..=136).map(|n| (n, n % 5))).chain(
        [0, 1008, 2049].into_iter().flat_map(|associated_data| LONG.map(|n| (associated_data, n))),
    );
    let mut digest = Blake2b256::new();
    for (associated_data_len, message_len) in lengths {
        digest.update(seal(&pattern(128, associated_data_len), &pattern(192, message_len)));
    }
    let rows = generated("sweeps");
    let row = rows.iter().find(|row| row[0] == name).expect("a sweep for this type");
    assert_eq!(digest.finalize()[..], hex(&row[1]), "sweep of {name}");
}
