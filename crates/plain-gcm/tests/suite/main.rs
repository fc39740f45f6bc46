//! One test program, so that the kernels are compiled once.

mod counter;
mod own_cipher;
mod peers;
mod shapes;

testkit::battery!(plain_gcm: Aes128Gcm, Aes256Gcm);
