//! Verifies boards of queens.

use super::StatedBoard;
use crate::Result;
use crate::files::Source;
use crate::formats::{self, Notes, Placement, ReadBoard};
use crate::notation::Counted;
use crate::queens::irregular;
use crate::queens::naming::Naming;
use crate::registry::opener::{Verdicts, Verifier};
use crate::registry::{Statement, Verdict};

pub(super) struct BoardVerifier<'a> {
    pub statement: &'a Statement,
    pub is_for_program: bool,
    /// The problem of the last board, so that an instance is read once.
    pub latest: Option<StatedBoard>,
}

impl Verifier for BoardVerifier<'_> {
    fn verify(&mut self, answers: Source, notes: &mut Notes) -> Result<Verdicts<'_>> {
        let boards = formats::read_boards(answers, notes)?;
        Ok(Box::new(boards.into_iter().map(|board| self.verdict(board))))
    }
}

impl BoardVerifier<'_> {
    fn verdict(&mut self, board: ReadBoard) -> Result<Verdict> {
        let n = board.placement.n();
        let StatedBoard { queens, naming } = match &mut self.latest {
            Some(stated) if stated.queens.n() == n => stated,
            other => other.insert(StatedBoard::new(self.statement, Some(n))?),
        };
        let (found, empty_columns) = match &board.placement {
            Placement::Rows(rows) => (queens.verify(rows)?, Vec::new()),
            Placement::Squares { queens: squares, .. } => irregular::verify(queens, squares),
        };
        let naming =
            if self.is_for_program { Naming::default() } else { naming.unwrap_or(board.naming) };
        let mut faults = Vec::from_iter(found.faults.iter().map(|fault| fault.words(naming)));
        faults
            .extend(empty_columns.iter().map(|&it| format!("{} has no queen", naming.column(it))));
        let (conflicts, violations) = (found.conflicts, found.violations);
        Ok(Verdict {
            line: board.line,
            is_valid: found.is_valid(),
            headline: headline(n, conflicts, violations),
            details: vec![
                ("n", n.into()),
                ("cost", (conflicts + violations).into()),
                ("conflicts", conflicts.into()),
                ("violations", violations.into()),
            ],
            faults,
        })
    }
}

fn headline(n: usize, conflicts: u64, violations: u64) -> String {
    let (queens, attacks) = (Counted(n as u64, "queen"), Counted(conflicts, "attacking pair"));
    match (conflicts, violations) {
        (0, 0) => format!("valid: {queens}, and none attacks another"),
        (_, 0) => format!("not a solution: {queens}, {attacks}"),
        _ => {
            let broken = Counted(violations, "broken constraint");
            format!("not a solution: {queens}, {attacks}, {broken}")
        }
    }
}
