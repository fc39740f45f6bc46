//! The reference code reproduces every vector, so it can judge the fast code.

use testkit::{pattern, spec, vectors};

#[test]
fn reproduces_generated_and_published_cases() {
    for spec in spec::all() {
        let mut rows = vectors::generated(spec.name);
        if spec.published {
            rows.extend(vectors::published(spec.name));
        }
        for case in vectors::cases(rows) {
            let sealed =
                (spec.reference)(&case.key)(&case.nonce, &case.associated_data, &case.message);
            assert_eq!(sealed, case.sealed, "{}", spec.name);
        }
    }
}

#[test]
fn reproduces_the_sweeps() {
    for spec in spec::all() {
        let seal = (spec.reference)(&pattern(0, spec.sizes[0]));
        let nonce = pattern(64, spec.sizes[1]);
        vectors::assert_sweep(spec.name, |associated_data, message| {
            seal(&nonce, associated_data, message)
        });
    }
}
