//! The fourteen word LFSRs of the MEM paper.
//!
//! Each maps the words (x0, x1, ..) to (x1, .., f), where f is a rotation of x0 plus some taps. A
//! name gives the bits of the state and of a word. Only [`Lfsr512w32`] and [`Lfsr1024w64`] have
//! the published logarithms that make β and γ safe.
//!
//! A tap `Word(i)` is xi. `Left(i, n)` and `Right(i, n)` are xi shifted by n, and `And(i, m)` is
//! xi & m.

use crate::masking::{Masking, TweakSpace};
use crate::word::Word;

/// One term of the feedback, where `$x` gives a word by its index.
macro_rules! tap {
    ($x:ident, Word($index:literal)) => {
        $x($index)
    };
    ($x:ident, Left($index:literal, $count:literal)) => {
        $x($index).shl($count)
    };
    ($x:ident, Right($index:literal, $count:literal)) => {
        $x($index).shr($count)
    };
    ($x:ident, And($index:literal, $bits:literal)) => {
        $x($index).and($bits)
    };
}

/// Makes a type from each row: state, rotation of x0, taps, the largest proven (j, k), and the
/// exponents of the minimal polynomial below its degree.
macro_rules! rows {
    ($(
        $name:ident: [$word:ty; $words:literal], rotl $rotation:literal,
        [$($tap:ident($($argument:literal),+)),+], classes $classes:expr, $exponents:expr;
    )+) => {$(
        #[doc = concat!(
            "The LFSR on `[", stringify!($word), "; ", $words, "]` whose feedback is x0 rotated left by ",
            $rotation, $(" ⊕ `", stringify!($tap($($argument),+)), "`",)+ "."
        )]
        #[derive(Clone, Copy, Debug)]
        pub enum $name {}

        impl $name {
            /// The word that follows x(0), x(1) and so on. Every back end gets its masks from here.
            #[cfg_attr(not(unoptimised), inline(always))]
            pub(crate) fn feedback<W: Word>(x: impl Fn(usize) -> W) -> W {
                x(0).rotr(<$word>::BITS - $rotation)$(.xor(tap!(x, $tap($($argument),+))))+
            }
        }

        impl Masking for $name {
            type Mask = [$word; $words];

            #[cfg_attr(not(unoptimised), inline(always))]
            fn alpha(x: &Self::Mask) -> Self::Mask {
                let mut next = [Self::feedback(#[inline(always)] |index| x[index]); $words];
                for index in 1..$words {
                    next[index - 1] = x[index];
                }
                next
            }
        }

        impl TweakSpace for $name {
            const DEGREE: usize = $words * <$word>::BITS as usize;
            const LOWER_TERMS: &'static [u16] = &$exponents;
            const MAX_CLASS: (u8, u8) = $classes;
        }
    )+};
}

rows! {
    Lfsr128w8: [u8; 16], rotl 1, [Right(9, 1), Left(10, 1)], classes (0, 0),
        [115, 105, 102, 82, 76, 70, 60, 50, 40, 36, 30, 20, 10, 0];
    Lfsr128w32And: [u32; 4], rotl 1, [And(1, 31), And(2, 127)], classes (0, 0),
        [126, 125, 124, 122, 121, 120, 118, 117, 112, 110, 109, 0];
    Lfsr128w32: [u32; 4], rotl 5, [Word(1), Left(1, 13)], classes (0, 0),
        [99, 75, 74, 70, 66, 51, 37, 33, 32, 27, 26, 22, 18, 13, 9, 0];
    Lfsr128w64: [u64; 2], rotl 11, [Word(1), Left(1, 13)], classes (0, 0),
        [104, 93, 91, 89, 88, 87, 80, 78, 74, 72, 65, 64, 63, 60, 58, 56,
         54, 53, 52, 51, 50, 49, 48, 47, 42, 39, 35, 23, 21, 13, 11, 9,
         7, 0];
    Lfsr256w32: [u32; 8], rotl 17, [Word(5), Right(5, 13)], classes (0, 0),
        [168, 160, 120, 105, 99, 84, 81, 75, 63, 60, 57, 51, 45, 21, 15, 0];
    Lfsr256w64: [u64; 4], rotl 3, [Right(3, 5)], classes (0, 0),
        [233, 210, 163, 141, 95, 94, 72, 70, 48, 47, 24, 0];
    Lfsr512w32: [u32; 16], rotl 5, [Right(3, 7)], classes (3, 1),
        [335, 201, 67, 0];
    Lfsr512w64: [u64; 8], rotl 29, [Left(1, 9)], classes (0, 0),
        [450, 388, 365, 264, 241, 225, 202, 156, 140, 117, 78, 55, 39, 0];
    Lfsr800w32: [u32; 25], rotl 25, [Word(21), Right(21, 13)], classes (0, 0),
        [672, 568, 555, 547, 542, 526, 504, 491, 483, 478, 462, 297, 289, 284, 281, 273,
         271, 263, 252, 239, 231, 0];
    Lfsr1024w8: [u8; 128], rotl 1, [Word(125), Right(125, 5)], classes (0, 0),
        [1000, 381, 375, 0];
    Lfsr1024w64: [u64; 16], rotl 53, [Left(5, 13)], classes (3, 1),
        [901, 695, 572, 409, 366, 203, 163, 0];
    Lfsr1600w32: [u32; 50], rotl 3, [Right(23, 3)], classes (0, 0),
        [1523, 1369, 1292, 1215, 984, 907, 753, 676, 599, 0];
    Lfsr1600w64Rot55: [u64; 25], rotl 55, [Word(21), Left(21, 21)], classes (0, 0),
        [1344, 1226, 1210, 1194, 1178, 1098, 1082, 1066, 1050, 942, 926, 852, 820, 814, 798, 788,
         756, 478, 471, 463, 462, 407, 399, 381, 373, 365, 357, 0];
    Lfsr1600w64Rot15: [u64; 25], rotl 15, [Word(23), Left(23, 23)], classes (0, 0),
        [1472, 1430, 1423, 1407, 1398, 1391, 1375, 1366, 1359, 1343, 1334, 1327, 1311, 1260, 1246, 1214,
         1196, 1182, 1150, 1090, 1083, 1069, 1067, 1058, 1053, 1051, 1035, 1005, 989, 906, 892, 874,
         828, 545, 538, 529, 506, 0];
}
