//! A self-contained page that replays a search, beside its cost curve.

use std::io::{self, Write};

use serde::Serialize;

use super::Board;
use super::svg::CROWN;
use crate::queens::Square;
use crate::render::html;
use crate::run::Event;

/// Later steps are left out, and the page says so.
const MOST_FRAMES: usize = 20_000;

#[derive(Default, Clone)]
pub(crate) struct Replay {
    pub title: String,
    pub ending: String,
    frames: Vec<Frame>,
    is_cut: bool,
}

#[derive(Serialize, Clone)]
struct Frame {
    label: String,
    /// (column, row)
    changes: Vec<(u32, u32)>,
    cost: f64,
}

impl Replay {
    pub(crate) fn record(&mut self, event: Event) {
        if self.frames.len() == MOST_FRAMES {
            self.is_cut = true;
            return;
        }
        match event {
            Event::Start { values, cost } => {
                let label = if self.frames.is_empty() { "Start" } else { "Restart" };
                self.frames.push(Frame::whole(label, values, cost));
            }
            Event::Step { number, changes, cost } => {
                self.frames.push(Frame {
                    label: format!("Step {number}"),
                    changes: changes.to_vec(),
                    cost,
                });
            }
            Event::Note(_) => {}
        }
    }

    pub(super) fn write(&self, board: Board, out: &mut dyn Write) -> io::Result<()> {
        let mut frames = self.frames.clone();
        if self.is_cut || frames.is_empty() {
            let verdict = board.queens.verify(board.rows).map_err(io::Error::other)?;
            let label =
                if self.is_cut { "The result (later steps are left out)" } else { "The result" };
            frames.push(Frame::whole(
                label,
                board.rows,
                (verdict.conflicts + verdict.violations) as f64,
            ));
        }
        let pairs =
            |squares: &[Square]| squares.iter().map(|it| (it.column, it.row)).collect::<Vec<_>>();
        let data = html::script_data(&serde_json::json!({
            "title": self.title,
            "ending": self.ending,
            "n": board.rows.len(),
            "toroidal": board.queens.is_toroidal(),
            "given": pairs(board.queens.given()),
            "blocked": pairs(&board.queens.every_blocked_square()),
            "crown": CROWN,
            "frames": frames,
        }))?;
        let page = include_str!("replay.html").replace("/*SCRIPT*/", include_str!("replay.js"));
        out.write_all(page.replace("/*DATA*/", &data).as_bytes())
    }
}

impl Frame {
    fn whole(label: &str, rows: &[u32], cost: f64) -> Self {
        Self { label: label.to_owned(), changes: (0..).zip(rows.iter().copied()).collect(), cost }
    }
}
