//! Shows and saves boards of queens.

use std::io::{self, Write};

use super::StatedBoard;
use crate::Outcome;
use crate::formats::write;
use crate::notation::Counted;
use crate::queens::Queens;
use crate::queens::naming::Naming;
use crate::registry::{Format, Presenter, Words};
use crate::render::board::replay::Replay;
use crate::render::board::text::{self, Drawing};
use crate::render::board::{ShownBoard, png, svg};
use crate::render::wrapping::paragraph;

const JSON: Format = Format::named("json");
const SVG: Format = Format { largest_n: 2000, ..Format::named("svg") };
const PNG: Format = Format::named("png");
const HTML: Format = Format { name: "html", largest_n: 200, is_replay: true };

impl Presenter for StatedBoard {
    fn words(&self) -> Words {
        Words {
            answer: "board",
            variable: "column",
            takes: "to row",
            hint: "-o board.txt saves the board; so do .csv, .json, .npy and .png",
        }
    }

    fn subject(&self) -> String {
        Counted(self.queens.n() as u64, "queen").to_string()
    }

    fn cost(&self, cost: f64) -> String {
        Counted(cost as u64, "conflict").to_string()
    }

    fn obstacle(&self) -> Option<String> {
        Some(self.queens.obstacle()?.words(self.naming.unwrap_or_default()))
    }

    fn shown(&self, rows: &[u32], is_traced: bool) -> Option<String> {
        if !text::fits(rows.len()) {
            return None;
        }
        let naming = if is_traced { Naming::default() } else { Naming::usual(rows.len()) };
        let Drawing { key, grid } = ShownBoard { queens: &self.queens, rows }.drawing(naming);
        Some(if key.is_empty() { grid } else { format!("{}\n\n{grid}", paragraph(&key)) })
    }

    fn formats(&self) -> Vec<Format> {
        vec![JSON, SVG, PNG, HTML]
    }

    fn write(
        &self,
        format: Format,
        outcome: &Outcome,
        replay: &Replay,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let best = outcome.best.as_deref();
        let board = ShownBoard { queens: &self.queens, rows: best.unwrap_or_default() };
        match format {
            SVG => svg::write(board, out),
            PNG => png::write(board, out),
            HTML => replay.write(&self.queens, best, out),
            _ => write::json(board.rows, out),
        }
    }

    fn replay(&self) -> Replay {
        Replay::new(&self.queens)
    }

    fn queens(&self) -> Option<&Queens> {
        Some(&self.queens)
    }
}
