//! The LAE paper's motive: a channel that rests on lattices from end to end. ML-KEM agrees on a
//! key, and LAE2 seals the data. This is research, and nobody is authenticated here.
//!
//! `cargo run --release --example hybrid`

use lae::aead::{Aead, Generate, Nonce, Payload};
use lae::{KeyInit, Lae2};
use ml_kem::MlKem768;
use ml_kem::kem::{Decapsulate, Encapsulate, Kem};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // The receiver publishes one key, and keeps the other.
    let (secret_key, public_key) = MlKem768::generate_keypair();

    // The sender binds the message to the encapsulation that carries its key.
    let message = b"meet me by the shortest vector";
    let (encapsulation, shared_key) = public_key.encapsulate();
    let nonce = Nonce::<Lae2>::try_generate()?;
    let payload = Payload { msg: message, aad: &encapsulation };
    let sealed = Lae2::new(&shared_key).encrypt(&nonce, payload)?;
    println!("sent {} + {} + {} bytes", encapsulation.len(), nonce.len(), sealed.len());

    let cipher = Lae2::new(&secret_key.decapsulate(&encapsulation));
    let opened = cipher.decrypt(&nonce, Payload { msg: &sealed, aad: &encapsulation })?;
    println!("received: {}", String::from_utf8(opened)?);
    Ok(())
}
