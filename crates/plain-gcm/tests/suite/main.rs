//! One test program, so that the kernels are compiled once.

mod counter;

testkit::battery!(plain_gcm: Aes128Gcm, Aes256Gcm);
