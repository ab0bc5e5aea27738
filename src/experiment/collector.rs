//! Gathers records for a report.

use rustc_hash::FxHashMap;

use super::measure::Criterion;
use super::records::{Record, Room};
use super::report::{BestKnown, Gathered, Keeping, Origin, Report, Subject};
use crate::files::Source;
use crate::notation::Quoted;
use crate::{Error, Result};

/// Kept free for each record read: for the tables to double, and for the report's own lists.
const SPARE_BYTES_PER_RECORD: u64 = 256;

/// Picks the strategies whose name holds one of some texts, in any case; without texts, all.
#[derive(Default)]
pub(crate) struct Only(Vec<String>);

impl Only {
    pub(crate) fn new(texts: &[String]) -> Self {
        Self(texts.iter().map(|text| text.to_lowercase()).collect())
    }

    pub(crate) fn admits(&self, strategy: &str) -> bool {
        self.0.is_empty() || self.0.iter().any(|text| strategy.to_lowercase().contains(text))
    }
}

/// Gathers records, one at a time and in any order.
pub(crate) struct Collector {
    keeping: Keeping,
    only: Only,
    room: Room,
    subjects: FxHashMap<Subject, Gathered>,
    origin: Origin,
    /// Records that were left out, because their run had been seen before.
    pub repeats: u64,
}

impl Collector {
    /// Keeps every run, and counts it once however often it comes.
    pub(crate) fn exact() -> Self {
        Self {
            keeping: Keeping::AllRuns,
            only: Only::default(),
            room: Room::new(SPARE_BYTES_PER_RECORD),
            subjects: FxHashMap::default(),
            origin: Origin::default(),
            repeats: 0,
        }
    }

    /// For distinct runs, in memory that does not grow with their number. Counts and means are of
    /// all runs; quantiles and tests are of the first thousands, and there are no curves.
    pub(crate) fn bounded() -> Self {
        Self { keeping: Keeping::FirstRuns, ..Self::exact() }
    }

    pub(crate) fn only(self, only: Only) -> Self {
        Self { only, ..self }
    }

    /// Whether no record has come, kept or not.
    pub(crate) fn is_empty(&self) -> bool {
        self.subjects.is_empty()
    }

    /// Adds the records of a file, for as long as memory lasts.
    pub(crate) fn read(&mut self, source: Source) -> Result<()> {
        let mut room = self.room;
        room.read(source, |record| self.add(record))?;
        self.room = room;
        Ok(())
    }

    pub(crate) fn add(&mut self, record: Record) -> Result<(), String> {
        let gathered = self.subjects.entry(Subject::of(&record)).or_default();
        // Every run counts towards the best cost seen, so that a filter changes no gap.
        gathered.observe(&record)?;
        if self.only.admits(&record.strategy) {
            self.origin.note(&record);
            self.repeats += u64::from(!gathered.add(record, self.keeping)?);
        }
        Ok(())
    }

    /// Without a criterion, runs with a target are ranked by evaluations, and the others by cost.
    pub(crate) fn report(self, by: Option<Criterion>, best_known: &BestKnown) -> Result<Report> {
        let mut subjects: Vec<_> = self.subjects.into_iter().collect();
        subjects.retain(|(_, gathered)| !gathered.is_empty());
        if subjects.is_empty() && !self.only.0.is_empty() {
            let texts: Vec<String> =
                self.only.0.iter().map(|text| Quoted(text).to_string()).collect();
            return Err(Error::invalid(format!("no strategy's name holds {}", texts.join(" or "))));
        }
        subjects.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        Report::new(subjects, self.origin, by, best_known)
    }
}
