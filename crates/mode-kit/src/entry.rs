//! The one way into a back end.

use simd_kit::{Cpu, Vector};

/// `enter!(engine, |cpu| body)` evaluates `body` on the back end of `engine`, in a frame of its own,
/// and then scrubs. A key's `on(cpu)` gives the operations that the mode is written in.
///
/// `body` is compiled once for each back end. Whatever it passes those operations to must be marked
/// `#[inline(always)]`, or it is compiled without that back end's instructions.
///
/// - `enter!(engine, short if condition, |cpu| body)` gives each tuned back end a second copy of
///   `body`, in which `cpu` is a [`Short`].
/// - `enter!(engine, within frames, |cpu| body)` leaves the scrub to an entry that is running.
#[doc(hidden)]
#[macro_export]
macro_rules! enter {
    ($engine:expr, $(short if $is_short:expr,)? |$cpu:ident| $body:expr) => {{
        let engine = $engine;
        $crate::dispatch!(
            engine,
            |detected| $(if $is_short {
                detected.narrow().enter(#[inline(always)] move |cpu| {
                    // Knowing this, the compiler leaves out the code for long strings.
                    assert!($is_short);
                    let $cpu = $crate::Short(cpu);
                    $body
                })
            } else)? {
                detected.enter(#[inline(always)] move |$cpu| $body)
            },
            else $crate::Detected::PORTABLE.enter(#[inline(always)] move |cpu| {
                let $cpu = engine.portable(cpu);
                $body
            })
        )
    }};
    ($engine:expr, within $frames:expr, |$cpu:ident| $body:expr) => {{
        let engine = $engine;
        $crate::dispatch!(
            engine,
            |detected| detected.enter_within($frames, #[inline(always)] move |$cpu| $body),
            else $crate::Detected::PORTABLE.enter_within($frames, #[inline(always)] move |cpu| {
                let $cpu = engine.portable(cpu);
                $body
            })
        )
    }};
}

/// A back end that was entered for a short message. It has one lane, and leaves out the loops for
/// long ones, so that its frame is small and soon scrubbed.
#[derive(Clone, Copy)]
pub struct Short<'a, V: Vector>(pub Cpu<'a, V>);
