//! The speed targets of each family.

use crate::case::{Build, Case, MAIN_SIZES, OURS, SIZES};
use crate::papers;
use crate::row::Row;
use aead_benches::ours::{self, BARE_PERMUTATION, BATCH, GCM_WRITER};
use aead_benches::peers::{
    AES_GCM_SIV, CHACHA, GCM_SIV, GCM_SIV_128, GCM_STAND_IN, PLAIN_GCM, RING_AND_AWS, STAND_IN,
};
use bench_kit::Lengths::{Between, Equal, Imix};
use bench_kit::Operation::{self, Open, OpenAll, Seal, SealAll, SetUp, SetUpAndSeal};
use bench_kit::{BATCH_LEN, Packets};
use mode_kit::Backend;

const BOTH: [fn(usize) -> Operation; 2] = [Seal, Open];

pub(crate) fn all() -> Vec<Row> {
    let mut rows = Vec::new();
    for add in
        [gcm_siv, plain_gcm, new_keys, batches, mixes, stand_in, mem, riv, lae, every_type, builds]
    {
        add(&mut rows);
    }
    rows
}

fn beside_plain_gcm(name: &'static str, operation: Operation) -> Row {
    Row::fastest_of(Case::new(name, operation), "the fastest plain GCM", PLAIN_GCM)
}

fn beside_gcm_siv(operation: Operation) -> Row {
    Row::fastest_of(Case::new(OURS, operation), "the fastest other GCM-SIV", GCM_SIV)
}

fn gcm_siv(rows: &mut Vec<Row>) {
    for (name, aws_lc, rust_crypto, ring) in [
        ("Aes128GcmSiv", GCM_SIV_128, "aes-gcm-siv AES-128", "ring AES-128-GCM"),
        (OURS, "aws-lc-rs AES-256-GCM-SIV", AES_GCM_SIV, "ring AES-256-GCM"),
    ] {
        for (operation, bulk_floor) in BOTH.into_iter().zip([1.8, 1.5]) {
            let bulk = |peer: &'static str| Row::ratio(name, operation(16384), peer);
            rows.extend([
                bulk(aws_lc).floor_before_scrub(bulk_floor).aim(2.0),
                Row::ratio(name, operation(1500), aws_lc).floor_before_scrub(1.4),
                Row::ratio(name, operation(64), aws_lc).floor_before_scrub(1.2).aim(1.6),
                bulk(ring).aim(1.0),
                bulk(aws_lc).floor_before_scrub(0.95).on(Backend::Avx2),
                bulk(rust_crypto).floor_before_scrub(0.95).on(Backend::Portable),
            ]);
        }
    }
    rows.extend(SIZES.map(|len| beside_plain_gcm(OURS, Seal(len)).floor(0.75).aim(1.0)));
    rows.extend(SIZES.map(|len| beside_gcm_siv(Seal(len)).floor(1.25)));
    rows.extend(MAIN_SIZES.map(|len| beside_plain_gcm(OURS, SetUpAndSeal(len))));
    rows.extend(MAIN_SIZES.map(|len| beside_gcm_siv(SetUpAndSeal(len))));
}

fn plain_gcm(rows: &mut Vec<Row>) {
    const LABEL: &str = "ring or aws-lc-rs";
    for (name, peers) in ["Aes128Gcm", "Aes256Gcm"].into_iter().zip(RING_AND_AWS) {
        for operation in BOTH {
            let cases = [16, 64, 256, 1500, 16384].map(|len| Case::new(name, operation(len)));
            rows.extend(cases.map(|case| Row::fastest_of(case, LABEL, peers).floor(0.95)));
        }
        rows.push(Row::ratio(name, SetUp, peers[0]).floor(1.0));
    }
    for operation in BOTH {
        rows.extend(SIZES.map(|len| beside_plain_gcm("Aes256Gcm", operation(len)).aim(1.0)));
    }
    let writer = Case::new(GCM_WRITER, Seal(16384));
    rows.push(Row::fastest_of(writer, LABEL, RING_AND_AWS[1]).floor(0.8));
}

/// The peer has its default features. In this build, our `zeroize` would reach its AES and slow it.
fn new_keys(rows: &mut Vec<Row>) {
    for (name, peer, floors, aim) in [
        ("Aes256Gcm", "aes-gcm AES-256", [1.9, 2.6], 3.0),
        (GCM_STAND_IN, "aes-gcm AES-256", [1.9, 2.6], 3.0),
        ("Aes128Gcm", "aes-gcm AES-128", [1.5, 2.3], 3.0),
        ("AesGcm<Aes256, U16, U12>", "aes-gcm, other sizes", [1.5, 2.3], 3.0),
        ("AesGcm<Aes192>", "aes-gcm AES-192", [0.7, 0.85], 1.0),
    ] {
        for (operation, floor) in [64, 1420].map(SetUpAndSeal).into_iter().zip(floors) {
            let theirs = Case::new(peer, operation).built(Build::WithoutZeroize);
            rows.push(Row::paired(Case::new(name, operation), peer, theirs).floor(floor).aim(aim));
        }
    }
}

fn beside_loop(operation: Operation) -> Row {
    Row::paired(Case::new(BATCH, operation), "single calls", Case::new(OURS, operation))
}

fn mixes(rows: &mut Vec<Row>) {
    let mixes = [Equal(64), Between(20, 200), Imix, Between(0, 1400)].map(Packets::of);
    let mixes = mixes.into_iter().chain([Packets { in_cache: false, ..mixes[3] }]);
    let counts: [usize; 8] = [2, 3, 4, 6, 8, 16, 32, 64];
    for packets in mixes.flat_map(|mix| counts.map(|count| Packets { count, keys: 8, ..mix })) {
        let floor = if packets.count < 4 { 0.9 } else { 0.97 };
        let sealing_floor = match (packets.count, packets.lengths, packets.in_cache) {
            (32, Between(0, _), true) => 1.1,
            (32, Imix, _) => 1.15,
            _ => floor,
        };
        rows.push(beside_loop(SealAll(packets)).floor(sealing_floor));
        rows.push(beside_loop(OpenAll(packets)).floor(floor));
    }
}

fn batches(rows: &mut Vec<Row>) {
    for (packets, vaes, avx512, aim) in [
        (Packets::equal(64), 1.8, 2.5, 2.0),
        (Packets { keys: BATCH_LEN, ..Packets::equal(64) }, 1.6, 2.2, 1.0),
        (Packets::of(Between(20, 200)), 1.5, 2.0, 1.0),
        (Packets::equal(1500), 1.15, 1.15, 1.0),
        (Packets::equal(16384), 1.0, 1.0, 1.3),
    ] {
        for (backend, floor) in [(Backend::Avx512, avx512), (Backend::Vaes, vaes)] {
            rows.extend([
                beside_loop(SealAll(packets)).floor(floor).on(backend),
                beside_loop(OpenAll(packets)).floor(f64::max(0.8 * floor, 0.95)).on(backend),
            ]);
        }
        rows.push(beside_plain_gcm(BATCH, SealAll(packets)).floor(1.0).aim(aim));
    }
    // A batch of one may take a tenth longer than a single call.
    for packet in MAIN_SIZES.map(Packets::one) {
        rows.extend(
            [SealAll(packet), OpenAll(packet)].map(|each| beside_loop(each).floor(1.0 / 1.1)),
        );
    }
}

/// The stand-ins for `aead` 0.6 only re-export our types, so they have no rows.
fn stand_in(rows: &mut Vec<Row>) {
    for operation in [Seal, Open, SetUpAndSeal] {
        rows.extend(MAIN_SIZES.map(|len| Row::ratio(STAND_IN, operation(len), OURS).floor(0.95)));
    }
}

fn mem(rows: &mut Vec<Row>) {
    for operation in BOTH {
        let beside_permutation = || {
            let bare = Case::new(BARE_PERMUTATION, Seal(16384));
            Row::paired(Case::new("Opp4", operation(16384)), BARE_PERMUTATION, bare)
        };
        rows.extend([
            Row::ratio("Opp4", operation(16384), CHACHA).floor_before_scrub(2.6),
            Row::ratio("Opp4", operation(1500), CHACHA).floor_before_scrub(1.8),
            Row::ratio("Opp4", operation(64), CHACHA).floor(1.0),
            beside_permutation().aim(0.9),
            beside_permutation().floor(0.7).on(Backend::Avx512),
            Row::ratio("Mro4", operation(16384), CHACHA).floor_before_scrub(1.45),
            Row::ratio("Mrs4", operation(16384), CHACHA).floor_before_scrub(0.47),
        ]);
    }
}

fn riv(rows: &mut Vec<Row>) {
    let sealing = |name: &'static str, len: usize| Row::ratio(name, Seal(len), GCM_SIV_128);
    rows.extend([
        sealing("Riv1024", 16384).floor_before_scrub(1.5).aim(1.75),
        sealing("Riv1024", 1500).floor_before_scrub(1.5),
        sealing("Riv1024", 64).floor_before_scrub(1.4),
        sealing("ClHash64", 16384).floor_before_scrub(9.0),
    ]);
    rows.extend(MAIN_SIZES.map(|len| {
        let [seal, open] = BOTH.map(|operation| Case::new("Riv1024", operation(len)));
        Row::paired(open, "its sealing", seal).floor(0.9)
    }));
}

fn lae(rows: &mut Vec<Row>) {
    for (name, floor, aim, spring_keys) in
        [("Lae2", 10.0, 6.0, 1.0), ("Lae3", 39.0, 20.0, 1.0), ("Lae1", 62.0, 40.0, 2.0)]
    {
        let row = |operation: Operation| Row::cycles(name, operation);
        rows.extend(BOTH.map(|operation| row(operation(1500)).floor_before_scrub(floor).aim(aim)));
        rows.push(row(SetUp).floor(500.0 * spring_keys));
    }
    // `Lae2` must be level with its paper. The other two come as near as constant time allows.
    for &(name, figures) in papers::LAE.types {
        for (&len, &figure) in papers::LAE.lengths.iter().zip(figures) {
            let row = Row::cycles(name, Seal(len));
            rows.push(if name == "Lae2" { row.floor(figure) } else { row.aim(figure) });
        }
    }
}

fn every_type(rows: &mut Vec<Row>) {
    rows.extend(BOTH.map(|each| Row::cycles("Aes128Saeb", each(1500)).floor_before_scrub(6.0)));
    for name in ours::types().iter().map(|contender| contender.name) {
        rows.extend([SetUp, Seal(64)].map(|operation| Row::cycles(name, operation)));
        rows.extend(Backend::ALL.iter().map(|&on| Row::cycles(name, Seal(1500)).on(on)));
    }
}

fn builds(rows: &mut Vec<Row>) {
    for case in
        MAIN_SIZES.iter().flat_map(|&len| [OURS, "Opp4"].map(|name| Case::new(name, Seal(len))))
    {
        rows.push(Row::paired(case, "itself without zeroize", case.built(Build::WithoutZeroize)));
    }
    let in_software = |name: &'static str, len: usize, peer: &'static str| {
        Row::fastest_of(Case::new(name, Seal(len)).built(Build::Software), peer, &[peer])
    };
    rows.push(in_software(OURS, 64, AES_GCM_SIV).floor(1.0));
    rows.extend([1500, 16384].map(|len| in_software(OURS, len, AES_GCM_SIV)));
    rows.extend(MAIN_SIZES.map(|len| in_software("Mro6", len, "chacha20poly1305")));
    for names in
        [["Opp4, two threads", "Opp4, one thread"], ["Mro4, two threads", "Mro4, one thread"]]
    {
        rows.extend(BOTH.map(|operation| {
            let [two, one] =
                names.map(|name| Case::new(name, operation(8 << 20)).built(Build::Threads));
            Row::paired(two, "one thread", one).floor(1.6)
        }));
    }
}
