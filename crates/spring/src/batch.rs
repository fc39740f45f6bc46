//! Many secret inputs at once. A lane holds one byte of each of sixteen, so that one shuffle looks
//! up what four of their bits add to one logarithm. The lanes stand for quarters of the input.
//!
//! The tables for those shuffles would take 64 KiB, so they are made on the way, once a batch.

use crate::key::{Lane, NIBBLES, QUARTERS, Row, Tables};
use crate::parity::{Running, cyclic_product, times_half};
use crate::product::{EVERY_BYTE, Product, add_lanes, quarters};
use crate::round::round;
use mode_kit::secret::{Scratch, Secret};
use mode_kit::simd::{Kernel, LANE, TUNED_LANES, Vector};
use mode_kit::unroll;

/// Groups of sixteen inputs in a batch. The sums of more would not fit in the registers.
const GROUPS: usize = if TUNED_LANES > 0 { 3 } else { 0 };
/// The most inputs in a batch.
pub const MAX_LEN: usize = LANE * GROUPS;
/// For fewer inputs, making the tables takes longer than it saves.
pub(crate) const MIN_LEN: usize = 13;

/// A group's inputs, a nibble to a byte.
type Nibbles = [Row; NIBBLES];
/// For each nibble, the sixteen sums that it can select, for each of eight logarithms.
type Sums = [[Row; 8]; NIBBLES];
/// A group's logarithms: first by place in a lane and by lane, and later by input and by lane.
type Logarithms = [[Lane; 8]; LANE];

/// The memory of a batch. It is zeroed on first use and wiped on drop, so keep it for the next.
pub struct Workspace {
    nibbles: Scratch<{ size_of::<Nibbles>() }, GROUPS>,
    sums: Scratch<{ size_of::<Sums>() }, { (TUNED_LANES > 0) as usize }>,
    logarithms: Scratch<{ size_of::<Logarithms>() }, GROUPS>,
}

impl Default for Workspace {
    #[cfg_attr(optimised, inline(always))]
    fn default() -> Self {
        Self { nibbles: Scratch::new(), sums: Scratch::new(), logarithms: Scratch::new() }
    }
}

/// Views bytes as a table of lanes, `N` to a row.
#[cfg_attr(optimised, inline(always))]
fn rows<const N: usize>(bytes: &mut [u8]) -> &mut [[Lane; N]] {
    bytes.as_chunks_mut().0.as_chunks_mut().0
}

/// Transposes the bytes in each lane of `N` vectors: afterwards they run through all `N` first.
#[cfg_attr(optimised, inline(always))]
fn transpose<V: Vector, const N: usize>(vectors: &mut [V; N]) {
    for _ in 0..N.ilog2() {
        let before = *vectors;
        for index in 0..N / 2 {
            [vectors[2 * index], vectors[2 * index + 1]] =
                before[index].zip8(before[index + N / 2]);
        }
    }
}

#[cfg_attr(optimised, inline(always))]
fn cut_into_nibbles<L: Vector>(token: L::Token, inputs: &[Lane], nibbles: &mut [Row]) {
    let mut bytes = [L::zero(token); LANE];
    for (bytes, input) in bytes.iter_mut().zip(inputs) {
        *bytes = L::load(token, input);
    }
    transpose(&mut bytes);
    let low_bits = L::constant(token, 0xf * EVERY_BYTE);
    for (byte, [high, low]) in nibbles.as_chunks_mut().0.iter_mut().enumerate().take(4) {
        for quarter in 0..QUARTERS {
            (bytes[4 * quarter + byte].shr16(4) & low_bits).store(&mut high[quarter]);
            (bytes[4 * quarter + byte] & low_bits).store(&mut low[quarter]);
        }
    }
}

/// For eight logarithms of two elements, four bytes each: the second's, the first's, 0, and the sum.
#[cfg_attr(optimised, inline(always))]
fn sums_of_two<V: Vector>(first: V, second: V, half: usize) -> [V; 2] {
    let token = first.token();
    let both = second.zip8(first)[half];
    let sum = both.mul_low16(V::constant(token, EVERY_BYTE));
    both.zip16(sum & V::constant(token, u128::MAX / 0xffff * 0xff00))
}

/// Makes the sums for one half of lane `index` of the logarithms.
#[cfg_attr(optimised, inline(always))]
fn make_sums<V: Vector>(
    token: V::Token,
    tables: &Tables,
    index: usize,
    half: usize,
    sums: &mut [[Row; 8]],
) {
    // Where in four bytes of `sums_of_two` lies what the high two bits of a nibble select, and the low.
    const BY_HIGH_BITS: u128 = 0x0303_0303_0101_0101_0000_0000_0202_0202;
    const BY_LOW_BITS: u128 = 0x0301_0002_0301_0002_0301_0002_0301_0002;
    let mut orders = [[V::zero(token); 2]; 4];
    for place in 0..4 {
        let offset = 4 * place as u128 * EVERY_BYTE;
        orders[place] = [
            V::constant(token, BY_HIGH_BITS + offset).opaque(),
            V::constant(token, BY_LOW_BITS + offset).opaque(),
        ];
    }
    for (sums, [a, b, c, d]) in sums.iter_mut().zip(tables.logarithms.as_chunks().0) {
        for quarter in (0..QUARTERS / V::LANES).map(|step| step * V::LANES) {
            let high = sums_of_two::<V>(
                quarters(token, &a[index], quarter),
                quarters(token, &b[index], quarter),
                half,
            );
            let low = sums_of_two::<V>(
                quarters(token, &c[index], quarter),
                quarters(token, &d[index], quarter),
                half,
            );
            for place in 0..8 {
                let [by_high, by_low] = orders[place % 4];
                let sum = high[place / 4].shuffle8(by_high).add8(low[place / 4].shuffle8(by_low));
                sum.store(sums[place][quarter..].as_flattened_mut());
            }
        }
    }
}

/// Adds up what the nibbles of `N` groups select from `sums`, two logarithms at a time.
#[cfg_attr(optimised, inline(always))]
fn add_up<V: Vector, const N: usize>(
    token: V::Token,
    sums: &[[Row; 8]],
    nibbles: &[Row],
    (index, half): (usize, usize),
    logarithms: &mut [[Lane; 8]],
) {
    let (Some(nibbles), Some(logarithms)) =
        (nibbles.get(..N * NIBBLES), logarithms.get_mut(..N * LANE))
    else {
        return;
    };
    for pair in 0..4 {
        let mut totals = [[V::zero(token); 2]; N];
        for (nibble, sums) in sums.iter().enumerate().take(NIBBLES) {
            for quarter in (0..QUARTERS / V::LANES).map(|step| step * V::LANES) {
                for group in 0..N {
                    let values: V = quarters(token, &nibbles[group * NIBBLES + nibble], quarter);
                    for which in 0..2 {
                        let table: V = quarters(token, &sums[2 * pair + which], quarter);
                        // Or else the sums are reordered until they spill.
                        totals[group][which] =
                            totals[group][which].add8(table.shuffle8(values)).opaque();
                    }
                }
            }
        }
        for group in 0..N {
            for which in 0..2 {
                let place = group * LANE + 8 * half + 2 * pair + which;
                add_lanes(totals[group][which]).store(&mut logarithms[place][index]);
            }
        }
    }
}

/// The parities of a group, with each lane holding a share.
#[cfg_attr(optimised, inline(always))]
fn multiply_parities<V: Vector>(
    token: V::Token,
    tables: &Tables,
    nibbles: &[Row],
    shares: &mut [Running<V>; LANE],
) {
    let mut sums = [V::zero(token); 8];
    *shares = [Running::one(token); LANE];
    for (window, nibbles) in tables.windows.iter().zip(nibbles) {
        for quarter in (0..QUARTERS / V::LANES).map(|step| step * V::LANES) {
            let values: V = quarters(token, nibbles, quarter);
            let mut factors = [values; 8];
            for byte in 0..8 {
                factors[byte] = quarters::<V>(token, &window[byte], quarter).shuffle8(values);
            }
            transpose(&mut factors);
            for index in 0..8 {
                shares[2 * index].product =
                    times_half::<V, false>(shares[2 * index].product, factors[index]);
                shares[2 * index + 1].product =
                    times_half::<V, true>(shares[2 * index + 1].product, factors[index]);
            }
        }
    }
    for (window, nibbles) in tables.windows.iter().zip(nibbles) {
        for quarter in (0..QUARTERS / V::LANES).map(|step| step * V::LANES) {
            let values: V = quarters(token, nibbles, quarter);
            for byte in 0..8 {
                let terms = quarters::<V>(token, &window[8 + byte], quarter).shuffle8(values);
                sums[byte] = (sums[byte] ^ terms).opaque();
            }
        }
    }
    transpose(&mut sums);
    for index in 0..8 {
        (shares[2 * index].sum, shares[2 * index + 1].sum) = (sums[index].swap64(), sums[index]);
    }
}

/// Rounds the products of a group, a vector of them at a time.
#[cfg_attr(optimised, inline(always))]
fn finish<V: Vector>(
    token: V::Token,
    tables: &Tables,
    logarithms: &mut Logarithms,
    parities: &mut [Running<V>; LANE],
    outputs: &mut [Lane],
) {
    for index in (0..8 / V::LANES).map(|step| step * V::LANES) {
        let mut vectors = [V::zero(token); LANE];
        for place in 0..LANE {
            vectors[place] = V::load(token, logarithms[place][index..].as_flattened());
        }
        transpose(&mut vectors);
        for input in 0..LANE {
            vectors[input].store(logarithms[input][index..].as_flattened_mut());
        }
    }
    // A loop of its own, in which these long chains of multiplications overlap.
    let base = V::splat(V::Lane::load(token, &tables.base.parity));
    for first in (0..LANE / V::LANES).map(|step| step * V::LANES) {
        let mut shares = [parities[first]; 4];
        shares[..V::LANES].copy_from_slice(&parities[first..][..V::LANES]);
        parities[first].product = cyclic_product(Running::fold_each(shares).finish(), base);
    }
    for first in (0..outputs.len().min(LANE).div_ceil(V::LANES)).map(|step| step * V::LANES % LANE)
    {
        let mut product = Product { logarithms: [base; 8], parity: parities[first].product };
        for index in 0..8 {
            let mut lanes = [V::Lane::zero(token); 4];
            for lane in 0..V::LANES {
                lanes[lane] = V::Lane::load(token, &logarithms[(first + lane) % LANE][index]);
            }
            let base = V::splat(V::Lane::load(token, &tables.base.logarithms[index]));
            product.logarithms[index] = V::from_lanes(lanes).add8(base);
        }
        let values = round(&product);
        for lane in 0..V::LANES {
            if let Some(output) = outputs.get_mut(first + lane) {
                *output = values[lane].to_be_bytes();
            }
        }
    }
}

/// Evaluates up to [`MAX_LEN`] inputs in place. Only for tuned back ends.
pub(crate) struct EvaluateBatch<'a>(
    pub(crate) &'a Tables,
    pub(crate) &'a mut Workspace,
    pub(crate) &'a mut [Lane],
);

impl Kernel for EvaluateBatch<'_> {
    type Output = ();

    #[cfg_attr(optimised, inline(always))]
    fn run<V: Vector>(self, token: V::Token) {
        if const { !V::IS_TUNED } {
            return;
        }
        let Self(tables, memory, blocks) = self;
        let groups = blocks.len().div_ceil(LANE);
        let nibbles = rows(memory.nibbles.first(groups).as_flattened_mut());
        let logarithms = rows(memory.logarithms.first(groups).as_flattened_mut());
        let sums = rows(memory.sums.all().as_flattened_mut()).as_chunks_mut().0;
        for (group, nibbles) in nibbles.as_chunks_mut::<NIBBLES>().0.iter_mut().enumerate() {
            cut_into_nibbles::<V::Lane>(
                token,
                blocks.get(group * LANE..).unwrap_or_default(),
                nibbles,
            );
        }
        for index in 0..8 {
            unroll!(half in [0, 1] {
                make_sums::<V>(token, tables, index, half, sums);
                match groups {
                    1 => add_up::<V, 1>(token, sums, nibbles, (index, half), logarithms),
                    2 => add_up::<V, 2>(token, sums, nibbles, (index, half), logarithms),
                    _ => add_up::<V, 3>(token, sums, nibbles, (index, half), logarithms),
                }
            });
        }
        let mut parities = Secret::new([Running::<V>::one(token); LANE]);
        let groups = nibbles.as_chunks::<NIBBLES>().0.iter().zip(logarithms.as_chunks_mut().0);
        for (group, (nibbles, logarithms)) in groups.enumerate() {
            let outputs = blocks.get_mut(group * LANE..).unwrap_or_default();
            multiply_parities(token, tables, nibbles, &mut parities);
            finish(token, tables, logarithms, &mut parities, outputs);
        }
    }
}
