//! Eight [probes](super::probe) at once, in the lanes of a vector.
//!
//! A group of 768 columns is filled from a block of 8,192 rows. Here lines come in words of 32. Lane
//! k takes the columns of word `T + 3k` and a row of word `W + k`, so it meets these diagonals:
//!
//! ```text
//!   rising    words T + W + 4k and the next      dealt into four planes
//!   falling   words T - W + 2k and the next      dealt into two planes
//! ```
//!
//! No two lanes share a word, and in those planes the words of the eight lanes are neighbours. So
//! each is one load, with no gather. The block is copied into planes, and back when it is done.

use std::array::from_fn;
use std::iter::zip;

use fearless_simd::{Bytes, Select, Simd, SimdBase, SimdCvtFloat, f32x8, i32x8, u32x8};

use crate::machine::Ahead;
use crate::run::seeds::Random;

/// In words of 64, as the stripes count.
pub(super) const GROUP: usize = 12;
pub(super) const BLOCK: usize = 128;
const DIAGONALS: usize = GROUP + BLOCK;

const LANES: usize = 8;
/// A round probes one row of each word of the block.
const STEPS: usize = 2 * BLOCK / LANES;
/// The probes between two looks at how many columns are open.
const STEPS_A_LOOK: usize = 8;
const MOST_ROUNDS: usize = 3;
/// A visit ends when so few of its columns are open, since most lanes are idle by then.
const LEFT_OPEN: u32 = 16;
const MASKS: usize = 512;

/// Random masks, each with the bits from some place up. Loading them is quicker than drawing them.
pub(super) struct Masks([u32; MASKS + STEPS_A_LOOK * LANES]);

impl Masks {
    pub(super) fn new(random: &mut Random) -> Self {
        Self(from_fn(|_| u32::MAX << random.below(32)))
    }
}

/// What the visits of a group to a block go by.
pub(super) struct Visits<'v> {
    pub free_rows: u32,
    pub masks: &'v Masks,
    pub random: &'v mut Random,
    /// What the next group will need.
    pub ahead: &'v mut [Ahead],
}

/// The lines that a group meets in a block, with a bit set where there is a queen.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Planes {
    rows: [u32; 2 * BLOCK],
    rising: [[u32; DIAGONALS / 2]; 4],
    falling: [[u32; DIAGONALS]; 2],
    /// For each column that has been filled, its row. The
    /// last place takes the probes that found no square, which spares a branch.
    found: [u32; 1024],
    /// The first row of the block.
    top: u32,
}

impl Planes {
    pub(super) fn new() -> Self {
        Self { rows: [0; _], rising: [[0; _]; _], falling: [[0; _]; _], found: [0; _], top: 0 }
    }

    #[inline(always)]
    pub(super) fn load(
        &mut self,
        top: u32,
        rows: &[u64; BLOCK],
        rising: &[u64; DIAGONALS],
        falling: &[u64; DIAGONALS],
    ) {
        self.top = top;
        for (halves, &word) in self.rows.as_chunks_mut().0.iter_mut().zip(rows) {
            *halves = split(word);
        }
        for (at, &[even, odd]) in rising.as_chunks().0.iter().enumerate() {
            [self.rising[0][at], self.rising[1][at]] = split(even);
            [self.rising[2][at], self.rising[3][at]] = split(odd);
        }
        for (at, &word) in falling.iter().enumerate() {
            [self.falling[0][at], self.falling[1][at]] = split(word);
        }
    }

    #[inline(always)]
    pub(super) fn store(
        &self,
        rows: &mut [u64; BLOCK],
        rising: &mut [u64; DIAGONALS],
        falling: &mut [u64; DIAGONALS],
    ) {
        for (&[low, high], word) in self.rows.as_chunks().0.iter().zip(rows) {
            *word = join(low, high);
        }
        for (at, [even, odd]) in rising.as_chunks_mut().0.iter_mut().enumerate() {
            *even = join(self.rising[0][at], self.rising[1][at]);
            *odd = join(self.rising[2][at], self.rising[3][at]);
        }
        for (at, word) in falling.iter_mut().enumerate() {
            *word = join(self.falling[0][at], self.falling[1][at]);
        }
    }

    /// The row of each column. It means nothing where a column was not filled.
    #[inline(always)]
    pub(super) fn rows_found(&self) -> &[u32] {
        &self.found[..64 * GROUP]
    }

    /// Fills the `open` columns as far as it can, and gives the number of probes.
    #[inline(always)]
    pub(super) fn fill(
        &mut self,
        prober: impl Prober,
        open: &mut [u64; GROUP],
        mut visits: Visits,
    ) -> u64 {
        let mut halves: [u32; 2 * GROUP] = from_fn(|at| split(open[at / 2])[at % 2]);
        let probes = self.visit::<0>(prober, &mut halves, &mut visits)
            + self.visit::<1>(prober, &mut halves, &mut visits)
            + self.visit::<2>(prober, &mut halves, &mut visits);
        *open = from_fn(|at| join(halves[2 * at], halves[2 * at + 1]));
        probes
    }

    /// Fills every third word of columns, from word `T` on.
    #[inline(always)]
    fn visit<const T: usize>(
        &mut self,
        prober: impl Prober,
        halves: &mut [u32; 2 * GROUP],
        visits: &mut Visits,
    ) -> u64 {
        let Visits { free_rows, masks, random, ahead } = visits;
        // A further round pays only while words have further rows.
        let rounds = (*free_rows as usize / (64 * GROUP) + 1).min(MOST_ROUNDS);
        let (mut open, mut looks): ([u32; LANES], _) = (from_fn(|lane| halves[T + 3 * lane]), 0);
        let first = random.below(STEPS / STEPS_A_LOOK);
        while open.iter().map(|word: &u32| word.count_ones()).sum::<u32>() > LEFT_OPEN
            && looks < rounds * STEPS / STEPS_A_LOOK
        {
            let bits = random.next_u64() as usize;
            let [row_masks, column_masks] =
                [bits % MASKS, (bits >> 16) % MASKS].map(|at| masks.0[at..].as_chunks().0);
            let (mut rows, mut columns) = ([[0; LANES]; STEPS_A_LOOK], [[0; LANES]; STEPS_A_LOOK]);
            for step in 0..STEPS_A_LOOK {
                // Steps lie four vectors apart, so that none waits for the stores of the last.
                let word = LANES * ((first + looks) % (STEPS / STEPS_A_LOOK) + 4 * step);
                let (up, down) = (word / 4, 2 * BLOCK - 1 + T - word);
                let [rising_low, rising_high] =
                    self.rising.get_disjoint_mut([T, T + 1]).expect("four planes");
                let [falling_low, falling_high] =
                    self.falling.get_disjoint_mut([(T + 1) % 2, T % 2]).expect("two planes");
                let probe = Probe {
                    open: &mut open,
                    rows: lanes(&mut self.rows, word),
                    rising: [lanes(rising_low, up), lanes(rising_high, up)],
                    falling: [lanes(falling_low, down / 2), lanes(falling_high, down.div_ceil(2))],
                    masks: [&row_masks[step], &column_masks[step]],
                    first_row: self.top + 32 * word as u32,
                    first_column: 32 * T as u32,
                };
                [rows[step], columns[step]] = prober.probe(probe);
            }
            for (&row, &column) in zip(rows.as_flattened(), columns.as_flattened()) {
                self.found[column as usize % 1024] = row;
            }
            looks += 1;
            ahead.iter_mut().for_each(Ahead::advance);
        }
        (0..LANES).for_each(|lane| halves[T + 3 * lane] = open[lane]);
        (looks * STEPS_A_LOOK * LANES) as u64
    }
}

#[inline(always)]
fn lanes(words: &mut [u32], first: usize) -> &mut [u32; LANES] {
    words[first..].first_chunk_mut().expect("a plane reaches as far as the last lane")
}

#[inline(always)]
fn split(word: u64) -> [u32; 2] {
    [word as u32, (word >> 32) as u32]
}

#[inline(always)]
fn join(low: u32, high: u32) -> u64 {
    u64::from(low) | u64::from(high) << 32
}

/// What one step works on, lane by lane.
pub(super) struct Probe<'p> {
    open: &'p mut [u32; LANES],
    rows: &'p mut [u32; LANES],
    rising: [&'p mut [u32; LANES]; 2],
    falling: [&'p mut [u32; LANES]; 2],
    /// These choose the row and the column.
    masks: [&'p [u32; LANES]; 2],
    /// Those of lane 0.
    first_row: u32,
    first_column: u32,
}

pub(super) trait Prober: Copy {
    /// Gives a random free row of each lane a random safe column, if it has one. It answers with the
    /// rows and the columns, of which one that was not found is all ones.
    fn probe(self, probe: Probe) -> [[u32; LANES]; 2];
}

impl<S: Simd> Prober for S {
    #[inline(always)]
    fn probe(
        self,
        Probe { open, rows, rising, falling, masks, first_row, first_column }: Probe,
    ) -> [[u32; LANES]; 2] {
        let (zero, ones) = (u32x8::splat(self, 0), u32x8::splat(self, u32::MAX));
        let taken = load(self, rows);
        let row_bit = first_from(self, !taken, load(self, masks[0]));
        let row = place_of(self, row_bit);
        let against = row ^ 31;

        let (up_low, up_high) = (load(self, rising[0]), load(self, rising[1]));
        let (down_low, down_high) = (load(self, falling[0]), load(self, falling[1]));
        let attacked = up_low >> row
            | (up_high + up_high) << against
            | down_low >> against
            | (down_high + down_high) << row;
        let attacked = attacked | row_bit.simd_eq(zero).select(ones, zero);
        let queen = first_from(self, load(self, open) & !attacked, load(self, masks[1]));
        let failed = queen.simd_eq(zero).select(ones, zero);

        *open = (load(self, open) ^ queen).to_array();
        *rows = (taken | row_bit & !failed).to_array();
        *rising[0] = (up_low | queen << row).to_array();
        *rising[1] = (up_high | queen >> 1 >> against).to_array();
        *falling[0] = (down_low | queen << against).to_array();
        *falling[1] = (down_high | queen >> 1 >> row).to_array();
        let rows = load(self, &from_fn(|lane| 32 * lane as u32)) + first_row + row;
        let columns =
            load(self, &from_fn(|lane| 96 * lane as u32)) + first_column + place_of(self, queen);
        [rows.to_array(), (columns | failed).to_array()]
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, words: &[u32; LANES]) -> u32x8<S> {
    u32x8::load_array_ref(simd, words)
}

/// The lowest bit within the mask, or else the lowest of all; 0 if there is none.
#[inline(always)]
fn first_from<S: Simd>(simd: S, bits: u32x8<S>, mask: u32x8<S>) -> u32x8<S> {
    let zero = u32x8::splat(simd, 0);
    let masked = bits & mask;
    let candidates = masked.simd_eq(zero).select(bits, masked);
    candidates & (zero - candidates)
}

/// The place of a single bit, which is the exponent of its float.
#[inline(always)]
fn place_of<S: Simd>(_: S, bit: u32x8<S>) -> u32x8<S> {
    let float = f32x8::float_from(bit.bitcast::<i32x8<S>>());
    ((float.bitcast::<u32x8<S>>() >> 23) + 1) & 31
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;
    use crate::run::seeds;

    /// The plain twin, which goes square by square.
    #[derive(Clone, Copy)]
    struct OneByOne;

    impl Prober for OneByOne {
        fn probe(self, mut probe: Probe) -> [[u32; LANES]; 2] {
            let squares: [_; LANES] = from_fn(|lane| {
                let from = |mask: u32| (0..32).map(move |step| (mask.trailing_zeros() + step) % 32);
                let is_set = |word: u32, bit: u32| word >> bit & 1 == 1;
                let mut free_rows =
                    from(probe.masks[0][lane]).filter(|&row| !is_set(probe.rows[lane], row));
                let row = free_rows.next()?;
                let lines = |column: u32| [column + row, column + 31 - row];
                let is_safe = |&column: &u32| {
                    let mut lines = [&probe.rising, &probe.falling].into_iter().zip(lines(column));
                    is_set(probe.open[lane], column)
                        && !lines
                            .any(|(words, line)| is_set(words[line as usize / 32][lane], line % 32))
                };
                let column = from(probe.masks[1][lane]).find(is_safe)?;
                for (words, line) in
                    [&mut probe.rising, &mut probe.falling].into_iter().zip(lines(column))
                {
                    words[line as usize / 32][lane] |= 1 << (line % 32);
                }
                probe.open[lane] ^= 1 << column;
                probe.rows[lane] |= 1 << row;
                Some([
                    probe.first_row + 32 * lane as u32 + row,
                    probe.first_column + 96 * lane as u32 + column,
                ])
            });
            [0, 1].map(|axis| squares.map(|square| square.map_or(u32::MAX, |square| square[axis])))
        }
    }

    #[test]
    fn the_vectors_of_any_processor_place_the_queens_of_their_plain_twin() {
        for seed in 0..40 {
            let random = &mut seeds::generator(seed);
            let mut word =
                |_| (0..seed % 6).fold(0, |word, _| word | random.next_u64() & random.next_u64());
            let mut before = Planes::new();
            before.load(7, &from_fn(&mut word), &from_fn(&mut word), &from_fn(&mut word));
            let (open, masks) = (from_fn(word).map(|taken| !taken), Masks::new(random));
            macro_rules! filled_by {
                ($prober:expr) => {{
                    let (mut planes, mut open, random) =
                        (before.clone(), open, &mut random.clone());
                    let probes = planes.fill(
                        $prober,
                        &mut open,
                        Visits { free_rows: 4000, masks: &masks, random, ahead: &mut [] },
                    );
                    (
                        planes.rows_found().to_vec(),
                        planes.rows,
                        planes.rising,
                        planes.falling,
                        open,
                        probes,
                    )
                }};
            }
            let plain = filled_by!(OneByOne);
            assert_ne!(plain.4, open);
            for level in [Level::baseline(), Level::new()] {
                assert_eq!(dispatch!(level, simd => filled_by!(simd)), plain);
            }
        }
    }
}
