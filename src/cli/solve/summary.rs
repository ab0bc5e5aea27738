//! The result of solving, in words.

use super::standings::standings;
use crate::catalog::Instance;
use crate::cli::Console;
use crate::cli::problem::Rules;
use crate::notation::{Amount, Counted, Grouped, Seconds};
use crate::queens::Queens;
use crate::queens::naming::Naming;
use crate::render::board::ShownBoard;
use crate::render::board::text::{self, Drawing};
use crate::render::wrapping::{comma_list, paragraph, terminal_width};
use crate::{Outcome, Status, Stop};

/// An answer to a problem other than queens is shown up to this length.
const SHOWN_UP_TO: usize = 1024;

pub(super) struct Summary<'a> {
    pub instance: &'a Instance,
    pub rules: &'a Rules,
    pub target: Option<f64>,
    pub outcome: &'a Outcome<f64>,
}

impl<'a> Summary<'a> {
    pub(super) fn queens(&self) -> Option<&'a Queens> {
        self.instance.get()
    }

    pub(super) fn board(&self) -> Option<ShownBoard<'a>> {
        Some(ShownBoard { queens: self.queens()?, rows: self.outcome.best.as_deref()? })
    }

    /// What an answer is called.
    pub(super) fn noun(&self) -> &'static str {
        if self.queens().is_some() { "board" } else { "ordering" }
    }

    fn obstacle(&self) -> Option<String> {
        match self.queens() {
            _ if self.outcome.status() != Status::Impossible => None,
            // A trace may ask for the search all the same.
            _ if self.outcome.work.steps > 0 => None,
            Some(queens) => self.rules.obstacle(queens),
            None => self.instance.obstacle(),
        }
    }

    /// JSON has no field for the reason why a problem is impossible, so that goes in a note.
    pub(super) fn note_obstacle(&self, console: &Console) {
        if let Some(obstacle) = self.obstacle() {
            console.note(format_args!("impossible: {obstacle}"));
        }
    }

    /// The words, a race's table, and a small answer.
    pub(super) fn text(&self, is_traced: bool) -> String {
        let mut parts = vec![self.words()];
        if !self.outcome.entrants.is_empty() {
            parts.push(standings(self.outcome));
        }
        match (self.shown_answer(), self.board()) {
            (None, _) => {}
            (Some(_), Some(board)) => {
                // The board below a trace is labelled as the trace names its squares.
                let naming =
                    if is_traced { Naming::default() } else { Naming::usual(board.rows.len()) };
                let Drawing { key, grid } = board.drawing(naming);
                parts.extend((!key.is_empty()).then(|| paragraph(&key)));
                parts.push(grid);
            }
            (Some(answer), None) => parts.push(self.instance.show(answer).unwrap_or_else(|| {
                paragraph(&answer.iter().map(u32::to_string).collect::<Vec<_>>().join(" "))
            })),
        }
        parts.join("\n\n")
    }

    fn shown_answer(&self) -> Option<&'a [u32]> {
        let answer = self.outcome.best.as_deref()?;
        let fits = |text: String| text.lines().all(|line| line.chars().count() <= terminal_width());
        let is_shown = match self.queens() {
            Some(_) => text::fits(answer.len()),
            None => answer.len() <= SHOWN_UP_TO && self.instance.show(answer).is_none_or(fits),
        };
        is_shown.then_some(answer)
    }

    pub(super) fn hint(&self, console: &Console) {
        if !console.style.json && self.outcome.best.is_some() && self.shown_answer().is_none() {
            console.note(match self.queens() {
                Some(_) => "hint: -o board.txt saves the board; so do .csv, .json, .npy and .png",
                None => "hint: -o solution.txt saves the ordering; so do .csv, .json and .npy",
            });
        }
    }

    pub(super) fn heading(&self) -> String {
        let Outcome { strategy, seed, .. } = self.outcome;
        format!("{} by {strategy}, seed {seed}", self.subject())
    }

    fn subject(&self) -> String {
        let Instance { problem, n, .. } = self.instance;
        match self.queens() {
            Some(_) => Counted(*n as u64, "queen").to_string(),
            None => format!("{problem} of size {}", Grouped(*n as u64)),
        }
    }

    fn cost(&self, cost: f64) -> String {
        match self.queens() {
            Some(_) => Counted(cost as u64, "conflict").to_string(),
            None => format!("cost {}", Amount(cost)),
        }
    }

    pub(super) fn verdict(&self) -> String {
        let (outcome, subject, noun) = (self.outcome, self.subject(), self.noun());
        let time = Seconds(outcome.elapsed.as_secs_f64());
        let best = match outcome.cost {
            Some(cost) => format!("the best {noun} has {}", self.cost(cost)),
            None => format!("no {noun} was complete yet"),
        };
        match (outcome.status(), self.obstacle()) {
            (Status::Solved, _) => match outcome.cost.filter(|&cost| cost != 0.0) {
                Some(cost) => {
                    format!("solved: {subject} at {} in {time}, verified", self.cost(cost))
                }
                None => format!("solved: {subject} in {time}, verified"),
            },
            (Status::Impossible, Some(obstacle)) => format!("impossible: {obstacle}"),
            (Status::Impossible, None) => {
                format!("impossible: a complete search found no solution, in {time}")
            }
            (Status::Interrupted, _) => format!("interrupted after {time}; {best}"),
            (Status::Exhausted, _) if self.target.is_none() => {
                format!("done after {time} ({}); {best}", outcome.stop)
            }
            (Status::Exhausted, _) => {
                format!("exhausted: gave up after {time} ({}); {best}", outcome.stop)
            }
        }
    }

    pub(super) fn words(&self) -> String {
        if self.obstacle().is_some() {
            return paragraph(&self.verdict());
        }
        let Outcome { strategy, seed, start_cost, work, .. } = self.outcome;
        let mut counts =
            Vec::from_iter(start_cost.map(|cost| format!("{} at the start", self.cost(cost))));
        counts.push(Counted(work.steps, "step").to_string());
        counts.push(Counted(work.evaluations, "evaluation").to_string());
        if work.restarts > 0 {
            counts.push(Counted(work.restarts, "restart").to_string());
        }
        if work.generated > 0 {
            counts.push(format!("{} generated", Counted(work.generated, "node")));
            counts.push(format!("{} expanded", Grouped(work.expanded)));
        }
        let mut lines = vec![
            paragraph(&self.verdict()),
            comma_list(&[format!("strategy {strategy}"), format!("seed {seed}")]),
            comma_list(&counts),
        ];
        if self.outcome.stop == Stop::MemoryLimit && work.generated > 0 {
            lines.push(paragraph("dfs, backtrack and min-conflicts need far less memory"));
        }
        lines.join("\n")
    }
}
