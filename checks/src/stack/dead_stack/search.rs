//! Records calls under several keys, and has `testkit::residue` look at what they left.

use crate::stack::painted::remains_of;
use std::collections::BTreeMap;
use std::hint::black_box;
use testkit::noise;
use testkit::residue::{Call, Calls, KEYS, findings};

#[allow(unused_imports, reason = "only some families need them all")]
pub(super) use testkit::residue::{Finding, Secrets, known_secrets_in, needles};

/// The longest key of any type is CLHASH's.
const MAX_KEY_LEN: usize = 1120;

/// The calls made under one key, and their public output.
#[derive(Default)]
pub(super) struct Recording {
    /// Describes the next calls in a report.
    pub(super) detail: String,
    kept: Calls,
}

impl Recording {
    /// Runs `work`, which must use the same addresses under every key.
    pub(super) fn record(&mut self, step: &'static str, work: &mut dyn FnMut()) {
        let remains = remains_of(work);
        self.kept.calls.push(Call { step, detail: self.detail.clone(), remains, callers_len: 0 });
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
        let call = self.kept.calls.last_mut().expect("the call above");
        call.callers_len = call.remains.top - address;
        assert!(call.callers_len <= call.remains.stack.len(), "the value is not on the stack");
    }

    /// Notes bytes that depend on the key and are no secret, such as a tag.
    pub(super) fn publish(&mut self, bytes: &[u8]) {
        self.kept.public.extend(bytes);
    }
}

/// An address just under the caller's frame.
#[cfg(any(feature = "envelope", feature = "stand-ins"))]
#[inline(never)]
pub(super) fn frame_end() -> usize {
    let local: u8 = 0;
    black_box(&raw const local).addr()
}

/// The key whose secrets [`search`] knows.
pub(super) fn first_key(len: usize) -> Vec<u8> {
    noise(0, len)
}

/// Runs `scenario` under several keys of `key_len` bytes, and gives what each of its calls left.
pub(super) fn search(
    key_len: usize,
    secrets: &dyn Fn(&[u8]) -> Secrets,
    scenario: &dyn Fn(&[u8], &mut Recording),
) -> Vec<Finding> {
    let needles = needles(&secrets(&first_key(key_len)));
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
        findings(recordings.each_ref().map(|recording| &recording.kept), &needles)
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
