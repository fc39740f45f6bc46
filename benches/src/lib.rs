//! Our ciphers and their peers behind one interface, and the means to time them side by side.

pub mod contender;
pub mod peers;
#[cfg(target_arch = "x86_64")]
pub mod row_vector;
pub mod timing;

use contender::Contender;

/// Our types on their default back ends, by name.
macro_rules! ours {
    ($($home:ident: $($name:ident),+;)+) => {
        vec![$($(Contender::of::<$home::$name>(stringify!($name))),+),+]
    };
}

/// Our types, as `KeyInit::new` builds them.
pub fn ours() -> Vec<Contender> {
    ours! {
        gcm_siv: Aes128GcmSiv, Aes256GcmSiv, GcmSivThreeKey, GcmSivTwoKey, GcmSivOneKey;
        opp_mro: Opp4, Opp6, Mro4, Mro6, Mrs4, Mrs6, Mrso4, Mrso6;
        riv_aead: Riv1024, Riv256, Riv1024TwoPass, Riv256TwoPass, Riv1024Deterministic;
        saeb: Aes128Saeb, Aes128SaebFast, Speck128Saeb,
            Saeaes128A64T64, Saeaes128A64T128, Saeaes128A120T64, Saeaes128A120T128, Saeaes192A64T64,
            Saeaes192A64T128, Saeaes192A120T128, Saeaes256A64T64, Saeaes256A64T128, Saeaes256A120T128;
        lae: Lae1, Lae2, Lae3;
    }
}

/// One of ours or one of the peers.
pub fn named(name: &str) -> Contender {
    let found = ours().into_iter().chain(peers::all()).find(|contender| contender.name == name);
    found.unwrap_or_else(|| panic!("no contender is called {name}"))
}
