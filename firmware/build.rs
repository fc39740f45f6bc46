//! Lays out memory, and plays the server that seals an update image for the node.

use saeb::{AeadInOut, KeyInit};
use small_ciphers::Speck128Saeb;
use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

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
    let tag = Speck128Saeb::new(&UPDATE_KEY.into()).encrypt_inout_detached(
        &UPDATE_VERSION.to_be_bytes().into(),
        UPDATE_HEADER,
        (&mut image[..]).into(),
    )?;
    fs::write(out.join("update.image"), image)?;
    fs::write(out.join("update.tag"), tag)?;
    println!("cargo::rerun-if-changed=src/update.rs");
    Ok(())
}
