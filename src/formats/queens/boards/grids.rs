//! Drawn boards, of which several may stand below each other.

use super::{Context, Placement, ReadBoard, SMALLEST_OF_SEVERAL};
use crate::formats::error::{ParseError, ReadError};
use crate::formats::lines::Gap;
use crate::formats::queens::block::{Block, Row};
use crate::formats::queens::grid::{self, Grid};
use crate::formats::queens::marks::{self, Mark, mark};
use crate::queens::naming::Naming;

/// What other programs draw for a queen, though elsewhere these are blocked or shaded squares.
const OTHER_QUEENS: [char; 9] = ['X', 'x', '*', '#', '@', 'O', 'o', '●', '■'];

/// One grid if the rows make one, and otherwise those that their parts make.
pub(super) fn grids<'a>(rows: &[Row<'a>]) -> Result<Vec<Grid<'a>>, ParseError> {
    let drawn: Vec<_> = rows.iter().filter(|row| !row.is_filler).copied().collect();
    if drawn.is_empty() {
        return Ok(Vec::new());
    }
    // Dashes may stand in for a row only if no queen is missing.
    let with_dashes = || Grid::new(grid::without_rules(rows)).ok().filter(has_all_queens);
    let error_of_whole = match Grid::new(drawn).or_else(|error| with_dashes().ok_or(error)) {
        Ok(grid) => return Ok(vec![grid]),
        Err(error) => error,
    };
    let mut found = Vec::new();
    for part in parts(rows) {
        match grids(part) {
            Ok(more) => found.extend(more),
            Err(_) if found.is_empty() => break,
            Err(error) => return Err(error),
        }
    }
    if found.is_empty() { Err(error_of_whole) } else { Ok(found) }
}

/// Cuts rows at their widest gaps, or else at rules, or else into squares.
fn parts<'r, 'a>(rows: &'r [Row<'a>]) -> Vec<&'r [Row<'a>]> {
    let widest = rows[1..].iter().map(|row| row.gap).max().unwrap_or_default();
    let is_rule = grid::rule_test(rows);
    if widest > Gap::None {
        return rows.chunk_by(|_, next| next.gap < widest).collect();
    } else if rows.iter().any(&is_rule) {
        return rows.split(is_rule).collect();
    } else if rows.iter().any(|row| row.is_filler) {
        return rows.split(|row| row.is_filler).collect();
    }
    let fits = |&n: &usize| {
        n < rows.len() && rows.len().is_multiple_of(n) && Grid::new(rows[..n].to_vec()).is_ok()
    };
    // A row may have a label at either end.
    let width = rows[0].full_width();
    let side = (width.saturating_sub(2).max(SMALLEST_OF_SEVERAL)..=width).find(fits);
    side.map(|n| rows.chunks(n).collect()).unwrap_or_default()
}

fn has_all_queens(grid: &Grid) -> bool {
    let cells = grid.rows.iter().flat_map(|row| row.cells);
    cells.filter(|&&cell| mark(cell) == Some(Mark::Queen)).count() >= grid.n()
}

/// The board of one of the grids in `blocks`, or `None` if it has no queen.
pub(super) fn board(
    grid: &Grid,
    blocks: &[Block],
    context: &mut Context,
) -> Result<Option<ReadBoard>, ReadError> {
    grid.check_marks()?;
    let n = grid.n();
    let mut queens = grid.squares(|cell| mark(cell) == Some(Mark::Queen))?;
    if queens.is_empty() {
        let count = |character| {
            let cells = grid.rows.iter().flat_map(|row| row.cells);
            cells.filter(|&&cell| cell == marks::cell(character)).count()
        };
        let is_queen = |&character: &char| n >= SMALLEST_OF_SEVERAL && count(character) == n;
        let Some(queen) = OTHER_QUEENS.into_iter().find(is_queen) else { return Ok(None) };
        context.notes.add(format_args!("the grid has no Q, so '{queen}' is read as Q"));
        queens = grid.squares(|cell| cell == marks::cell(queen))?;
    }
    let naming = if has_files(blocks, n) { Naming::Chess { n } } else { Naming::default() };
    Ok(Some(ReadBoard {
        line: grid.rows[0].line,
        placement: Placement::of_squares(n, queens),
        naming,
    }))
}

/// Whether the line below these blocks names their `n` columns by letters, as on a chessboard.
fn has_files(blocks: &[Block], n: usize) -> bool {
    let below = blocks.last().and_then(|block| block.below.as_ref());
    below.is_some_and(|line| line.text.split_whitespace().flat_map(str::chars).eq(('a'..).take(n)))
}
