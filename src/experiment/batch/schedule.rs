//! Which runs one shard of a plan still has to make, given the records in its file.
//!
//! The file may have been begun under an earlier plan, with fewer strategies or instances. Its
//! records are known by what they ran, since their plan's id and their cells' numbers differ.

use std::collections::HashMap;

use super::version_1::UnhashedPlans;
use crate::experiment::grid::{Grid, MOST_RUNS, RunSet};
use crate::experiment::plan::{Cell, ResolvedPlan};
use crate::experiment::records::{BatchSlot, Record, difference, predates_default_limits};
use crate::run::{ENGINE_VERSION, Shard};

pub(crate) struct Schedule<'a> {
    plan: &'a ResolvedPlan,
    shard: Shard,
    done: RunSet,
    /// Runs that are recorded, and are made again only for their answers.
    repeated: RunSet,
    /// How earlier plans dealt each cell's runs to shards, oldest first. Those runs stay where they
    /// were dealt: a new deal would repeat what lies in the other shards' files.
    earlier_deals: HashMap<u64, Vec<Deal>>,
    unhashed: UnhashedPlans,
    /// The latest plan in the file other than this one.
    pub extends: Option<String>,
    /// The records that an earlier engine made.
    pub of_earlier_engines: u64,
}

/// A cell's place in an earlier plan.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Deal {
    grid: Grid,
    cell: u64,
}

impl<'a> Schedule<'a> {
    pub(super) fn new(plan: &'a ResolvedPlan, shard: Shard) -> Self {
        Self {
            plan,
            shard,
            done: RunSet::default(),
            repeated: RunSet::default(),
            earlier_deals: HashMap::new(),
            unhashed: UnhashedPlans::default(),
            extends: None,
            of_earlier_engines: 0,
        }
    }

    /// Marks a record's run as done and gives its cell, or says why it has no place in this batch.
    pub(super) fn add(&mut self, record: &Record, line: u64) -> Result<u64, String> {
        let slot = record.batch_slot()?;
        let cell = self.cell_of(record, slot).map_err(|cause| of_another_plan(&cause))?;
        if slot.shard != self.shard {
            return Err(format!("this run is of shard {}, not {}", slot.shard, self.shard));
        }
        let (index, is_earlier) =
            (self.plan.grid.index(cell, slot.run), slot.engine < ENGINE_VERSION);
        if index >= MOST_RUNS {
            return Err("no batch has so many runs".to_owned());
        } else if !self.done.insert(index) && !is_earlier {
            // An earlier engine ran one strategy twice if it was spelled in two ways.
            return Err(format!("{} is there twice", record.describe()));
        }
        self.of_earlier_engines += u64::from(is_earlier);
        if slot.plan != self.plan.id {
            self.note_earlier_plan(record, slot, cell);
            self.unhashed.add(record, slot, cell, line);
        }
        Ok(cell)
    }

    /// The cell whose run this is, or how its plan differs.
    fn cell_of(&self, record: &Record, slot: BatchSlot) -> Result<u64, String> {
        let is_namesake = |Cell { blank, .. }: &Cell| {
            (&blank.problem, blank.n, &blank.instance)
                == (&record.problem, record.n, &record.instance)
        };
        let lack = || {
            let hashes = self.plan.cells.iter().filter(|it| is_namesake(it));
            let hashes = Vec::from_iter(hashes.map(|cell| &cell.blank.instance_hash));
            match hashes.is_empty()
                || hashes.contains(&&record.instance_hash)
                || record.instance.is_some()
            {
                true => format!("this one lacks {}", record.describe_pairing()),
                false => format!("the data or the costs of {} have changed", record.problem),
            }
        };
        let number = self.plan.pairings.find(record).ok_or_else(lack)? as u64;
        let cell = self.plan.cell(number);
        let limits =
            if predates_default_limits(record) { cell.stated_limits() } else { cell.blank.limits };
        if let Some(difference) = difference(record, &cell.blank) {
            Err(difference.to_owned())
        } else if record.limits != limits {
            Err("the limits differ".to_owned())
        } else if record.seed != self.plan.seed_of(number, slot.run) {
            Err("the seed differs".to_owned())
        } else {
            Ok(number)
        }
    }

    fn note_earlier_plan(&mut self, record: &Record, slot: BatchSlot, cell: u64) {
        self.extends = Some(slot.plan.to_owned());
        let origin = &record.origin;
        if let (Some(cells @ 1..=MOST_RUNS), Some(runs)) = (origin.plan_cells, origin.plan_runs) {
            let deal = Deal { grid: Grid { cells, runs }, cell: slot.cell.min(cells) };
            let deals = self.earlier_deals.entry(cell).or_default();
            if !deals.contains(&deal) {
                deals.push(deal);
            }
        }
    }

    /// Once all records are added: a line whose instance may have changed since, and the cause.
    pub(super) fn unconfirmed_instance(&self) -> Option<(u64, String)> {
        let cause = "an instance's file has changed, or that plan's first runs are not all here";
        self.unhashed.first_unconfirmed(self.plan).map(|line| (line, of_another_plan(cause)))
    }

    /// Makes a recorded run due again.
    pub(super) fn repeat(&mut self, cell: u64, run: u64) {
        self.repeated.insert(self.plan.grid.index(cell, run));
    }

    pub(super) fn is_repeated(&self, index: u64) -> bool {
        self.repeated.contains(index)
    }

    /// The indexes of the runs to make, in order.
    pub(super) fn due(&self) -> impl Iterator<Item = u64> + Send {
        self.share().filter(|&index| !self.done.contains(index) || self.is_repeated(index))
    }

    /// The indexes of all this shard's runs.
    fn share(&self) -> impl Iterator<Item = u64> + Send {
        let first_undealt = self.first_undealt();
        let dealt = (0..first_undealt).filter(|&index| self.owns(index));
        let rest = self.plan.grid.share(self.shard).skip_while(move |&index| index < first_undealt);
        dealt.chain(rest).filter(|&index| self.is_planned(index))
    }

    /// How many of the plan's runs are this shard's.
    pub(crate) fn total(&self) -> u64 {
        if self.earlier_deals.is_empty() && !self.plan.is_ragged() {
            return self.plan.grid.share_size(self.shard);
        }
        self.share().count() as u64
    }

    /// How many of those are done. A file may hold more.
    pub(crate) fn done(&self) -> u64 {
        let is_own = |&index: &u64| self.is_planned(index) && self.owns(index);
        self.done.iter().filter(is_own).filter(|&index| !self.is_repeated(index)).count() as u64
    }

    fn is_planned(&self, index: u64) -> bool {
        let (cell, run) = self.plan.grid.locate(index);
        run < self.plan.cell(cell).runs()
    }

    /// The index from which no earlier plan has dealt any run.
    fn first_undealt(&self) -> u64 {
        let dealt_runs = self.earlier_deals.values().flatten().map(|deal| deal.grid.runs).max();
        self.plan.grid.cells * dealt_runs.unwrap_or(0).min(self.plan.grid.runs)
    }

    fn owns(&self, index: u64) -> bool {
        let (cell, run) = self.plan.grid.locate(index);
        let mut deals = self.earlier_deals.get(&cell).into_iter().flatten().copied();
        let deal = deals.find(|deal| run < deal.grid.runs);
        let Deal { grid, cell } = deal.unwrap_or(Deal { grid: self.plan.grid, cell });
        grid.owner(grid.index(cell, run), self.shard.count) == self.shard
    }
}

fn of_another_plan(cause: &str) -> String {
    format!(
        "this run is of another plan: {cause}. A plan may only gain strategies, instances and \
         runs; repeat the earlier batch, or choose another file. `report` on both files sets \
         their runs side by side"
    )
}
