//! A drawn board, with its attacks marked. A square is one unit wide.

use std::io::{self, Write};

use super::ShownBoard;
use crate::queens::Square;
use crate::queens::naming::Naming;

/// The outline of a queen on the unit square: a path of straight lines, each given by its end.
pub(super) const CROWN: &str = "M.22 .8 .78 .8 .78 .7 .88 .28 .67 .5 .5 .17 .33 .5 .12 .28 .22 .7Z";

/// Beyond this, coordinates would be too small to read.
const LABELLED_UP_TO: usize = 64;

pub(crate) fn write(board: ShownBoard, out: &mut dyn Write) -> io::Result<()> {
    let n = board.rows.len();
    let pixels = (48 * n).clamp(96, 960);
    let margin = if n <= LABELLED_UP_TO { 0.75 } else { 0.0 };
    let (left, side) = (0.0 - margin, n as f64 + margin);
    writeln!(
        out,
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{pixels}" height="{pixels}" viewBox="{left} 0 {side} {side}">
<title>{n} queens</title>
<style>.queen{{fill:#1d2433}}.given{{fill:#1565c0}}.attacked{{fill:#c62828}}.blocked{{fill:#6b7078}}
.attack{{stroke:#c62828;stroke-width:.07;stroke-linecap:round;opacity:.7}}</style>
<defs><path id="crown" d="{CROWN}"/><pattern id="squares" width="2" height="2" patternUnits="userSpaceOnUse">
<path d="M0 0h2v2h-2z" fill="#f3ead7"/><path d="M1 0h1v1h-1zM0 1h1v1h-1z" fill="#d3bf9b"/></pattern>
<clipPath id="edge"><rect width="{n}" height="{n}"/></clipPath></defs>
<rect width="{n}" height="{n}" fill="url(#squares)"/>"##
    )?;
    if n <= LABELLED_UP_TO {
        write_coordinates(n, out)?;
    }
    for Square { column, row } in board.queens.every_blocked_square() {
        writeln!(out, r#"<rect class="blocked" x="{column}" y="{row}" width="1" height="1"/>"#)?;
    }
    writeln!(out, r#"<g clip-path="url(#edge)">"#)?;
    for (a, b) in board.attacks() {
        write_attack(a, b, n, out)?;
    }
    writeln!(out, "</g>")?;
    for (square @ Square { column, row }, is_faulty) in board.squares().zip(board.faulty_queens()) {
        let class = match is_faulty {
            _ if board.queens.is_given(square) => "given",
            true => "attacked",
            false => "queen",
        };
        writeln!(out, r##"<use href="#crown" class="{class}" x="{column}" y="{row}"/>"##)?;
    }
    writeln!(out, "</svg>")
}

/// These are in hundredths of a square, since browsers draw very small type badly.
fn write_coordinates(n: usize, out: &mut dyn Write) -> io::Result<()> {
    let look = r##"font-family="sans-serif" font-size="42" text-anchor="middle" fill="#7a7f87""##;
    writeln!(out, r#"<g transform="scale(.01)" {look}>"#)?;
    let naming = Naming::usual(n);
    for index in 0..n as u32 {
        let (middle, below) = (100 * index + 50, 100 * n + 52);
        writeln!(out, r#"<text x="-36" y="{}">{}</text>"#, middle + 15, naming.row_label(index))?;
        writeln!(out, r#"<text x="{middle}" y="{below}">{}</text>"#, naming.column_label(index))?;
    }
    writeln!(out, "</g>")
}

/// On a torus a diagonal may leave by the top or the bottom, and come back by the other edge.
fn write_attack(a: Square, b: Square, n: usize, out: &mut dyn Write) -> io::Result<()> {
    let is_straight = a.row == b.row || a.row.abs_diff(b.row) == a.column.abs_diff(b.column);
    let wrap = if b.row < a.row { n as f64 } else { -(n as f64) };
    let shifts: &[_] = if is_straight { &[(0.0, 0.0)] } else { &[(0.0, wrap), (-wrap, 0.0)] };
    for (shift_a, shift_b) in shifts {
        let (y1, y2) = (f64::from(a.row) + shift_a + 0.5, f64::from(b.row) + shift_b + 0.5);
        let (x1, x2) = (a.column, b.column);
        writeln!(out, r#"<line class="attack" x1="{x1}.5" y1="{y1}" x2="{x2}.5" y2="{y2}"/>"#)?;
    }
    Ok(())
}
