//! From records to a report.

use std::collections::{BTreeMap, HashSet};

use rayon::prelude::*;

use super::convergence::Convergence;
use super::measure::{Measure, PerMeasure};
use super::records::{self, Record, Seeds};
use super::report::{Lengths, Report, Row, Section, Subject};
use super::statistics::{self, Ending, Rank, Sample};
use crate::files::Source;
use crate::machine::memory;
use crate::notation::Quoted;
use crate::{Error, Result, Stop};

/// Distinct lengths that a bounded collector keeps: enough for two or three significant digits.
const BOUNDED_LENGTHS: usize = 4096;

/// Records that are read between two looks at the free memory.
const RECORDS_PER_CHECK: u64 = 4096;

/// Kept free for each record read: for the tables to double, and for the report's own lists.
const SPARE_BYTES_PER_RECORD: u64 = 128;

/// The runs of one strategy on one subject.
struct Runs {
    cell: Option<u64>,
    limits: PerMeasure<Option<f64>>,
    samples: PerMeasure<Sample>,
    impossible: u64,
    convergence: Convergence,
    /// Each run's number and seed, where repeats are looked for.
    seen: HashSet<(Option<u64>, u64)>,
}

/// Gathers records, one at a time and in any order.
pub(crate) struct Collector {
    is_bounded: bool,
    records_read: u64,
    subjects: BTreeMap<Subject, BTreeMap<String, Runs>>,
    /// Records that were left out, because their run had been seen before.
    pub repeats: u64,
}

impl Collector {
    /// Keeps every distinct run length, and counts a run once however often it comes.
    pub(crate) fn exact() -> Self {
        Self { is_bounded: false, records_read: 0, subjects: BTreeMap::new(), repeats: 0 }
    }

    /// For distinct runs, in memory that does not grow with their number. Quantiles of thousands
    /// of runs are rounded; counts and means stay exact.
    pub(crate) fn bounded() -> Self {
        Self { is_bounded: true, ..Self::exact() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.subjects.is_empty()
    }

    /// Adds the records of a file, for as long as memory lasts.
    pub(crate) fn read(&mut self, source: Source) -> Result<()> {
        let mut room = Ok(());
        let read = records::read(source, Seeds::MaybeRounded, |record| {
            self.records_read += 1;
            if self.records_read.is_multiple_of(RECORDS_PER_CHECK) {
                room = memory::ensure(self.records_read * SPARE_BYTES_PER_RECORD).map(drop);
            }
            room.as_ref().map_err(Error::to_string)?;
            self.add(record)
        });
        room.and(read)
    }

    pub(crate) fn add(&mut self, record: Record) -> Result<(), String> {
        let subject = Subject { n: record.n, instance: record.instance.clone() };
        let limits = Measure::ALL.map(|measure| measure.limit(&record));
        let capacity = if self.is_bounded { BOUNDED_LENGTHS } else { usize::MAX };
        let strategies = self.subjects.entry(subject).or_default();
        let runs = strategies.entry(record.strategy.clone()).or_insert_with(|| Runs {
            cell: record.cell,
            limits,
            samples: Measure::ALL.map(|_| Sample::with_capacity(capacity)),
            impossible: 0,
            convergence: Convergence::default(),
            seen: HashSet::new(),
        });
        if runs.limits != limits {
            return Err(format!(
                "{} had other limits than the runs before it; report them apart",
                record.describe()
            ));
        }
        if self.is_bounded || runs.seen.insert((record.run, record.seed)) {
            runs.add(record);
        } else {
            self.repeats += 1;
        }
        Ok(())
    }

    pub(crate) fn report(&self, measure: Measure) -> Result<Report> {
        let mut all: Vec<(&String, &Runs)> = self.subjects.values().flatten().collect();
        let searched = |runs: &Runs| runs.sample(Measure::Evaluations).longest() > 0.0;
        if measure.is_of_trees()
            && let Some((name, _)) =
                all.iter().find(|(_, runs)| searched(runs) && !runs.is_tree_search())
        {
            return Err(Error::invalid(format!("{} counts no {measure}", Quoted(name))));
        }
        all.sort_by_key(|(_, runs)| runs.cell);
        let mut seen = HashSet::new();
        let names = all.into_iter().map(|(name, _)| name).filter(|name| seen.insert(*name));
        let sections = self.subjects.par_iter().map(|(subject, strategies)| Section {
            subject: subject.clone(),
            rows: ranked_rows(strategies, measure),
        });
        Ok(Report { measure, strategies: names.cloned().collect(), sections: sections.collect() })
    }
}

fn ranked_rows(strategies: &BTreeMap<String, Runs>, by: Measure) -> Vec<Row> {
    let mut all: Vec<(&String, &Runs)> = strategies.iter().collect();
    all.sort_by_key(|(_, runs)| runs.cell);
    // Without a limit, PAR10 takes the longest run of any strategy, so that giving up early is
    // not rewarded.
    let longest = Measure::ALL.map(|measure| {
        all.iter().map(|(_, runs)| runs.sample(measure).longest()).fold(0.0, f64::max)
    });
    let samples: Vec<&Sample> = all.iter().map(|(_, runs)| runs.sample(by)).collect();
    let row = |(index, rank): (usize, Rank)| all[index].1.row(all[index].0, rank, longest);
    statistics::rank(&samples).into_par_iter().map(row).collect()
}

impl Runs {
    fn add(&mut self, record: Record) {
        let ending = match record.stop_reason {
            Stop::Solved | Stop::Impossible => Ending::Success,
            Stop::LocalMinimum | Stop::Pruned => Ending::Failure,
            Stop::StepLimit
            | Stop::EvaluationLimit
            | Stop::TimeLimit
            | Stop::MemoryLimit
            | Stop::Outrun
            | Stop::Interrupted => Ending::Censored,
        };
        let run = record.run.unwrap_or(self.seen.len() as u64);
        for (sample, measure) in self.samples.iter_mut().zip(Measure::ALL) {
            sample.add(run, measure.length(&record), ending);
        }
        self.impossible += u64::from(record.stop_reason == Stop::Impossible);
        self.convergence.add(record);
    }

    fn sample(&self, measure: Measure) -> &Sample {
        &self.samples[measure as usize]
    }

    fn is_tree_search(&self) -> bool {
        self.sample(Measure::Generated).longest() > 0.0
    }

    fn row(&self, strategy: &str, rank: Rank, longest: PerMeasure<f64>) -> Row {
        let lengths = Measure::ALL.map(|measure| {
            let sample = self.sample(measure);
            let cutoff = self.limits[measure as usize].unwrap_or(longest[measure as usize]);
            Lengths {
                distribution: sample.distribution(),
                ert: sample.ert(),
                par10: sample.par10(cutoff),
                mean_solved: sample.mean_solved(),
                mean_unsolved: sample.mean_unsolved(),
            }
        });
        Row {
            strategy: strategy.to_owned(),
            rank,
            endings: self.sample(Measure::Steps).endings(),
            impossible: self.impossible,
            is_tree_search: self.is_tree_search(),
            convergence: self.convergence.median(),
            lengths,
        }
    }
}
