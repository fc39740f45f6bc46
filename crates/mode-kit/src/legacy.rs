//! The old entry, until every family has left it.
#![allow(missing_docs)]

pub use simd_kit::unroll;
pub mod passage {
    pub use simd_kit::Passage;
}
pub mod secret {
    pub use simd_kit::{Scratch, Secret, filled};
    pub fn wipe(_: &mut [u8]) {}
}
pub mod simd {
    pub use crate::engine::*;
    pub use simd_kit::*;
    pub trait Kernel {
        type Output;
        const MAY_SPILL: bool = true;
        fn run<V: Vector>(self, token: V::Token) -> Self::Output;
    }
    pub trait AesKernel {
        type Output;
        const MAY_SPILL: bool = true;
        fn run<V: Aes<Lane: Aes>>(self, token: V::Token) -> Self::Output;
    }
    macro_rules! run {
        ($($engine:ident $kernel:ident [$($bound:tt)*]),+) => {$(
            impl $engine {
                #[inline(always)]
                #[allow(dead_code, unused_variables)]
                pub fn run<K: $kernel>(self, kernel: K) -> K::Output {
                    #[inline(always)]
                    fn on<V: $($bound)*, K: $kernel>(cpu: Cpu<V>, kernel: K) -> K::Output {
                        cpu.apart(#[inline(always)] move || kernel.run::<V>(cpu.token()))
                    }
                    dispatch!($engine: self, |cpu| on(cpu, kernel))
                }
            }
        )+};
    }
    run!(WordEngine Kernel [Vector], ClmulEngine Kernel [Vector], MixedEngine Kernel [Vector], AesEngine AesKernel [Aes<Lane: Aes>]);
}
