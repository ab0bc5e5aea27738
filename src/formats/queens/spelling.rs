//! Tells from the first lines how a board is written, and skips the titles above it.

use super::grid;
use super::pairs::{Form, chess_square};
use super::tokens::{Syntax, Token, glance};
use crate::files::{Line, Source, uncommented};
use crate::{Error, Result};

#[derive(Debug, PartialEq)]
pub(super) enum Spelling {
    Json,
    Grid,
    List,
    Pairs(Form),
}

/// What one line holds.
#[derive(Default)]
struct Census {
    numbers: usize,
    first_number: u32,
    /// Words that were surely meant as numbers, such as `-1` or `2.5`.
    bad_numbers: usize,
    chess_squares: usize,
    words: usize,
    /// Whether it opens a bracket with no plain word around, as a list does and a title does not.
    opens_list: bool,
}

impl Census {
    fn of(line: &str) -> Self {
        let mut census = Self::default();
        glance(line, Syntax::PLAIN, |token, _| match token {
            Token::Number(number) => {
                census.first_number =
                    if census.numbers == 0 { number } else { census.first_number };
                census.numbers += 1;
            }
            Token::Word(word) if chess_square(word).is_some() => census.chess_squares += 1,
            Token::Word(word) if word.parse::<f64>().is_ok() => census.bad_numbers += 1,
            Token::Word(word) if word.starts_with('#') => census.bad_numbers += 1,
            Token::Word(_) => census.words += 1,
            Token::Open => {
                census.opens_list |= census.words == 0 || line.trim_end().ends_with(['[', '(', '{'])
            }
            _ => {}
        });
        census
    }

    /// A title may hold a number or two, but a line that is mostly values is data, typos and all.
    fn is_data(&self) -> bool {
        let values = self.numbers + self.bad_numbers + self.chess_squares;
        match self.words {
            0 => values > 0 || self.opens_list,
            words => values > words.max(2) || self.opens_list && values == 0,
        }
    }
}

/// The first lines of a source, without comments, by their index. Blank ones are left out.
fn content(head: &str) -> Vec<(usize, &str)> {
    let lines = head.lines().map(|line| uncommented(line).trim_matches(' '));
    lines.enumerate().filter(|(_, line)| !line.trim().is_empty()).collect()
}

fn skip_lines(source: &mut Source, count: usize) -> Result<()> {
    (0..count).try_for_each(|_| source.next_line().map(drop))
}

fn nothing_found(source: &Source, what: &str) -> Error {
    Error::invalid(format!("{} holds no {what}", source.name()))
}

/// How a board is written, and what stood above it.
pub(super) struct Heading {
    pub spelling: Spelling,
    /// A size that is stated above the board, and its line.
    pub size: Option<(usize, u64)>,
    /// The last line of a title, where that could also be a mistyped first value.
    pub title: Option<Line>,
}

/// The form of a table, and its first line: whatever follows a header is data, however it looks.
fn table_above(lines: &[(usize, &str)], first_data: Option<usize>) -> Option<(Form, usize)> {
    let titles = &lines[..first_data.unwrap_or(lines.len())];
    titles.iter().rev().find_map(|&(index, line)| Some((Form::of_header(line)?, index + 1)))
}

pub(super) fn detect(source: &mut Source) -> Result<Heading> {
    let head = source.peek()?;
    let lines = content(&head);
    let opening: String =
        lines.iter().take(2).flat_map(|line| line.1.split_whitespace()).take(2).collect();
    // A drawing outranks whatever is printed above it, such as the table of a race.
    let drawing = (0..lines.len()).find(|&at| {
        lines[at].1.contains('.') && lines[at].1.contains(['Q', 'G']) && grid::begins(&lines[at..])
    });
    let first_data = drawing.or_else(|| {
        (0..lines.len()).find(|&at| Census::of(lines[at].1).is_data() || grid::begins(&lines[at..]))
    });
    let (heading, first_line) = if opening.starts_with("{\"") {
        (Heading { spelling: Spelling::Json, size: None, title: None }, lines[0].0)
    } else if let Some((form, first_line)) = table_above(&lines, first_data) {
        (Heading { spelling: Spelling::Pairs(form), size: None, title: None }, first_line)
    } else if let Some(start) = first_data {
        bare_board(&lines, start)
    } else {
        let expected =
            "board; expected a list of rows, (row, column) pairs, chess squares or a grid";
        return Err(nothing_found(source, expected));
    };
    skip_lines(source, first_line).map(|()| heading)
}

/// The heading of a board without a header, and the index of its first line.
fn bare_board(lines: &[(usize, &str)], start: usize) -> (Heading, usize) {
    let (titles, lines) = lines.split_at(start);
    let first = Census::of(lines[0].1);
    let is_wide = |rest: &[(usize, &str)]| {
        rest.first().is_some_and(|line| {
            grid::begins(rest) || Census::of(line.1).numbers > 1 || line.1.contains('[')
        })
    };
    let states_size = (first.numbers, first.opens_list) == (1, false)
        && !grid::begins(lines)
        && is_wide(&lines[1..]);
    let size = states_size.then_some((first.first_number as usize, lines[0].0 as u64 + 1));
    let lines = &lines[usize::from(states_size)..];
    let spelling = if grid::begins(lines) { Spelling::Grid } else { list_or_pairs(lines) };
    // A grid that has lost a row is not square, and a stated size shows a loss too.
    let title = titles.last().filter(|_| spelling != Spelling::Grid && !states_size);
    let title =
        title.map(|&(index, text)| Line { number: index as u64 + 1, text: text.to_owned() });
    (Heading { spelling, size, title }, lines[0].0)
}

fn list_or_pairs(lines: &[(usize, &str)]) -> Spelling {
    let censuses: Vec<_> = lines.iter().take(8).map(|line| Census::of(line.1)).collect();
    if censuses[0].chess_squares > censuses[0].numbers {
        return Spelling::Pairs(Form::Chess);
    }
    // Pairs show as a first bracket that closes after two numbers, with more numbers to come.
    let opening = lines.iter().take(8).map(|line| line.1).collect::<Vec<_>>().join("\n");
    let (mut numbers, mut depth_of_first, mut first_closed_after) = (0, 0, None);
    glance(&opening, Syntax::PLAIN, |token, place| match token {
        Token::Number(_) => {
            depth_of_first = if numbers == 0 { place.depth } else { depth_of_first };
            numbers += 1;
        }
        Token::Close if numbers > 0 && place.depth < depth_of_first => {
            first_closed_after.get_or_insert(numbers);
        }
        _ => {}
    });
    let is_two_wide = depth_of_first == 0 && censuses[0].numbers == 2;
    if first_closed_after == Some(2) && (numbers > 2 || depth_of_first > 1) {
        Spelling::Pairs(Form::Bracketed)
    } else if is_two_wide && numbers > 2 {
        Spelling::Pairs(Form::OneALine)
    } else {
        Spelling::List
    }
}

/// How some squares are written, where they need not make a board.
pub(super) fn detect_squares(source: &mut Source) -> Result<Form> {
    let head = source.peek()?;
    let lines = content(&head);
    let first_data = lines.iter().position(|line| Census::of(line.1).is_data());
    if let Some((form, first_line)) = table_above(&lines, first_data) {
        return skip_lines(source, first_line).map(|()| form);
    }
    // Nothing would show that a square was lost, or what another header means, so all is data.
    let &(first_line, line) = lines.first().ok_or_else(|| nothing_found(source, "squares"))?;
    skip_lines(source, first_line)?;
    Ok(match Census::of(line) {
        Census { chess_squares: 1.., .. } | Census { numbers: 0, opens_list: false, .. } => {
            Form::Chess
        }
        Census { opens_list: true, .. } => Form::Bracketed,
        _ => Form::Running,
    })
}

pub(super) fn skip_to_grid(source: &mut Source) -> Result<()> {
    let head = source.peek()?;
    let lines = content(&head);
    let start = (0..lines.len()).find(|&at| grid::begins(&lines[at..])).ok_or_else(|| {
        nothing_found(
            source,
            "instance; expected CSPLib's 'letting n = ...', or a grid of Q, x and .",
        )
    })?;
    // Rows of empty cells just above are rows of free squares.
    let above: Vec<_> = head.lines().take(lines[start].0).collect();
    let empty_rows =
        above.iter().rev().take_while(|line| !line.is_empty() && grid::is_empty_row(line));
    skip_lines(source, above.len() - empty_rows.count())
}
