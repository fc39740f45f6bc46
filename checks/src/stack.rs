//! The checks that run calls on a stack of their own, and then look at it.

mod budgets;
mod dead_stack;
mod frames;
mod painted;
mod small_threads;

use testkit::subject::Subject;

/// Runs the check that `arguments` name, if there is one.
pub(crate) fn run(subjects: &[Subject], arguments: &[&str]) -> Option<bool> {
    let small_threads = |kib: usize| {
        use small_threads::{Workload, run, workload};
        let workloads: &[&[(&str, Workload)]] = &[
            &crate::each_type! { enabled |A, name| (name, workload::<A> as Workload) },
            #[cfg(feature = "gcm-siv")]
            &[
                ("Aes128GcmSivBatch", workload::<crate::batch::Batch<gcm_siv::Aes128GcmSiv>>),
                ("Aes256GcmSivBatch", workload::<crate::batch::Batch<gcm_siv::Aes256GcmSiv>>),
            ],
        ];
        run(&workloads.concat(), kib)
    };
    match arguments {
        ["stack"] => Some(budgets::run(subjects)),
        ["dead-stack"] => Some(dead_stack::run(subjects, "")),
        ["dead-stack", prefix] => Some(dead_stack::run(subjects, prefix)),
        // Optimised builds leave these out, to compile sooner.
        ["small-threads"] if cfg!(unoptimised) => Some(small_threads(128)),
        ["small-threads", kib] if cfg!(unoptimised) => kib.parse().ok().map(small_threads),
        #[cfg(feature = "rayon")]
        ["rayon"] => Some(small_threads::nested_in_rayon()),
        _ => None,
    }
}
