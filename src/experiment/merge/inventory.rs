//! Which runs a set of records holds, and whether they make up one whole batch.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use crate::experiment::grid::{Grid, MOST_RUNS, RunSet};
use crate::experiment::plan::run_seed;
use crate::experiment::records::{
    BatchSlot, Pairings, Record, difference, predates_default_limits,
};
use crate::notation::{Counted, Grouped};
use crate::run::Shard;
use crate::{Error, Result};

/// Gaps that a message names.
const MOST_NAMED: usize = 20;

/// Where a record was read.
#[derive(Clone, Copy)]
pub(super) struct Location<'a> {
    pub file: &'a Path,
    pub line: u64,
}

#[derive(Default)]
pub(super) struct Inventory<'a> {
    /// More than one if the batch has grown.
    plans: Vec<PlanSeen<'a>>,
    cells: Vec<CellSeen<'a>>,
    /// Each pair's place in `cells`.
    places: Pairings,
    /// As many cells, and as many runs of each, as the records so far tell of.
    grid: Grid,
    /// The runs of the largest plan whose cells have different numbers of them.
    ragged_total: Option<u64>,
    /// The file that holds each shard, by count and index.
    files: BTreeMap<(u64, u64), &'a Path>,
    pub engines: BTreeSet<u32>,
    pub distinct_runs: u64,
}

struct PlanSeen<'a> {
    id: String,
    extends: BTreeSet<String>,
    /// The place in the inventory of each cell, by its number in this plan.
    places: HashMap<u64, usize>,
    sample: Record,
    first: Location<'a>,
}

impl PlanSeen<'_> {
    /// Whether one grew out of the other, or two engines have given one plan different ids.
    fn belongs_with(&self, other: &Self) -> bool {
        let are_kin = self.ids().any(|id| other.ids().any(|theirs| id == theirs));
        are_kin || self.renames(other) || other.renames(self)
    }

    fn ids(&self) -> impl Iterator<Item = &String> {
        self.extends.iter().chain([&self.id])
    }

    /// How many of its cells are the same as another of them.
    fn twins(&self) -> usize {
        self.places.len() - BTreeSet::from_iter(self.places.values()).len()
    }

    fn renames(&self, earlier: &Self) -> bool {
        let (ours, theirs) = (&self.sample, &earlier.sample);
        let seed =
            ours.origin.plan_seed.zip(theirs.run).map(|(it, run)| run_seed(it, theirs.n, run));
        let is_alike = |(cell, place)| earlier.places.get(cell).is_none_or(|other| other == place);
        ours.origin.engine > theirs.origin.engine
            && ours.origin.plan_cells == theirs.origin.plan_cells
            && seed == Some(theirs.seed)
            && self.places.iter().all(is_alike)
    }
}

struct CellSeen<'a> {
    /// Its number in the plan under which it was first seen.
    number: u64,
    /// Its record of the latest engine.
    sample: Record,
    runs: RunSet,
    /// The runs that it should have, as far as its own records tell.
    planned_runs: u64,
    first: Location<'a>,
}

impl CellSeen<'_> {
    fn difference(&self, record: &Record) -> Option<&'static str> {
        let may_differ = predates_default_limits(record) != predates_default_limits(&self.sample)
            && record.origin.engine != self.sample.origin.engine;
        let limits =
            (record.limits != self.sample.limits && !may_differ).then_some("the limits differ");
        difference(record, &self.sample).or(limits)
    }
}

impl<'a> Inventory<'a> {
    /// Counts a record. The answer sorts runs as one process makes them, and is the same only for
    /// records of the same run.
    pub(super) fn add(
        &mut self,
        record: &Record,
        location: Location<'a>,
    ) -> Result<[u64; 3], String> {
        let (slot, origin) = (record.batch_slot()?, &record.origin);
        let at = self.cell_of(record, slot, location)?;
        self.add_to_plan(record, slot, at, location)?;
        let cells = [origin.plan_cells, slot.cell.checked_add(1), Some(self.cells.len() as u64)];
        self.grid.cells = cells.into_iter().flatten().fold(self.grid.cells, u64::max);
        let runs = origin.plan_runs.unwrap_or(0).max(slot.run.saturating_add(1));
        self.grid.runs = self.grid.runs.max(runs);
        if self.grid.total().max(slot.cell) > MOST_RUNS {
            return Err("no batch has so many runs".to_owned());
        }
        self.ragged_total = self.ragged_total.max(origin.plan_total);
        self.files.insert((slot.shard.count, slot.shard.index), location.file);
        self.engines.insert(slot.engine);
        let cell = &mut self.cells[at];
        cell.planned_runs = cell.planned_runs.max(runs);
        self.distinct_runs += u64::from(cell.runs.insert(slot.run));
        Ok([slot.run, cell.number, at as u64])
    }

    /// What [`add`](Self::add) gave for the same run, if its cell is there.
    pub(super) fn order_of(&self, record: &Record) -> Option<[u64; 3]> {
        let at = self.places.find(record)?;
        let cell = Some(&self.cells[at]).filter(|cell| cell.difference(record).is_none())?;
        Some([record.run?, cell.number, at as u64])
    }

    /// The place of the record's cell, unless the record contradicts earlier ones.
    fn cell_of(
        &mut self,
        record: &Record,
        slot: BatchSlot,
        first: Location<'a>,
    ) -> Result<usize, String> {
        let Some(at) = self.places.find(record) else {
            self.places.add(record, self.cells.len());
            let (sample, runs) = (record.clone(), RunSet::default());
            self.cells.push(CellSeen { number: slot.cell, sample, runs, planned_runs: 0, first });
            return Ok(self.cells.len() - 1);
        };
        let cell = &mut self.cells[at];
        if let Some(difference) = cell.difference(record) {
            let file = cell.first.file.display();
            return Err(format!("this is of another plan than {file}: {difference}"));
        }
        if record.origin.engine > cell.sample.origin.engine {
            self.places.add(record, at);
            cell.sample = record.clone();
        }
        Ok(at)
    }

    fn add_to_plan(
        &mut self,
        record: &Record,
        slot: BatchSlot,
        at: usize,
        first: Location<'a>,
    ) -> Result<(), String> {
        let known = self.plans.iter().position(|plan| plan.id == slot.plan).unwrap_or_else(|| {
            let (id, extends, places) = (slot.plan.to_owned(), BTreeSet::new(), HashMap::new());
            self.plans.push(PlanSeen { id, extends, places, sample: record.clone(), first });
            self.plans.len() - 1
        });
        let plan = &mut self.plans[known];
        plan.extends.extend(record.origin.extends.clone());
        let place = *plan.places.entry(slot.cell).or_insert(at);
        if place != at {
            let CellSeen { sample, first, .. } = &self.cells[place];
            let (here, there) = (record.describe_pairing(), sample.describe_pairing());
            let (number, file) = (slot.cell, first.file.display());
            return Err(format!("cell {number} is {here} here, but {there} in {file}"));
        }
        Ok(())
    }

    /// Names what is foreign or missing.
    pub(super) fn check(&self) -> Result<()> {
        if self.distinct_runs == 0 {
            return Err(Error::Mismatch("the files hold no records".to_owned()));
        }
        if let Some(PlanSeen { first: Location { file, line }, sample, .. }) = self.foreign_plan() {
            let mut cause =
                format!("this is of another plan than {}", self.plans[0].first.file.display());
            let starts = self.plans[0].sample.keys.get("start").zip(sample.keys.get("start"));
            if let Some((ours, theirs)) = starts.filter(|(ours, theirs)| ours != theirs) {
                cause += &format!(": its start is {theirs}; make it again with --start {ours}");
            }
            return Err(Error::at(file.display(), *line, cause));
        }
        let planned = self.cells.iter().map(|cell| self.planned_runs(cell)).sum();
        let total = self.ragged_total.map_or(self.grid.total(), |total| total.max(planned));
        // An earlier engine took one strategy in two spellings for two cells.
        let twins: usize = self.plans.iter().map(PlanSeen::twins).max().unwrap_or(0);
        let total = total.saturating_sub(twins as u64 * self.grid.runs);
        if self.distinct_runs >= total {
            return Ok(());
        }
        let is_one_deal = self.plans.len() == 1 && self.ragged_total.is_none();
        let mut gaps = if is_one_deal { self.gaps_by_shard() } else { self.gaps_by_cell() };
        if gaps.len() > MOST_NAMED {
            gaps.splice(MOST_NAMED.., ["and more".to_owned()]);
        }
        let (missing, total) = (Grouped(total - self.distinct_runs), Grouped(total));
        Err(Error::Mismatch(format!("{missing} of {total} runs are missing: {}", gaps.join(", "))))
    }

    fn planned_runs(&self, cell: &CellSeen) -> u64 {
        if self.ragged_total.is_some() { cell.planned_runs } else { self.grid.runs }
    }

    /// A plan that no chain of others links to the first.
    fn foreign_plan(&self) -> Option<&PlanSeen<'a>> {
        let (mut linked, mut unlinked) = (vec![&self.plans[0]], Vec::from_iter(&self.plans[1..]));
        while let Some(at) =
            unlinked.iter().position(|plan| linked.iter().any(|other| plan.belongs_with(other)))
        {
            linked.push(unlinked.remove(at));
        }
        unlinked.first().copied()
    }

    fn gaps_by_shard(&self) -> Vec<String> {
        let (grid, count) = (self.grid, self.files.keys().last().map_or(1, |&(count, _)| count));
        let mut held = vec![0; count as usize];
        for cell in &self.cells {
            for run in cell.runs.iter() {
                held[grid.owner(grid.index(cell.number, run), count).index as usize] += 1;
            }
        }
        let gap = |index| {
            let shard = Shard { index, count };
            let missing = grid.share_size(shard).saturating_sub(held[index as usize]);
            (missing > 0).then(|| match self.files.get(&(count, index)) {
                Some(file) => {
                    format!("shard {shard} in {} lacks {}", file.display(), Counted(missing, "run"))
                }
                None => format!("shard {shard} is missing"),
            })
        };
        (0..count).filter_map(gap).take(MOST_NAMED + 1).collect()
    }

    /// In a batch that has grown, the records do not say whose a missing run is.
    fn gaps_by_cell(&self) -> Vec<String> {
        let mut gaps = vec!["not every shard has finished each plan that the batch had".to_owned()];
        for cell in &self.cells {
            let missing = self.planned_runs(cell) - cell.runs.iter().count() as u64;
            if missing > 0 {
                gaps.push(format!(
                    "{} lacks {}",
                    cell.sample.describe_pairing(),
                    Counted(missing, "run")
                ));
            }
        }
        gaps
    }
}
