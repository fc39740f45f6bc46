//! One type from each family passes its known answers.
#![no_std]
#![no_main]

#[cortex_m_rt::entry]
fn main() -> ! {
    firmware::check_known_answers!(
        gcm_siv::Aes128GcmSiv,
        plain_gcm::Aes128Gcm,
        opp_mro::Opp4,
        riv_aead::Riv256,
        saeb::Aes128Saeb,
        lae::Lae2
    );
    firmware::console::exit(true)
}
