//! The door into a back end, where secrets are also scrubbed on the way out.
//!
//! Every [`Cpu`] stems from a [`Detected::enter`] that is still running, and kernels need one. So no
//! kernel runs outside a scrub.

use crate::depth::Depth;
use crate::optimised::is_optimised;
use crate::scrub::{Frames, Guard};
use crate::soft::Soft;
use crate::target::{SMALL_CPU, TUNED_LANES, WINDOWS_ABI};
use crate::token::Token;
use crate::vector::Vector;
use core::mem::MaybeUninit;

/// Whether the scrub goes under the measured frames, and so cares how they were compiled.
const SCRUBS_IN_FULL: bool = cfg!(feature = "zeroize") && !SMALL_CPU;

/// Whether every entry runs [`under_a_gap`].
const ALWAYS_NEEDS_GAP: bool = WINDOWS_ABI || cfg!(debug_assertions);

/// Proof that this CPU can run the vector type `V`.
#[derive(Clone, Copy)]
pub struct Detected<V: Vector>(V::Token);

impl Detected<Soft> {
    /// Any CPU.
    pub const PORTABLE: Self = Self(());
}

impl<V: Vector> Detected<V> {
    /// The proof, if this CPU can run `V`.
    #[inline]
    pub fn new() -> Option<Self> {
        V::Token::detect().map(Self)
    }

    /// The lanes of `V`.
    #[inline(always)]
    pub fn lanes(self) -> usize {
        V::LANES
    }

    /// The same proof for vectors of one lane.
    #[inline(always)]
    pub fn narrow(self) -> Detected<V::Lane> {
        Detected(self.0)
    }

    /// Runs `work` with this CPU's instructions in a frame of its own. With `zeroize`, it then
    /// overwrites the stack down to the deepest frame that the call measured, and clears the
    /// registers. It is for code that is compiled in our crates, as [`enter_portable`] is for any.
    #[inline(always)]
    pub fn enter<R>(self, work: impl FnOnce(Cpu<'_, V>) -> R) -> R {
        self.enter_from(false, work)
    }

    /// [`Self::enter`] for a caller that may have been compiled otherwise than this crate.
    #[inline(always)]
    fn enter_from<R>(self, is_unoptimised: bool, work: impl FnOnce(Cpu<'_, V>) -> R) -> R {
        // The guard scrubs when it is dropped, so a panic in a user's cipher is covered too. That
        // does not work on Windows, which runs drops below the frames that it unwinds.
        let guard = Guard::new();
        let frames = guard.frames();
        if const { cfg!(not(feature = "zeroize")) && TUNED_LANES == 0 } {
            // Firmware has one back end, and no stack to spare for another frame.
            return work(Cpu { token: self.0, frames });
        }
        if const { SCRUBS_IN_FULL && matches!(size_of::<R>(), 1..8) } {
            // A verdict fills only part of a register. The compiler would keep that whole register
            // safe from the scrub, with whatever secret the rest held, so it comes through memory.
            let mut result: MaybeUninit<R> = MaybeUninit::uninit();
            let place = &mut result;
            self.enter_first(
                frames,
                is_unoptimised,
                #[inline(always)]
                move |cpu| _ = place.write(work(cpu)),
            );
            #[allow(unsafe_code)]
            // SAFETY: `enter_first` has called the closure, which wrote the result. `Token` is sealed,
            // and each of its `call`s runs its work.
            return unsafe { result.assume_init() };
        }
        self.enter_first(frames, is_unoptimised, work)
    }

    /// [`Self::enter_within`] for the frame right under the guard's.
    #[inline(always)]
    fn enter_first<'a, R>(
        self,
        frames: Frames<'a>,
        is_unoptimised: bool,
        work: impl FnOnce(Cpu<'a, V>) -> R,
    ) -> R {
        if const { SCRUBS_IN_FULL } && is_unoptimised {
            frames.cover(Depth::UNOPTIMISED);
        }
        if const { SCRUBS_IN_FULL } && (const { ALWAYS_NEEDS_GAP } || is_unoptimised) {
            under_a_gap(move || self.enter_within(frames, work))
        } else {
            self.enter_within(frames, work)
        }
    }

    /// As [`Self::enter`], but the entry that `frames` came from does the scrub.
    #[inline(always)]
    pub fn enter_within<'a, R>(self, frames: Frames<'a>, work: impl FnOnce(Cpu<'a, V>) -> R) -> R {
        let token = self.0;
        token.call(
            #[inline(always)]
            move || {
                if const { V::LANES > 1 } {
                    align_frame();
                }
                frames.measure();
                work(Cpu { token, frames })
            },
        )
    }
}

/// A back end that has been entered. Kernels are safe functions that take one.
///
/// All that a kernel calls must be marked to be inlined always. Code that stays outside is still
/// correct, but it calls each instruction as a function, and its frame is not measured.
#[derive(Clone, Copy)]
pub struct Cpu<'a, V: Vector> {
    token: V::Token,
    frames: Frames<'a>,
}

impl<'a, V: Vector> Cpu<'a, V> {
    /// What vectors are made from.
    #[inline(always)]
    pub fn token(self) -> V::Token {
        self.token
    }

    /// The record from which the entry will scrub.
    #[inline(always)]
    pub fn frames(self) -> Frames<'a> {
        self.frames
    }

    /// The same CPU with vectors of one lane.
    #[inline(always)]
    pub fn narrow(self) -> Cpu<'a, V::Lane> {
        Cpu { token: self.token, frames: self.frames }
    }

    /// Runs `work` as a function of its own, whose frame is measured. The program then has one
    /// copy of it, and only a call that gets here has that frame to scrub.
    #[inline(always)]
    pub fn apart<R>(self, work: impl FnOnce() -> R) -> R {
        Detected::<V>(self.token).enter_within(
            self.frames,
            #[inline(always)]
            move |_| work(),
        )
    }
}

/// Code without vectors needs only the frames of its entry, and can get the rest back from them.
impl<'a> From<Cpu<'a, Soft>> for Frames<'a> {
    #[inline(always)]
    fn from(cpu: Cpu<'a, Soft>) -> Self {
        cpu.frames
    }
}

impl<'a> Frames<'a> {
    /// The portable back end, within the same entry.
    #[inline(always)]
    pub fn cpu(self) -> Cpu<'a, Soft> {
        Cpu { token: (), frames: self }
    }
}

/// A keyed value on a back end, beside which another primitive can run.
pub trait OnCpu {
    /// The vector that it works in.
    type Vector: Vector;

    /// Its back end.
    fn cpu(&self) -> Cpu<'_, Self::Vector>;
}

/// [`Detected::enter`] for code that calls its kernels as functions. It may be generic, and so be
/// compiled in a crate that is not optimised although ours are.
#[inline(always)]
pub fn enter_portable<R, Work: FnOnce(Frames<'_>) -> R>(work: Work) -> R {
    let is_unoptimised: bool = const { SCRUBS_IN_FULL } && !is_optimised::<Work>();
    Detected::PORTABLE.enter_from(
        is_unoptimised,
        #[inline(always)]
        move |cpu| work(cpu.frames),
    )
}

/// [`enter_portable`] for code that measures nothing under its own frame, and needs `depth` there.
#[inline(always)]
pub fn scrubbed<R>(depth: Depth, work: impl FnOnce() -> R) -> R {
    enter_portable(
        #[inline(always)]
        move |frames| {
            frames.cover(depth);
            work()
        },
    )
}

/// A caller that inlines little drops the guard in a function of its own, and the scrub starts under
/// that function's frame. Optimised, the frame is all saved registers, which overwrite what was there.
/// But unoptimised it has unwritten slots, and on Windows it has 32 bytes that it only reserves for
/// its callees. This keeps `work` out of the bytes that the frame will take.
#[inline(never)]
fn under_a_gap<R>(work: impl FnOnce() -> R) -> R {
    let gap: MaybeUninit<[u8; 256]> = MaybeUninit::uninit();
    core::hint::black_box(&gap);
    work()
}

/// Makes the compiler align the frame to a cache line. Left alone, it spills wide vectors to slots
/// that straddle two, which costs the MEM kernels a seventh of their speed.
#[inline(always)]
fn align_frame() {
    #[repr(align(64))]
    struct Line(#[expect(dead_code, reason = "it only takes up room")] u8);
    core::hint::black_box(MaybeUninit::<Line>::uninit().as_ptr());
}
