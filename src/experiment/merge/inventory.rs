//! Which runs a set of records holds, and whether they make up one whole batch.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use crate::experiment::grid::{Grid, MOST_RUNS, RunSet};
use crate::experiment::limits::Limits;
use crate::experiment::records::{BatchSlot, Pairing, Record};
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
    /// Each pairing's place in `cells`.
    places: HashMap<Pairing, usize>,
    /// The whole batch, as far as the records so far tell.
    grid: Grid,
    /// The file that holds each shard, by count and index.
    files: BTreeMap<(u64, u64), &'a Path>,
    pub engines: BTreeSet<u32>,
    pub distinct_runs: u64,
    pub has_repeats: bool,
}

struct PlanSeen<'a> {
    id: String,
    extends: BTreeSet<String>,
    /// The place in the inventory of each cell, by its number in this plan.
    places: HashMap<u64, usize>,
    first: Location<'a>,
}

impl PlanSeen<'_> {
    fn ids(&self) -> impl Iterator<Item = &String> {
        self.extends.iter().chain([&self.id])
    }
}

struct CellSeen<'a> {
    pairing: Pairing,
    /// Its number in the plan under which it was first seen.
    number: u64,
    limits: Limits,
    instance_hash: Option<String>,
    runs: RunSet,
    first: Location<'a>,
}

impl<'a> Inventory<'a> {
    /// Counts a record. The answer sorts runs as one process makes them, and is the same only for
    /// records of the same run.
    pub(super) fn add(
        &mut self,
        record: &Record,
        location: Location<'a>,
    ) -> Result<[u64; 3], String> {
        let slot = record.batch_slot()?;
        let at = self.cell_of(record, slot, location)?;
        let cells = [record.plan_cells, slot.cell.checked_add(1), Some(self.cells.len() as u64)];
        self.grid.cells = cells.into_iter().flatten().fold(self.grid.cells, u64::max);
        let runs = record.plan_runs.unwrap_or(0).max(slot.run.saturating_add(1));
        self.grid.runs = self.grid.runs.max(runs);
        if self.grid.total().max(slot.cell) > MOST_RUNS {
            return Err("no batch has so many runs".to_owned());
        }
        self.files.insert((slot.shard.count, slot.shard.index), location.file);
        self.engines.insert(slot.engine);

        let is_new = self.cells[at].runs.insert(slot.run);
        self.distinct_runs += u64::from(is_new);
        self.has_repeats |= !is_new;
        Ok([slot.run, self.cells[at].number, at as u64])
    }

    /// The place of the record's cell, unless the record contradicts earlier ones.
    fn cell_of(
        &mut self,
        record: &Record,
        slot: BatchSlot,
        first: Location<'a>,
    ) -> Result<usize, String> {
        let at = *self.places.entry(record.pairing()).or_insert_with_key(|pairing| {
            self.cells.push(CellSeen {
                pairing: pairing.clone(),
                number: slot.cell,
                limits: record.limits(),
                instance_hash: record.instance_hash.clone(),
                runs: RunSet::default(),
                first,
            });
            self.cells.len() - 1
        });
        let cell = &self.cells[at];
        let hashes = cell.instance_hash.as_ref().zip(record.instance_hash.as_ref());
        if cell.limits != record.limits() || hashes.is_some_and(|(ours, theirs)| ours != theirs) {
            let file = cell.first.file.display();
            return Err(format!(
                "this is of another plan than {file}: its limits or instance differ"
            ));
        }

        let known = self.plans.iter().position(|plan| plan.id == slot.plan).unwrap_or_else(|| {
            let (id, extends, places) = (slot.plan.to_owned(), BTreeSet::new(), HashMap::new());
            self.plans.push(PlanSeen { id, extends, places, first });
            self.plans.len() - 1
        });
        let plan = &mut self.plans[known];
        plan.extends.extend(record.extends.clone());
        let CellSeen { pairing, first, .. } =
            &self.cells[*plan.places.entry(slot.cell).or_insert(at)];
        if *pairing != cell.pairing {
            let (number, file) = (slot.cell, first.file.display());
            return Err(format!("cell {number} is {} here, but {pairing} in {file}", cell.pairing));
        }
        Ok(at)
    }

    /// Names what is foreign or missing.
    pub(super) fn check(&self) -> Result<()> {
        if self.distinct_runs == 0 {
            return Err(Error::setting("the files hold no records"));
        }
        if let Some(Location { file, line }) = self.foreign_plan().map(|plan| plan.first) {
            let cause =
                format!("this is of another plan than {}", self.plans[0].first.file.display());
            return Err(Error::at(file.display(), line, cause));
        }
        if self.distinct_runs == self.grid.total() {
            return Ok(());
        }
        let mut gaps =
            if self.plans.len() == 1 { self.gaps_by_shard() } else { self.gaps_by_cell() };
        if gaps.len() > MOST_NAMED {
            gaps.splice(MOST_NAMED.., ["and more".to_owned()]);
        }
        let total = self.grid.total();
        let (missing, total) = (Grouped(total - self.distinct_runs), Grouped(total));
        Err(Error::setting(format!("{missing} of {total} runs are missing: {}", gaps.join(", "))))
    }

    /// A plan that no chain of extensions links to the first.
    fn foreign_plan(&self) -> Option<&PlanSeen<'a>> {
        let mut unlinked: Vec<&PlanSeen> = self.plans.iter().collect();
        let mut linked = BTreeSet::from([&self.plans[0].id]);
        while let Some(at) =
            unlinked.iter().position(|plan| plan.ids().any(|id| linked.contains(id)))
        {
            linked.extend(unlinked.remove(at).ids());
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
            let missing = self.grid.runs - cell.runs.iter().count() as u64;
            if missing > 0 {
                gaps.push(format!("{} lacks {}", cell.pairing, Counted(missing, "run")));
            }
        }
        gaps
    }
}
