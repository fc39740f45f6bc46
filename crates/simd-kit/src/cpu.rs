//! The door into a back end, where secrets are also scrubbed on the way out.

use crate::soft::Soft;
use crate::target::SMALL_CPU;
use crate::token::Token;
use crate::vector::Vector;
use core::marker::PhantomData;
use core::mem::MaybeUninit;

/// A CPU that is known to run the vector type `V`. Kernels are safe functions that take one.
///
/// The closures below, and all that they call, must be marked to be inlined always. Code that stays
/// outside is still correct, but it calls each instruction as a function, and its frame is not
/// measured for the scrub.
#[derive(Clone, Copy)]
pub struct Cpu<V: Vector>(V::Token);

impl Cpu<Soft> {
    /// Any CPU.
    pub const PORTABLE: Self = Self(());
}

impl<V: Vector> Cpu<V> {
    /// This CPU, if it can run `V`.
    #[inline]
    pub fn detect() -> Option<Self> {
        V::Token::detect().map(Self)
    }

    /// The CPU that `token` came from.
    #[inline(always)]
    pub fn new(token: V::Token) -> Self {
        Self(token)
    }

    /// What vectors are made from.
    #[inline(always)]
    pub fn token(self) -> V::Token {
        self.0
    }

    /// The same CPU with vectors of one lane, which suit short messages.
    #[inline(always)]
    pub fn narrow(self) -> Cpu<V::Lane> {
        Cpu(self.0)
    }

    /// Runs `work` with this CPU's instructions in a frame of its own, and then, with `zeroize`,
    /// overwrites the stack that it used and clears the registers.
    ///
    /// That frame is measured while it runs. `callees` is how many bytes further down the functions
    /// reach that `work` calls without inlining them, unless they come through here themselves.
    #[inline(always)]
    pub fn enter<R>(self, callees: usize, work: impl FnOnce() -> R) -> R {
        #[cfg(feature = "zeroize")]
        {
            // The guard scrubs when it is dropped, so a panic in a user's cipher is covered too. That
            // does not work on Windows, which runs drops below the frames that it unwinds.
            let guard = crate::scrub::Guard::new(callees);
            self.outermost(Frames::of(&guard), work)
        }
        #[cfg(not(feature = "zeroize"))]
        {
            _ = callees;
            // Firmware has one back end, and no stack to spare for another frame.
            if const { crate::target::TUNED_LANES == 0 } { work() } else { self.apart(work) }
        }
    }

    /// As [`Self::enter`], but `work` gets the means to call [`Self::apart_measured`]. One scrub
    /// then reaches `callees` bytes under the deepest frame that this very call used.
    #[inline(always)]
    pub fn enter_measured<R>(self, callees: usize, work: impl FnOnce(Frames<'_>) -> R) -> R {
        #[cfg(feature = "zeroize")]
        let guard = crate::scrub::Guard::new(callees);
        #[cfg(feature = "zeroize")]
        let frames = Frames::of(&guard);
        #[cfg(not(feature = "zeroize"))]
        let (frames, _) = (Frames { entry: PhantomData }, callees);

        // Firmware has one back end, and no stack to spare for another frame.
        if const { cfg!(not(feature = "zeroize")) && crate::target::TUNED_LANES == 0 } {
            return work(frames);
        }
        self.outermost(
            frames,
            #[inline(always)]
            move || work(frames),
        )
    }

    /// [`Self::apart_measured`] for the frame whose result outlives the scrub.
    ///
    /// A result such as a verdict fills only part of a register, and the compiler keeps the whole
    /// register safe from the scrub, with whatever the rest held. So that comes back through memory.
    #[inline(always)]
    fn outermost<R>(self, frames: Frames<'_>, work: impl FnOnce() -> R) -> R {
        if const { cfg!(feature = "zeroize") && !SMALL_CPU && matches!(size_of::<R>(), 1..8) } {
            let mut result: MaybeUninit<R> = MaybeUninit::uninit();
            let place = &mut result;
            self.apart_measured(
                frames,
                #[inline(always)]
                move || _ = place.write(work()),
            );
            #[allow(unsafe_code)]
            // SAFETY: `apart_measured` has called the closure, which wrote the result.
            return unsafe { result.assume_init() };
        }
        self.apart_measured(frames, work)
    }

    /// As [`Self::apart`], but the frame is measured for the scrub that `frames` came from.
    #[inline(always)]
    pub fn apart_measured<R>(self, frames: Frames<'_>, work: impl FnOnce() -> R) -> R {
        self.apart(
            #[inline(always)]
            move || {
                frames.measure();
                work()
            },
        )
    }

    /// Runs `work` with this CPU's instructions in a frame of its own, and scrubs nothing. That
    /// frame must be counted in the `callees` of the [`Self::enter`] around it.
    #[inline(always)]
    pub fn apart<R>(self, work: impl FnOnce() -> R) -> R {
        self.0.call(
            #[inline(always)]
            move || {
                if const { V::LANES > 1 } {
                    align_frame();
                }
                work()
            },
        )
    }
}

/// The record of how deep the frames of one [`Cpu::enter_measured`] go.
#[derive(Clone, Copy)]
pub struct Frames<'a> {
    #[cfg(feature = "zeroize")]
    guard: &'a crate::scrub::Guard,
    entry: PhantomData<&'a ()>,
}

#[allow(clippy::needless_lifetimes, reason = "`zeroize` needs it")]
impl<'a> Frames<'a> {
    #[cfg(feature = "zeroize")]
    #[inline(always)]
    fn of(guard: &'a crate::scrub::Guard) -> Self {
        Self { guard, entry: PhantomData }
    }

    /// Records the frame that this is inlined into.
    #[inline(always)]
    fn measure(self) {
        #[cfg(feature = "zeroize")]
        self.guard.measure();
    }
}

/// [`Cpu::enter`] for portable code.
#[inline(always)]
pub fn scrubbed<R>(depth: crate::Depth, work: impl FnOnce() -> R) -> R {
    Cpu::PORTABLE.enter(depth.bytes(), work)
}

/// Makes the compiler align the frame to a cache line. Left alone, it spills wide vectors to slots
/// that straddle two, which costs the MEM kernels a seventh of their speed.
#[inline(always)]
fn align_frame() {
    #[repr(align(64))]
    struct Line(#[expect(dead_code, reason = "it only takes up room")] u8);
    core::hint::black_box(MaybeUninit::<Line>::uninit().as_ptr());
}
