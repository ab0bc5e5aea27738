//! One board from its rows of cells.

use super::cells::{Record, Row, STAND_INS, filled, is_number, rows};
use crate::formats::error::ParseError;
use crate::formats::tokens::{side_of_square, whole_number};
use crate::notation::{Counted, Quoted};
use crate::tiles::{BLANK, Board, Shape};

/// A size, and then the largest board as a column.
pub(super) const MOST_ROWS: usize = 1 + 16 * 16;

/// From here on, a number is more likely tiles run together than a tile that is too high.
const LEAST_RUN_OF_DIGITS: u32 = 1_000_000;

const BLANK_HINT: &str = "write 0 or _ for the blank";

pub(super) type Grid<'a> = Vec<Row<'a>>;

/// Of the rows of one board, only one has a blank.
pub(super) fn looks_like_a_board(record: &Record) -> bool {
    let rows = record.rows();
    let all: Vec<_> = cells(&rows).collect();
    let cells: Vec<_> = filled(&all).collect();
    let is_square = side(cells.len()).is_some();
    match cells[..] {
        [digits] => matches!(digits.len(), 4 | 9) && digits.contains(['0', '_']),
        _ if rows.len() > 1 => true,
        _ if cells.iter().any(|cell| is_blank(cell)) => is_square,
        _ if is_square && cells.iter().any(|cell| may_stand_in(cell, cells.len())) => true,
        _ => cells.len() < all.len() && side(cells.len() + 1).is_some(),
    }
}

/// One board, which may follow a line that gives its size.
pub(super) fn board(records: &[Record]) -> Result<Board, ParseError> {
    let grid: Grid = rows(records).take(MOST_ROWS + 1).collect();
    if let Some(surplus) = grid.get(MOST_ROWS) {
        let cause = "these are too many rows for one board, which is 16x16 at most";
        return Err(ParseError::at(surplus.line, cause));
    }
    let Some((first, rest)) = grid.split_first() else {
        return Err(ParseError::at(records[0].line, "there is no board here"));
    };
    let plain = arrange(grid.clone());
    let Some((one, other)) = size(first).filter(|_| plain.is_err() && !rest.is_empty()) else {
        return plain;
    };
    let fits = |width, height| [(one, other), (other, one)].contains(&(width, height));
    let width = rest[0].cells.len();
    match arrange(rest.to_vec()) {
        Ok(board) if fits(board.shape().width, board.shape().height) => Ok(board),
        Ok(board) => {
            let shape = board.shape();
            let cause = format!("the size is given as {one}x{other}, but the board is {shape}");
            Err(ParseError::at(first.line, cause))
        }
        // Two numbers are more likely a row than a size.
        Err(_) if first.cells.len() == 2 && (width == 2 || !fits(width, rest.len())) => plain,
        error => error,
    }
}

/// Reads `3`, `3 4` or `3x4`.
pub(super) fn size(row: &Row) -> Option<(usize, usize)> {
    let sides = filled(&row.cells).flat_map(|cell| cell.split(['x', 'X', '×']));
    match sides.map(|side| side.parse().ok()).collect::<Option<Vec<usize>>>()?[..] {
        [side] => Some((side, side)),
        [one, other] => Some((one, other)),
        _ => None,
    }
}

/// The board that these rows are, and nothing else.
pub(super) fn arrange(mut grid: Grid) -> Result<Board, ParseError> {
    split_digits(&mut grid);
    drop_padding(&mut grid);
    let shape = shape(&grid);
    replace_stand_in(&mut grid);
    let mut tiles = Vec::new();
    for Row { line, cells } in grid {
        for cell in cells {
            let rule = "tiles are numbers, and the blank is 0 or _";
            let error = || ParseError::at(line, format!("{} is not a tile; {rule}", Quoted(cell)));
            tiles.push((line, tile(cell).ok_or_else(error)?));
        }
    }
    each_tile_once(shape?, &tiles)
}

/// `tiles` fill the shape, and come with their lines.
fn each_tile_once(shape: Shape, tiles: &[(u64, usize)]) -> Result<Board, ParseError> {
    let mut is_seen = vec![false; shape.cells()];
    for &(line, tile) in tiles {
        let cause = match is_seen.get_mut(tile) {
            Some(is_seen @ false) => {
                *is_seen = true;
                continue;
            }
            Some(true) => format!("{} is repeated", name(tile)),
            None => format!("a {shape} board has no tile {tile}"),
        };
        let is_missing = |&wanted: &usize| tiles.iter().all(|&(_, tile)| tile != wanted);
        let missing = (0..shape.cells()).find(is_missing).expect("a wrong tile took its place");
        return Err(ParseError::at(line, format!("{cause}, and {} is missing", name(missing))));
    }
    Ok(Board::new(shape, tiles.iter().map(|&(_, tile)| tile as u8).collect()))
}

fn cells<'a>(grid: &[Row<'a>]) -> impl Iterator<Item = &'a str> {
    grid.iter().flat_map(|row| &row.cells).copied()
}

/// Parts `867/254/301`, but not a column of numbers, where some have one digit.
fn split_digits(grid: &mut Grid) {
    let is_run = |row: &Row| match filled(&row.cells).collect::<Vec<_>>()[..] {
        [run] => run.len() > 1 && is_number(run),
        _ => false,
    };
    if grid.iter().all(is_run) {
        for Row { cells, .. } in grid {
            *cells = cells.iter().flat_map(|run| (0..run.len()).map(|at| &run[at..=at])).collect();
        }
    }
}

/// An empty cell is the blank, unless another is, or its whole column is empty.
fn drop_padding(grid: &mut Grid) {
    if cells(grid).any(|cell| !cell.is_empty() && is_blank(cell)) {
        return grid.iter_mut().for_each(|row| row.cells.retain(|cell| !cell.is_empty()));
    }
    if grid.len() == 1 && cells(grid).filter(|cell| cell.is_empty()).count() == 1 {
        return;
    }
    let mut is_used = vec![false; grid.iter().map(|row| row.cells.len()).max().unwrap_or(0)];
    for row in &*grid {
        is_used.iter_mut().zip(&row.cells).for_each(|(is_used, cell)| *is_used |= !cell.is_empty());
    }
    for row in grid {
        let mut columns = is_used.iter();
        row.cells.retain(|_| columns.next() == Some(&true));
    }
}

/// On a board without a blank, a single stand-in is it.
fn replace_stand_in(grid: &mut Grid) {
    if cells(grid).any(is_blank) {
        return;
    }
    let count = cells(grid).count();
    let cells = grid.iter_mut().flat_map(|row| &mut row.cells);
    if let [only] = &mut Vec::from_iter(cells.filter(|cell| may_stand_in(cell, count)))[..] {
        **only = "0";
    }
}

/// Programs often number the blank last: 16, on a board of 16 cells.
fn may_stand_in(cell: &str, cells: usize) -> bool {
    STAND_INS.contains(&cell) || tile(cell) == Some(cells)
}

fn shape(grid: &Grid) -> Result<Shape, ParseError> {
    let lengths = || grid.iter().map(|row| row.cells.len());
    let rows_of = |&length: &usize| lengths().filter(|&other| other == length).count();
    let width = lengths().rev().max_by_key(rows_of).unwrap_or(0);
    let lacks_blank = || !cells(grid).any(is_blank);
    if let Some((number, ragged)) = (1..).zip(grid).find(|(_, row)| row.cells.len() != width) {
        let length = Counted(ragged.cells.len() as u64, "cell");
        let mut cause = format!("row {number} has {length}, where other rows have {width}");
        if lacks_blank() && ragged.cells.len() + 1 == width {
            cause += &format!("; {BLANK_HINT}");
        }
        return Err(ParseError::at(ragged.line, cause));
    }
    let cells = width * grid.len();
    let shape = match side(cells) {
        _ if width > 1 && grid.len() > 1 => Shape::new(width, grid.len()),
        Some(side) => Shape::new(side, side),
        None => {
            let advice = match lacks_blank() && side(cells + 1).is_some() {
                true => BLANK_HINT,
                false => "if the board is not square, part its rows with /",
            };
            Err(format!("a list of length {cells} makes no square board of 2x2 or more; {advice}"))
        }
    };
    shape.map_err(|cause| ParseError::at(grid[0].line, cause))
}

/// The side of the square board that has so many cells.
fn side(cells: usize) -> Option<usize> {
    side_of_square(cells).filter(|&side| side > 1)
}

/// An empty cell, or one of underscores, is the blank.
fn tile(cell: &str) -> Option<usize> {
    if cell.bytes().all(|byte| byte == b'_') {
        return Some(BLANK.into());
    }
    whole_number(cell).filter(|&number| number < LEAST_RUN_OF_DIGITS).map(|tile| tile as usize)
}

fn is_blank(cell: &str) -> bool {
    tile(cell) == Some(BLANK.into())
}

fn name(tile: usize) -> String {
    if tile == usize::from(BLANK) {
        "the blank (0 or _)".to_owned()
    } else {
        format!("tile {tile}")
    }
}
