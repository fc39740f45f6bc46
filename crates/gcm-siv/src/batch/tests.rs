//! Which packets go in groups. Bytes cannot show that, because single calls give the same.

extern crate std;

use super::schedule::Schedule;
use super::{Packet, ToSeal, work_waiting};
use crate::{Aes256GcmSiv, Backend, Nonce, Tag, WithBackend};
use std::{vec, vec::Vec};

/// Whether each packet went in a group. The stand-in for a group leaves a tag of zeros.
fn grouped(packets: &[(&Aes256GcmSiv, usize)]) -> Vec<bool> {
    let mut texts: Vec<_> = packets.iter().map(|packet| vec![0; packet.1]).collect();
    let mut tags = vec![Tag::from([1; 16]); packets.len()];
    let mut batch = Vec::new();
    for ((packet, text), tag) in packets.iter().zip(&mut texts).zip(&mut tags) {
        batch.push(ToSeal::new(packet.0, Nonce::default(), b"", text[..].as_mut().into(), tag));
    }
    work_waiting(&mut batch, |run| run.iter_mut().for_each(|packet| packet.settle(Tag::default())));
    assert!(batch.iter().all(|packet| !packet.message().is_waiting));
    tags.iter().map(|tag| *tag == Tag::default()).collect()
}

fn ciphers() -> Vec<Aes256GcmSiv> {
    let on = |&backend| Aes256GcmSiv::with_backend(&[7; 32].into(), backend);
    Backend::ALL.iter().filter_map(on).collect()
}

#[test]
fn only_a_few_left_over_and_portable_packets_go_alone() {
    for cipher in &ciphers() {
        let is_tuned = cipher.backend() != Backend::Portable && !cfg!(target_arch = "aarch64");
        for (count, len, alone) in [
            (1, 9000, 1),
            (2, 9000, 0),
            (5, 16, 5),
            (6, 16, 0),
            (8, 0, 0),
            (10, 1400, 2),
            (14, 16, 0),
            (7, 1400, 7),
            (64, 576, 0),
        ] {
            let expected: Vec<_> = (0..count).map(|at| is_tuned && at < count - alone).collect();
            assert_eq!(grouped(&vec![(cipher, len); count]), expected, "{count} × {len}");
        }
    }
}

#[test]
#[cfg(not(target_arch = "aarch64"))]
fn a_portable_packet_does_not_keep_its_neighbours_from_groups() {
    if let [portable, tuned, ..] = &ciphers()[..] {
        let mut packets = vec![(tuned, 64); 17];
        packets[8].0 = portable;
        assert_eq!(grouped(&packets), (0..17).map(|at| at != 8).collect::<Vec<_>>());
    }
}

#[test]
fn one_long_packet_takes_its_group_out_of_the_lanes() {
    let cipher = &ciphers()[0];
    for (longest, expected) in [(400, Schedule::SideBySide), (401, Schedule::InTurn)] {
        let (mut texts, mut tags) = (vec![vec![0; 10]; 8], [Tag::default(); 8]);
        texts[5] = vec![0; longest - 3];
        let mut batch = Vec::new();
        for (text, tag) in texts.iter_mut().zip(&mut tags) {
            batch.push(ToSeal::new(
                cipher,
                Nonce::default(),
                b"abc",
                text[..].as_mut().into(),
                tag,
            ));
        }
        assert_eq!(Schedule::of(&batch, 2), expected);
    }
}
