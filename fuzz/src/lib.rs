//! What the fuzz targets share.
//!
//! An input draws one type and one back end. A run then costs one key set-up at most, and the slow
//! portable code takes only its share of the runs.

use arbitrary::Arbitrary;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::LazyLock;
use testkit::reference::Sealer;
use testkit::subject::{AnyCipher, Subject};
use testkit::vectors::Case;

pub use mode_kit::Backend;

/// Every type.
pub static SUBJECTS: LazyLock<Vec<Subject>> =
    LazyLock::new(|| catalog::each_type!(|A, name| Subject::of::<A>(name)).into());

/// The longest text for SPRING, which takes far longer over a byte than anything else here. It is
/// past the largest batch, of 762 bytes. `cargo test` has the longer messages that renew LAE3's δ.
pub const LONGEST_LATTICE_TEXT: usize = 1100;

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
        self.at_most(8192)
    }

    /// As [`Self::bytes`], with another limit.
    pub fn at_most(&self, longest: usize) -> Vec<u8> {
        let len = (usize::from(self.filler_len) % (longest + 1)) >> (self.scale % 8);
        let front = &self.front[..self.front.len().min(len)];
        [front, &testkit::noise(0, len - front.len())].concat()
    }
}

/// What `build` gives for the back end that `choice` points at, or for the next that works.
pub fn on_some_backend<T>(choice: u8, build: impl FnMut(Backend) -> Option<T>) -> T {
    let from_choice = Backend::ALL.iter().copied().cycle().skip(choice.into());
    from_choice.take(Backend::ALL.len()).find_map(build).expect("the portable back end")
}

/// A type, a back end, and everything that they need to seal.
#[derive(Arbitrary, Debug)]
pub struct Input<'a> {
    subject: u8,
    backend: u8,
    key: [u8; 48],
    nonce: [u8; 16],
    associated_data: Text<'a>,
    message: Text<'a>,
}

/// A cipher and the reference, under one key.
pub struct CipherAndReference {
    /// The code under test.
    pub cipher: AnyCipher,
    /// The code that judges it.
    pub reference: Rc<Sealer>,
}

/// Setting up a lattice key takes many milliseconds, so each such type has two keys, which are kept.
fn lattice_pair(subject: &Subject, key: &[u8], backend: u8) -> Rc<CipherAndReference> {
    type KeyName = (&'static str, u8);
    thread_local! {
        static REFERENCES: RefCell<HashMap<KeyName, Rc<Sealer>>> = RefCell::default();
        static PAIRS: RefCell<HashMap<(KeyName, u8), Rc<CipherAndReference>>> = RefCell::default();
    }
    let name: KeyName = (subject.spec.name, key[0]);
    let reference = REFERENCES.with_borrow_mut(|kept| {
        kept.entry(name).or_insert_with(|| Rc::new((subject.spec.reference)(key))).clone()
    });
    let build = || pair(subject, key, backend, reference);
    PAIRS.with_borrow_mut(|kept| kept.entry((name, backend)).or_insert_with(build).clone())
}

fn pair(
    subject: &Subject,
    key: &[u8],
    backend: u8,
    reference: Rc<Sealer>,
) -> Rc<CipherAndReference> {
    let cipher = on_some_backend(backend, |backend| (subject.with_backend)(key, backend));
    Rc::new(CipherAndReference { cipher, reference })
}

impl Input<'_> {
    /// The chosen one of `choices`.
    pub fn choose<'c, T>(&self, choices: &'c [T]) -> &'c T {
        &choices[usize::from(self.subject) % choices.len()]
    }

    /// A cipher of that type, and a case that is yet to be sealed.
    pub fn prepare(&self, subject: &Subject) -> (Rc<CipherAndReference>, Case) {
        let [key_len, nonce_len, _] = subject.spec.sizes;
        let backend = self.backend % Backend::ALL.len() as u8;
        let (nonce, texts) =
            (self.nonce[..nonce_len].to_vec(), [&self.associated_data, &self.message]);

        let (key, pair, [associated_data, message]) = if subject.spec.name.starts_with("Lae") {
            let key = vec![self.key[0] % 2; key_len];
            let pair = lattice_pair(subject, &key, backend);
            (key, pair, texts.map(|text| text.at_most(LONGEST_LATTICE_TEXT)))
        } else {
            let key = self.key[..key_len].to_vec();
            let pair = pair(subject, &key, backend, Rc::new((subject.spec.reference)(&key)));
            (key, pair, texts.map(Text::bytes))
        };
        (pair, Case { key, nonce, associated_data, message, sealed: vec![] })
    }
}
