//! Two ways to find key material in what a call left behind.
//!
//! One looks for known secrets, and so can name them. The other repeats the call under several keys,
//! and finds every byte that depends on the key and is not a byte of the output. That also catches a
//! secret in a form that only the implementation knows.
//!
//! The checks are also built without optimisation, and this is their slow part. Here it is always optimised.

use crate::stack::{PAINT, REGISTER_LEN, Remains};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt;
use std::ops::Range;

/// With four keys, a secret byte passes for a given byte of the output once in 2^32 times.
pub const KEYS: usize = 4;
/// A scrub zeroes at least this much.
const SHORTEST_SCRUB: usize = 128;

/// Secret strings under their names.
pub type Secrets = Vec<(&'static str, Vec<u8>)>;

/// Words to look for, each with the name of its secret.
pub type Needles = HashMap<u64, &'static str>;

/// One call, and what it left.
pub struct Call {
    /// Its kind, such as "seal".
    pub step: &'static str,
    /// What tells it from others of its kind.
    pub detail: String,
    /// Its stack and registers.
    pub remains: Remains,
    /// How many bytes at the top of the stack are the caller's own.
    pub callers_len: usize,
}

/// The calls made under one key.
#[derive(Default)]
pub struct Calls {
    /// What each of them left.
    pub calls: Vec<Call>,
    /// Their output that depends on the key and is no secret.
    pub public: Vec<u8>,
}

/// What one call left. Depths count bytes down from the top of the stack.
pub struct Finding {
    /// The kind of call.
    pub step: &'static str,
    detail: String,
    /// The known secrets among it.
    pub names: BTreeSet<&'static str>,
    /// The depth of each byte of residue.
    pub depths: BTreeSet<usize>,
    /// The vector registers that hold residue. Number 32 stands for the integer registers.
    pub registers: BTreeSet<usize>,
    /// The word that holds the deepest byte, under each key. It tells a count or an address from a secret.
    deepest_word: Option<[u64; KEYS]>,
    scrubbed: Option<Range<usize>>,
    peak: usize,
}

impl Finding {
    /// How far the deepest residue lies under the scrubbed area.
    pub fn overshoot(&self) -> usize {
        let floor = self.scrubbed.as_ref().map_or(0, |scrubbed| scrubbed.end);
        self.depths.last().map_or(0, |deepest| (deepest + 1).saturating_sub(floor))
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}:", self.step, self.detail)?;
        if let (Some(first), Some(last)) = (self.depths.first(), self.depths.last()) {
            write!(f, " {} bytes at depths {first} to {last} of {}", self.depths.len(), self.peak)?;
            match &self.scrubbed {
                Some(scrubbed) => write!(
                    f,
                    "; zeros at {scrubbed:?}, with {} bytes above them and residue to {} BELOW them;",
                    self.depths.range(..scrubbed.start).count(),
                    self.overshoot()
                )?,
                None => write!(f, "; nothing is scrubbed;")?,
            }
        }
        if let Some(words) = self.deepest_word {
            write!(f, " the deepest word is {words:x?};")?;
        }
        if !self.registers.is_empty() {
            write!(f, " in registers {:?};", self.registers)?;
        }
        write!(f, " known secrets: {:?}", self.names)
    }
}

/// The depths of the longest run of zeros below the caller's part, which is taken for the scrub's.
fn scrubbed_area(call: &Call) -> Option<Range<usize>> {
    let stack = &call.remains.stack;
    let runs = stack[..stack.len() - call.callers_len].split(|&byte| byte != 0);
    let longest = runs.max_by_key(|run| run.len()).filter(|run| run.len() >= SHORTEST_SCRUB)?;
    let end = stack.as_ptr_range().end.addr() - longest.as_ptr().addr();
    Some(end - longest.len()..end)
}

/// The aligned word of a call's stack that holds the byte at `depth`.
fn word_at(call: &Call, depth: usize) -> u64 {
    let byte_at = |depth: usize| *call.remains.stack.iter().nth_back(depth).unwrap_or(&PAINT);
    u64::from_be_bytes(std::array::from_fn(|index| byte_at(depth / 8 * 8 + index)))
}

/// Each 8 bytes of each secret, in both byte orders.
pub fn needles(secrets: &Secrets) -> Needles {
    let mut needles = HashMap::new();
    // A secret that appears twice gets its first name.
    for (name, bytes) in secrets.iter().rev() {
        for &word in bytes.as_chunks().0 {
            needles
                .extend([u64::from_le_bytes(word), u64::from_be_bytes(word)].map(|w| (w, *name)));
        }
    }
    needles
}

/// The needles in `memory`, each with its distance from the end.
pub fn known_secrets_in(memory: &[u8], needles: &Needles) -> Vec<(usize, &'static str)> {
    let words =
        memory.windows(8).rev().map(|bytes| u64::from_le_bytes(bytes.try_into().expect("8 bytes")));
    // Most of a stack is blank, and this saves looking it up.
    let written =
        words.enumerate().filter(|&(_, word)| word != 0 && word != u64::from_le_bytes([PAINT; 8]));
    written.filter_map(|(place, word)| Some((place, *needles.get(&word)?))).collect()
}

/// `calls` is one call under each key, and `needles` are those of the first.
fn examine(
    calls: [&Call; KEYS],
    needles: &Needles,
    public: &HashSet<[u8; KEYS]>,
) -> Option<Finding> {
    let mut names = BTreeSet::new();
    // The places that hold residue, counted from the end.
    let mut residue = |memories: [&[u8]; KEYS]| {
        let mut places = BTreeSet::new();
        // What is the same under every key holds no secret, and this saves searching it.
        if memories.iter().all(|memory| *memory == memories[0]) {
            return places;
        }
        for (place, name) in known_secrets_in(memories[0], needles) {
            names.insert(name);
            places.extend(place..place + 8);
        }
        let longest = memories.iter().map(|memory| memory.len()).max().expect("several keys");
        places.extend((0..longest).filter(|&place| {
            let bytes = memories.map(|memory| *memory.iter().nth_back(place).unwrap_or(&PAINT));
            bytes != [bytes[0]; KEYS] && !public.contains(&bytes)
        }));
        places
    };
    let [call, ..] = calls;
    let stacks =
        calls.map(|call| &call.remains.stack[..call.remains.stack.len() - call.callers_len]);
    let depths: BTreeSet<usize> = residue(stacks).iter().map(|at| at + call.callers_len).collect();
    let register_of =
        |place: &usize| ((call.remains.registers.len() - 1 - place) / REGISTER_LEN).min(32);
    let registers: BTreeSet<usize> =
        residue(calls.map(|call| &call.remains.registers[..])).iter().map(register_of).collect();

    (!depths.is_empty() || !registers.is_empty()).then(|| Finding {
        step: call.step,
        detail: call.detail.clone(),
        names,
        deepest_word: depths.last().map(|&depth| calls.map(|call| word_at(call, depth))),
        depths,
        registers,
        scrubbed: scrubbed_area(call),
        peak: call.remains.stack.len(),
    })
}

/// What each call left, of the same calls under several keys. `needles` are those of the first key.
pub fn findings(recordings: [&Calls; KEYS], needles: &Needles) -> Vec<Finding> {
    let public: HashSet<[u8; KEYS]> = (0..recordings[0].public.len())
        .map(|at| recordings.map(|recording| recording.public[at]))
        .collect();
    (0..recordings[0].calls.len())
        .map(|at| recordings.map(|recording| &recording.calls[at]))
        .filter_map(|calls| examine(calls, needles, &public))
        .collect()
}
