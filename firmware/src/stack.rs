//! Measures how much stack a call takes, on the Cortex-M4 board.

/// Any word that the subjects are unlikely to write.
const PAINT: u32 = 0xa5c3_e187;
/// Half of the board's RAM.
const PAINTED_WORDS: usize = 64 << 10;

/// The free stack under the caller's frame, filled with a pattern.
#[derive(Clone, Copy)]
pub struct Painted(*mut u32);

impl Painted {
    /// Fills it.
    #[allow(clippy::new_without_default, reason = "it writes to the stack")]
    #[inline(always)]
    pub fn new() -> Self {
        let top = cortex_m::register::msp::read() as *mut u32;
        let mut depth = PAINTED_WORDS;
        while depth > 0 {
            // SAFETY: the words under the stack pointer are free RAM, and no interrupt is enabled.
            unsafe { top.sub(depth).write_volatile(PAINT) };
            depth -= 1;
        }
        Self(top)
    }

    /// The bytes that have been used since.
    #[inline(always)]
    pub fn used(self) -> u32 {
        let mut depth = PAINTED_WORDS;
        // SAFETY: these words are RAM, and `new` wrote each of them.
        while depth > 0 && unsafe { self.0.sub(depth).read_volatile() } == PAINT {
            depth -= 1;
        }
        4 * depth as u32
    }
}
