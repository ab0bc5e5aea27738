//! A queens board as a file, a drawing or a picture.

mod png;
pub(crate) mod replay;
mod svg;
pub(crate) mod text;

use std::collections::HashMap;
use std::io::{self, Write};

use crate::formats::write_board;
use crate::queens::{Queens, Square};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Txt,
    Csv,
    Json,
    Npy,
    Svg,
    Png,
    Html,
}

impl Format {
    pub(crate) const NAMED: [(&str, Self); 7] = [
        ("txt", Self::Txt),
        ("csv", Self::Csv),
        ("json", Self::Json),
        ("npy", Self::Npy),
        ("svg", Self::Svg),
        ("png", Self::Png),
        ("html", Self::Html),
    ];

    pub(crate) fn is_picture(self) -> bool {
        matches!(self, Self::Svg | Self::Png | Self::Html)
    }

    /// The largest board that still shows its squares in this format.
    pub(crate) fn largest_n(self) -> usize {
        match self {
            Self::Svg => 2000,
            Self::Html => 200,
            _ => usize::MAX,
        }
    }
}

/// A board, with the problem that it belongs to.
#[derive(Clone, Copy)]
pub(crate) struct ShownBoard<'a> {
    pub queens: &'a Queens,
    pub rows: &'a [u32],
}

impl ShownBoard<'_> {
    /// Only [`Format::Html`] shows the `replay`.
    pub(crate) fn write(
        self,
        format: Format,
        replay: &replay::Replay,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        match format {
            Format::Txt => write_board::txt(self.rows, out),
            Format::Csv => write_board::csv(self.rows, out),
            Format::Json => write_board::json(self.rows, out),
            Format::Npy => write_board::npy(self.rows, out),
            Format::Svg => svg::write(self, out),
            Format::Png => png::write(self, out),
            Format::Html => replay.write(self.queens, Some(self.rows), out),
        }
    }

    /// Each queen, with the one before it on each of its lines.
    fn attacks(self) -> Vec<(Square, Square)> {
        let mut latest = HashMap::new();
        let mut attacks = Vec::new();
        for square in self.squares() {
            for line in self.queens.lines_through(square) {
                attacks.extend(latest.insert(line, square).map(|earlier| (earlier, square)));
            }
        }
        attacks
    }

    /// For each column, whether its queen is attacked or stands on a blocked square.
    fn faulty_queens(self) -> Vec<bool> {
        let mut is_faulty: Vec<_> = self.squares().map(|it| self.queens.is_blocked(it)).collect();
        for (a, b) in self.attacks() {
            (is_faulty[a.column as usize], is_faulty[b.column as usize]) = (true, true);
        }
        is_faulty
    }

    fn squares(self) -> impl Iterator<Item = Square> {
        (0..).zip(self.rows).map(|(column, &row)| Square { column, row })
    }
}
