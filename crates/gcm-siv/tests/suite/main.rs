//! One test program, so that the kernels are compiled once.

mod batches;
mod counter_wrap;
mod driver;
mod drop_in;
mod own_cipher;

testkit::battery!(gcm_siv: Aes128GcmSiv, Aes256GcmSiv, GcmSivThreeKey, GcmSivTwoKey, GcmSivOneKey);
