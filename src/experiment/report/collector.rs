//! From records to a report.

use std::collections::{BTreeSet, HashMap};

use rayon::prelude::*;

use super::section::{InstanceRuns, Request};
use super::{BestKnown, Overall, Provenance, Report, Roster, Section};
use crate::Result;
use crate::experiment::measure::{Criterion, Measure};
use crate::experiment::records::Record;

/// Gathers records, one at a time and in any order.
pub(crate) struct Collector {
    most_kept: Option<usize>,
    roster: Roster,
    /// By their numbers in the roster.
    instances: Vec<InstanceRuns>,
    provenance: Provenance,
}

impl Collector {
    /// With `most_kept`, memory does not grow with the number of runs, which must be distinct.
    /// Counts and means are still of all runs, but quantiles and tests are of so many first runs of
    /// each strategy, and there are no curves.
    pub(crate) fn new(most_kept: Option<usize>) -> Self {
        let (roster, provenance) = Default::default();
        Self { most_kept, roster, instances: Vec::new(), provenance }
    }

    /// A run that comes again counts once.
    pub(crate) fn add(&mut self, record: Record) -> Result<()> {
        let record = record.into_one_run();
        let (instance, strategy) = self.observe(&record)?;
        self.provenance.note(&record);
        self.instances[instance].add(strategy, &record, self.most_kept)
    }

    /// Takes from a record only its names, and the cost that it reached.
    pub(crate) fn observe(&mut self, record: &Record) -> Result<(usize, usize)> {
        let (instance, strategy) = self.roster.add(record)?;
        if instance == self.instances.len() {
            self.instances.push(InstanceRuns::default());
        }
        self.instances[instance].observe(record.cost);
        Ok((instance, strategy))
    }

    /// Without a criterion, runs with a target are ranked by evaluations, and the others by cost.
    pub(crate) fn report(self, by: Option<Criterion>, best_known: &BestKnown) -> Result<Report> {
        let measure = match by {
            Some(Criterion::Length(measure)) => measure,
            Some(Criterion::Cost) | None => Measure::Evaluations,
        };
        let names = self.roster.strategy_names();
        let mut instances = Vec::from_iter(self.roster.instances().into_iter().zip(self.instances));
        instances.retain(|(_, runs)| !runs.is_empty());
        instances.sort_by(|a, b| a.0.order().cmp(&b.0.order()));
        for (instance, runs) in &mut instances {
            runs.finish(instance, &names)?;
            runs.ensure_counted(measure, &names)?;
        }

        let named = instances.iter().map(|(instance, _)| instance);
        best_known.check_names(
            named.map(|it| (&*it.problem, it.n, it.file.as_deref(), it.hash.as_deref())),
        )?;

        let planned = instances.iter().flat_map(|(_, runs)| runs.planned());
        let planned = BTreeSet::from_iter(planned.map(|(cell, number)| (cell, &names[number])));
        let (mut strategies, mut indexes) = (Vec::new(), HashMap::new());
        for (_, name) in planned {
            indexes.entry(name.clone()).or_insert_with(|| {
                strategies.push(name.clone());
                strategies.len() - 1
            });
        }

        let request = Request { by, measure, best_known, names: &names, indexes: &indexes };
        let section = |(instance, runs): (_, InstanceRuns)| runs.section(instance, &request);
        let sections: Vec<Section> = instances.into_par_iter().map(section).collect();
        let overall = Overall::of(&sections, strategies.len());
        Ok(Report { measure, strategies, sections, overall, provenance: self.provenance })
    }
}
