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

fn set_up<A: KeyInit>() -> Result {
    std::hint::black_box(&A::new(&Key::<A>::try_generate()?));
    Ok(())
}

fn main() -> Result {
    // Unoptimised code has large frames. It must still fit a thread's default stack.
    const DEFAULT: usize = 2 << 20;
    let jobs: [(fn() -> Result, usize); 9] = [
        (round_trip::<aes_gcm_siv::Aes256GcmSiv>, DEFAULT),
        (round_trip::<opp_mro::Opp4>, DEFAULT),
        (round_trip::<opp_mro::Mro4>, DEFAULT),
        (round_trip::<riv_aead::Riv1024>, DEFAULT),
        (round_trip::<saeb::Aes128Saeb>, DEFAULT),
        (round_trip::<lae::Lae2>, DEFAULT),
        (round_trip::<lae::Lae3>, DEFAULT),
        (set_up::<lae::Lae1>, 256 << 10),
        (set_up::<lae::Lae2>, 256 << 10),
    ];
    for (job, stack) in jobs {
        std::thread::Builder::new()
            .stack_size(stack)
            .spawn(job)?
            .join()
            .map_err(|_| "a job panicked")??;
    }
    println!("every family seals and opens");
    Ok(())
}
