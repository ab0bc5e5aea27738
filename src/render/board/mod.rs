//! A queens board as a file, a drawing or a picture.

mod png;
pub(crate) mod replay;
mod svg;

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
pub(crate) struct Board<'a> {
    pub queens: &'a Queens,
    pub rows: &'a [u32],
}

impl Board<'_> {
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
            Format::Html => replay.write(self, out),
        }
    }

    /// `Q` is a placed queen, `G` a given one, `x` a blocked square and `.` a free one.
    pub(crate) fn drawing(self) -> String {
        let n = self.rows.len() as u32;
        let mark = |square: Square| match self.rows[square.column as usize] == square.row {
            true if self.queens.is_given(square) => "G",
            true => "Q",
            false if self.queens.is_blocked(square) => "x",
            false => ".",
        };
        let line =
            |row| (0..n).map(|column| mark(Square { column, row })).collect::<Vec<_>>().join(" ");
        (0..n).map(line).collect::<Vec<_>>().join("\n")
    }

    fn squares(self) -> impl Iterator<Item = Square> {
        (0..).zip(self.rows).map(|(column, &row)| Square { column, row })
    }
}
