//! Two ways to find key material in what a call left behind.
//!
//! One looks for known secrets, and so can name them. The other repeats the call under several keys,
//! and finds every byte that depends on the key and is not a byte of the output. That also catches a
//! secret in a form that only the implementation knows.

use crate::stack::painted::remains_of;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fmt;
use std::hint::black_box;
use std::ops::Range;
use testkit::noise;
use testkit::stack::{PAINT, REGISTER_LEN, Remains};

/// With four keys, a secret byte passes for a given byte of the output once in 2^32 times.
const KEYS: usize = 4;
/// The longest key of any type is CLHASH's.
const MAX_KEY_LEN: usize = 1120;
/// A scrub zeroes at least this much.
const SHORTEST_SCRUB: usize = 128;

/// Secret strings under their names.
pub(super) type Secrets = Vec<(&'static str, Vec<u8>)>;

/// Words to look for, each with the name of its secret.
pub(super) type Needles = HashMap<u64, &'static str>;

struct Call {
    step: &'static str,
    detail: String,
    remains: Remains,
    /// How many bytes at the top of the stack are the caller's own.
    callers_len: usize,
}

/// The calls made under one key, and their public output.
#[derive(Default)]
pub(super) struct Recording {
    /// Describes the next calls in a report.
    pub(super) detail: String,
    calls: Vec<Call>,
    public: Vec<u8>,
}

impl Recording {
    /// Runs `work`, which must use the same addresses under every key.
    pub(super) fn record(&mut self, step: &'static str, work: &mut dyn FnMut()) {
        let remains = remains_of(work);
        self.calls.push(Call { step, detail: self.detail.clone(), remains, callers_len: 0 });
    }

    /// Runs `work`, which builds a keyed value in its own frame and tells the address. The stack
    /// from there up is the caller's.
    pub(super) fn record_set_up(&mut self, work: &mut dyn FnMut(&mut usize)) {
        self.record_below_caller("key set-up", work);
    }

    /// Runs `build` as key set-up. Only the value that it returns is the caller's.
    #[allow(dead_code, reason = "only some families need it")]
    pub(super) fn record_set_up_of<T>(&mut self, step: &'static str, build: &dyn Fn() -> T) {
        self.record_below_caller(step, &mut |address| {
            *address = std::ptr::from_ref(black_box(&black_box(build)())).addr();
        });
    }

    /// Calls `function`, whose argument and result are the caller's.
    #[cfg(feature = "stand-ins")]
    pub(super) fn record_result<A, T>(
        &mut self,
        step: &'static str,
        function: fn(A) -> T,
        argument: &dyn Fn() -> A,
    ) {
        self.record_below_caller(step, &mut |address| {
            black_box(&black_box(function)(black_box(argument)()));
            *address = frame_end();
        });
    }

    /// Runs `work`, which tells the address from which the stack is the caller's.
    pub(super) fn record_below_caller(
        &mut self,
        step: &'static str,
        work: &mut dyn FnMut(&mut usize),
    ) {
        let mut address: usize = 0;
        self.record(step, &mut || work(&mut address));
        let call = self.calls.last_mut().expect("the call above");
        call.callers_len = call.remains.top - address;
        assert!(call.callers_len <= call.remains.stack.len(), "the value is not on the stack");
    }

    /// Notes bytes that depend on the key and are no secret, such as a tag.
    pub(super) fn publish(&mut self, bytes: &[u8]) {
        self.public.extend(bytes);
    }
}

/// An address just under the caller's frame.
#[cfg(any(feature = "envelope", feature = "stand-ins"))]
#[inline(never)]
pub(super) fn frame_end() -> usize {
    let local: u8 = 0;
    black_box(&raw const local).addr()
}

/// What one call left. Depths count bytes down from the top of the stack.
pub(super) struct Finding {
    step: &'static str,
    detail: String,
    /// The known secrets among it.
    pub(super) names: BTreeSet<&'static str>,
    /// The depth of each byte of residue.
    pub(super) depths: BTreeSet<usize>,
    /// The vector registers that hold residue. Number 32 stands for the integer registers.
    pub(super) registers: BTreeSet<usize>,
    /// The word that holds the deepest byte, under each key. It tells a count or an address from a secret.
    deepest_word: Option<[u64; KEYS]>,
    scrubbed: Option<Range<usize>>,
    peak: usize,
}

impl Finding {
    /// How far the deepest residue lies under the scrubbed area.
    fn overshoot(&self) -> usize {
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
pub(super) fn needles(secrets: &Secrets) -> Needles {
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
pub(super) fn known_secrets_in(memory: &[u8], needles: &Needles) -> Vec<(usize, &'static str)> {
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

/// Runs `scenario` under several keys of `key_len` bytes, and gives what each of its calls left.
pub(super) fn search(
    key_len: usize,
    secrets: &dyn Fn(&[u8]) -> Secrets,
    scenario: &dyn Fn(&[u8], &mut Recording),
) -> Vec<Finding> {
    let needles = needles(&secrets(&noise(0, key_len)));
    let attempt = || {
        let key = &mut [0; MAX_KEY_LEN][..key_len];
        let mut recordings: Vec<Recording> = Vec::new();
        // The bound is hidden so that the loop stays one piece of code, with one set of addresses.
        for seed in 0..black_box(KEYS as u64) {
            key.copy_from_slice(&noise(seed, key_len));
            let mut recording = Recording::default();
            scenario(key, &mut recording);
            recordings.push(recording);
        }
        let recordings: &[Recording; KEYS] = recordings[..].try_into().expect("one for each key");
        let public: HashSet<[u8; KEYS]> = (0..recordings[0].public.len())
            .map(|at| recordings.each_ref().map(|recording| recording.public[at]))
            .collect();
        (0..recordings[0].calls.len())
            .map(|at| recordings.each_ref().map(|recording| &recording.calls[at]))
            .filter_map(|calls| examine(calls, &needles, &public))
            .collect::<Vec<Finding>>()
    };
    // The first call in a process detects the CPU, and so differs from the rest for an innocent
    // reason. It cannot put a known secret anywhere.
    let findings = attempt();
    let is_doubtful = !findings.is_empty() && findings.iter().all(|found| found.names.is_empty());
    if is_doubtful { attempt() } else { findings }
}

/// Prints the deepest finding of each step, and says whether there was none.
pub(super) fn report(title: &str, findings: &[Finding]) -> bool {
    let mut steps: BTreeMap<&str, Vec<&Finding>> = BTreeMap::new();
    for finding in findings {
        steps.entry(finding.step).or_default().push(finding);
    }
    for findings in steps.values() {
        let worst = findings.iter().rev().max_by_key(|finding| finding.overshoot()).expect("one");
        println!("{title}, worst of {} calls: {worst}", findings.len());
    }
    findings.is_empty()
}
