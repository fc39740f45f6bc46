//! The counter is big-endian, so a carry runs the other way from the vectors' own.

use plain_gcm::Aes256Gcm;
use testkit::noise;
use testkit::reference::aes::Aes;
use testkit::subject::Subject;

#[test]
fn the_counter_carries_into_its_third_byte_and_leaves_the_nonce_alone() {
    let (key, nonce, blocks) = (noise(1, 32), [0xff; 12], (1 << 16) + 40);
    let aes = Aes::new(&key);
    for cipher in Subject::of::<Aes256Gcm>("Aes256Gcm").ciphers(&key) {
        let keystream = cipher.seal_to_vec(&nonce, &[], &vec![0; 16 * blocks]).unwrap();
        for index in (240..270).chain(blocks - 80..blocks) {
            let counter = [&nonce[..], &(index as u32 + 2).to_be_bytes()].concat();
            assert_eq!(keystream[16 * index..][..16], aes.encrypt(&counter), "block {index}");
        }
    }
}
