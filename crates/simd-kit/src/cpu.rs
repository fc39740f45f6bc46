//! The door into a back end, where secrets are also scrubbed on the way out.
//!
//! Every [`Cpu`] stems from a [`Detected::enter`] that is still running, and kernels need one. So no
//! kernel runs outside a scrub.

use crate::depth::Depth;
use crate::scrub::{Frames, Guard};
use crate::soft::Soft;
use crate::target::{SMALL_CPU, TUNED_LANES};
use crate::token::Token;
use crate::vector::Vector;
use core::mem::MaybeUninit;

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
    /// registers.
    #[inline(always)]
    pub fn enter<R>(self, work: impl FnOnce(Cpu<'_, V>) -> R) -> R {
        // The guard scrubs when it is dropped, so a panic in a user's cipher is covered too. That
        // does not work on Windows, which runs drops below the frames that it unwinds.
        let guard = Guard::new();
        let frames = guard.frames();
        if const { cfg!(not(feature = "zeroize")) && TUNED_LANES == 0 } {
            // Firmware has one back end, and no stack to spare for another frame.
            return work(Cpu { token: self.0, frames });
        }
        if const { cfg!(feature = "zeroize") && !SMALL_CPU && matches!(size_of::<R>(), 1..8) } {
            // A verdict fills only part of a register. The compiler would keep that whole register
            // safe from the scrub, with whatever secret the rest held, so it comes through memory.
            let mut result: MaybeUninit<R> = MaybeUninit::uninit();
            let place = &mut result;
            self.enter_first(
                frames,
                #[inline(always)]
                move |cpu| _ = place.write(work(cpu)),
            );
            #[allow(unsafe_code)]
            // SAFETY: `enter_first` has called the closure, which wrote the result.
            return unsafe { result.assume_init() };
        }
        self.enter_first(frames, work)
    }

    /// [`Self::enter_within`] for the frame right under the guard's.
    #[inline(always)]
    fn enter_first<'a, R>(self, frames: Frames<'a>, work: impl FnOnce(Cpu<'a, V>) -> R) -> R {
        if const { cfg!(all(feature = "zeroize", any(debug_assertions, windows))) && !SMALL_CPU } {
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

/// [`Detected::enter`] for code that is compiled once, and calls its kernels as functions.
#[inline(always)]
pub fn enter_portable<R>(work: impl FnOnce(Frames<'_>) -> R) -> R {
    Detected::PORTABLE.enter(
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
