//! A sensor node: it checks its ciphers, seals readings, and verifies an update in flash.
#![no_std]
#![no_main]

use firmware::console::{check, exit};
use firmware::small::{self, Speck128Saeb};
use saeb::small::Aes128;
use saeb::{AeadInOut, KeyInit, Recommended, Saeb};

include!("../update.rs");

static UPDATE_IMAGE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/update.image"));
static UPDATE_TAG: &[u8; 16] = include_bytes!(concat!(env!("OUT_DIR"), "/update.tag"));

/// Seals readings under a fixed header, and opens each as the gateway would.
fn readings_arrive() -> saeb::aead::Result<bool> {
    const HEADER: &[u8] = b"node 7, temperature";
    let aes = Aes128::new(b"demo sensor key.".into());
    let gateway = Saeb::<_, Recommended>::from(&aes);
    let node = gateway.with_header(HEADER);

    // A real node keeps this count in memory that survives a reset: a nonce must never repeat.
    for counter in 0..16u64 {
        let (nonce, reading) =
            (counter.to_be_bytes().into(), (2150 + counter as u32).to_be_bytes());
        let mut packet = reading;
        let tag = node.encrypt_inout_detached(&nonce, &[], (&mut packet[..]).into())?;
        let hidden = packet != reading;
        gateway.decrypt_inout_detached(&nonce, HEADER, (&mut packet[..]).into(), &tag)?;
        if !hidden || packet != reading {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Verifies the image through a 64-byte page buffer. Reading `bad_page` flips a bit.
fn update_is_authentic(bad_page: Option<usize>) -> bool {
    let cipher = Speck128Saeb::new(&UPDATE_KEY.into());
    let mut header = cipher.start();
    header.update(UPDATE_HEADER);
    let mut verifier = header.verifier(&UPDATE_VERSION.to_be_bytes().into());

    let (pages, rest) = UPDATE_IMAGE.as_chunks::<64>();
    for (index, mut page) in pages.iter().copied().enumerate() {
        page[0] ^= u8::from(bad_page == Some(index));
        verifier.update(&page);
    }
    verifier.update(rest);
    verifier.finish(UPDATE_TAG.into()).is_ok()
}

#[cortex_m_rt::entry]
fn main() -> ! {
    firmware::check_known_answers!(
        small::Aes128Saeb,
        small::Saeaes128A64T128,
        small::Simon128Saeb,
        small::Speck128Saeb
    );
    check("readings sealed under a fixed header", readings_arrive() == Ok(true));
    check("update verified from flash", update_is_authentic(None));
    check("damaged update refused", !update_is_authentic(Some(200)));
    exit(true)
}
