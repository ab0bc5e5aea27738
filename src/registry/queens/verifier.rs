//! Verifies boards of queens.

use super::StatedBoard;
use crate::files::Source;
use crate::formats::{self, Notes, Placement, ReadBoard};
use crate::notation::Counted;
use crate::queens::naming::Naming;
use crate::queens::{self, irregular};
use crate::registry::opener::{Verdicts, Verifier};
use crate::registry::{Statement, Verdict};
use crate::{Error, Result};

pub(super) struct BoardVerifier<'a> {
    pub statement: &'a Statement,
    pub is_for_program: bool,
    /// The problem of the last board, so that an instance is read once.
    pub latest: Option<StatedBoard>,
}

impl Verifier for BoardVerifier<'_> {
    fn verify(&mut self, answers: Source, notes: &mut Notes) -> Result<Verdicts<'_>> {
        let file = answers.name().to_owned();
        let boards = formats::read_boards(answers, self.statement.n, notes)?;
        Ok(Box::new(
            boards.into_iter().map(move |board| self.verdict(board).map_err(|it| it.within(&file))),
        ))
    }
}

impl BoardVerifier<'_> {
    fn verdict(&mut self, board: ReadBoard) -> Result<Verdict> {
        let n = board.placement.n();
        let stated = match &mut self.latest {
            Some(stated) if stated.queens.n() == n => stated,
            other => other.insert(StatedBoard::new(self.statement, Some(n))?),
        };
        stated.check_orientation(&board)?;
        let (found, empty_columns) = stated.verify(&board.placement)?;
        let naming = if self.is_for_program {
            Naming::default()
        } else {
            stated.naming.unwrap_or(board.naming)
        };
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

impl StatedBoard {
    /// The verdict, and the first columns that have no queen.
    fn verify(&self, placement: &Placement) -> Result<(queens::Verdict, Vec<u32>)> {
        Ok(match placement {
            Placement::Rows(rows) => (self.queens.verify(rows)?, Vec::new()),
            Placement::Squares { queens, .. } => irregular::verify(&self.queens, queens),
        })
    }

    /// Only constraints tell a board from its mirror image.
    pub(super) fn check_orientation(&self, board: &ReadBoard) -> Result<()> {
        let violations =
            |placement: &Placement| self.verify(placement).map(|(found, _)| found.violations);
        if board.is_unoriented
            && self.queens.is_constrained()
            && violations(&board.placement)? != violations(&board.placement.transposed())?
        {
            return Err(Error::at("", board.line, formats::UNORIENTED));
        }
        Ok(())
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
