//! Our ciphers and their peers behind one interface, and the means to time them side by side.

pub mod contender;
pub mod peers;
pub mod timing;

use contender::Contender;

/// Our types, as `KeyInit::new` builds them.
pub fn ours() -> Vec<Contender> {
    catalog::each_type!(|A, name| Contender::of::<A>(name)).into()
}

/// One of ours or one of the peers.
pub fn named(name: &str) -> Contender {
    let found = ours().into_iter().chain(peers::all()).find(|contender| contender.name == name);
    found.unwrap_or_else(|| panic!("no contender is called {name}"))
}
