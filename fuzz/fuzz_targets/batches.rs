//! A batch of AES-GCM-SIV packets gives what single calls give, for any mix of lengths, keys, back
//! ends, buffers and damage.
#![no_main]

use aead_fuzz::{Text, on_some_backend};
use arbitrary::Arbitrary;
use catalog::gcm_siv::aead::inout::InOutBuf;
use catalog::gcm_siv::{AeadInOut, Aes128GcmSiv, Aes256GcmSiv, Tag, ToOpen, ToSeal, WithBackend};
use testkit::noise;

/// Enough for several rounds of the widest back end's lanes.
const MOST_PACKETS: usize = 70;

#[derive(Arbitrary, Debug)]
enum Damage {
    None,
    Tag(u8),
    Ciphertext(u16),
    AssociatedData,
}

#[derive(Arbitrary, Debug)]
struct Packet<'a> {
    /// How many times it stands in the batch, so that a short input makes a run of equal lengths.
    repeats: u8,
    cipher: u8,
    is_in_place: bool,
    damage: Damage,
    nonce: [u8; 12],
    associated_data: Text<'a>,
    message: Text<'a>,
}

#[derive(Arbitrary, Debug)]
struct Input<'a> {
    has_long_keys: bool,
    /// The seed of a key, and a back end.
    ciphers: [(u8, u8); 4],
    packets: Vec<Packet<'a>>,
}

/// The memory of one packet. Two are equal if the same has been done to both.
#[derive(Clone, Debug, PartialEq)]
struct Slot {
    cipher: usize,
    nonce: [u8; 12],
    associated_data: Vec<u8>,
    /// The input, unless that is in `output`.
    input: Option<Vec<u8>>,
    output: Vec<u8>,
    tag: Tag,
}

impl Slot {
    fn new(packet: &Packet<'_>, copy: u8) -> Self {
        let mut slot = Self {
            cipher: usize::from(packet.cipher % 4),
            nonce: packet.nonce.map(|byte| byte ^ copy),
            associated_data: packet.associated_data.at_most(600),
            input: None,
            output: packet.message.at_most(4200),
            tag: Tag::default(),
        };
        slot.output_to_input(packet.is_in_place);
        slot
    }

    fn output_to_input(&mut self, is_in_place: bool) {
        self.input = (!is_in_place).then(|| self.output.clone());
        if !is_in_place {
            self.output.fill(0xee);
        }
    }

    fn damage(&mut self, damage: &Damage) {
        let len = self.output.len();
        match *damage {
            Damage::Tag(bit) => self.tag[usize::from(bit / 8 % 16)] ^= 1 << (bit % 8),
            Damage::Ciphertext(at) if len > 0 => self.output[usize::from(at) % len] ^= 1,
            Damage::AssociatedData => self.associated_data.push(0),
            Damage::Ciphertext(_) | Damage::None => {}
        }
    }

    fn arguments(&mut self) -> (&[u8], InOutBuf<'_, '_, u8>, &mut Tag) {
        let buffer = match &self.input {
            Some(input) => InOutBuf::new(input, &mut self.output).unwrap(),
            None => self.output.as_mut_slice().into(),
        };
        (&self.associated_data, buffer, &mut self.tag)
    }
}

/// The batch functions belong to each type, and not to a trait.
macro_rules! compare {
    ($cipher:ident, $key_len:literal, $input:ident) => {{
        let ciphers = $input.ciphers.map(|(seed, backend)| {
            let key = noise(seed.into(), $key_len)[..].try_into().unwrap();
            on_some_backend(backend, |backend| $cipher::with_backend(&key, backend))
        });
        let copies = $input
            .packets
            .iter()
            .flat_map(|packet| (0..=packet.repeats % 10).map(move |copy| (packet, copy)));
        let copies: Vec<(&Packet<'_>, u8)> = copies.take(MOST_PACKETS).collect();
        let mut batched: Vec<Slot> =
            copies.iter().map(|&(packet, copy)| Slot::new(packet, copy)).collect();

        let mut single = batched.clone();
        let mut packets = Vec::new();
        for (one, slot) in single.iter_mut().zip(&mut batched) {
            let (cipher, nonce) = (&ciphers[one.cipher], one.nonce.into());
            let (associated_data, buffer, tag) = one.arguments();
            *tag = cipher.encrypt_inout_detached(&nonce, associated_data, buffer).unwrap();
            let (associated_data, buffer, tag) = slot.arguments();
            packets.push(ToSeal::new(cipher, nonce, associated_data, buffer, tag));
        }
        // A packet is worked once, so the first call leaves only the other half to the second.
        let half = packets.len() / 2 * usize::from($input.ciphers[0].0 % 4 == 1);
        $cipher::encrypt_batch(&mut packets[..half]).unwrap();
        $cipher::encrypt_batch(&mut packets).unwrap();
        assert_eq!(batched, single);

        for (slot, &(packet, copy)) in batched.iter_mut().zip(&copies) {
            // Only one packet of a run is damaged, so that it has good neighbours.
            if copy == packet.nonce[0] % (packet.repeats % 10 + 1) {
                slot.damage(&packet.damage);
            }
            slot.output_to_input(packet.is_in_place);
        }
        let mut single = batched.clone();
        let (mut packets, mut plaintexts) = (Vec::new(), Vec::new());
        for (one, slot) in single.iter_mut().zip(&mut batched) {
            let (cipher, nonce) = (&ciphers[one.cipher], one.nonce.into());
            let (associated_data, buffer, tag) = one.arguments();
            let verdict = cipher.decrypt_inout_detached(&nonce, associated_data, buffer, tag);
            plaintexts.push(verdict.map(|()| &one.output[..]));
            let (associated_data, buffer, tag) = slot.arguments();
            packets.push(ToOpen::new(cipher, nonce, associated_data, buffer, tag));
        }
        for end in [half, packets.len()] {
            let all_good = $cipher::decrypt_batch(&mut packets[..end]).is_ok();
            assert_eq!(all_good, plaintexts[..end].iter().all(Result::is_ok));
        }
        assert!(packets.iter().map(ToOpen::plaintext).eq(plaintexts));
        assert_eq!(batched, single);
    }};
}

libfuzzer_sys::fuzz_target!(|input: Input<'_>| {
    if input.has_long_keys {
        compare!(Aes256GcmSiv, 32, input);
    } else {
        compare!(Aes128GcmSiv, 16, input);
    }
});
