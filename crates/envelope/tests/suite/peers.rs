//! Exchanges fresh values with Tink, and fresh streams with Python's `cryptography`.
//!
//! Each line to `peers.py` is `KIND ID KEY CONTEXT PLAINTEXT SEALED`. It opens the line, and answers
//! with one of the same kind and sizes that it has sealed itself, under a key of its own.

use crate::common::{LENGTHS, from_hex};
use crate::vectors::{assert_value, open_stream};
use aead_envelope::aead::{Generate, Key, KeyInit, Payload};
use aead_envelope::gcm_siv::{Aes128GcmSiv, Aes256GcmSiv};
use aead_envelope::stream::{self, Gcm128, Gcm256, Suite, Writer};
use aead_envelope::{Cipher, Keyring};
use std::io::Write;
use std::process::{Command, Stdio};

fn random(len: usize) -> Vec<u8> {
    std::iter::repeat_with(<[u8; 256]>::generate).flatten().take(len).collect()
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    match bytes {
        [] => "-".into(),
        _ => bytes.iter().map(|byte| format!("{byte:02x}")).collect(),
    }
}

fn line(kind: &str, id: Option<u32>, fields: [&[u8]; 4]) -> String {
    let id = id.map_or("-".into(), |id| id.to_string());
    format!("{kind} {id} {}\n", fields.map(hex).join(" "))
}

fn value<A: Cipher + KeyInit>(id: Option<u32>, len: usize) -> String {
    let (key, aad, msg) = (Key::<A>::generate(), random(len % 23), random(len));
    let (cipher, payload) = (A::new(&key), Payload { msg: &msg, aad: &aad });
    let sealed = match id {
        Some(id) => Keyring::new(id, cipher).seal(payload),
        None => aead_envelope::seal(&cipher, payload),
    };
    line("value", id, [&key, &aad, &msg, &sealed.unwrap()])
}

fn stream<S: Suite>(len: usize) -> String {
    let (key, context, plain) = (stream::Key::<S>::generate(), random(len % 23), random(len));
    let mut writer = Writer::<S, _>::new(&key, &context, Vec::new()).unwrap();
    writer.write_all(&plain).unwrap();
    line("stream", None, [&key, &context, &plain, &writer.finish().unwrap()])
}

/// Returns the peer's answers, or `None` if it refused a line.
pub(crate) fn ask(lines: &[String]) -> Option<String> {
    let python = std::env::var_os("AEAD_PYTHON").expect("scripts/peers sets AEAD_PYTHON");
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/peers.py");
    let mut command = Command::new(python);
    command.arg(script).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut peer = command.spawn().unwrap();
    // The peer reads everything before it answers. If it has died, its message says more.
    _ = peer.stdin.take().unwrap().write_all(lines.concat().as_bytes());
    let output = peer.wait_with_output().unwrap();
    eprint!("{}", String::from_utf8_lossy(&output.stderr));
    output.status.success().then(|| String::from_utf8(output.stdout).unwrap())
}

#[test]
#[ignore = "needs Tink and cryptography: run scripts/peers"]
fn values_and_streams_go_both_ways() {
    let mut lines = Vec::new();
    for len in LENGTHS {
        for id in [None, Some(1), Some(u32::generate()), Some(u32::MAX)] {
            lines.push(value::<Aes128GcmSiv>(id, len % 2000));
            lines.push(value::<Aes256GcmSiv>(id, len % 2000));
        }
        lines.extend([stream::<Gcm128>(len), stream::<Gcm256>(len)]);
    }
    let answers = ask(&lines).expect("the peer refused what we sealed");
    assert_eq!(answers.lines().count(), lines.len());
    for answer in answers.lines() {
        let fields: Vec<&str> = answer.split(' ').collect();
        let [key, context, plain, sealed] = [2, 3, 4, 5].map(|at| from_hex(fields[at]));
        match (fields[0], key.len()) {
            ("value", _) => assert_value(&fields[1..]),
            (_, 16) => assert!(open_stream::<Gcm128>(&key, &context, &sealed) == plain),
            _ => assert!(open_stream::<Gcm256>(&key, &context, &sealed) == plain),
        }
    }
}

#[test]
#[ignore = "needs Tink and cryptography: run scripts/peers"]
fn the_peers_notice_a_planted_fault() {
    for mut line in [value::<Aes256GcmSiv>(Some(1), 9), stream::<Gcm256>(9)] {
        line.insert_str(line.len() - 1, "00");
        assert_eq!(ask(&[line]), None);
    }
}
