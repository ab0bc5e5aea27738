//! From records to a report.

use std::collections::HashMap;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::section::{InstanceRuns, Request};
use super::{BestKnown, Overall, Provenance, Report, Section};
use crate::Result;
use crate::experiment::measure::{Criterion, Measure};
use crate::experiment::records::{InstanceId, Record};

/// Gathers records, one at a time and in any order.
pub(crate) struct Collector {
    most_kept: Option<usize>,
    instances: FxHashMap<InstanceId, InstanceRuns>,
    provenance: Provenance,
}

impl Collector {
    /// With `most_kept`, memory does not grow with the number of runs, which must be distinct.
    /// Counts and means are still of all runs, but quantiles and tests are of so many first runs of
    /// each strategy, and there are no curves.
    pub(crate) fn new(most_kept: Option<usize>) -> Self {
        Self { most_kept, instances: FxHashMap::default(), provenance: Provenance::default() }
    }

    /// A run that comes again counts once.
    pub(crate) fn add(&mut self, record: Record) -> Result<(), String> {
        let most_kept = self.most_kept;
        self.provenance.note(&record);
        self.observe(&record)?.add(record, most_kept)
    }

    /// Takes from a record only what it says of its instance, such as a cost that was reached.
    pub(crate) fn observe(&mut self, record: &Record) -> Result<&mut InstanceRuns, String> {
        let runs = self.instances.entry(record.instance_id()).or_default();
        runs.observe(record).map(|()| runs)
    }

    /// Without a criterion, runs with a target are ranked by evaluations, and the others by cost.
    pub(crate) fn report(self, by: Option<Criterion>, best_known: &BestKnown) -> Result<Report> {
        let measure = match by {
            Some(Criterion::Length(measure)) => measure,
            Some(Criterion::Cost) | None => Measure::Evaluations,
        };
        let mut instances = Vec::from_iter(self.instances);
        instances.retain(|(_, runs)| !runs.is_empty());
        instances.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        instances.par_iter_mut().for_each(|(_, runs)| runs.finish());
        instances.iter().try_for_each(|(_, runs)| runs.ensure_counted(measure))?;

        let mut planned: Vec<_> = instances.iter().flat_map(|(_, runs)| runs.planned()).collect();
        planned.sort_unstable();
        let (mut strategies, mut indexes) = (Vec::new(), HashMap::new());
        for (_, name) in planned {
            if !indexes.contains_key(name) {
                indexes.insert(name.to_owned(), strategies.len());
                strategies.push(name.to_owned());
            }
        }

        let request = Request { by, measure, best_known, indexes: &indexes };
        let section = |(instance, runs): (_, InstanceRuns)| runs.section(instance, &request);
        let sections: Vec<Section> = instances.into_par_iter().map(section).collect();
        let overall = Overall::of(&sections, strategies.len());
        Ok(Report { measure, strategies, sections, overall, provenance: self.provenance })
    }
}
