//! One test program, so that the kernels are compiled once.

mod counter_wrap;
mod drop_in;

testkit::battery!(gcm_siv: Aes128GcmSiv, Aes256GcmSiv, GcmSivThreeKey, GcmSivTwoKey, GcmSivOneKey);
