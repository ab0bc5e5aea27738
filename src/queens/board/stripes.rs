//! Greedy placement on all cores, without locks, and with one result for one seed.
//!
//! Columns are taken a band at a time, from left to right, and a band is cut into tiles of 64
//! columns. The rows are cut into stripes. Each tile of the band, or group of tiles, is dealt to one
//! stripe, which finds its queens among its own rows.
//!
//! ```text
//!                done    |  band  |    to do
//!             +----------+--------+-----------+
//!   stripe 0  |  .  .   .|\#  #  /|           |   # is a tile that this stripe fills.
//!             +----------+-\----/-+-----------+
//!   stripe 1  | .   . .  |  \  /  |           |   Within the band, the diagonals through
//!             +----------+--------+-----------+   stripe 0 reach into stripe 1 at most,
//!   stripe 2  |.  .    . |  #   # |           |   and never as far as stripe 2.
//!             +----------+--------+-----------+
//!   stripe 3  |  . .  .  |        |           |
//!             +----------+--------+-----------+
//! ```
//!
//! A band is no wider than a stripe is high, so stripes two apart share no row, and no diagonal
//! within it. All even stripes therefore run at once, each with its own slices of the bit sets, and
//! then all odd ones. Nothing here depends on the number of threads.

use std::iter::zip;
use std::ops::Range;

use rayon::prelude::*;

use super::lanes::{GROUP, Masks};
use super::stripe::{Group, SLICED, Stripe, Tile};
use crate::machine::memory;
use crate::queens::Square;
use crate::queens::bits::{self, ones_of_word};
use crate::run::Meter;
use crate::run::seeds::{self, Random};
use crate::{Result, Stop};

/// On smaller boards the plain placement is as quick.
pub(super) const SMALLEST_BOARD: usize = 1 << 14;
/// On smaller boards a group takes too large a share of its diagonals, and conflicts are left.
pub(super) const GROUPED_FROM: usize = 1 << 18;
/// So many of the last tiles are dealt singly, or else the last fiftieth. Free rows lie far apart then.
const SINGLE_TILES: usize = 700;
/// A band of fewer tiles is done sooner than another thread could join in.
const PARALLEL_FROM: usize = 32;
/// Words that are sampled to judge how open a stripe is.
const SAMPLES: usize = 16;
/// These columns of the last tiles are left to the plain placement. That keeps rows to spare for
/// the stripes, and the very last queens find room more easily when their columns lie apart.
const HELD_BACK: u64 = 0x0100_0100_0100_0100;

/// Rows and columns are counted in words of 64 here.
pub(super) struct Stripes<'b> {
    n: usize,
    /// The row of each column.
    rows: &'b mut [u32],
    rising: &'b mut [u64],
    falling: &'b mut [u64],
    /// A bit is set if its row has a queen or is past the edge.
    taken_rows: Vec<u64>,
    taken_columns: Vec<u64>,
    /// The words of one stripe.
    height: usize,
    /// How many rows are free in each stripe.
    free_rows: Vec<usize>,
    /// The first tile that is dealt by itself, and not in a group.
    single_from: usize,
    /// The first tile of which columns are [`HELD_BACK`].
    holding_from: usize,
}

impl<'b> Stripes<'b> {
    /// The diagonals hold the `given` queens already.
    pub(super) fn new(
        rows: &'b mut [u32],
        rising: &'b mut [u64],
        falling: &'b mut [u64],
        given: &[Square],
    ) -> Result<Self> {
        let n = rows.len();
        // More stripes steer the queens more finely, but each band ends by waiting for them all.
        let height = n.div_ceil(64).div_ceil((n.isqrt() / 128).clamp(8, 128));
        let mut free_rows: Vec<usize> =
            (0..n).step_by(64 * height).map(|top| (n - top).min(64 * height)).collect();
        let (mut taken_rows, mut taken_columns) = (empty_lines(n)?, empty_lines(n)?);
        for square in given {
            let (column, row) = (square.column as usize, square.row as usize);
            bits::insert(&mut taken_columns, column);
            bits::insert(&mut taken_rows, row);
            free_rows[row / 64 / height] -= 1;
        }
        let holding_from = (n / 64).saturating_sub((n / 16_384).max(512));
        Ok(Self {
            n,
            rows,
            rising,
            falling,
            taken_rows,
            taken_columns,
            height,
            single_from: if n < GROUPED_FROM {
                0
            } else {
                n / 64 - (n / 64 / 50).max(SINGLE_TILES)
            },
            free_rows,
            holding_from,
        })
    }

    /// Fills every whole tile, but for the columns that are held back.
    pub(super) fn fill(&mut self, random: &mut Random, meter: &mut Meter) -> Result<(), Stop> {
        let tiles = self.n / 64;
        // Stripes share each page of rows, and would wait for each other while it is first cleared.
        for slab in self.rows.chunks_mut(1 << 24) {
            meter.poll()?;
            memory::touch(slab);
        }
        for lines in
            [&mut *self.rising, self.falling, &mut self.taken_rows, &mut self.taken_columns]
        {
            if size_of_val(lines) > 1 << 19 {
                memory::touch(lines);
            }
        }
        let (mut next, masks) = (0, &Masks::new(random));
        while next < tiles {
            meter.stage = Some(("placing", next as f64 / tiles as f64));
            meter.poll()?;
            // Bands narrow towards the end, where each changes the odds more.
            let mut width = ((tiles - next) / 3 + 10).min(self.height);
            if next < self.single_from {
                width = width.min(self.single_from - next + GROUP) / GROUP * GROUP;
            }
            let band = next..tiles.min(next + width);
            next = band.end;
            self.place_band(band, masks, random, meter)?;
        }
        Ok(())
    }

    /// Gives each column that has no queen one of the free rows, and lists those columns in order.
    pub(super) fn hand_over(self) -> Vec<u32> {
        let open: Vec<u32> = clear_bits(&self.taken_columns).collect();
        for (&column, row) in open.iter().zip(clear_bits(&self.taken_rows)) {
            self.rows[column as usize] = row;
        }
        open
    }

    fn place_band(
        &mut self,
        band: Range<usize>,
        masks: &Masks,
        random: &mut Random,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let (count, height) = (self.free_rows.len(), self.height);
        let groups = if band.start < self.single_from { band.len() / GROUP } else { 0 };
        let weights = self.weights(&band, random);
        let (group_rows, tile_rows) =
            self.rows.as_chunks_mut().0[band.clone()].split_at_mut(GROUP * groups);
        let (group_taken, tile_taken) =
            self.taken_columns[band.clone()].split_at_mut(GROUP * groups);
        let mut shares: Vec<(Vec<Group>, Vec<Tile>)> =
            (0..count).map(|_| Default::default()).collect();
        let grouped = zip(group_rows.as_chunks_mut().0, group_taken.as_chunks_mut().0);
        for (owner, (index, (rows, taken))) in
            zip(deal(&weights, groups, random), grouped.enumerate())
        {
            shares[owner].0.push(Group { index: GROUP * index, taken, rows });
        }
        let singles = (GROUP * groups..).zip(zip(tile_rows, tile_taken));
        for (owner, (index, (rows, taken))) in
            zip(deal(&weights, band.len() - GROUP * groups, random), singles)
        {
            let held_back = if band.start + index >= self.holding_from { HELD_BACK } else { 0 };
            shares[owner].1.push(Tile { index, open: !(*taken | held_back), taken, rows });
        }

        let (band_seed, allowance) = (random.next_u64(), meter.evaluations_left() / count as u64);
        let falling_end = band.end + self.taken_rows.len();
        let mut is_cut_short = false;
        for parity in 0..2 {
            // Each stripe gets its rows, and its diagonals with those of the idle one after it.
            let mut rows = self.taken_rows.chunks_mut(height).skip(parity).step_by(2);
            let mut risings = self.rising[band.start + parity * height..].chunks_mut(2 * height);
            let mut fallings =
                self.falling[..falling_end - parity * height].rchunks_mut(2 * height);
            let mut running = Vec::with_capacity(count / 2 + 1);
            for index in (parity..count).step_by(2) {
                let falling = fallings.next().expect(SLICED);
                let (groups, tiles) = std::mem::take(&mut shares[index]);
                running.push(Stripe {
                    top: 64 * height * index,
                    taken_rows: rows.next().expect(SLICED),
                    rising: risings.next().expect(SLICED),
                    falling_origin: falling.len() - 1 - band.len(),
                    falling,
                    groups,
                    tiles,
                    masks,
                    random: seeds::generator(band_seed.wrapping_add(index as u64)),
                    probes_left: allowance,
                    placed: 0,
                });
            }
            if band.len() < PARALLEL_FROM {
                running.iter_mut().for_each(Stripe::place);
            } else {
                running.par_iter_mut().with_max_len(1).for_each(Stripe::place);
            }
            for stripe in running {
                let index = stripe.top / (64 * height);
                self.free_rows[index] -= stripe.placed;
                meter.charge(allowance - stripe.probes_left);
                is_cut_short |= stripe.probes_left == 0;
            }
        }
        if is_cut_short { Err(Stop::EvaluationLimit) } else { Ok(()) }
    }

    /// The share of a band that each stripe should fill, which is larger where it has more safe
    /// squares. Equal shares would fill the central diagonals, and shut the last queens out.
    fn weights(&self, band: &Range<usize>, random: &mut Random) -> Vec<f64> {
        let seed = random.next_u64();
        let weight = |stripe: usize| {
            let random = &mut seeds::generator(seed.wrapping_add(stripe as u64));
            self.free_rows[stripe] as f64 * self.openness(stripe, band, random)
        };
        (0..self.free_rows.len()).into_par_iter().with_min_len(32).map(weight).collect()
    }

    /// Grows with the share of a stripe's squares that have both diagonals free, and is never zero.
    /// The power 1.5 left the fewest queens to repair.
    fn openness(&self, stripe: usize, band: &Range<usize>, random: &mut Random) -> f64 {
        let (top, words) = (stripe * self.height, self.taken_rows.len());
        let sample = |_| {
            let tile = band.start + random.below(band.len());
            let word = top + random.below(self.height.min(words - top));
            (self.rising[tile + word] | self.falling[tile + words - word]).count_zeros()
        };
        let open = f64::from((0..SAMPLES).map(sample).sum::<u32>() + 1);
        open * open.sqrt()
    }
}

/// A random stripe for each of so many things, in proportion to the weights.
fn deal(weights: &[f64], count: usize, random: &mut Random) -> Vec<usize> {
    let share = weights.iter().sum::<f64>() / count as f64;
    let (mut owners, mut due) = (Vec::with_capacity(count + 1), random.fraction());
    for (stripe, weight) in weights.iter().enumerate() {
        due += weight / share;
        owners.resize(due as usize, stripe);
    }
    owners.resize(count, weights.len() - 1);
    random.shuffle(&mut owners);
    owners
}

/// A bit for each of `n` lines, with those past the edge set.
fn empty_lines(n: usize) -> Result<Vec<u64>> {
    let mut words = memory::zeros(n.div_ceil(64))?;
    if let Some(partial) = words.get_mut(n / 64) {
        *partial = u64::MAX << (n % 64);
    }
    Ok(words)
}

fn clear_bits(words: &[u64]) -> impl Iterator<Item = u32> {
    let clear = words.iter().enumerate().flat_map(|(index, word)| ones_of_word(index, !word));
    clear.map(|line| line as u32)
}
