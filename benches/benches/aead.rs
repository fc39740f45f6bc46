//! Seal, open and key set-up of every type and peer. Filter by name: `-- seal/Opp4`.

use bench_kit::{Contender, Operation};
use criterion::{BenchmarkId, Criterion, Throughput};
use std::time::Duration;

const SIZES: [usize; 7] = [16, 64, 256, 1500, 16 << 10, 128 << 10, 1 << 20];

fn messages(
    criterion: &mut Criterion,
    contenders: &[Contender],
    name: &str,
    operation: fn(usize) -> Operation,
) {
    let mut group = criterion.benchmark_group(name);
    for len in SIZES {
        group.throughput(Throughput::Bytes(len as u64));
        for contender in contenders {
            let mut trial = contender.trial(operation(len));
            group.bench_function(BenchmarkId::new(contender.name, len), |bencher| {
                bencher.iter_custom(&mut trial)
            });
        }
    }
}

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(500))
        .sample_size(20)
        .configure_from_args();
    let mut contenders = aead_benches::ours::types();
    contenders.extend(aead_benches::peers::all());
    messages(&mut criterion, &contenders, "seal", Operation::Seal);
    messages(&mut criterion, &contenders, "open", Operation::Open);
    for contender in &contenders {
        let mut trial = contender.trial(Operation::SetUp);
        criterion.bench_function(&format!("key/{}", contender.name), |bencher| {
            bencher.iter_custom(&mut trial)
        });
    }
    criterion.final_summary();
}
