//! Every solution, in order, in constant memory.

use std::ops::ControlFlow;

use rayon::prelude::*;

use super::squares::low_bits;
use super::tree::{Node, Rotation, Rows, Tree};
use super::workers::Deadline;
use super::{Job, LARGEST_N};
use crate::queens::Queens;
use crate::{Budget, Result, Stop};

pub(crate) struct Listing {
    tree: Tree,
    job: Job,
}

impl Listing {
    /// A `fundamental` listing has the first solution of each class.
    pub(crate) fn new(queens: &Queens, fundamental: bool) -> Result<Self> {
        let (job, mut board) = Job::new(queens, fundamental)?;
        if fundamental {
            // Any other solution comes after its upside-down image.
            board.open[0] &= low_bits(job.n.div_ceil(2));
        }
        Ok(Self { tree: Tree::new(board, job.toroidal, Rotation::Full), job })
    }

    /// Hands over the solutions in lexicographic order, in batches that come many times a second
    /// even if they are empty. Says what stopped it, if anything did.
    pub(crate) fn run<E>(
        &self,
        budget: &Budget,
        mut take: impl FnMut(&[&[u8]]) -> Result<(), E>,
    ) -> Result<Option<Stop>, E> {
        let deadline = Deadline::new(budget);
        let mut subtrees = Vec::new();
        let end = self.tree.subtrees(|found| {
            if let Some((&subtree, &rows)) = found {
                subtrees.push((subtree, rows));
                return ControlFlow::Continue(());
            }
            match self.finish(&mut subtrees, &mut take).map(|()| deadline.stop()) {
                Ok(None) => ControlFlow::Continue(()),
                end => ControlFlow::Break(end),
            }
        });
        end.break_value().unwrap_or_else(|| self.finish(&mut subtrees, &mut take).map(|()| None))
    }

    fn finish<R>(&self, subtrees: &mut Vec<(Node, Rows)>, take: impl FnOnce(&[&[u8]]) -> R) -> R {
        let Job { n, fundamental, .. } = self.job;
        let solutions = subtrees
            .par_drain(..)
            .flat_map_iter(|(subtree, rows)| self.tree.solutions(&subtree, rows));
        let wanted: Vec<Rows> =
            solutions.filter(|rows| !fundamental || is_first_of_its_class(&rows[..n])).collect();
        take(&wanted.iter().map(|rows| &rows[..n]).collect::<Vec<_>>())
    }
}

/// Whether no rotation or reflection of a solution comes before it.
fn is_first_of_its_class(rows: &[u8]) -> bool {
    let last = rows.len() as u8 - 1;
    let mut transposed = [0; LARGEST_N];
    for (column, &row) in rows.iter().enumerate() {
        transposed[row as usize] = column as u8;
    }
    [rows, &transposed[..rows.len()]].into_iter().all(|image| {
        let (own, image) = (|| rows.iter().copied(), || image.iter().copied());
        let flip = |row| last - row;
        own().le(image())
            && own().le(image().rev())
            && own().le(image().map(flip))
            && own().le(image().rev().map(flip))
    })
}
