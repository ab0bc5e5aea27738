//! Which run a record is of, and how it ended.

use super::Record;
use crate::run::{ENGINE_VERSION, Shard, seeds};

/// A run's number in its batch, and its seed.
pub(crate) type RunId = (Option<u64>, u64);

/// Where a record stands in its batch.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BatchSlot<'a> {
    pub engine: u32,
    pub plan: &'a str,
    pub shard: Shard,
    pub cell: u64,
    pub run: u64,
}

impl Record {
    pub(crate) fn run_id(&self) -> RunId {
        (self.run, self.seed)
    }

    /// It is an error if the record is of no batch that this qsolve could resume or merge.
    pub(crate) fn batch_slot(&self) -> Result<BatchSlot<'_>, String> {
        let origin = &self.origin;
        let shard = Shard { index: origin.shard.unwrap_or(0), count: origin.shards.unwrap_or(1) };
        let shard = shard.to_string().parse().map_err(|_| format!("there is no shard {shard}"))?;
        match (origin.engine, origin.plan.as_deref(), origin.cell, self.run) {
            (Some(engine), ..) if !(1..=ENGINE_VERSION).contains(&engine) => Err(format!(
                "engine {engine} made this run, and this qsolve knows none after {ENGINE_VERSION}"
            )),
            (Some(engine), Some(plan), Some(cell), Some(run)) => {
                Ok(BatchSlot { engine, plan, shard, cell, run })
            }
            _ => Err("this is no batch's record: it lacks engine, plan, cell or run".to_owned()),
        }
    }

    /// Whether making the run again must give the same result, as it need not after a clock, the
    /// memory or a rival has stopped it.
    pub(crate) fn is_repeatable(&self) -> bool {
        let was_race = self.keys.is_empty() && self.strategy.contains('+');
        self.stop.is_repeatable() && !was_race
    }

    /// A hash of how the run ended and of the work that it took, but not of its time.
    pub(crate) fn result_hash(&self) -> u64 {
        // A data frame may have saved a fraction with fewer digits.
        let rounded = |cost: f64| if cost.fract() == 0.0 { cost } else { f64::from(cost as f32) };
        let [cost, start_cost] =
            [self.cost, self.start_cost].map(|it| it.map_or(u64::MAX, |it| rounded(it).to_bits()));
        let work = self.work;
        let parts = [cost, start_cost, work.steps, work.evaluations, work.restarts];
        seeds::derive(self.stop as u64, &parts)
    }

    /// The strategy and the instance, for messages.
    pub(crate) fn describe_pairing(&self) -> String {
        let (strategy, problem, n) = (self.strategy.escape_debug(), &self.problem, self.n);
        match &self.instance {
            Some(name) => format!("{strategy} on {}", name.escape_debug()),
            None if self.origin.is_board => format!("{strategy} on N = {n}"),
            None => format!("{strategy} on {} with N = {n}", problem.escape_debug()),
        }
    }

    /// The same with the run.
    pub(crate) fn describe(&self) -> String {
        let by_seed = || format!("the run with seed {}", self.seed);
        let run = self.run.map_or_else(by_seed, |run| format!("run {run}"));
        format!("{run} of {}", self.describe_pairing())
    }
}
