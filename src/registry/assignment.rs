//! Quadratic assignment from matrices in memory, with some facilities placed beforehand.

use std::sync::Arc;

use super::{Opened, Opener, Orderings, Statement};
use crate::model::{Kind, Supply};
use crate::problems::Qap;
use crate::run::Code;
use crate::{Error, Instance, Result};

/// The problem `qap` on two square matrices: find the `p` with the lowest sum of
/// `a[i][j] * b[p[i]][p[j]]`.
///
/// ```
/// use qsolve::{Budget, QuadraticAssignment, Search};
///
/// let line = vec![vec![0.0, 1.0, 2.0], vec![1.0, 0.0, 1.0], vec![2.0, 1.0, 0.0]];
/// let flows = vec![vec![0.0, 1.0, 9.0], vec![1.0, 0.0, 1.0], vec![9.0, 1.0, 0.0]];
/// let problem = QuadraticAssignment::new(&flows, &line, &[(0, 2)])?;
/// let search = Search::new(problem.opened().instance()).budget(Budget::new().max_steps(10));
/// assert_eq!(problem.completed(&search.run()?.best.unwrap()), [2, 0, 1]);
/// # Ok::<(), qsolve::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct QuadraticAssignment {
    opened: Opened,
    /// The site of each facility that is fixed.
    fixed: Vec<Option<u32>>,
    free_sites: Vec<usize>,
}

impl QuadraticAssignment {
    /// Each of the `fixed` pairs is a facility and its site. Some facility must be left free.
    pub fn new(a: &[Vec<f64>], b: &[Vec<f64>], fixed: &[(usize, usize)]) -> Result<Self> {
        let n = a.len();
        if b.len() != n || a.iter().chain(b).any(|row| row.len() != n) {
            return Err(Error::setting("the two matrices must be square, and of one size"));
        } else if a.iter().chain(b).flatten().any(|entry| !entry.is_finite()) {
            return Err(Error::setting("the matrices must hold finite numbers"));
        }
        let (mut site_of, mut is_taken) = (vec![None; n], vec![false; n]);
        for &(facility, site) in fixed {
            if facility.max(site) >= n
                || site_of[facility].replace(site as u32).is_some()
                || std::mem::replace(&mut is_taken[site], true)
            {
                return Err(Error::Setting(format!(
                    "the pair ({facility}, {site}) is not below {n}, or repeats a part of another"
                )));
            }
        }
        let facilities = Vec::from_iter((0..n).filter(|&it| site_of[it].is_none()));
        let sites = Vec::from_iter((0..n).filter(|&it| !is_taken[it]));
        let with_fixed = |i: usize, p: usize| -> f64 {
            fixed.iter().map(|&(j, q)| a[i][j] * b[p][q] + a[j][i] * b[q][p]).sum()
        };
        let qap = Qap::new(
            matrix(&facilities, &facilities, |i, j| a[i][j]),
            matrix(&sites, &sites, |p, q| b[p][q]),
            if fixed.is_empty() { Vec::new() } else { matrix(&facilities, &sites, with_fixed) },
        );
        let supply = Supply::Only(Arc::new(qap.map_err(Error::setting)?));
        let problem =
            Orderings::new(Kind { supply, ..Qap::KIND }, Code::BuiltIn, Instance::compiled);
        Ok(Self { opened: problem.open(&Statement::default())?, fixed: site_of, free_sites: sites })
    }

    /// The instance of the free facilities and sites. Its costs leave out what the fixed ones cost
    /// among themselves.
    pub fn opened(&self) -> &Opened {
        &self.opened
    }

    /// The site of every facility, from an answer to that instance.
    pub fn completed(&self, answer: &[u32]) -> Vec<u32> {
        let mut chosen = answer.iter().map(|&site| self.free_sites[site as usize] as u32);
        self.fixed.iter().filter_map(|site| site.or_else(|| chosen.next())).collect()
    }
}

fn matrix(rows: &[usize], columns: &[usize], entry: impl Fn(usize, usize) -> f64) -> Vec<Vec<f64>> {
    rows.iter().map(|&row| columns.iter().map(|&column| entry(row, column)).collect()).collect()
}
