//! Counts all the solutions of a board.

mod halves;
mod job;
mod list;
mod squares;
mod tally;
#[cfg(test)]
mod tests;
mod tree;
mod workers;
mod workload;

pub(crate) use job::Job;
pub(crate) use list::Listing;
pub(crate) use tally::Tally;
pub(crate) use workload::Workload;

use super::Queens;
use crate::machine::memory;
use crate::run::Shard;
use crate::{Budget, Result};

/// The largest board that can be counted: a column is one 32-bit word.
pub(crate) const LARGEST_N: usize = 32;

/// Raised whenever a unit of a count comes to mean other work than it did, which voids every stored
/// checkpoint and shard. Changes to the searches leave it alone.
const ENGINE_VERSION: u32 = 1;

/// Says whether to drop the work in hand. Once true, it stays true.
type Halt<'a> = &'a (dyn Fn() -> bool + Sync);

/// Counts the solutions of a board of up to 32 columns, on the current rayon pool's free threads.
///
/// The answer is `None` if the budget's time limit or interrupt comes first. Its other limits do
/// not apply.
///
/// ```
/// use qsolve::Budget;
/// use qsolve::queens::{Queens, Square, count};
///
/// let queens = Queens::new(8)?;
/// assert_eq!(count::solutions(&queens, &Budget::new())?, Some(92));
///
/// let nauck = queens.fix([Square { column: 1, row: 3 }, Square { column: 3, row: 4 }])?;
/// assert_eq!(count::solutions(&nauck, &Budget::new())?, Some(2));
/// # Ok::<(), qsolve::Error>(())
/// ```
pub fn solutions(queens: &Queens, budget: &Budget) -> Result<Option<u128>> {
    watched(queens, false, budget, |_| ())
}

/// As [`solutions`], and tells `watcher` the share of the work that is done. A `fundamental` count
/// takes solutions that are rotations or reflections of each other as one.
pub fn watched(
    queens: &Queens,
    fundamental: bool,
    budget: &Budget,
    watcher: impl Fn(f64) + Sync,
) -> Result<Option<u128>> {
    let workload = Workload::new(queens, fundamental, Shard::WHOLE)?;
    workload.check_memory()?;
    let mut tally = Tally::new(&workload);
    workload.run(&mut tally, budget, |tally| {
        watcher(tally.done as f64 / tally.units as f64);
        Ok(())
    })?;
    Ok(tally.total())
}

/// The first solutions in lexicographic order, `most` at most, one after the other in one list. The
/// answer is `None` if the budget comes first, and an error if memory runs out.
pub fn list(
    queens: &Queens,
    fundamental: bool,
    most: usize,
    budget: &Budget,
) -> Result<Option<Vec<u32>>> {
    let (mut rows, wanted) = (Vec::new(), most.saturating_mul(queens.n()));
    // `Err(None)` says that there are enough.
    let ending = Listing::new(queens, fundamental)?.run(budget, |boards| {
        let more = boards.iter().copied().flatten().map(|&row| u32::from(row));
        let more = Vec::from_iter(more.take(wanted - rows.len()));
        memory::extend(&mut rows, &more).map_err(Some)?;
        if rows.len() == wanted { Err(None) } else { Ok(()) }
    });
    match ending {
        Ok(Some(_)) => Ok(None),
        Ok(None) | Err(None) => Ok(Some(rows)),
        Err(Some(refusal)) => Err(refusal),
    }
}
