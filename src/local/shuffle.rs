//! Uniformly random orderings, on all threads and with one result for one seed.
//!
//! A long list is made by Sanders's method: every number goes to a random bucket, and each bucket,
//! which fits in the cache, is then shuffled by itself.

use rayon::prelude::*;

use crate::Stop;
use crate::run::Meter;
use crate::run::seeds::Random;

/// About this many numbers make a bucket.
const BUCKET: usize = 1 << 15;
/// With more buckets than this, the places being written would not all stay in the cache.
const MOST_BUCKETS: usize = 1 << 10;
/// Up to this length the work is over too soon to be worth a look at the clock.
const NEVER_STOPPED_UP_TO: usize = 1 << 20;

/// Makes the list 0, 1, 2, and so on.
pub(crate) fn count_up(values: &mut [u32]) {
    values.iter_mut().enumerate().for_each(|(place, value)| *value = place as u32);
}

/// Makes the list a random ordering of `0..values.len()`.
pub(crate) fn fill(values: &mut [u32], random: &mut Random, meter: &Meter) -> Result<(), Stop> {
    let length = values.len();
    let buckets = (length / BUCKET).min(MOST_BUCKETS);
    if buckets < 2 {
        count_up(values);
        random.shuffle(values);
        return Ok(());
    }
    let poll = || if length > NEVER_STOPPED_UP_TO { meter.fork().poll() } else { Ok(()) };
    let chunk_length = length.div_ceil(buckets.div_ceil(4));
    let mut chunks: Vec<Chunk> = (0..length)
        .step_by(chunk_length)
        .map(|first| Chunk::new(first..length.min(first + chunk_length), buckets, random))
        .collect();
    chunks.par_iter_mut().try_for_each(|chunk| poll().map(|()| chunk.count()))?;

    let mut shares: Vec<Vec<&mut [u32]>> = chunks.iter().map(|_| Vec::new()).collect();
    let mut rest = &mut *values;
    for bucket in 0..buckets {
        for (chunk, shares) in chunks.iter().zip(&mut shares) {
            shares.extend(rest.split_off_mut(..chunk.counts[bucket]));
        }
    }
    chunks
        .par_iter()
        .zip(shares)
        .try_for_each(|(chunk, shares)| poll().map(|()| chunk.deal(shares)))?;

    let mut rest = values;
    let sizes =
        (0..buckets).map(|bucket| chunks.iter().map(|chunk| chunk.counts[bucket]).sum::<usize>());
    let buckets: Vec<_> =
        sizes.filter_map(|size| Some((rest.split_off_mut(..size)?, random.branch()))).collect();
    buckets
        .into_par_iter()
        .try_for_each(|(bucket, mut random)| poll().map(|()| random.shuffle(bucket)))
}

/// Consecutive numbers. Their buckets are drawn twice from one seed: to count, and then to deal.
struct Chunk {
    numbers: std::ops::Range<usize>,
    random: Random,
    /// How many go to each bucket.
    counts: Vec<usize>,
}

impl Chunk {
    fn new(numbers: std::ops::Range<usize>, buckets: usize, random: &mut Random) -> Self {
        Self { numbers, random: random.branch(), counts: vec![0; buckets] }
    }

    fn count(&mut self) {
        let (mut random, buckets) = (self.random.clone(), self.counts.len());
        self.numbers.clone().for_each(|_| self.counts[random.below(buckets)] += 1);
    }

    fn deal(&self, shares: Vec<&mut [u32]>) {
        let mut places: Vec<_> = shares.into_iter().map(|share| share.iter_mut()).collect();
        let (mut random, buckets) = (self.random.clone(), places.len());
        for number in self.numbers.clone() {
            let place = places[random.below(buckets)].next();
            *place.expect("the same draws were counted") = number as u32;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::check_ordering;
    use crate::run::seeds;
    use crate::{Budget, machine};

    fn shuffled(length: usize, seed: u64) -> Vec<u32> {
        let mut values = vec![0; length];
        fill(&mut values, &mut seeds::generator(seed), &Meter::new(&Budget::new())).unwrap();
        values
    }

    #[test]
    fn every_length_gives_an_ordering_that_threads_do_not_change() {
        for length in [0, 1, 2 * BUCKET - 1, 2 * BUCKET, 9 * BUCKET + 7] {
            let on = |threads| machine::pool(threads).unwrap().install(|| shuffled(length, 3));
            assert_eq!(check_ordering(&on(1), length), Ok(()));
            assert!(on(1) == on(3));
        }
    }

    /// Chi-squared over a grid of 32 by 32 cells: a mean of 961, with a standard deviation of 44.
    #[test]
    fn a_value_depends_neither_on_its_place_nor_on_its_neighbour() {
        let length = 10 * BUCKET;
        let (values, cell) = (shuffled(length, 1), |value: usize| 32 * value / length);
        let chi_squared = |other: &dyn Fn(usize) -> usize| {
            let mut counts = [0.0_f64; 1024];
            (0..length)
                .for_each(|at| counts[32 * cell(values[at] as usize) + cell(other(at))] += 1.0);
            let expected = length as f64 / 1024.0;
            counts.iter().map(|count| (count - expected).powi(2) / expected).sum::<f64>()
        };
        for statistic in
            [chi_squared(&|at| at), chi_squared(&|at| values[(at + 1) % length] as usize)]
        {
            assert!((800.0..1130.0).contains(&statistic), "{statistic}");
        }
    }
}
