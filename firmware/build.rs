//! Lays out memory, and plays the server that seals images for the node and the bootloader, and the
//! radio's gateway.

use aead_envelope::stream::{GcmSiv256, SealingReader};
use saeb::{AeadInOut, Aes128Saeb, KeyInit, Recommended, Saeb, small};
use std::error::Error;
use std::path::PathBuf;
use std::{env, fs, io};

include!("src/image.rs");
include!("src/reading.rs");
include!("src/update.rs");

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let ram = if env::var("TARGET")?.starts_with("thumbv6m") { "16K" } else { "512K" };
    let memory = format!(
        "MEMORY {{\n FLASH : ORIGIN = 0, LENGTH = 256K\n RAM : ORIGIN = 0x20000000, LENGTH = {ram}\n}}\n"
    );
    fs::write(out.join("memory.x"), memory)?;
    println!("cargo::rustc-link-search={}", out.display());
    println!("cargo::rustc-link-arg-bins=-Tlink.x");

    // Larger than the small board's RAM.
    let mut image: Vec<u8> = (0..20_000u32).map(|at| (at % 251) as u8).collect();
    let tag = Saeb::<small::Speck128, Recommended>::new(&UPDATE_KEY.into())
        .encrypt_inout_detached(
            &UPDATE_VERSION.to_be_bytes().into(),
            UPDATE_HEADER,
            (&mut image[..]).into(),
        )?;
    fs::write(out.join("update.image"), image)?;
    fs::write(out.join("update.tag"), tag)?;
    println!("cargo::rerun-if-changed=src/update.rs");

    let tag = Aes128Saeb::new(&READING_KEY.into()).encrypt_inout_detached(
        &READING_COUNT.to_be_bytes().into(),
        READING_HEADER,
        (&mut { READING }[..]).into(),
    )?;
    fs::write(out.join("reading.tag"), tag)?;
    println!("cargo::rerun-if-changed=src/reading.rs");

    let image: Vec<u8> = (0..IMAGE_LEN).map(image_byte).collect();
    let mut stream = SealingReader::<GcmSiv256, _>::new(&IMAGE_KEY.into(), IMAGE_CONTEXT, &*image)?;
    io::copy(&mut stream, &mut fs::File::create(out.join("image.sealed"))?)?;
    println!("cargo::rerun-if-changed=src/image.rs");
    Ok(())
}
