//! The choice of a back end, and the way into it. The portable vector stands in for the tuned
//! ones, so that every CPU reaches every arm.

use mode_kit::{Backend, Backends, Depth, Engine, Frames, Short, enter, enter_portable};
use simd_kit::x86::{Avx2, Ymm};
use simd_kit::{Absent, Cpu, Detected, Soft, Vector};
use std::marker::PhantomData;

/// A primitive that has a back end in each place whose type is not `Absent`.
#[derive(Clone, Copy)]
struct Has<A = Absent, B = Absent, C = Absent, D = Absent, E = Absent, F = Absent, G = Absent>(
    PhantomData<(A, B, C, D, E, F, G)>,
);

impl<A: Vector, B: Vector, C: Vector, D: Vector, E: Vector, F: Vector, G: Vector> Backends
    for Has<A, B, C, D, E, F, G>
{
    type Avx512 = A;
    type Vaes = B;
    type Avx2 = C;
    type Sha3 = G;
    type NeonAes = D;
    type Neon = E;
    type Simd128 = F;
    type Portable<'a> = Frames<'a>;

    const PORTABLE_DEPTH: Depth = Depth::OWN;
}

type HasAll = Has<Soft, Soft, Soft, Soft, Soft, Soft, Soft>;

/// A primitive that has two tuned back ends, and does not want the first unless it is asked for.
#[derive(Clone, Copy)]
struct ShunsAvx512;

impl Backends for ShunsAvx512 {
    type Avx512 = Soft;
    type Vaes = Absent;
    type Avx2 = Soft;
    type Sha3 = Absent;
    type NeonAes = Absent;
    type Neon = Absent;
    type Simd128 = Absent;
    type Portable<'a> = Frames<'a>;

    const PORTABLE_DEPTH: Depth = Depth::OWN;

    fn is_default(backend: Backend) -> bool {
        backend != Backend::Avx512
    }
}

/// What the body of an entry was given.
#[derive(Debug, PartialEq)]
enum Given {
    Tuned,
    Short,
    Portable,
}

impl<V: Vector> From<Cpu<'_, V>> for Given {
    fn from(_: Cpu<'_, V>) -> Self {
        Self::Tuned
    }
}

impl<V: Vector> From<Short<'_, V>> for Given {
    fn from(_: Short<'_, V>) -> Self {
        Self::Short
    }
}

impl From<Frames<'_>> for Given {
    fn from(_: Frames<'_>) -> Self {
        Self::Portable
    }
}

fn offered<P: Backends>() -> Vec<Backend> {
    Backend::ALL.iter().filter_map(|&each| Engine::<P>::new(each)).map(Engine::backend).collect()
}

#[test]
fn the_best_back_end_is_the_first_that_is_there() {
    type No = Absent;
    assert!(matches!(Engine::<HasAll>::best(), Engine::Avx512(_)));
    assert!(matches!(Engine::<Has<No, Soft, Soft, Soft, Soft, Soft>>::best(), Engine::Vaes(_)));
    assert!(matches!(Engine::<Has<No, No, Soft, Soft, Soft, Soft>>::best(), Engine::Avx2(_)));
    assert!(matches!(Engine::<Has<No, No, No, Soft, Soft, Soft, Soft>>::best(), Engine::Sha3(_)));
    assert!(matches!(Engine::<Has<No, No, No, Soft, Soft, Soft>>::best(), Engine::NeonAes(_)));
    assert!(matches!(Engine::<Has<No, No, No, No, Soft, Soft>>::best(), Engine::Neon(_)));
    assert!(matches!(Engine::<Has<No, No, No, No, No, Soft>>::best(), Engine::Simd128(_)));
    assert!(matches!(Engine::<Has>::best(), Engine::Portable));
}

#[test]
fn a_named_back_end_is_that_one_or_none() {
    assert_eq!(offered::<HasAll>(), Backend::ALL);
    assert_eq!(offered::<Has<Absent, Soft>>(), [Backend::Portable, Backend::Vaes]);
    assert_eq!(offered::<Has<Absent, Absent, Absent, Soft>>(), [Backend::Portable, Backend::Neon]);
    assert_eq!(offered::<Has>(), [Backend::Portable]);
}

#[test]
fn a_back_end_that_is_no_default_can_still_be_named() {
    assert_eq!(Engine::<ShunsAvx512>::best().backend(), Backend::Avx2);
    assert_eq!(offered::<ShunsAvx512>(), [Backend::Portable, Backend::Avx2, Backend::Avx512]);
}

#[test]
fn an_engine_has_the_lanes_of_its_vector() {
    assert_eq!(Engine::<Has>::best().lanes(), 1);
    let lanes = if Detected::<Ymm<Avx2>>::new().is_some() { 2 } else { 1 };
    assert_eq!(Engine::<Has<Absent, Absent, Ymm<Avx2>>>::best().lanes(), lanes);
}

#[test]
fn each_form_of_entry_gives_its_body_the_chosen_back_end() {
    for &backend in Backend::ALL {
        let engine = Engine::<HasAll>::new(backend).unwrap();
        let [long, short] = match backend {
            Backend::Portable => [Given::Portable, Given::Portable],
            _ => [Given::Tuned, Given::Short],
        };
        let of_length = |len: usize| enter!(engine, short if len < 64, |cpu| Given::from(cpu));
        assert_eq!(enter!(engine, |cpu| Given::from(cpu)), long);
        assert_eq!(of_length(63), short);
        assert_eq!(of_length(64), long);
        let nested = enter_portable(|frames| enter!(engine, within frames, |cpu| Given::from(cpu)));
        assert_eq!(nested, long);
    }
}

#[test]
fn scrub_after_runs_its_work_once_and_returns_the_result() {
    let mut runs = 0;
    let verdict = mode_kit::scrub_after(|| {
        runs += 1;
        Some(7u8)
    });
    assert_eq!((verdict, runs), (Some(7), 1));
}
