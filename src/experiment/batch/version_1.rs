//! Records of version 1 have no hash of their instance's file. Their plan's id covers it, so the
//! file is unchanged if it gives the same id again.

use std::collections::BTreeMap;

use crate::experiment::plan::{Cell, ID_PREFIX, ResolvedPlan};
use crate::experiment::records::{BatchSlot, Record};
use crate::run::seeds::{derive, derive_from_text};
use crate::run::{Limits, hash_text};

/// The plans of version 1 in a file, by id.
#[derive(Default)]
pub(super) struct UnhashedPlans(BTreeMap<String, UnhashedPlan>);

#[derive(Default)]
struct UnhashedPlan {
    /// By the number that each had then: the number that it has now, and one of its records.
    cells: BTreeMap<u64, (u64, Record)>,
    first_line_with_file: Option<u64>,
}

impl UnhashedPlans {
    pub(super) fn add(&mut self, record: &Record, slot: BatchSlot, cell: u64, line: u64) {
        if slot.engine > 1 {
            return;
        }
        let plan = self.0.entry(slot.plan.to_owned()).or_default();
        plan.cells.entry(slot.cell).or_insert_with(|| (cell, record.clone()));
        if record.instance.is_some() && record.instance_hash.is_none() {
            plan.first_line_with_file.get_or_insert(line);
        }
    }

    /// The line of a record whose file may have changed. Its plan is the present one, or else has
    /// only the cells that the file shows.
    pub(super) fn first_unconfirmed(&self, now: &ResolvedPlan) -> Option<u64> {
        let whole = id(now, now.cells.iter().map(|cell| (cell, &cell.blank)));
        self.0.iter().find_map(|(stated, plan)| {
            let line = plan.first_line_with_file?;
            let part = id(now, plan.cells.values().map(|(cell, record)| (now.cell(*cell), record)));
            (*stated != whole && *stated != part).then_some(line)
        })
    }
}

/// The id that version 1 would give these cells under these names, with the files as they are now.
fn id<'a>(now: &ResolvedPlan, cells: impl Iterator<Item = (&'a Cell, &'a Record)>) -> String {
    let (mut parts, mut limits) = (Vec::new(), Limits::default());
    for (cell, Record { instance, strategy, .. }) in cells {
        let file = derive_from_text(cell.opened().fingerprint, instance.as_deref().unwrap_or(""));
        parts.push(derive_from_text(file, strategy));
        limits = cell.stated_limits();
    }
    let time = limits.time_limit.map(|limit| limit.as_nanos() as u64);
    let limits = [time, limits.max_steps, limits.max_evaluations, limits.memory_limit];
    parts.extend(limits.map(|limit| limit.unwrap_or(u64::MAX)));
    hash_text(ID_PREFIX, derive(now.seed, &parts))
}
