//! A problem that is drawn as a grid of given queens, blocked squares and free ones.

use super::block::{Block, Row, height};
use super::csplib;
use super::grid::{self, Grid};
use super::groups::groups;
use super::marks::{Cell, KEY, Mark, mark};
use super::scan::scan;
use crate::files::Source;
use crate::formats::error::{ParseError, ReadError};
use crate::formats::lines::{Gap, Lines};
use crate::notation::Quoted;
use crate::queens::Queens;
use crate::{Error, Result};

const SECOND_GRID: &str = "a second grid begins here; an instance is one grid";

/// Reads a CSPLib file, or a drawn grid.
pub(crate) fn read_instance(source: Source) -> Result<Queens> {
    let file = source.name().to_owned();
    let expected = "expected CSPLib's 'letting n = ...', or a grid of Q, x and .";
    let queens = read(source).map_err(|error| error.in_file(&file))?;
    queens.ok_or_else(|| Error::in_file(file, format!("it holds no instance; {expected}")))
}

fn read(source: Source) -> Result<Option<Queens>, ReadError> {
    let mut lines = Lines::new(source)?;
    if csplib::recognises(&String::from_utf8_lossy(lines.ahead()?)) {
        return csplib::read(lines).map(Some);
    }
    let mut blocks = scan(lines)?.blocks;
    let doubt = blocks.iter().find_map(Block::error);
    match (of_blocks(&mut blocks), doubt) {
        // A row that could not be read explains why there is no whole grid.
        (Ok(None) | Err(ReadError::Parse(_)), Some(doubt)) => Err(doubt.into()),
        (queens, _) => queens,
    }
}

fn of_blocks(blocks: &mut [Block]) -> Result<Option<Queens>, ReadError> {
    // A grid in which all is free may be nothing but dashes or empty cells.
    if matches!(blocks, [free] if free.is_filler() && free.height() > 1) {
        return of_rows(&grid::rows(blocks)).map(Some);
    }
    let mut grids: Vec<_> = groups(blocks).filter(|group| group.is_grid).collect();
    if grids.len() > 1 {
        grids.retain(|grid| height(grid.blocks) > 1);
    }
    match &grids[..] {
        [] => Ok(None),
        [grid] => of_rows(&grid::rows(grid.blocks)).map(Some),
        [_, second, ..] => Err(ParseError::at(second.blocks[0].line, SECOND_GRID).into()),
    }
}

/// The problem that one grid states. Here a row without marks is as good as any, so nothing but
/// the edges of the text shows where the grid begins.
fn of_rows(rows: &[Row]) -> Result<Queens, ReadError> {
    let mut rows = grid::without_rules(rows);
    let begins_at_top = rows.first().is_some_and(|row| !row.is_empty());
    while begins_at_top
        && rows.last().is_some_and(|row| row.is_empty() && rows.len() > row.full_width())
    {
        rows.pop();
    }
    let has_margin = rows.iter().all(|row| row.full_width() > rows.len())
        && rows.iter().any(|row| row.padding + row.indent > 0);
    if has_margin && !grid::has_labels(&rows, <[Cell]>::first) {
        return Err(grid::misfit(&rows[0], rows.len()).into());
    }
    let below_square = rows.first().and_then(|first| rows.get(first.full_width()));
    let second = below_square.filter(|row| row.gap >= Gap::Blank).map(|row| row.line);
    let grid = Grid::new(rows)
        .map_err(|error| second.map_or(error, |line| ParseError::at(line, SECOND_GRID)))?;
    grid.check_marks()?;
    if let Some((line, text)) = grid.find(|cell| mark(cell) == Some(Mark::Shaded)) {
        let cause = format!("{} could mean blocked or free; {KEY}", Quoted(&text));
        return Err(ParseError::at(line, cause).into());
    }
    let marked = |wanted| grid.squares(|cell| mark(cell) == Some(wanted));
    Ok(Queens::new(grid.n())?.fix(marked(Mark::Queen)?)?.block(marked(Mark::Blocked)?)?)
}
