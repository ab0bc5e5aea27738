//! The result of solving, in words.

use crate::catalog::Instance;
use crate::cli::flags::Style;
use crate::cli::problem::Rules;
use crate::notation::{Amount, Counted, Grouped, Seconds};
use crate::queens::Queens;
use crate::render::board::ShownBoard;
use crate::render::board::text::Drawing;
use crate::render::report::shortened;
use crate::render::table::{paragraph, phrases, table, terminal_width};
use crate::{Outcome, Status, Stop};

const DRAWN_UP_TO: usize = 32;
/// An answer of any other problem is shown up to this length.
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
    pub(super) fn explain_json(&self, style: Style) {
        if let Some(obstacle) = self.obstacle() {
            style.note(format_args!("impossible: {obstacle}"));
        }
    }

    /// The words, a race's table, and a small answer.
    pub(super) fn text(&self) -> String {
        let mut parts = vec![self.words()];
        if !self.outcome.entrants.is_empty() {
            parts.push(self.standings());
        }
        match (self.shown_answer(), self.board()) {
            (None, _) => {}
            (Some(_), Some(board)) => {
                let Drawing { key, grid } = board.drawing();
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
        // A square takes two characters, and the coordinates as much as two squares.
        let drawn = DRAWN_UP_TO.min((terminal_width() / 2).saturating_sub(2));
        let longest = if self.queens().is_some() { drawn } else { SHOWN_UP_TO };
        let fits = |text: String| text.lines().all(|line| line.chars().count() <= terminal_width());
        let answer = self.outcome.best.as_deref().filter(|answer| answer.len() <= longest);
        answer.filter(|answer| self.instance.show(answer).is_none_or(fits))
    }

    pub(super) fn hint(&self, style: Style) {
        if !style.json && self.outcome.best.is_some() && self.shown_answer().is_none() {
            style.note(match self.queens() {
                Some(_) => "To save the board, add -o board.txt (or .csv, .json, .npy, .png).",
                None => "To save the solution, add -o solution.txt (or .csv, .json, .npy).",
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
            phrases(&[format!("strategy {strategy}"), format!("seed {seed}")]),
            phrases(&counts),
        ];
        if self.outcome.stop == Stop::MemoryLimit && work.generated > 0 {
            lines.push(paragraph("dfs, backtrack and min-conflicts need far less memory"));
        }
        lines.join("\n")
    }

    fn standings(&self) -> String {
        let entrants = &self.outcome.entrants;
        let mut strategies: Vec<_> = entrants.iter().map(|it| it.strategy.clone()).collect();
        strategies.sort_unstable();
        strategies.dedup();
        let (names, shared) = shortened(&strategies);
        let has_seeds = entrants.iter().any(|entrant| entrant.seed != self.outcome.seed);

        let header = ["entrant", "ending", "start", "best", "steps", "evaluations", "time"];
        let header = header.into_iter().chain(has_seeds.then_some("seed"));
        let mut rows = vec![header.map(str::to_owned).collect()];
        let amount =
            |cost: Option<f64>| cost.map_or("-".to_owned(), |cost| Amount(cost).to_string());
        for (place, entrant) in entrants.iter().enumerate() {
            let has_won = self.outcome.leader() == Some(place) && entrant.stop.is_verdict();
            let mut row = vec![
                names[strategies.partition_point(|it| *it < entrant.strategy)].clone(),
                format!("{}{}", entrant.stop, if has_won { ", winner" } else { "" }),
                amount(entrant.start_cost),
                amount(entrant.cost),
                Grouped(entrant.work.steps).to_string(),
                Grouped(entrant.work.evaluations).to_string(),
                Seconds(entrant.elapsed.as_secs_f64()).to_string(),
            ];
            row.extend(has_seeds.then(|| entrant.seed.to_string()));
            rows.push(row);
        }
        format!("{}\n{}", table(&rows, 2), paragraph(&shared)).trim_end().to_owned()
    }
}
