//! A plan with every default settled.

use std::collections::{BTreeSet, HashMap};

use super::outline::Wish;
use crate::experiment::grid::{Grid, MOST_RUNS};
use crate::experiment::records::{Pairings, Record};
use crate::notation::Grouped;
use crate::registry::Opened;
use crate::run::{Limits, Origin, Shard, hash_text, seeds};
use crate::search::Lineup;
use crate::{Error, Result};

pub(in crate::experiment) const ID_PREFIX: char = 'p';

/// One strategy on one instance.
pub(crate) struct Cell {
    wish: Wish,
    /// What all its records have in common: the instance, the strategy and the limits.
    pub blank: Record,
    /// Tells it from other cells, however any of them was spelled.
    hash: u64,
}

impl Cell {
    pub(super) fn new(wish: Wish) -> Result<Self> {
        let lineup = wish.request().lineup()?;
        let limits = wish.limits.or_default(lineup.default_limits);
        let blank = Record { limits, ..lineup.blank_outcome() };
        drop(lineup);
        let (instance, strategy) = (blank.instance_id(), blank.strategy_id());
        let texts = [
            &instance.problem,
            &instance.contents.unwrap_or_default(),
            &strategy.name,
            &strategy.keys.to_string(),
            &strategy.code.unwrap_or_default(),
        ];
        let size = seeds::derive(blank.n, &[blank.target.map_or(u64::MAX, f64::to_bits)]);
        let hash = texts.into_iter().map(String::as_str).fold(size, seeds::derive_from_text);
        Ok(Self { wish, blank, hash })
    }

    pub(crate) fn opened(&self) -> &Opened {
        &self.wish.opened
    }

    pub(in crate::experiment) fn lineup(&self) -> Result<Lineup<'_>> {
        self.wish.request().lineup()
    }

    pub(in crate::experiment) fn runs(&self) -> u64 {
        self.wish.runs
    }

    /// The limits as the user gave them.
    pub(in crate::experiment) fn stated_limits(&self) -> Limits {
        self.wish.limits
    }

    pub(crate) fn has_default_limits(&self) -> bool {
        self.blank.limits != self.wish.limits
    }

    /// A hash of all that decides its runs but the seed.
    pub(in crate::experiment) fn fingerprint(&self) -> u64 {
        let Limits { time_limit, max_idle, max_steps, max_evaluations, memory_limit } =
            self.blank.limits;
        let [time, idle] = [time_limit, max_idle].map(|it| it.map(|time| time.as_nanos() as u64));
        let limits = [time, idle, max_steps, max_evaluations, memory_limit];
        seeds::derive(self.hash, &limits.map(|limit| limit.unwrap_or(u64::MAX)))
    }
}

/// Everything that decides a batch's records.
pub(crate) struct ResolvedPlan {
    /// Tells plans apart. It leaves out the number of runs, so that a batch can be extended.
    pub id: String,
    pub cells: Vec<Cell>,
    /// As many runs of every cell as any has.
    pub grid: Grid,
    /// The runs that there really are.
    pub total: u64,
    pub seed: u64,
    pub(in crate::experiment) pairings: Pairings,
}

impl ResolvedPlan {
    /// Cells that are alike become one.
    pub(super) fn new(wished: Vec<Cell>, seed: u64) -> Result<Self> {
        let (mut cells, mut numbers) = (Vec::<Cell>::new(), HashMap::new());
        let mut pairings = Pairings::default();
        for cell in wished {
            let number = *numbers.entry(cell.hash).or_insert(cells.len());
            pairings.add(&cell.blank, number);
            match cells.get_mut(number) {
                None => cells.push(cell),
                Some(twin) if twin.blank.limits == cell.blank.limits => {
                    twin.wish.runs = twin.wish.runs.max(cell.wish.runs);
                }
                Some(_) => {
                    return Err(Error::Setting(format!(
                        "two groups give {} different limits; make them two plans",
                        cell.blank.describe_pairing()
                    )));
                }
            }
        }
        let runs = cells.iter().map(Cell::runs).max().unwrap_or(0);
        let grid = Grid { cells: cells.len() as u64, runs };
        if grid.total() > MOST_RUNS {
            let (total, most) = (Grouped(grid.total()), Grouped(MOST_RUNS));
            return Err(Error::Limit(format!("the plan has {total} runs; the limit is {most}")));
        }
        let hash = seeds::derive(seed, &Vec::from_iter(cells.iter().map(Cell::fingerprint)));
        let total = cells.iter().map(Cell::runs).sum();
        Ok(Self { id: hash_text(ID_PREFIX, hash), cells, grid, total, seed, pairings })
    }

    pub(in crate::experiment) fn cell(&self, cell: u64) -> &Cell {
        &self.cells[cell as usize]
    }

    /// Whether some cells have fewer runs than others.
    pub(in crate::experiment) fn is_ragged(&self) -> bool {
        self.total != self.grid.total()
    }

    /// The strategy plays no part, so that all strategies get the same starts.
    pub(in crate::experiment) fn seed_of(&self, cell: u64, run: u64) -> u64 {
        run_seed(self.seed, self.cell(cell).blank.n, run)
    }

    pub(in crate::experiment) fn key_names(&self) -> BTreeSet<String> {
        self.cells.iter().flat_map(|cell| cell.blank.keys.names()).map(str::to_owned).collect()
    }

    /// What a record says of its batch, beside what it said already.
    pub(in crate::experiment) fn origin(&self, shard: Shard, cell: u64, own: Origin) -> Origin {
        let if_shard = |number| (shard != Shard::WHOLE).then_some(number);
        Origin {
            plan: Some(self.id.clone()),
            plan_seed: Some(self.seed),
            cell: Some(cell),
            plan_total: self.is_ragged().then_some(self.total),
            shard: if_shard(shard.index),
            shards: if_shard(shard.count),
            plan_cells: if_shard(self.grid.cells),
            plan_runs: if_shard(self.cell(cell).runs()),
            ..own
        }
    }
}

pub(in crate::experiment) fn run_seed(plan_seed: u64, n: u64, run: u64) -> u64 {
    seeds::derive(plan_seed, &[n, run])
}
