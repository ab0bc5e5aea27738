//! Which runs one shard of a plan still has to make, given the records in its file.
//!
//! The file may have been begun under an earlier plan, with fewer strategies or instances. Its
//! records are known by what they ran, since their plan's id and their cells' numbers differ.

use std::collections::{BTreeMap, HashMap};

use crate::experiment::grid::{Grid, MOST_RUNS, RunSet};
use crate::experiment::plan::ResolvedPlan;
use crate::experiment::records::{BatchSlot, Pairing, Record};
use crate::run::{ENGINE_VERSION, Shard};

pub(crate) struct Schedule<'a> {
    plan: &'a ResolvedPlan,
    shard: Shard,
    cells: HashMap<Pairing, u64>,
    done: RunSet,
    /// How earlier plans dealt each cell's runs to shards, oldest first. Those runs stay where they
    /// were dealt: a new deal would repeat what lies in the other shards' files.
    earlier_deals: HashMap<u64, Vec<Deal>>,
    /// The other plans in the file, by id. Records of version 1 have no hash of their instance's
    /// file, so only their plan's id can show that the file is unchanged.
    earlier_plans: BTreeMap<String, EarlierPlan>,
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

#[derive(Default)]
struct EarlierPlan {
    /// The number that each of its cells has now.
    cells: BTreeMap<u64, u64>,
    first_line_with_instance: Option<u64>,
}

impl<'a> Schedule<'a> {
    pub(super) fn new(plan: &'a ResolvedPlan, shard: Shard) -> Self {
        Self {
            plan,
            shard,
            cells: plan.cells.iter().map(|cell| cell.pairing()).zip(0..).collect(),
            done: RunSet::default(),
            earlier_deals: HashMap::new(),
            earlier_plans: BTreeMap::new(),
            extends: None,
            of_earlier_engines: 0,
        }
    }

    /// Marks a record's run as done, or says why it has no place in this batch.
    pub(super) fn add(&mut self, record: &Record, line: u64) -> Result<(), String> {
        let slot = record.batch_slot()?;
        let cell = self.cell_of(record, slot).map_err(|cause| of_another_plan(&cause))?;
        if slot.shard != self.shard {
            return Err(format!("this run is of shard {}, not {}", slot.shard, self.shard));
        }
        let index = self.plan.grid.index(cell, slot.run);
        if index >= MOST_RUNS {
            return Err("no batch has so many runs".to_owned());
        } else if !self.done.insert(index) {
            return Err(format!("{} is there twice", record.describe()));
        }
        self.of_earlier_engines += u64::from(slot.engine < ENGINE_VERSION);
        if slot.plan != self.plan.id {
            self.note_earlier_plan(record, slot, cell, line);
        }
        Ok(())
    }

    /// The cell whose run this is, or how its plan differs.
    fn cell_of(&self, record: &Record, slot: BatchSlot) -> Result<u64, String> {
        let pairing = record.pairing();
        let cell = *self.cells.get(&pairing).ok_or_else(|| {
            let with_target =
                |it: &Pairing| Pairing { target_bits: pairing.target_bits, ..it.clone() };
            if self.cells.keys().any(|planned| with_target(planned) == pairing) {
                "the target differs".to_owned()
            } else {
                format!("this one lacks {pairing}")
            }
        })?;
        let instance_hash = self.plan.cell(cell).instance.file_hash();
        if record.limits() != self.plan.recorded_limits(cell) {
            Err("the limits differ".to_owned())
        } else if record.seed != self.plan.seed_of(cell, slot.run) {
            Err("the seed differs".to_owned())
        } else if record.instance_hash.is_some() && record.instance_hash != instance_hash {
            Err("the instance's file has changed".to_owned())
        } else {
            Ok(cell)
        }
    }

    fn note_earlier_plan(&mut self, record: &Record, slot: BatchSlot, cell: u64, line: u64) {
        self.extends = Some(slot.plan.to_owned());
        if let (Some(cells @ 1..=MOST_RUNS), Some(runs)) = (record.plan_cells, record.plan_runs) {
            let deal = Deal { grid: Grid { cells, runs }, cell: slot.cell.min(cells) };
            let deals = self.earlier_deals.entry(cell).or_default();
            if !deals.contains(&deal) {
                deals.push(deal);
            }
        }
        let earlier = self.earlier_plans.entry(slot.plan.to_owned()).or_default();
        earlier.cells.insert(slot.cell, cell);
        if record.instance.is_some() && record.instance_hash.is_none() {
            earlier.first_line_with_instance.get_or_insert(line);
        }
    }

    /// Once all records are added: a line whose instance may have changed since, and the cause.
    /// A plan's id covers its instances, so they are unchanged if they give the same id again.
    pub(super) fn unconfirmed_instance(&self) -> Option<(u64, String)> {
        self.earlier_plans.iter().find_map(|(id, earlier)| {
            let line = earlier.first_line_with_instance?;
            let is_same = *id == self.plan.id_of_part(earlier.cells.values().copied());
            let cause =
                "an instance's file has changed, or that plan's first runs are not all here";
            (!is_same).then(|| (line, of_another_plan(cause)))
        })
    }

    /// The indexes of the runs to make, in order.
    pub(super) fn due(&self) -> impl Iterator<Item = u64> + Send {
        let first_undealt = self.first_undealt();
        let dealt = (0..first_undealt).filter(|&index| self.owns(index));
        let rest = self.plan.grid.share(self.shard).skip_while(move |&index| index < first_undealt);
        dealt.chain(rest).filter(|&index| !self.done.contains(index))
    }

    /// How many of the plan's runs are this shard's.
    pub(crate) fn total(&self) -> u64 {
        let (grid, first_undealt) = (self.plan.grid, self.first_undealt());
        let dealt = (0..first_undealt).filter(|&index| self.owns(index)).count() as u64;
        let dealt_part = Grid { runs: first_undealt / grid.cells, ..grid };
        dealt + grid.share_size(self.shard) - dealt_part.share_size(self.shard)
    }

    /// How many of those are done. A file may hold more.
    pub(crate) fn done(&self) -> u64 {
        let is_planned = |&index: &u64| index < self.plan.grid.total() && self.owns(index);
        self.done.iter().filter(is_planned).count() as u64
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
         runs; repeat the earlier command, or choose another file"
    )
}
