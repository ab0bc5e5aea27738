//! One board under one algorithm, and its answer as words and as JSON.

use serde::Serialize;

use crate::cli::Console;
use crate::cli::seed::SeedFields;
use crate::cli::space::{effort, failure, success};
use crate::render::puzzle::letters;
use crate::render::wrapping::paragraph;
use crate::tiles::{Algorithm, Answer, Board, Goal, Heuristic, PatternCache, Solver};
use crate::{Budget, Status, Stop};

/// Beyond this a search is as good as greedy, and more weight does not help.
const LARGEST_ADVISED_WEIGHT: usize = 100;

/// What all jobs of one command share.
pub(super) struct Context<'a> {
    pub goal: Goal,
    /// Of a random board.
    pub seed: Option<u64>,
    pub cache: PatternCache,
    /// Each job has the whole of it.
    pub budget: Budget,
    /// Only the limits that the user gave. One of many jobs waits under these for its pattern
    /// tables to be built, before its own clock starts.
    pub table_budget: Budget,
    pub console: &'a Console,
}

#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub board: &'a Board,
    pub algorithm: &'a Algorithm,
}

#[derive(Serialize)]
pub(super) struct Json {
    status: Status,
    stop_reason: Stop,
    board: String,
    #[serde(flatten)]
    seed: Option<SeedFields>,
    algorithm: &'static str,
    heuristic: Option<&'static str>,
    length: Option<usize>,
    moves: Option<String>,
    optimal: bool,
    generated: u64,
    expanded: u64,
    largest_frontier: Option<usize>,
    seconds: f64,
}

impl Context<'_> {
    pub(super) fn solver<'a>(
        &'a self,
        job: Job<'a>,
        goal: &'a Board,
        may_use_all_threads: bool,
    ) -> Solver<'a> {
        Solver {
            board: job.board,
            goal,
            algorithm: job.algorithm,
            cache: &self.cache,
            may_use_all_threads,
        }
    }

    pub(super) fn json(&self, job: Job, answer: &Answer) -> Json {
        Json {
            status: answer.stop.status(),
            stop_reason: answer.stop,
            board: job.board.to_string(),
            seed: self.seed.map(SeedFields::from),
            algorithm: job.algorithm.name(),
            heuristic: answer.heuristic.map(Heuristic::name),
            length: answer.moves.as_ref().map(Vec::len),
            moves: answer.moves.as_deref().map(letters),
            optimal: answer.optimal,
            generated: answer.work.generated,
            expanded: answer.work.expanded,
            largest_frontier: answer.largest_frontier,
            seconds: answer.elapsed.as_secs_f64(),
        }
    }
}

/// What became of the board, on one line.
pub(super) fn verdict(answer: &Answer) -> String {
    match (&answer.moves, answer.stop) {
        (Some(moves), _) => success(moves.len(), "move", answer.optimal),
        (None, Stop::Impossible) => "impossible: by parity, no moves lead to the goal".to_owned(),
        (None, stop) => failure(stop),
    }
}

impl Job<'_> {
    pub(super) fn summary(self, answer: &Answer) -> String {
        let mut lines = vec![verdict(answer)];
        if let Some(moves) = answer.moves.as_deref().filter(|moves| !moves.is_empty()) {
            lines[0] += "; checked by replay";
            lines.push(paragraph(&format!("the blank goes {}", letters(moves))));
        }
        if answer.stop != Stop::Impossible {
            let with = answer.heuristic.map(|heuristic| format!(" with {}", heuristic.name()));
            let algorithm = format_args!("{}{}", self.algorithm.name(), with.unwrap_or_default());
            lines.push(effort(
                algorithm,
                answer.work,
                answer.largest_frontier,
                answer.elapsed.as_secs_f64(),
            ));
        }
        lines.join("\n")
    }

    /// What to try next.
    pub(super) fn advice(self, answer: &Answer) -> Option<String> {
        let (search, shape) = (&self.algorithm.search, self.board.shape());
        // About the least that ends quickly on a random board.
        let weight = shape.cells().div_ceil(10).clamp(2, 10).max(2 * search.weight.ceil() as usize);
        let in_stages = "--in-stages finds a very long";
        let alternatives = if weight <= LARGEST_ADVISED_WEIGHT {
            format!("--weight {weight} looks for a longer solution, and {in_stages} one at once")
        } else {
            format!("{in_stages} solution at once")
        };
        let advice = match answer.stop {
            Stop::Impossible => {
                let reaches = |(_, goal): &(_, Goal)| self.board.can_reach(&goal.board(shape));
                let (name, _) = Goal::NAMED.into_iter().find(reaches)?;
                format!("this board can reach another goal: try --goal {name}")
            }
            Stop::Solved | Stop::Pruned | Stop::Interrupted => return None,
            _ if self.algorithm.in_stages => return None,
            Stop::MemoryLimit => {
                format!("--algorithm idastar needs next to no memory; {alternatives}")
            }
            _ if search.finds_shortest() => format!(
                "a shortest solution is out of reach within this limit; --time-limit sets another; {alternatives}"
            ),
            _ => alternatives,
        };
        Some(format!("hint: {advice}"))
    }
}
