//! A problem that is drawn as a grid of given queens, blocked squares and free ones.

use super::Reading;
use super::block::Block;
use super::grid::{self, Grid, MARKS, Row, are_labels, with_free_rows};
use super::marks::{self, Mark, mark};
use super::neighbours::{grid_length, height, is_filler, like_length, prepare};
use crate::notation::Quoted;
use crate::queens::Queens;
use crate::{Error, Result};

pub(super) fn read(mut blocks: Vec<Block>, reading: &Reading) -> Result<Queens> {
    prepare(&mut blocks);
    let (mut rest, mut grids) = (&blocks[..], Vec::new());
    while !rest.is_empty() {
        let length = grid_length(rest);
        grids.extend(length.map(|length| &rest[..length]));
        rest = &rest[length.unwrap_or_else(|| like_length(rest))..];
    }
    if grids.len() > 1 {
        grids.retain(|grid| height(grid) > 1);
    }
    match grids[..] {
        [grid] => of_rows(&grid::rows(grid), reading),
        [_, second, ..] => {
            Err(reading.fault(second[0].line, "a second grid begins here; an instance is one grid"))
        }
        [] if matches!(&blocks[..], [free] if is_filler(free) && free.height() > 1) => {
            of_rows(&grid::rows(&blocks), reading)
        }
        [] => Err(Error::invalid(format!(
            "{} holds no instance; expected CSPLib's 'letting n = ...', or a grid of Q, x and .",
            reading.file
        ))),
    }
}

/// The problem that one grid states. Here a row without marks is as good as any.
fn of_rows(rows: &[Row], reading: &Reading) -> Result<Queens> {
    let mut rows = with_free_rows(rows);
    // Spare rows are dropped only where it is sure that the grid begins at the top.
    let begins_at_top = rows.first().is_some_and(|row| !row.is_empty());
    while begins_at_top && rows.last().is_some_and(|row| row.is_empty() && rows.len() > row.width())
    {
        rows.pop();
    }
    let has_margin = rows.iter().all(|row| row.width() > rows.len())
        && rows.iter().any(|row| row.padding + row.indent > 0);
    let is_labelled = are_labels(rows.iter().map(|row| row.cells.first().copied()));
    if has_margin && !is_labelled {
        let cause = format!(
            "this row has {} squares, but the grid has {} rows",
            rows[0].width(),
            rows.len()
        );
        return Err(reading.fault(rows[0].line, cause));
    }
    let grid = Grid::new(rows, reading)?;
    grid.check_marks(reading)?;
    if let Some((cell, line)) = grid.find(Some(Mark::Shaded)) {
        return Err(reading.fault(
            line,
            format!("{} could mean blocked or free; {MARKS}", Quoted(&marks::text(cell))),
        ));
    }
    let with = |wanted| grid.squares(|cell| mark(cell) == Some(wanted));
    Queens::new(grid.n())?.fix(with(Mark::Queen)?)?.block(with(Mark::Blocked)?)
}
