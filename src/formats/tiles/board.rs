//! One board from its rows of cells.

use super::Fault;
use super::cells::{Record, Row, STAND_INS};
use crate::notation::{Counted, Quoted};
use crate::tiles::{BLANK, Board, Shape};

/// A size, and then the largest board as a column.
const MOST_ROWS: usize = 1 + 16 * 16;

const GAP_HINT: &str = "write 0 or _ for the gap";

/// Rows, each with the number of its line.
pub(super) type Grid<'a> = Vec<(u64, Row<'a>)>;

pub(super) fn rows(records: &[Record]) -> impl Iterator<Item = (u64, Row<'_>)> {
    records.iter().flat_map(|record| record.rows().into_iter().map(|row| (record.line, row)))
}

/// Of the rows of one board, only one has a blank.
pub(super) fn looks_like_a_board(record: &Record) -> bool {
    let rows = record.rows();
    let cells: Vec<_> = rows.concat().into_iter().filter(|cell| !cell.is_empty()).collect();
    let has_blank = cells.iter().any(|cell| is_blank(cell));
    let has_stand_in = cells.iter().any(|cell| may_stand_in(cell, cells.len()));
    match cells[..] {
        [digits] => matches!(digits.len(), 4 | 9) && digits.contains(['0', '_']),
        _ if rows.len() > 1 => true,
        _ if has_blank => side_of_square(cells.len()).is_some(),
        _ if has_stand_in && side_of_square(cells.len()).is_some() => true,
        _ => cells.len() < rows.concat().len() && side_of_square(cells.len() + 1).is_some(),
    }
}

/// One board, which may follow a line that gives its size.
pub(super) fn board(records: &[Record]) -> Result<Board, Fault> {
    let grid: Grid = rows(records).take(MOST_ROWS + 1).collect();
    if let Some(&(line, _)) = grid.get(MOST_ROWS) {
        return Err((line, "these are too many rows for one board, which is 16x16 at most".into()));
    }
    let Some(((line, first), rest)) = grid.split_first() else {
        return Err((records[0].line, "there is no board here".to_owned()));
    };
    let plain = arrange(grid.clone());
    let Some(size) = size(first).filter(|_| plain.is_err() && !rest.is_empty()) else {
        return plain;
    };
    match arrange(rest.to_vec()) {
        Ok(board)
            if [size, (size.1, size.0)].contains(&(board.shape().width, board.shape().height)) =>
        {
            Ok(board)
        }
        Ok(board) => Err((
            *line,
            format!(
                "the size is given as {}x{}, but the board is {}",
                size.0,
                size.1,
                board.shape()
            ),
        )),
        Err(_) if first.len() == 2 && (rest[0].1.len() == 2 || !is_cut_to(size, rest)) => plain,
        fault => fault,
    }
}

/// A board below the numbers of its columns, and perhaps beside those of its rows, as pandas has it.
pub(super) fn labelled_board(records: &[Record]) -> Option<Board> {
    let mut grid: Grid = rows(records).take(MOST_ROWS).collect();
    let header: Row = grid.first()?.1.iter().copied().filter(|cell| !cell.is_empty()).collect();
    if counts_up(header.iter().copied()) {
        grid.remove(0);
    } else if records[0].heading.is_none() {
        return None;
    }
    let board = (grid.len() > 1).then(|| arrange(grid.clone()).ok())?;
    board.or_else(|| {
        grid.iter_mut().for_each(|(_, row)| {
            drop(row.drain(..row.iter().take_while(|it| it.is_empty()).count()))
        });
        let has_index = counts_up(grid.iter().map(|(_, row)| row.first().copied().unwrap_or("")));
        grid.iter_mut().for_each(|(_, row)| drop(row.drain(..row.len().min(1))));
        arrange(grid).ok().filter(|_| has_index)
    })
}

/// Whether cells go up by one, from 0 or from 1.
pub(super) fn counts_up<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let mut numbers = cells.map(|cell| cell.parse::<usize>().ok());
    let first = numbers.next().flatten().filter(|&first| first <= 1);
    first.is_some_and(|first| numbers.zip(first + 1..).all(|(number, next)| number == Some(next)))
}

fn is_cut_to(size: (usize, usize), rows: &[(u64, Row)]) -> bool {
    [size, (size.1, size.0)].contains(&(rows[0].1.len(), rows.len()))
}

/// Reads `3`, `3 4` or `3x4`.
pub(super) fn size(row: &Row) -> Option<(usize, usize)> {
    let sides = row.iter().filter(|cell| !cell.is_empty()).flat_map(|c| c.split(['x', 'X', '×']));
    match sides.map(|side| side.parse().ok()).collect::<Option<Vec<usize>>>()?[..] {
        [side] => Some((side, side)),
        [one, other] => Some((one, other)),
        _ => None,
    }
}

pub(super) fn arrange(mut grid: Grid) -> Result<Board, Fault> {
    split_digits(&mut grid);
    drop_padding(&mut grid);
    let shape = shape(&grid);
    replace_stand_in(&mut grid);
    let cells = grid.iter().flat_map(|(line, row)| row.iter().map(|&cell| (*line, cell)));
    let read = |(line, cell)| {
        let rule = "tiles are numbers, and the blank is 0 or _";
        let fault = || (line, format!("{} is not a tile; {rule}", Quoted(cell)));
        tile(cell).map(|tile| (line, tile)).ok_or_else(fault)
    };
    let tiles: Vec<_> = cells.map(read).collect::<Result<_, _>>()?;
    each_tile_once(shape?, &tiles)
}

/// `tiles` fill the shape, and come with their lines.
fn each_tile_once(shape: Shape, tiles: &[(u64, usize)]) -> Result<Board, Fault> {
    let mut surplus = None;
    let mut is_seen = vec![false; shape.cells()];
    for &(line, tile) in tiles {
        let fault = match is_seen.get_mut(tile) {
            None => Some(format!("a {shape} board has no tile {tile}")),
            Some(seen) => {
                std::mem::replace(seen, true).then(|| format!("{} is repeated", name(tile)))
            }
        };
        surplus = surplus.or(fault.map(|cause| (line, cause)));
    }
    match surplus.zip(is_seen.iter().position(|&seen| !seen)) {
        Some(((line, cause), missing)) => {
            Err((line, format!("{cause}, and {} is missing", name(missing))))
        }
        None => Ok(Board::new(shape, tiles.iter().map(|&(_, tile)| tile as u8).collect())),
    }
}

/// Parts `867/254/301`, but not a column of numbers, where some have one digit.
fn split_digits(grid: &mut Grid) {
    let is_run = |row: &Row| match row.iter().filter(|cell| !cell.is_empty()).collect::<Vec<_>>()[..]
    {
        [run] => run.len() > 1 && run.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_'),
        _ => false,
    };
    if grid.iter().all(|(_, row)| is_run(row)) {
        for (_, row) in grid {
            *row = row.iter().flat_map(|run| (0..run.len()).map(|at| &run[at..=at])).collect();
        }
    }
}

/// An empty cell is the blank, unless another is, or its whole column is empty.
fn drop_padding(grid: &mut Grid) {
    let cells = || grid.iter().flat_map(|(_, row)| row);
    if cells().any(|cell| is_blank(cell)) {
        return grid.iter_mut().for_each(|(_, row)| row.retain(|cell| !cell.is_empty()));
    }
    if grid.len() == 1 && cells().filter(|cell| cell.is_empty()).count() == 1 {
        return;
    }
    let mut is_used = vec![false; grid.iter().map(|(_, row)| row.len()).max().unwrap_or(0)];
    for (_, row) in grid.iter() {
        is_used.iter_mut().zip(row).for_each(|(is_used, cell)| *is_used |= !cell.is_empty());
    }
    for (_, row) in grid {
        let mut columns = is_used.iter();
        row.retain(|_| columns.next() == Some(&true));
    }
}

/// On a board without a blank, a single stand-in is it.
fn replace_stand_in(grid: &mut Grid) {
    if has_blank(grid) {
        return;
    }
    let count = grid.iter().map(|(_, row)| row.len()).sum();
    let cells = grid.iter_mut().flat_map(|(_, row)| row);
    if let [only] = &mut Vec::from_iter(cells.filter(|cell| may_stand_in(cell, count)))[..] {
        **only = "0";
    }
}

/// Programs often number the blank last: 16, on a board of 16 cells.
fn may_stand_in(cell: &str, cells: usize) -> bool {
    STAND_INS.contains(&cell) || tile(cell) == Some(cells)
}

fn has_blank(grid: &Grid) -> bool {
    grid.iter().flat_map(|(_, row)| row).any(|cell| tile(cell) == Some(BLANK.into()))
}

fn shape(grid: &Grid) -> Result<Shape, Fault> {
    let (line, lengths) = (grid[0].0, || grid.iter().map(|(_, row)| row.len()));
    let width = lengths().rev().max_by_key(|&a| lengths().filter(|&b| a == b).count()).unwrap_or(0);
    if let Some(ragged) = lengths().position(|length| length != width) {
        let (line, length) = (grid[ragged].0, Counted(grid[ragged].1.len() as u64, "cell"));
        let row = ragged + 1;
        let lacks_gap = !has_blank(grid) && grid[ragged].1.len() + 1 == width;
        let hint = if lacks_gap { format!("; {GAP_HINT}") } else { String::new() };
        return Err((line, format!("row {row} has {length}, where other rows have {width}{hint}")));
    }
    if width > 1 && grid.len() > 1 {
        return Shape::new(width, grid.len()).map_err(|cause| (line, cause));
    }
    let cells = width * grid.len();
    let side = side_of_square(cells).ok_or_else(|| {
        let lacks_gap = !has_blank(grid) && side_of_square(cells + 1).is_some();
        let advice =
            if lacks_gap { GAP_HINT } else { "if the board is not square, part its rows with /" };
        (line, format!("a list of length {cells} makes no square board of 2x2 or more; {advice}"))
    })?;
    Shape::new(side, side).map_err(|cause| (line, cause))
}

fn side_of_square(cells: usize) -> Option<usize> {
    Some(cells.isqrt()).filter(|&side| side > 1 && side * side == cells)
}

pub(super) fn tile(cell: &str) -> Option<usize> {
    if cell.bytes().all(|byte| byte == b'_') {
        return Some(BLANK.into());
    }
    // pandas and NumPy may save whole numbers as 8.0 or 8.0e+00.
    let number: f64 = cell.parse().ok()?;
    ((0.0..1e6).contains(&number) && number == number.trunc()).then_some(number as usize)
}

/// Whether a cell is a blank that was written out.
fn is_blank(cell: &str) -> bool {
    !cell.is_empty() && tile(cell) == Some(BLANK.into())
}

fn name(tile: usize) -> String {
    if tile == usize::from(BLANK) {
        "the blank (0 or _)".to_owned()
    } else {
        format!("tile {tile}")
    }
}
