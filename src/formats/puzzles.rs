//! Sliding-tile puzzles. A board holds each tile once, so a layout that is misjudged makes no board.

use std::path::Path;
use std::str::FromStr;

use super::answers::{self, FEWEST_VALUES, Interpreter};
use super::table::cell::{self, Cell, EMPTY, Words, counts_up};
use super::table::{Dialect, Table, Text};
use super::{ambiguous, at, naming_file};
use crate::files::Source;
use crate::machine::memory;
use crate::notation::{Quoted, unknown};
use crate::tiles::{Board, Goal, Shape};
use crate::{Error, Result};

const GOAL_NAMES: [&str; 3] = ["goal", "target", "final"];
/// These are the blank on a board that has no `0`, `_` or empty cell.
const OTHER_BLANKS: [&str; 12] =
    ["x", "b", "*", "#", "-", ".", "□", "-1", "none", "null", "nan", "na"];

#[derive(Debug, PartialEq)]
pub(crate) struct Puzzles {
    /// One or more.
    pub boards: Vec<Board>,
    /// The board that the text calls the goal.
    pub goal: Option<Board>,
}

pub(crate) fn read_puzzles(source: Source) -> Result<Puzzles> {
    naming_file(source, |source| {
        let Text { tables, words, .. } = Text::read(source, Tiles::DIALECT)?;
        let found = answers::read(tables, &Tiles(&words))?;
        let (mut puzzles, is_alone) =
            (Puzzles { boards: Vec::new(), goal: None }, found.len() == 1);
        let first_line = found[0].line;
        for Found { line, board, is_goal } in found {
            if !is_goal || is_alone {
                puzzles.boards.push(board);
            } else if *puzzles.goal.get_or_insert_with(|| board.clone()) != board {
                return Err(at(line, "this is a second goal; a file has one for all its boards"));
            }
        }
        if puzzles.boards.is_empty() {
            return Err(at(first_line, "there is a goal here, but no board to start from"));
        }
        Ok(puzzles)
    })
}

/// Reads one board from its text or its file.
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match read_puzzles(Source::argument(text)?)? {
            Puzzles { goal: Some(_), .. } => {
                Err(Error::setting("give the board and its goal apart"))
            }
            Puzzles { boards, .. } => only(boards, "puzzle"),
        }
    }
}

/// Reads `last`, `first` or `snail`, or a board from its text or its file.
impl FromStr for Goal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_named = |(name, _): &(&str, Self)| name.eq_ignore_ascii_case(text);
        if let Some((_, goal)) = Self::NAMED.into_iter().find(is_named) {
            return Ok(goal);
        }
        if text.chars().all(char::is_alphabetic) && !Path::new(text).exists() {
            return Err(Error::setting(unknown("goal", text, &Self::NAMED.map(|(name, _)| name))));
        }
        let Puzzles { boards, goal } = read_puzzles(Source::argument(text)?)?;
        goal.map_or_else(|| only(boards, "goal"), Ok).map(Self::Given)
    }
}

fn only(boards: Vec<Board>, role: &str) -> Result<Board> {
    match <[Board; 1]>::try_from(boards) {
        Ok([board]) => Ok(board),
        Err(all) => Err(Error::Malformed(format!("the {role} is one board, not {}", all.len()))),
    }
}

#[derive(PartialEq)]
struct Found {
    line: u64,
    board: Board,
    is_goal: bool,
}

struct Tiles<'a>(&'a Words);

impl Interpreter for Tiles<'_> {
    type Answer = Found;

    const NOUN: &'static str = "board";
    const DIALECT: &'static Dialect = &Dialect {
        is_value: |word| {
            let is_tile =
                |character: char| character.is_ascii_digit() || "_xXbB*#-.□".contains(character);
            !word.is_empty()
                && word.chars().all(is_tile)
                && word.matches(|it: char| !it.is_ascii_digit()).count() <= 1
        },
        draws_hash: |line| {
            let is_blank =
                |word: &str| word == "0" || word == "_" || word.contains(char::is_alphabetic);
            !line.split(|it: char| !it.is_alphanumeric() && it != '_').any(is_blank)
                && line.contains(char::is_numeric)
        },
        fields: &["board", "start", "initial", "puzzle", "state", "tiles", "grid"],
        side_field: Some("goal"),
        forms: "a board such as 8 6 7/2 5 4/3 0 1",
        ..Dialect::NUMBERS
    };

    fn read(&self, mut table: Table) -> Result<Vec<Found>> {
        let heading =
            if table.label.is_empty() { &table.title } else { &table.label }.to_lowercase();
        let heading: Vec<_> =
            heading.split(|it: char| !it.is_alphabetic()).filter(|it| !it.is_empty()).collect();
        let is_goal = heading.len() <= 3
            && heading.iter().any(|word| GOAL_NAMES.iter().any(|name| word.starts_with(name)));
        memory::check((64 * table.cells.len() + 4 * size_of::<Found>() * table.height()) as u64)?;
        table.drop_index();
        let mut found = self.layouts(&table);
        let mut trimmed = table.clone();
        trimmed.drop_empty_columns();
        if found.is_err() && trimmed.width < table.width {
            found = self.layouts(&trimmed);
        }
        let mut found = found?;
        found[0].is_goal = is_goal;
        Ok(found)
    }

    fn sizes(found: &Found) -> [usize; 2] {
        [found.board.shape().width, found.board.shape().height]
    }
}

impl Tiles<'_> {
    /// Tries each layout. If none makes boards, the error is that of the likeliest.
    fn layouts(&self, table: &Table) -> Result<Vec<Found>> {
        let (width, height) = (table.width, table.height());
        let first = &table.cells[..width];
        let states_shape =
            |&side: &Cell| [width, height - 1, (height - 1).isqrt()].contains(&(side as usize));
        let has_heading = height > 2
            && (counts_up(first.iter().copied()) || width <= 2 && first.iter().all(states_shape));
        let mut readings = vec![self.in_rows(table, 0), self.each_row(table)];
        let begins_with_board = self.flat(first, 0).is_ok();
        if height == 1
            || begins_with_board
            || width > height + 2
            || width == 1 && self.0.text(first[0]).len() > height
        {
            readings.reverse();
        }
        readings.extend(has_heading.then(|| self.in_rows(table, 1)));
        let (boards, errors): (Vec<_>, Vec<_>) = readings.into_iter().partition(Result::is_ok);
        let mut boards = boards.into_iter().flatten();
        match (boards.next(), boards.next()) {
            (Some(one), Some(other)) if one != other => Err(two_boards(&one[0], &other[0])),
            (Some(boards), _) => Ok(boards),
            (None, _) => errors.into_iter().next().expect("every reading has failed"),
        }
    }

    /// One board in the rows from `first_row` on, or several square ones below each other.
    fn in_rows(&self, table: &Table, first_row: usize) -> Result<Vec<Found>> {
        let mut table = table.clone();
        if first_row > 0 {
            table.drop_first_row();
        }
        let length = |cell| self.0.text(cell).chars().count();
        if table.width == 1 && table.column(0).all(|cell| length(cell) == length(table.cells[0])) {
            table.split_words(self.0);
        }
        let (width, height, line) = (table.width, table.height(), table.line());
        if width == 1 {
            return Ok(vec![self.flat(&table.cells, line)?]);
        }
        let board = |(index, cells): (usize, &[Cell])| {
            let shape = Shape::new(width, cells.len() / width).map_err(|cause| at(line, cause))?;
            self.board(cells, shape, |cell| table.line_of(index * width + cell / width))
        };
        let stack = || table.cells.chunks(width * width).enumerate().map(board).collect();
        match board((0, &table.cells)) {
            Err(_) if height > width && height.is_multiple_of(width) => stack(),
            whole => Ok(vec![whole?]),
        }
    }

    /// A square board in each row, perhaps between its number and its known length.
    fn each_row(&self, table: &Table) -> Result<Vec<Found>> {
        let between = |(before, after): (usize, usize)| -> Result<Vec<Found>> {
            let board = |(index, row): (usize, &[Cell])| {
                let (cells, line) = (&row[before..row.len() - after], table.line_of(index));
                // A labelled run of four digits is a statistic.
                match cells {
                    &[run]
                        if table.label.is_empty()
                            || self.0.text(run).len() > FEWEST_VALUES
                            || table.is_answer =>
                    {
                        self.flat(
                            &Vec::from_iter(self.0.text(run).chars().map(cell::of_character)),
                            line,
                        )
                    }
                    _ => self.flat(cells, line),
                }
            };
            table.rows().enumerate().map(board).collect()
        };
        let whole = between((0, 0));
        let margins = [(1, 0), (0, 1), (1, 1)]
            .into_iter()
            .filter(|(before, after)| whole.is_err() && before + after < table.width);
        let mut others = margins.filter_map(|margins| between(margins).ok());
        match (others.next(), others.next()) {
            (Some(one), Some(other)) if one != other => Err(two_boards(&one[0], &other[0])),
            (Some(boards), _) => Ok(boards),
            (None, _) => whole,
        }
    }

    fn flat(&self, cells: &[Cell], line: u64) -> Result<Found> {
        let (length, side) = (cells.len(), cells.len().isqrt());
        if side * side != length {
            let advice = if (side + 1).pow(2) == length + 1 {
                "write 0 or _ for the blank"
            } else {
                "part its rows with /"
            };
            return Err(at(
                line,
                format!("a list of length {length} is no square board; {advice}"),
            ));
        }
        self.board(cells, Shape::new(side, side).map_err(|cause| at(line, cause))?, |_| line)
    }

    fn board(&self, cells: &[Cell], shape: Shape, line_of: impl Fn(usize) -> u64) -> Result<Found> {
        let is_blank = |&cell: &Cell| {
            cell == EMPTY || cell == cell::of_character('_') || self.0.whole(cell) == Some(0)
        };
        let is_other_blank = |&cell: &Cell| {
            cell as usize == cells.len()
                || !cell::is_whole(cell)
                    && OTHER_BLANKS.contains(&self.0.text(cell).to_lowercase().as_str())
        };
        let blank =
            cells.iter().position(is_blank).or_else(|| cells.iter().position(is_other_blank));
        let tile = |(index, cell): (usize, &Cell)| match self.0.whole(*cell) {
            _ if Some(index) == blank || is_blank(cell) => Ok(0),
            Some(tile) => Ok(tile as usize),
            None => {
                Err(at(line_of(index), format!("{} is not a tile", Quoted(&self.0.text(*cell)))))
            }
        };
        let tiles: Vec<usize> = cells.iter().enumerate().map(tile).collect::<Result<_>>()?;
        let is_wrong =
            |&index: &usize| tiles[index] >= tiles.len() || tiles[..index].contains(&tiles[index]);
        let Some(index) = (0..tiles.len()).find(is_wrong) else {
            let board = Board::new(shape, tiles.iter().map(|&tile| tile as u8).collect());
            return Ok(Found { line: line_of(0), board, is_goal: false });
        };
        let name =
            |tile| if tile == 0 { "the blank (0 or _)".to_owned() } else { format!("tile {tile}") };
        let missing = name((0..tiles.len()).find(|tile| !tiles.contains(tile)).unwrap_or(0));
        let fault = match tiles[index] {
            tile if tile < tiles.len() => format!("{} is repeated", name(tile)),
            tile => format!("a {shape} board has no tile {tile}"),
        };
        Err(at(line_of(index), format!("{fault}, and {missing} is missing")))
    }
}

fn two_boards(one: &Found, other: &Found) -> crate::Error {
    ambiguous(one.line, &one.board, &other.board, "give each board alone, with / between its rows")
}
