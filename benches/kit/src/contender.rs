//! A cipher with a name, from which trials are made.

use crate::in_place::{InPlace, ThroughAead};
use crate::operation::Operation;
use crate::timing::Trial;
use crate::trials::trial;
use aead::{AeadInOut, Key, KeyInit, KeySizeUser};
use mode_kit::{Backend, WithBackend};
use std::hint::black_box;

type MakeTrial = dyn Fn(Operation, Option<Backend>) -> Option<Trial>;

/// A named implementation.
pub struct Contender {
    /// Its name in tables.
    pub name: &'static str,
    make: Box<MakeTrial>,
}

fn key<A: KeySizeUser>() -> Key<A> {
    Key::<A>::from_fn(|index| index as u8)
}

impl Contender {
    /// Anything that `make` can time, on a given back end or else on the one that it takes by itself.
    pub fn new(
        name: &'static str,
        make: impl Fn(Operation, Option<Backend>) -> Option<Trial> + 'static,
    ) -> Self {
        Self { name, make: Box::new(make) }
    }

    /// One of ours, through the `aead` traits.
    pub fn ours<A: AeadInOut + WithBackend + Send + 'static>(name: &'static str) -> Self {
        Self::ours_through(name, ThroughAead::<A>)
    }

    /// One of ours, through the interface that `wrap` gives it.
    pub fn ours_through<A: WithBackend + 'static, C: InPlace>(
        name: &'static str,
        wrap: impl Fn(A) -> C + Copy + Send + 'static,
    ) -> Self {
        Self::new(name, move |operation, backend| {
            let key = key::<A>();
            let Some(backend) = backend else {
                // Out of line, `wrap` would move the cipher, which the peers' trials do not.
                return Some(trial(
                    operation,
                    #[inline(always)]
                    move || wrap(A::new(black_box(&key))),
                ));
            };
            let build = move || A::with_backend(black_box(&key), backend).map(wrap);
            build().map(|_| trial(operation, move || build().expect("built above")))
        })
    }

    /// A peer with the `aead` traits.
    pub fn aead_peer<A: AeadInOut + KeyInit + Send + 'static>(name: &'static str) -> Self {
        Self::peer(name, || ThroughAead(A::new(black_box(&key::<A>()))))
    }

    /// Any other peer.
    pub fn peer<C: InPlace>(
        name: &'static str,
        build: impl Fn() -> C + Copy + Send + 'static,
    ) -> Self {
        Self::new(name, move |operation, _| Some(trial(operation, build)))
    }

    /// Times `operation` as a program gets it.
    pub fn trial(&self, operation: Operation) -> Trial {
        (self.make)(operation, None).expect("a default back end")
    }

    /// Times `operation` on `backend`, if the CPU and the type have it.
    pub fn trial_on(&self, operation: Operation, backend: Option<Backend>) -> Option<Trial> {
        (self.make)(operation, backend)
    }
}
