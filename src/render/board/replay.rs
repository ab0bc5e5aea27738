//! A self-contained page that replays a search for queens, beside its curve.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use serde::Serialize;

use super::svg::CROWN;
use crate::Outcome;
use crate::queens::{Queens, Square};
use crate::render::player::Scene;
use crate::run::{DeadEnd, Event, Observer, Partial, Snapshot};

const SCENE: Scene = Scene {
    style: include_str!("replay.css"),
    elements: include_str!("replay.html"),
    script: include_str!("replay.js"),
};

/// Later steps are left out, and the page says so.
const MOST_FRAMES: usize = 20_000;

/// (column, row)
type Pair = (u32, u32);
type Placement = BTreeSet<Pair>;

#[derive(Default, Clone)]
pub(crate) struct Replay {
    pub title: String,
    pub ending: String,
    /// Whether the search showed that there is no solution, so that no board is its best.
    pub is_proof: bool,
    given: Placement,
    frames: Vec<Frame>,
    /// The queens after the last frame.
    standing: Placement,
    /// Whether the search places queens one by one, rather than moving those of a full board.
    builds: bool,
    /// Whether the search keeps several boards.
    is_population: bool,
    is_cut: bool,
}

#[derive(Serialize, Clone, Default)]
#[serde(rename_all = "camelCase")]
struct Frame {
    label: String,
    lifted: Vec<Pair>,
    placed: Vec<Pair>,
    /// Whether the board does not follow from the one before by a step.
    is_jump: bool,
    /// The conflicts, or for a search that builds, the queens.
    score: f64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    ruled_out: Vec<Pair>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dead_end: Option<DeadEnd>,
}

fn pairs(squares: &[Square]) -> Placement {
    squares.iter().map(|square| (square.column, square.row)).collect()
}

fn full_board(rows: &[u32]) -> Placement {
    (0..).zip(rows.iter().copied()).collect()
}

fn is_peaceful(queens: &Queens, placement: &Placement) -> bool {
    let (mut columns, mut lines) = (BTreeSet::new(), BTreeSet::new());
    placement.iter().all(|&(column, row)| {
        let own = queens.lines_through(Square { column, row });
        columns.insert(column) && own.into_iter().all(|line| lines.insert(line))
    })
}

impl Replay {
    pub(crate) fn new(queens: &Queens) -> Self {
        Self { given: pairs(queens.given()), ..Self::default() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.frames.is_empty()
    }

    /// Whether it has had to leave a step out, and takes no more.
    fn is_full(&self) -> bool {
        self.is_cut
    }

    fn record(&mut self, event: Event) {
        match event {
            Event::Note(_) => {}
            Event::Population => self.is_population = true,
            _ if self.frames.len() >= MOST_FRAMES => self.is_cut = true,
            Event::Start { values, cost } => {
                let label = if self.is_empty() { "Start" } else { "Restart" };
                self.jump(label, full_board(values), cost);
            }
            Event::Step { number, changes, cost } => {
                let mut rows: Vec<u32> = self.standing.iter().map(|&(_, row)| row).collect();
                changes.iter().for_each(|&(column, row)| rows[column as usize] = row);
                let is_same = self.is_population && full_board(&rows) == self.standing;
                let remark = if is_same { ", the same board still leads" } else { "" };
                self.step(format!("Step {number}{remark}"), full_board(&rows), cost);
            }
            Event::Partial(partial) => self.build(partial),
        }
    }

    fn build(&mut self, Partial { label, pairs, ruled_out, dead_end }: Partial) {
        let placement: Placement = self.given.iter().chain(pairs).copied().collect();
        if !std::mem::replace(&mut self.builds, true) && placement != self.given {
            self.jump("Start", self.given.clone(), self.given.len() as f64);
        }
        let (score, is_jump) = (placement.len() as f64, self.is_empty());
        let frame = self.step(label.to_owned(), placement, score);
        (frame.is_jump, frame.ruled_out, frame.dead_end) = (is_jump, ruled_out.to_vec(), dead_end);
    }

    fn step(&mut self, label: String, placement: Placement, score: f64) -> &mut Frame {
        let lifted = self.standing.difference(&placement).copied().collect();
        let placed = placement.difference(&self.standing).copied().collect();
        self.standing = placement;
        self.frames.push_mut(Frame { label, lifted, placed, score, ..Frame::default() })
    }

    fn jump(&mut self, label: &str, placement: Placement, score: f64) {
        self.step(label.to_owned(), placement, score).is_jump = true;
    }

    /// The first frame that is `wanted`, and its queens.
    fn find(
        &self,
        mut wanted: impl FnMut(usize, &Placement) -> bool,
    ) -> Option<(usize, Placement)> {
        let mut standing = Placement::new();
        for (index, frame) in self.frames.iter().enumerate() {
            for pair in &frame.lifted {
                standing.remove(pair);
            }
            standing.extend(&frame.placed);
            if wanted(index, &standing) {
                return Some((index, standing));
            }
        }
        None
    }

    /// Makes the last frame the search's result: its board, or without one its fullest placement
    /// that has no attack.
    /// Gives the frame at which the search reached that, if it is no solution.
    fn end_on_best(&mut self, queens: &Queens, rows: Option<&[u32]>) -> io::Result<Option<usize>> {
        let Some(rows) = rows else {
            let mut fullest: Option<(usize, Placement)> = None;
            self.find(|index, standing| {
                let is_fuller =
                    fullest.as_ref().is_none_or(|(_, most)| standing.len() > most.len());
                if is_fuller && !self.is_proof && is_peaceful(queens, standing) {
                    fullest = Some((index, standing.clone()));
                }
                false
            });
            return Ok(fullest.map(|(index, placement)| self.return_to(index, placement)));
        };
        let verdict = queens.verify(rows).map_err(io::Error::other)?;
        let (result, cost) = (full_board(rows), verdict.conflicts + verdict.violations);
        let best = match self.find(|_, standing| *standing == result) {
            Some((index, _)) => self.return_to(index, result),
            None => {
                self.jump(
                    "The result",
                    result,
                    if self.builds { rows.len() as u64 } else { cost } as f64,
                );
                self.frames.len() - 1
            }
        };
        Ok((cost > 0).then_some(best))
    }

    fn return_to(&mut self, index: usize, placement: Placement) -> usize {
        if index + 1 < self.frames.len() {
            let Frame { label, score, .. } = &self.frames[index];
            let step = label.split(',').next().unwrap_or_default().to_lowercase();
            self.jump(&format!("Back to the best, {step}"), placement, *score);
        }
        index
    }

    /// `rows` is the board that the search ended with, if it has one.
    pub(crate) fn write(
        &self,
        queens: &Queens,
        rows: Option<&[u32]>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let mut replay = self.clone();
        let best = replay.end_on_best(queens, rows)?;
        let page = SCENE.page(&serde_json::json!({
            "title": self.title,
            "ending": self.ending,
            "n": queens.n(),
            "toroidal": queens.is_toroidal(),
            "builds": self.builds,
            "isCut": self.is_cut,
            "isPopulation": self.is_population,
            "best": best,
            "given": self.given,
            "blocked": pairs(&queens.every_blocked_square()),
            "crown": CROWN,
            "frames": replay.frames,
        }))?;
        out.write_all(page.as_bytes())
    }
}

/// Follows a search, and keeps a replay of each entrant.
#[derive(Default)]
pub(crate) struct Recorder {
    replays: Vec<Mutex<Replay>>,
    /// Once all replays are full, the search may run at its own speed.
    full: AtomicUsize,
}

impl Recorder {
    pub(crate) fn new(empty: &Replay, entrants: usize) -> Self {
        Self { replays: (0..entrants).map(|_| empty.clone().into()).collect(), full: 0.into() }
    }

    /// The replay of the run that `outcome` tells of.
    pub(crate) fn finish(self, outcome: &Outcome) -> Replay {
        let replay = self.replays.into_iter().nth(outcome.leader().unwrap_or(0));
        replay.and_then(|replay| replay.into_inner().ok()).unwrap_or_default()
    }
}

impl Observer for Recorder {
    fn progress(&self, _: usize, _: Snapshot) {}

    fn traces(&self) -> bool {
        self.full.load(Relaxed) < self.replays.len()
    }

    fn event(&self, entrant: usize, event: Event) {
        let Some(replay) = self.replays.get(entrant) else { return };
        let mut replay = replay.lock().unwrap_or_else(PoisonError::into_inner);
        if !replay.is_full() {
            replay.record(event);
            self.full.fetch_add(replay.is_full().into(), Relaxed);
        }
    }
}
