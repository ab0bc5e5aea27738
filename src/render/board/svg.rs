//! A drawn board, with its attacks marked. A square is one unit wide.

use std::collections::HashMap;
use std::io::{self, Write};

use super::Board;
use crate::queens::Square;

/// The outline of a queen on the unit square.
pub(super) const CROWN: &str = "M.22 .8H.78V.7L.88 .28 .67 .5 .5 .17 .33 .5 .12 .28 .22 .7Z";

pub(super) fn write(board: Board, out: &mut dyn Write) -> io::Result<()> {
    let n = board.rows.len();
    let pixels = (48 * n).clamp(96, 960);
    writeln!(
        out,
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{pixels}" height="{pixels}" viewBox="0 0 {n} {n}">
<title>{n} queens</title>
<style>.queen{{fill:#1d2433}}.given{{fill:#1565c0}}.attacked{{fill:#c62828}}.blocked{{fill:#6b7078}}
.attack{{stroke:#c62828;stroke-width:.07;stroke-linecap:round;opacity:.7}}</style>
<defs><path id="crown" d="{CROWN}"/><pattern id="squares" width="2" height="2" patternUnits="userSpaceOnUse">
<path d="M0 0h2v2h-2z" fill="#f3ead7"/><path d="M1 0h1v1h-1zM0 1h1v1h-1z" fill="#d3bf9b"/></pattern></defs>
<rect width="{n}" height="{n}" fill="url(#squares)"/>"##
    )?;
    for Square { column, row } in board.queens.every_blocked_square() {
        writeln!(out, r#"<rect class="blocked" x="{column}" y="{row}" width="1" height="1"/>"#)?;
    }
    let mut is_attacked: Vec<bool> =
        board.squares().map(|square| board.queens.is_blocked(square)).collect();
    for (a, b) in attacks(board) {
        (is_attacked[a.column as usize], is_attacked[b.column as usize]) = (true, true);
        let ends =
            format!(r#"x1="{}.5" y1="{}.5" x2="{}.5" y2="{}.5""#, a.column, a.row, b.column, b.row);
        writeln!(out, r#"<line class="attack" {ends}/>"#)?;
    }
    for (square @ Square { column, row }, is_attacked) in board.squares().zip(is_attacked) {
        let class = match is_attacked {
            _ if board.queens.is_given(square) => "given",
            true => "attacked",
            false => "queen",
        };
        writeln!(out, r##"<use href="#crown" class="{class}" x="{column}" y="{row}"/>"##)?;
    }
    writeln!(out, "</svg>")
}

/// Each queen, with the one before it on each of its lines.
fn attacks(board: Board) -> Vec<(Square, Square)> {
    let mut latest = HashMap::new();
    let mut attacks = Vec::new();
    for square in board.squares() {
        for line in board.queens.lines_through(square) {
            attacks.extend(latest.insert(line, square).map(|earlier| (earlier, square)));
        }
    }
    attacks
}
