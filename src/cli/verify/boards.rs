//! Verifies boards of queens.

use serde::Serialize;

use super::{Args, Verdict, Verifier};
use crate::Result;
use crate::cli::Console;
use crate::cli::input;
use crate::formats::{self, Placement, ReadBoard};
use crate::notation::Counted;
use crate::queens::naming::Naming;
use crate::queens::{Queens, irregular};

pub(super) struct Boards<'a> {
    args: &'a Args,
    console: &'a Console,
    /// That of the last board, so that an instance is read once.
    problem: Option<Queens>,
}

#[derive(Serialize)]
pub(super) struct Details {
    n: usize,
    cost: u64,
    conflicts: u64,
    violations: u64,
}

impl<'a> Boards<'a> {
    pub(super) fn new(args: &'a Args, console: &'a Console) -> Self {
        Self { args, console, problem: None }
    }
}

impl Verifier for Boards<'_> {
    type Answer = ReadBoard;
    type Details = Details;

    fn read(&self, input: &str) -> Result<Vec<ReadBoard>> {
        input::read(input, self.console, formats::read_boards)
    }

    fn verify(&mut self, board: ReadBoard) -> Result<Verdict<Details>> {
        let (Args { problem, style, .. }, n) = (self.args, board.placement.n());
        let queens = match &mut self.problem {
            Some(queens) if queens.n() == n => queens,
            other => other.insert(problem.queens(Some(n))?),
        };
        let (found, empty_columns) = match &board.placement {
            Placement::Rows(rows) => (queens.verify(rows)?, Vec::new()),
            Placement::Squares { queens: squares, .. } => irregular::verify(queens, squares),
        };
        let (valid, conflicts, violations) = (found.is_valid(), found.conflicts, found.violations);
        // A program that reads the faults gets the same numbers whatever was typed.
        let naming = match style.json || valid {
            true => Naming::default(),
            false => problem.rules.naming(n).unwrap_or(board.naming),
        };
        let mut faults = Vec::from_iter(found.faults.iter().map(|fault| fault.words(naming)));
        faults
            .extend(empty_columns.iter().map(|&it| format!("{} has no queen", naming.column(it))));
        let details = Details { n, cost: conflicts + violations, conflicts, violations };
        Ok(Verdict { line: board.line, valid, details, faults })
    }

    fn headline(verdict: &Verdict<Details>) -> String {
        let Details { n, conflicts, violations, .. } = verdict.details;
        let queens = Counted(n as u64, "queen");
        if verdict.valid {
            return format!("valid: {queens}, and none attacks another");
        }
        let broken = match violations {
            0 => String::new(),
            count => format!(", {}", Counted(count, "broken constraint")),
        };
        format!("not a solution: {queens}, {}{broken}", Counted(conflicts, "attacking pair"))
    }
}
