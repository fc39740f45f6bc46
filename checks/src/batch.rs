//! AES-GCM-SIV's batches in the shape of one more AEAD, so that every check covers them.
//!
//! The message is cut into packets of mixed lengths under two keys, and the tag is all their tags.

use aead::array::Array;
use aead::consts::{U12, U304};
use aead::inout::InOutBuf;
use aead::{AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser, Result, TagPosition};
use gcm_siv::{Aes128GcmSiv, Aes256GcmSiv, Nonce, Tag, ToOpen, ToSeal};
use mode_kit::zeroize::ZeroizeOnDrop;
use mode_kit::{Backend, LengthLimits, WithBackend};
use testkit::battery;
use testkit::reference::{Sealer, gcm_siv::rfc8452};
use testkit::spec::Spec;
use testkit::subject::Subject;

/// Each packet's share of the message: a run of equal ones, uneven ones, and long ones in a row.
const SHARES: [usize; PACKETS] = [1, 1, 1, 1, 1, 1, 1, 1, 0, 2, 3, 1, 2, 1, 14, 12, 16, 0, 1];
/// More than the lanes of any back end, and not a multiple of them.
const PACKETS: usize = 19;
type Tags = Array<u8, U304>;

/// The length of packet `index` in a message of `len` bytes.
fn packet_len(index: usize, len: usize) -> usize {
    let start =
        |index: usize| len * SHARES[..index].iter().sum::<usize>() / SHARES.iter().sum::<usize>();
    start(index + 1) - start(index)
}

fn packet_nonce(index: usize, nonce: &Nonce) -> Nonce {
    nonce.map(|byte| byte ^ index as u8)
}

/// Which of the two keys a packet has.
fn key_index(index: usize) -> usize {
    usize::from(index % 3 == 2)
}

fn second_key(key: &[u8]) -> impl Iterator<Item = u8> {
    key.iter().map(|byte| !byte)
}

/// Cuts packet `index` off the front of `rest`, a message that had `len` bytes.
fn next_packet<'a>(
    rest: &mut InOutBuf<'a, 'a, u8>,
    index: usize,
    len: usize,
) -> InOutBuf<'a, 'a, u8> {
    let packet;
    (packet, *rest) =
        std::mem::replace(rest, (&mut [][..]).into()).split_at(packet_len(index, len));
    packet
}

fn reference(key: &[u8]) -> Sealer {
    let sealers = [rfc8452(key), rfc8452(&second_key(key).collect::<Vec<u8>>())];
    Box::new(move |nonce, associated_data, message| {
        let (mut rest, mut ciphertext, mut tags) = (message, vec![], vec![]);
        for index in 0..PACKETS {
            let packet = rest.split_off(..packet_len(index, message.len())).expect("a share");
            let nonce = packet_nonce(index, nonce.try_into().expect("12 bytes"));
            let sealed = sealers[key_index(index)](&nonce, associated_data, packet);
            ciphertext.extend(&sealed[..packet.len()]);
            tags.extend(&sealed[packet.len()..]);
        }
        [ciphertext, tags].concat()
    })
}

#[derive(Clone, Debug)]
pub(crate) struct Batch<A>([A; 2]);

impl<A: KeySizeUser> KeySizeUser for Batch<A> {
    type KeySize = A::KeySize;
}

impl<A: KeyInit> KeyInit for Batch<A> {
    fn new(key: &Key<A>) -> Self {
        Self([A::new(key), A::new(&second_key(key).collect())])
    }
}

impl<A: WithBackend> WithBackend for Batch<A> {
    fn with_backend(key: &Key<A>, backend: Backend) -> Option<Self> {
        Some(Self([
            A::with_backend(key, backend)?,
            A::with_backend(&second_key(key).collect(), backend)?,
        ]))
    }

    fn backend(&self) -> Backend {
        self.0[0].backend()
    }
}

impl<A: LengthLimits> LengthLimits for Batch<A> {
    const MAX_MESSAGE_LEN: u64 = A::MAX_MESSAGE_LEN;
    const MAX_ASSOCIATED_DATA_LEN: u64 = A::MAX_ASSOCIATED_DATA_LEN;
}

impl<A: ZeroizeOnDrop> ZeroizeOnDrop for Batch<A> {}

impl<A> AeadCore for Batch<A> {
    type NonceSize = U12;
    type TagSize = U304;
    const TAG_POSITION: TagPosition = TagPosition::Postfix;
}

/// The batch functions belong to each type, and not to a trait.
macro_rules! batch_of {
    ($cipher:ident) => {
        impl AeadInOut for Batch<$cipher> {
            fn encrypt_inout_detached(
                &self,
                nonce: &Nonce,
                associated_data: &[u8],
                mut buffer: InOutBuf<'_, '_, u8>,
            ) -> Result<Tags> {
                let (len, mut rest, mut tags) = (buffer.len(), buffer.reborrow(), Tags::default());
                let mut places = Tag::slice_as_chunks_mut(&mut tags).0.iter_mut();
                let mut packets: [_; PACKETS] = std::array::from_fn(|index| {
                    let (cipher, nonce) = (&self.0[key_index(index)], packet_nonce(index, nonce));
                    let tag = places.next().expect("a tag for each packet");
                    ToSeal::new(
                        cipher,
                        nonce,
                        associated_data,
                        next_packet(&mut rest, index, len),
                        tag,
                    )
                });
                $cipher::encrypt_batch(&mut packets)?;
                Ok(tags)
            }

            fn decrypt_inout_detached(
                &self,
                nonce: &Nonce,
                associated_data: &[u8],
                mut buffer: InOutBuf<'_, '_, u8>,
                tags: &Tags,
            ) -> Result<()> {
                let (len, mut rest) = (buffer.len(), buffer.reborrow());
                let tags: &[Tag] = Tag::slice_as_chunks(tags).0;
                let mut forgery: [u8; 40] = [0; 40];
                let mut forgery = Some(&mut forgery[..]);
                let mut packets: [_; PACKETS + 1] = std::array::from_fn(|index| {
                    let (cipher, nonce) = (&self.0[key_index(index)], packet_nonce(index, nonce));
                    let buffer = match forgery.take_if(|_| index == PACKETS) {
                        Some(forgery) => forgery.into(),
                        None => next_packet(&mut rest, index, len),
                    };
                    ToOpen::new(cipher, nonce, associated_data, buffer, &tags[index % PACKETS])
                });
                // Some batches get a forgery among their short packets, so that verdicts are mixed.
                let has_forgery = associated_data.len() % 2 == 1;
                let packets = &mut packets[..PACKETS + usize::from(has_forgery)];
                packets[2..].rotate_right(usize::from(has_forgery));

                let verdict = $cipher::decrypt_batch(packets);
                let opened = packets.iter().filter(|packet| packet.plaintext().is_ok()).count();
                assert_eq!(verdict.is_ok(), opened == packets.len());
                if opened == PACKETS { Ok(()) } else { Err(Error) }
            }
        }
    };
}

batch_of!(Aes128GcmSiv);
batch_of!(Aes256GcmSiv);

/// The batches of both types. Their names end in `Batch`.
pub(crate) fn subjects() -> [Subject; 2] {
    let spec = |name: &'static str| {
        let single = Spec::named(name.trim_end_matches("Batch"));
        // The checks scale their lengths by the stride, and this one gives them long packets too.
        Spec { name, sizes: [single.sizes[0], 12, 16 * PACKETS], stride: 2048, reference, ..single }
    };
    [
        Subject::with_spec::<Batch<Aes128GcmSiv>>(spec("Aes128GcmSivBatch")),
        Subject::with_spec::<Batch<Aes256GcmSiv>>(spec("Aes256GcmSivBatch")),
    ]
}

/// The parts of the battery that look at buffers. They panic if they fail.
pub(crate) fn run() -> bool {
    for subject in subjects() {
        battery::output_is_not_scratch(&subject);
        battery::guard_pages(&subject);
        battery::unaligned_buffers(&subject);
        battery::no_allocation(&subject);
        println!("{} keeps to its buffers", subject.spec.name);
    }
    true
}
