//! Several threads give the bytes of one, and keep the failure rule.

use opp_mro::{Mro4, Mrso4, Opp4};
use testkit::battery::{assert_case, assert_refused};
use testkit::{noise, subject::Subject};

#[test]
fn large_messages_equal_the_reference_on_any_number_of_threads() {
    let subjects =
        [Subject::of::<Opp4>("Opp4"), Subject::of::<Mro4>("Mro4"), Subject::of::<Mrso4>("Mrso4")];
    for subject in subjects {
        for (associated_data_len, len) in [(13, 1 << 20), ((1 << 20) + 130, (3 << 20) + 1000)] {
            let case = crate::case(&subject, associated_data_len, noise(6, len));
            for threads in [1, 2, 3, 5] {
                let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
                for cipher in subject.ciphers(&case.key) {
                    pool.install(|| {
                        assert_case(&*cipher, &case);
                        assert_refused(
                            &*cipher,
                            &case.nonce,
                            &case.associated_data,
                            &case.sealed[..len],
                            &[0; 32],
                        );
                    });
                }
            }
        }
    }
}

#[test]
fn no_thread_uses_the_output_as_scratch() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    for subject in [Subject::of::<Opp4>("Opp4"), Subject::of::<Mro4>("Mro4")] {
        pool.install(|| testkit::battery::output_is_not_scratch_at(&subject, &[(1 << 20) + 700]));
    }
}
