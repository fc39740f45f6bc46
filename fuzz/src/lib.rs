//! What the fuzz targets share.

use arbitrary::Arbitrary;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::LazyLock;
use testkit::reference::Sealer;
use testkit::subject::{AnyCipher, Subject};
use testkit::vectors::Case;

/// Every type.
pub static SUBJECTS: LazyLock<Vec<Subject>> =
    LazyLock::new(|| catalog::each_type!(|A, name| Subject::of::<A>(name)).into());

/// Some chosen bytes and then filler, so that a short input reaches the wide loops.
#[derive(Arbitrary, Debug)]
pub struct Text<'a> {
    filler_len: u16,
    scale: u8,
    front: &'a [u8],
}

impl Text<'_> {
    /// The bytes. Most texts are short, and a few have 8 KiB.
    pub fn bytes(&self) -> Vec<u8> {
        let filler_len = usize::from(self.filler_len % 8192) >> (self.scale % 8);
        [self.front, &testkit::noise(0, filler_len)].concat()
    }
}

/// A type, and everything that it needs to seal.
#[derive(Arbitrary, Debug)]
pub struct Input<'a> {
    subject: u8,
    key: [u8; 48],
    nonce: [u8; 16],
    header: Text<'a>,
    message: Text<'a>,
}

/// A type under one key: on every back end, and as the reference.
pub struct Keyed {
    /// On every back end.
    pub ciphers: Vec<AnyCipher>,
    /// The reference.
    pub reference: Sealer,
}

thread_local! {
    static LATTICE_KEYS: RefCell<HashMap<(&'static str, u8), Rc<Keyed>>> = RefCell::default();
}

impl Input<'_> {
    /// The chosen type, out of the first `count`, and a case that is yet to be sealed.
    pub fn prepare(&self, count: usize) -> (Rc<Keyed>, Case) {
        let subject = &SUBJECTS[usize::from(self.subject) % count];
        let [key_len, nonce_len, _] = subject.spec.sizes;
        let keyed = |key: &[u8]| {
            Rc::new(Keyed {
                ciphers: subject.ciphers(key),
                reference: (subject.spec.reference)(key),
            })
        };
        let mut key = self.key[..key_len].to_vec();
        // Setting up a lattice key takes milliseconds, so these have four keys, which are kept.
        let keyed = if subject.spec.name.starts_with("Lae") {
            key = vec![key[0] % 4; key_len];
            let name = (subject.spec.name, key[0]);
            LATTICE_KEYS
                .with_borrow_mut(|keys| keys.entry(name).or_insert_with(|| keyed(&key)).clone())
        } else {
            keyed(&key)
        };
        let nonce = self.nonce[..nonce_len].to_vec();
        (
            keyed,
            Case {
                key,
                nonce,
                associated_data: self.header.bytes(),
                message: self.message.bytes(),
                sealed: vec![],
            },
        )
    }
}
