//! A batch gives what one call for each packet gives, and one bad packet harms no other.

use crate::counter_wrap::solve;
use gcm_siv::aead::inout::InOutBuf;
use gcm_siv::{AeadInOut, AesGcmSiv, Backend, Nonce, Tag, ToOpen, ToSeal, WithBackend};
use testkit::proptest::prelude::{Strategy, any};
use testkit::proptest::{collection::vec, prop_oneof};
use testkit::{check_property, noise};

/// A packet's cipher, its lengths, whether it has a second buffer, and whether it is damaged.
type Shape = (usize, usize, usize, bool, bool);

fn shapes() -> impl Strategy<Value = Vec<Shape>> {
    let associated_len = prop_oneof![8 => 0..40usize, 1 => 0..2000usize];
    let len = prop_oneof![4 => 0..100usize, 3 => 0..450usize, 3 => 0..3500usize];
    let damaged = (0..5).prop_map(|draw| draw == 0);
    vec((0..64usize, associated_len, len, any::<bool>(), damaged), 0..45)
}

/// The buffers of one packet. Without a separate input, it is worked in place.
struct Buffers {
    nonce: Nonce,
    associated_data: Vec<u8>,
    input: Option<Vec<u8>>,
    output: Vec<u8>,
    tag: Tag,
}

impl Buffers {
    fn new(seed: u64, associated_len: usize, text: &[u8], apart: bool, tag: Tag) -> Self {
        Self {
            nonce: noise(seed, 12)[..].try_into().unwrap(),
            associated_data: noise(seed + 1000, associated_len),
            input: apart.then(|| text.to_vec()),
            output: if apart { vec![0xaa; text.len()] } else { text.to_vec() },
            tag,
        }
    }

    fn parts(&mut self) -> (Nonce, &[u8], InOutBuf<'_, '_, u8>, &mut Tag) {
        let buffer = match &self.input {
            Some(input) => InOutBuf::new(input, &mut self.output).unwrap(),
            None => self.output[..].as_mut().into(),
        };
        (self.nonce, &self.associated_data, buffer, &mut self.tag)
    }
}

macro_rules! batch_tests {
    ($module:ident, $aes:ty, $key_len:literal) => {
        mod $module {
            use super::*;

            type Cipher = AesGcmSiv<$aes>;

            /// For each back end of this CPU, ciphers under three keys.
            fn ciphers() -> Vec<Vec<Cipher>> {
                let under = |seed, backend| {
                    Cipher::with_backend(noise(seed, $key_len)[..].try_into().unwrap(), backend)
                };
                Backend::ALL
                    .iter()
                    .filter_map(|&backend| (0..3).map(|seed| under(seed, backend)).collect())
                    .collect()
            }

            /// Each call is made twice, since the second must change nothing.
            fn assert_batch(
                ciphers: &[Cipher],
                shapes: &[Shape],
                plaintexts: &[Vec<u8>],
            ) -> Vec<Tag> {
                let cipher = |at: usize| &ciphers[shapes[at].0 % ciphers.len()];
                let buffers = |at: usize, text: &[u8], tag| {
                    Buffers::new(at as u64, shapes[at].1, text, shapes[at].3, tag)
                };

                let mut sealed: Vec<Buffers> = (0..shapes.len())
                    .map(|at| buffers(at, &plaintexts[at], Tag::default()))
                    .collect();
                let mut packets = Vec::new();
                for (at, (nonce, associated_data, buffer, tag)) in
                    sealed.iter_mut().map(Buffers::parts).enumerate()
                {
                    packets.push(ToSeal::new(cipher(at), nonce, associated_data, buffer, tag));
                }
                (0..2).for_each(|_| Cipher::encrypt_batch(&mut packets).unwrap());
                for (at, packet) in sealed.iter().enumerate() {
                    let mut alone = plaintexts[at].clone();
                    let tag = cipher(at).encrypt_inout_detached(
                        &packet.nonce,
                        &packet.associated_data,
                        alone[..].as_mut().into(),
                    );
                    assert_eq!((Ok(packet.tag), &packet.output), (tag, &alone), "packet {at}");
                }

                let mut opened = Vec::new();
                for (at, packet) in sealed.iter().enumerate() {
                    let mut tag = packet.tag;
                    tag[at % 16] ^= u8::from(shapes[at].4) << (at % 8);
                    opened.push(buffers(at, &packet.output, tag));
                }
                let mut packets = Vec::new();
                for (at, (nonce, associated_data, buffer, tag)) in
                    opened.iter_mut().map(Buffers::parts).enumerate()
                {
                    packets.push(ToOpen::new(cipher(at), nonce, associated_data, buffer, tag));
                }
                assert!(packets.iter().all(|packet| packet.plaintext().is_err()));
                for _ in 0..2 {
                    assert_eq!(
                        Cipher::decrypt_batch(&mut packets).is_err(),
                        shapes.iter().any(|shape| shape.4)
                    );
                    for (at, packet) in packets.iter().enumerate() {
                        assert_eq!(
                            packet.plaintext().ok(),
                            (!shapes[at].4).then_some(&plaintexts[at][..])
                        );
                    }
                }
                for (at, &(_, _, len, apart, damaged)) in shapes.iter().enumerate() {
                    let expected = match (damaged, apart) {
                        (false, _) => &plaintexts[at],
                        (true, false) => &sealed[at].output,
                        (true, true) => &vec![0; len],
                    };
                    assert_eq!(&opened[at].output, expected, "packet {at}");
                }
                sealed.iter().map(|packet| packet.tag).collect()
            }

            fn assert_shapes(ciphers: &[Cipher], shapes: &[Shape]) {
                let plaintexts: Vec<Vec<u8>> =
                    (2000..).zip(shapes).map(|(seed, shape)| noise(seed, shape.2)).collect();
                assert_batch(ciphers, shapes, &plaintexts);
            }

            #[test]
            fn any_mix_of_lengths_keys_back_ends_and_damage() {
                let by_backend = ciphers();
                let all = by_backend.concat();
                check_property(40, shapes(), |shapes| {
                    by_backend
                        .iter()
                        .chain([&all])
                        .for_each(|ciphers| assert_shapes(ciphers, &shapes));
                });
            }

            #[test]
            fn every_count_and_every_short_length() {
                for ciphers in ciphers() {
                    for (count, len) in (0..20).flat_map(|count| [(count, 40), (count, 1100)]) {
                        assert_shapes(&ciphers, &vec![(0, 13, len, false, false); count]);
                    }
                    let lengths =
                        (0..420).map(|len| (len, len % 35, len, len % 2 == 0, len % 11 == 0));
                    assert_shapes(&ciphers, &lengths.collect::<Vec<Shape>>());
                }
            }

            #[test]
            #[cfg(all(unix, target_pointer_width = "64"))]
            #[allow(unsafe_code)]
            fn a_packet_over_the_limit_stops_all_sealing_but_only_its_own_opening() {
                if testkit::emulated() {
                    return;
                }
                let over = gcm_siv::P_MAX as usize + 1;
                // SAFETY: a batch reads only the length of such a packet. One that reads more
                // faults, which is the failure that this test looks for.
                let mut huge = unsafe { testkit::memory::Fenced::untouchable(over) }.unwrap();
                for cipher in ciphers().concat() {
                    let (nonce, mut texts, mut tags) =
                        (Nonce::default(), [[9; 40]; 8], [Tag::default(); 9]);
                    let buffers =
                        texts.iter_mut().map(|text| &mut text[..]).chain([huge.slice(over, false)]);
                    let mut packets: Vec<_> = buffers
                        .zip(&mut tags)
                        .map(|(text, tag)| ToSeal::new(&cipher, nonce, b"", text.into(), tag))
                        .collect();
                    assert!(Cipher::encrypt_batch(&mut packets).is_err());
                    assert_eq!((texts, tags), ([[9; 40]; 8], [Tag::default(); 9]));

                    for (text, tag) in texts.iter_mut().zip(&mut tags[1..]) {
                        *tag = cipher
                            .encrypt_inout_detached(&nonce, b"", text[..].as_mut().into())
                            .unwrap();
                    }
                    let buffers = [huge.slice(over, false)]
                        .into_iter()
                        .chain(texts.iter_mut().map(|text| &mut text[..]));
                    let mut packets: Vec<_> = buffers
                        .zip(&tags)
                        .map(|(text, tag)| ToOpen::new(&cipher, nonce, b"", text.into(), tag))
                        .collect();
                    assert!(
                        Cipher::decrypt_batch(&mut packets).is_err()
                            && packets[0].plaintext().is_err()
                    );
                    assert!(
                        packets[1..].iter().all(|packet| packet.plaintext() == Ok(&[9; 40][..]))
                    );
                }
            }

            #[test]
            fn a_counter_wraps_inside_one_lane() {
                let all = ciphers();
                // A short packet and a long one, in each place, with the wrap further on each time.
                for (len, place) in
                    [160, 2400].into_iter().flat_map(|len| (0..8).map(move |place| (len, place)))
                {
                    let start = 0u32.wrapping_sub(1 + (place * len / 160) as u32);
                    let mut plaintexts = vec![noise(5, len); 8];
                    plaintexts[place] =
                        solve::<$aes>(&noise(0, $key_len), &noise(place as u64, 12), start, len);
                    for ciphers in &all {
                        let tags =
                            assert_batch(ciphers, &vec![(0, 0, len, false, false); 8], &plaintexts);
                        assert_eq!(tags[place][..4], start.to_le_bytes());
                    }
                }
            }
        }
    };
}

batch_tests!(aes128, aes::Aes128, 16);
batch_tests!(aes256, aes::Aes256, 32);
