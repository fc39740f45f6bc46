// What the bootloader and the server that seals its image share.

/// A real device has a key of its own, in memory that only its bootloader can read.
const IMAGE_KEY: [u8; 32] = *b"an example key, which is public!";
/// It names the product and the version, so that no other image opens in this one's place.
const IMAGE_CONTEXT: &[u8] = b"sensor-a1 firmware 7";
/// Three whole chunks and a short one.
const IMAGE_LEN: usize = 50_000;

fn image_byte(at: usize) -> u8 {
    (at % 251) as u8
}
