//! How strategies compare across instances.

use std::collections::BTreeMap;

use super::{Row, Section};
use crate::experiment::measure::Measure;
use crate::experiment::statistics::{self, Estimate, Friedman};

pub(crate) struct Overall {
    /// In the order of the report's strategies.
    pub standings: Vec<Standing>,
    /// Over the instances on which every strategy ran.
    pub friedman: Option<Friedman>,
}

/// One strategy on all its instances.
#[derive(Clone, Default)]
pub(crate) struct Standing {
    pub instances: u64,
    /// The instances on which it has or shares first place.
    pub firsts: u64,
    /// On instances that have a target.
    pub runs: u64,
    pub successes: u64,
    /// Over the instances that have gaps, if it has one on each of them.
    pub mean_gap: Option<f64>,
}

impl Overall {
    pub(super) fn of(sections: &[Section], strategies: usize) -> Self {
        let mut standings = vec![Standing::default(); strategies];
        let mut gaps = vec![Vec::new(); strategies];
        let mut positions = Vec::new();
        for section in sections {
            for row in &section.rows {
                let standing = &mut standings[row.index];
                let has_result = row.endings.successes > 0 || row.costs.best.is_finite();
                standing.instances += 1;
                standing.firsts += u64::from(row.rank.place == 1 && has_result);
                if section.has_target() {
                    standing.runs += row.endings.runs();
                    standing.successes += row.endings.successes;
                }
                if section.base_of_gaps().is_some() {
                    gaps[row.index].push(row.mean_gap);
                }
            }
            if section.rows.len() == strategies {
                let mut by_strategy = vec![0.0; strategies];
                section.rows.iter().for_each(|row| by_strategy[row.index] = row.rank.position);
                positions.push(by_strategy);
            }
        }
        for (standing, gaps) in standings.iter_mut().zip(gaps) {
            let total: Option<f64> = gaps.iter().copied().sum();
            standing.mean_gap = total.filter(|_| !gaps.is_empty()).map(|t| t / gaps.len() as f64);
        }
        Self { standings, friedman: Friedman::test(&positions) }
    }

    /// The strategies' indexes, by their mean rank if they have one.
    pub(crate) fn order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.standings.len()).collect();
        if let Some(Friedman { mean_ranks, .. }) = &self.friedman {
            order.sort_by(|&a, &b| mean_ranks[a].total_cmp(&mean_ranks[b]));
        }
        order
    }
}

/// One strategy on the sizes of one problem that have a solution, instance files aside.
pub(crate) struct Scaling<'a>(pub Vec<(u64, &'a Row)>);

impl<'a> Scaling<'a> {
    /// By the index of the strategy.
    pub(crate) fn of(problem: &'a [Section]) -> BTreeMap<usize, Self> {
        let mut all = BTreeMap::new();
        for section in problem.iter().filter(|section| section.instance.is_size()) {
            for row in section.rows.iter().filter(|row| row.impossible == 0) {
                let Self(sizes) = all.entry(row.index).or_insert(Self(Vec::new()));
                sizes.push((section.instance.n, row));
            }
        }
        all
    }

    pub(super) fn growth(&self, measure: Measure) -> Option<Estimate> {
        let points = self.0.iter().map(|&(n, row)| (n as f64, row.lengths(measure).ert.value));
        statistics::growth_exponent(points)
    }
}
