//! The one result of a run: what the library hands back, `--json` prints and a batch records.

use std::time::Duration;

use super::{Cost, Keys, Limits, Status, Stop, Work};

/// What one run did, and all that is needed to repeat it. That of a race is the winner's.
///
/// It serialises to the object that `--json` prints and `qsolve batch` writes, and is read back
/// from either.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Outcome<C = f64> {
    /// The problem's name. A model that no registry has named goes by the name of its type.
    pub problem: String,
    /// The instance's size.
    pub n: u64,
    /// The instance's file as it was named, and any rules that were added to it.
    pub instance: Option<String>,
    /// A hash of the instance's contents, unless its size says it all.
    pub instance_hash: Option<String>,
    /// The cost at which the run counts as solved.
    pub target: Option<f64>,

    /// The strategy, which with `seed` repeats the run.
    pub strategy: String,
    /// The value of each of the strategy's keys, defaults too.
    pub keys: Keys,
    /// A fingerprint of the strategy's and the problem's code, if either is your own.
    pub code: Option<String>,
    /// The seed of this run.
    pub seed: u64,
    /// Which run of its strategy on its instance this is, from 0; `None` outside a batch.
    pub run: Option<u64>,
    pub(crate) limits: Limits,

    /// Why the search ended.
    pub stop: Stop,
    /// The best state found: an ordering, or for queens the row of each column. `None` if the
    /// search ended before it had a complete one. A batch keeps only orderings of up to 1,000.
    pub best: Option<Vec<u32>>,
    /// The file in which a batch has saved that state.
    pub solution_file: Option<String>,
    /// The cost of the best state, worked out afresh. Only for a large queens board that is no
    /// solution is it the search's own count.
    pub cost: Option<C>,
    /// The cost of the first start, for a local search.
    pub start_cost: Option<C>,
    /// The work that was done.
    pub work: Work,
    /// The time that it took, verification included.
    pub elapsed: Duration,
    /// How a local search's best cost fell, as (evaluations, cost). It holds every gain if there
    /// were few, and otherwise up to 128 of them, about evenly spaced on a log scale.
    pub curve: Vec<(u64, f64)>,
    /// How every entrant of a race fared, without its state. Empty if there was no race.
    pub entrants: Vec<Outcome<C>>,
    pub(crate) origin: Origin,
}

/// What made a run, and how its record is spelled.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Origin {
    pub engine: Option<u32>,
    /// The version of the package.
    pub qsolve: Option<String>,
    /// Whether the cost is also recorded as `conflicts`, and the best state as `board`.
    pub is_board: bool,
    /// Records of version 1 do not say how many steps went uphill or sideways.
    pub lacks_slopes: bool,

    pub plan: Option<String>,
    /// The batch's seed, from which this run's was derived.
    pub plan_seed: Option<u64>,
    /// The earlier plan whose file this run was added to.
    pub extends: Option<String>,
    /// Which of the plan's pairs of an instance and a strategy this is.
    pub cell: Option<u64>,
    /// The runs of the whole plan, if its cells have different numbers of them.
    pub plan_total: Option<u64>,
    /// A shard's records say which shard it is, how many cells the plan has and how many runs this
    /// cell, so that a merge can tell what is missing. The merge then drops these four.
    pub shard: Option<u64>,
    pub shards: Option<u64>,
    pub plan_cells: Option<u64>,
    pub plan_runs: Option<u64>,
}

impl<C> Outcome<C> {
    /// What the search established. A state is only called solved once it has been verified.
    pub fn status(&self) -> Status {
        self.stop.status()
    }

    /// The place among the `entrants` of the one that this outcome tells of.
    pub(crate) fn leader(&self) -> Option<usize> {
        let identity = |run: &Self| (run.seed, run.work);
        self.entrants.iter().position(|entrant| {
            entrant.strategy == self.strategy && identity(entrant) == identity(self)
        })
    }
}

impl<C: Cost> Outcome<C> {
    /// The same outcome, with costs of another type.
    pub(crate) fn with_costs<D: Cost>(self) -> Outcome<D> {
        let convert = |cost: C| D::from_f64(cost.to_f64());
        Outcome {
            cost: self.cost.map(convert),
            start_cost: self.start_cost.map(convert),
            entrants: self.entrants.into_iter().map(Self::with_costs).collect(),
            problem: self.problem,
            n: self.n,
            instance: self.instance,
            instance_hash: self.instance_hash,
            target: self.target,
            strategy: self.strategy,
            keys: self.keys,
            code: self.code,
            seed: self.seed,
            run: self.run,
            limits: self.limits,
            stop: self.stop,
            best: self.best,
            solution_file: self.solution_file,
            work: self.work,
            elapsed: self.elapsed,
            curve: self.curve,
            origin: self.origin,
        }
    }
}

impl Outcome {
    /// A race as one run of all its entrants together, named `a+b`, with the work of them all. Its
    /// winner is a lucky run, and must not pass for a run of that strategy alone.
    pub(crate) fn into_one_run(mut self) -> Self {
        let entrants = std::mem::take(&mut self.entrants);
        let Some(first) = entrants.first() else { return self };
        let names = Vec::from_iter(entrants.iter().map(|entrant| entrant.strategy.as_str()));
        (self.strategy, self.keys) = (names.join("+"), Keys::default());
        (self.seed, self.work) = (first.seed, Work::default());
        self.code = entrants.iter().find_map(|entrant| entrant.code.clone());
        entrants.iter().for_each(|entrant| self.work += entrant.work);
        // The winner's curve counts only its own work.
        self.curve.clear();
        self
    }

    /// The curve and the final cost as (evaluations, cost), with only the points at which it fell.
    pub(crate) fn improvements(&self) -> Vec<(u64, f64)> {
        let last = self.cost.map(|cost| (self.work.evaluations, cost));
        let mut points = Vec::from_iter(self.curve.iter().copied().chain(last));
        points.sort_by_key(|&(evaluations, _)| evaluations);
        points.dedup_by(|later, earlier| later.1 >= earlier.1);
        points.shrink_to_fit();
        points
    }
}
