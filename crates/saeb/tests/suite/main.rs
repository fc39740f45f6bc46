//! One test program for the battery and the online interfaces.

mod driver;
mod online;
mod small;
mod wiping;

testkit::battery!(saeb: Aes128Saeb, Aes128SaebFast, Speck128Saeb, Simon128Saeb);
testkit::battery!(saeb: Saeaes128A64T64, Saeaes128A64T128, Saeaes128A120T64, Saeaes128A120T128);
testkit::battery!(saeb: Saeaes192A64T64, Saeaes192A64T128, Saeaes192A120T128);
testkit::battery!(saeb: Saeaes256A64T64, Saeaes256A64T128, Saeaes256A120T128);
