//! The secrets of each family, as the reference code computes them.

use super::LONGEST;
use super::search::Secrets;
use testkit::reference::aes::Aes;
use testkit::reference::{gcm_siv, lae, le128, mem, riv, saeb, spring};

fn round_keys(key: &[u8]) -> Vec<u8> {
    Aes::new(key).round_keys().to_vec()
}

/// H and its powers in POLYVAL's field, as many as the widest loop could use.
fn powers(hash_key: u128) -> Vec<u8> {
    let powers =
        std::iter::successors(Some(hash_key), |&power| Some(gcm_siv::dot(power, hash_key)));
    powers.take(32).flat_map(u128::to_le_bytes).collect()
}

/// A GHASH key, and the powers of the POLYVAL key that stands for it (RFC 8452, appendix A).
fn ghash_keys(key: &[u8]) -> Vec<u8> {
    let reversed = le128(key).swap_bytes();
    [key, &powers((reversed << 1) ^ ((reversed >> 127) * (0xc2 << 120 | 1)))].concat()
}

/// The secrets of AES-GCM.
pub(super) fn gcm(key: &[u8]) -> Secrets {
    vec![("round key", round_keys(key)), ("hash key", ghash_keys(&Aes::new(key).encrypt(&[0; 16])))]
}

/// The secrets of AES-GCM-SIV.
pub(super) fn rfc8452(key: &[u8], nonce: &[u8]) -> Secrets {
    let (hash_key, message_key) = gcm_siv::message_keys(key, nonce);
    vec![
        ("round key", round_keys(key)),
        ("hash key", powers(hash_key)),
        ("message key", message_key.clone()),
        ("message round key", round_keys(&message_key)),
    ]
}

fn paper(key: &[u8]) -> Secrets {
    if key.len() == 16 {
        let derived = [0u128, 1].map(|i| Aes::new(key).encrypt(&i.to_be_bytes())).concat();
        return [paper(&derived), vec![("round key", round_keys(key))]].concat();
    }
    let aes_keys = key[16..].chunks(16).flat_map(round_keys).collect();
    vec![("hash key", ghash_keys(&key[..16])), ("round key", aes_keys)]
}

/// The masks of the MEM type called `name`, for strings of up to `len` bytes.
pub(super) fn masks(name: &str, key: &[u8], nonce: &[u8], len: usize) -> Secrets {
    // A kernel works out some masks past the end.
    let (rounds, len) = (if name.ends_with('4') { 4 } else { 6 }, len + 4096);
    let cipher = mem::Tweakable::new(rounds, key, nonce, len);
    // Each mask is the one before, moved along by a word. So every sixteenth has all the words.
    let starts = (0..len / 128).step_by(16);
    let tweaks = starts.flat_map(|i| (0..8).map(move |jk| (i, jk % 4, jk / 4)));
    tweaks.map(|(i, j, k)| ("mask", cipher.mask(i, j, k))).collect()
}

fn riv(block_words: usize, key: &[u8]) -> Secrets {
    let derived = riv::derived_keys(block_words, key);
    vec![
        ("round key", round_keys(key)),
        ("derived round key", round_keys(&derived[..16])),
        ("hash key", derived[16..].to_vec()),
    ]
}

fn lae(name: &str, key: &[u8], nonce: &[u8]) -> Secrets {
    // LAE1 has the most material: two SPRING keys and a mask.
    let material = spring::expand(&name.to_uppercase(), key, 2 * spring::MATERIAL_LEN + 16);
    let mut secrets = match name {
        "Lae2" => vec![("hash key", ghash_keys(&material[spring::MATERIAL_LEN..][..16]))],
        "Lae3" => vec![("mask", lae::lae3_masks(key, nonce).concat())],
        _ => vec![],
    };
    secrets.push(("key material", material));
    secrets
}

/// The key alone.
pub(super) fn raw(key: &[u8]) -> Secrets {
    vec![("raw key", key.to_vec())]
}

/// All that the type called `name` derives from `key` and `nonce`.
pub(super) fn of(name: &str, key: &[u8], nonce: &[u8]) -> Secrets {
    let is = |prefix: &str| name.starts_with(prefix);
    let derived = match name {
        _ if is("Aes128GcmSiv") || is("Aes256GcmSiv") => rfc8452(key, nonce),
        "Aes128Gcm" | "Aes256Gcm" => gcm(key),
        _ if name.ends_with("GcmHashed") => {
            [gcm(key), vec![("pre-counter block", gcm_siv::pre_counter(key, nonce))]].concat()
        }
        _ if is("GcmSiv") => paper(key),
        _ if is("Opp") || is("Mr") => masks(name, key, nonce, LONGEST),
        _ if is("Riv") => riv(if is("Riv256") { 32 } else { 128 }, key),
        _ if is("Lae") => lae(name, key, nonce),
        _ if is("Aes128Saeb") || is("Saeaes") => vec![("round key", round_keys(key))],
        _ if is("Speck128Saeb") => vec![("round key", saeb::speck_round_keys(key))],
        // Its first two round keys are the key, and the other search finds the rest.
        "Simon128Saeb" => vec![],
        _ => panic!("the secrets of {name} are not listed"),
    };
    [raw(key), derived].concat()
}
