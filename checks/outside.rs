//! The program that `scripts/packages` builds outside the checkout, with no optimisation.

use aes_gcm_siv::aead::{Aead, Generate, Nonce};
use aes_gcm_siv::{Key, KeyInit};

type Result = std::result::Result<(), Box<dyn std::error::Error + Send + Sync>>;

fn round_trip<A: Aead + KeyInit>() -> Result {
    let (cipher, nonce) = (A::new(&Key::<A>::try_generate()?), Nonce::<A>::try_generate()?);
    let sealed = cipher.encrypt(&nonce, &[7; 3000][..])?;
    assert_eq!(cipher.decrypt(&nonce, &sealed[..])?, [7; 3000]);
    assert!(cipher.decrypt(&nonce, &sealed[1..]).is_err());
    Ok(())
}

/// The cipher comes by another name than the one that `aead-envelope` knows it by.
fn envelope() -> Result {
    type Cipher = aes_gcm_siv::Aes256GcmSiv;
    let cipher = Cipher::new(&Key::<Cipher>::try_generate()?);
    let sealed = aead_envelope::seal(&cipher, &b"a value"[..])?;
    assert_eq!(aead_envelope::open(&cipher, &sealed[..])?, b"a value");
    assert!(aead_envelope::open(&cipher, &sealed[1..]).is_err());
    Ok(())
}

fn main() -> Result {
    round_trip::<aes_gcm_siv::Aes256GcmSiv>()?;
    round_trip::<plain_gcm::Aes256Gcm>()?;
    round_trip::<opp_mro::Opp4>()?;
    round_trip::<opp_mro::Mro4>()?;
    round_trip::<riv_aead::Riv1024>()?;
    round_trip::<saeb::Aes128Saeb>()?;
    round_trip::<lae::Lae2>()?;
    round_trip::<lae::Lae3>()?;
    envelope()?;
    println!("every family seals and opens");
    Ok(())
}
