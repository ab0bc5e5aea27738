//! Each file in `tests/fixtures/spellings` holds texts, each below a line `~~~ RESULT`.

mod property;

use std::io::Cursor;

use super::*;
use crate::queens::{Diagonal, Square};
use crate::tiles::{Board, Goal, Shape};

type Reader = fn(Source) -> Result<String>;

macro_rules! samples {
    ($name:literal) => {
        include_str!(concat!("../../../tests/fixtures/", $name, ".txt"))
    };
}

const SAMPLES: [(&str, Reader); 6] = [
    (samples!("spellings/boards"), boards),
    (samples!("spellings/squares"), |text| Ok(squares(&read_squares(text, 8)?.squares))),
    (samples!("spellings/instances"), instance),
    (samples!("spellings/orderings"), |text| orderings(text, None)),
    (samples!("spellings/puzzles"), puzzles),
    (samples!("spellings/costs"), costs),
];

/// Each result with its text.
fn cases(samples: &str) -> impl Iterator<Item = (&str, &str)> {
    samples.split("~~~ ").filter_map(|case| case.strip_suffix('\n')?.split_once('\n'))
}

fn source(text: &str) -> Source {
    Source::new("text", Cursor::new(text.to_owned())).unwrap()
}

fn joined(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(separator)
}

fn squares(squares: &[Square]) -> String {
    joined(squares.iter().map(|it| format!("({},{})", it.row, it.column)), " ")
}

fn boards(text: Source) -> Result<String> {
    let shown = |board: ReadBoard| match board.placement {
        Placement::Rows(rows) => joined(rows, " "),
        Placement::Squares { n, queens } => format!("{n} by {n}: {}", squares(&queens)),
    };
    Ok(joined(read_boards(text, None, &mut Notes::default())?.into_iter().map(shown), ", "))
}

fn instance(text: Source) -> Result<String> {
    let queens = read_instance(text)?;
    let (n, given, blocked) = (queens.n(), squares(queens.given()), squares(queens.blocked()));
    Ok(format!("{n}: Q {given}, x {blocked}").trim().to_owned())
}

fn orderings(text: Source, length: Option<usize>) -> Result<String> {
    let shown =
        |it: List| joined(it.values, " ") + if it.is_unoriented { " or its inverse" } else { "" };
    Ok(joined(read_orderings(text, length)?.into_iter().map(shown), ", "))
}

fn puzzles(text: Source) -> Result<String> {
    let Puzzles { boards, goal } = read_puzzles(text)?;
    Ok(joined(boards, ", ") + &goal.map(|goal| format!(" to {goal}")).unwrap_or_default())
}

fn costs(text: Source) -> Result<String> {
    let mut costs =
        Vec::from_iter(read_best_known(text)?.iter().map(|(name, cost)| format!("{name} {cost}")));
    costs.sort();
    Ok(costs.join(", "))
}

fn is_as_expected(result: &Result<String>, expected: &str) -> bool {
    match (result, expected.strip_prefix("error: ")) {
        (Err(error), Some(cause)) => error.to_string().contains(cause),
        (result, _) => result.as_ref().is_ok_and(|result| result == expected),
    }
}

#[test]
fn every_sample_gives_its_result_or_its_error() {
    let mut wrong = Vec::new();
    for (samples, read) in SAMPLES {
        assert!(cases(samples).count() > 10);
        for (expected, text) in cases(samples) {
            let result = read(source(text));
            if !is_as_expected(&result, expected) {
                wrong.push(format!(
                    "~~~ {expected}\n{text}\n--> {}",
                    result.unwrap_or_else(|it| format!("error: {it}"))
                ));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// These texts stand below the name of their file.
#[test]
fn what_numpy_pandas_r_and_sat_solvers_wrote_is_read() {
    let numbers = |mut text: Source| Ok(format!("{:?}", read_numbers(&text.read_all()?)?));
    let captured: [(&str, Reader, &str); 7] = [
        (samples!("captured/boards"), boards, "3 1 6 2 5 7 4 0"),
        (samples!("captured/orderings"), |text| orderings(text, None), "5 3 0 2 1 4"),
        (samples!("captured/squares"), |text| orderings(text, Some(9)), "1 6 5 8 4 0 3 2 7"),
        (samples!("captured/puzzles"), puzzles, "8 6 7/2 5 4/3 0 1"),
        (
            samples!("captured/numbers"),
            numbers,
            "[[0.0, 1.5, 12.0], [3.25, 0.0, 4.0], [5.0, 6.125, 0.0]]",
        ),
        (samples!("captured/costs"), costs, "nug12 578, site a 2360.5"),
        (samples!("captured/shortened"), boards, "error: was shortened"),
    ];
    let mut wrong = Vec::new();
    for (samples, read, expected) in captured {
        assert!(cases(samples).count() > 5);
        for (name, text) in cases(samples) {
            let result = read(Source::new(name, Cursor::new(text.to_owned())).unwrap());
            if !is_as_expected(&result, expected) {
                wrong.push(format!("~~~ {name}\n{text}\n--> {result:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_board_may_be_longer_than_a_piece_of_text() {
    let board: Vec<u32> = (0..60_000).map(|column| (7 * column + 5) % 60_000).collect();
    let each = |spell: fn(u32, u32) -> String, separator| {
        joined((0..).zip(&board).map(|(column, &row)| spell(column, row)), separator)
    };
    let list = format!("{board:?}");
    for text in [
        format!("rows = {list}\ndone"),
        format!("{{\"board\": {list}}}"),
        format!("{{\"board\": [{}]}}", each(|_, row| format!("{row}.0"), ",\n")),
        format!("[{}]", each(|column, row| format!("({row}, {column})"), ", ")),
        format!("column,row\n{}", each(|column, row| format!("{column},{row}"), "\n")),
        each(|column, row| format!("queen({row},{column})"), " "),
        each(|column, row| format!("x{column} = {row}"), " "),
        each(|_, row| row.to_string(), ","),
        each(|_, row| row.to_string(), " "),
        each(|_, row| row.to_string(), "\n"),
    ] {
        assert!(boards(source(&text)).unwrap() == joined(&board, " "), "{}", &text[..40]);
    }
}

#[test]
fn an_error_far_into_a_large_board_is_named_with_its_line() {
    let list = format!("title\n{:?}", Vec::from_iter(0..60_000));
    let column = list.replace(['[', ']'], "").replace(", ", "\n");
    for (text, cause) in [
        (list.replace("50000", ""), "line 2: expected a whole number from 0, but a cell is empty"),
        (
            list.replace("50000", "5O000"),
            "line 2: expected a whole number from 0, but found '5O000'",
        ),
        (
            list.replace("50000", "99999999999"),
            "line 2: expected a whole number from 0, but found '99999999999'",
        ),
        (column.replace("50000", "70000"), "line 50002: 70000 is too high"),
        (
            format!("{{\"board\": {}}}\n1 3 x 2", list[6..].replace(' ', "\n")),
            "line 60001: expected a whole number",
        ),
    ] {
        let error = boards(source(&text)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn what_is_said_of_another_problems_list_never_speaks_of_queens() {
    for error in cases(samples!("spellings/boards"))
        .filter_map(|(_, text)| orderings(source(text), None).err())
    {
        let own_words: String = error.to_string().split(['\'', '"']).step_by(2).collect();
        assert!(!own_words.contains("queen") && !own_words.contains("board"), "{error}");
    }
}

#[test]
fn only_the_first_numdiags_diagonals_are_excluded() {
    let text = "n =  10\nnumdiags =  2\ndiags =  [[4, 1], [5, 0],\n [2, 1]]";
    let queens = read_instance(source(text)).unwrap();
    assert_eq!(queens.excluded(), [Diagonal::Sum(4), Diagonal::Difference(5)]);
    let is_blocked = |row, column| queens.is_blocked(Square { column, row });
    assert!(is_blocked(1, 3) && is_blocked(0, 4) && is_blocked(5, 9));
    assert!(!is_blocked(9, 5) && !is_blocked(1, 1));
}

#[test]
fn every_shape_of_puzzle_reads_back_as_it_is_written() {
    for (width, height) in (2..=16).flat_map(|width| (2..=16).map(move |height| (width, height))) {
        let board = Board::random(&Goal::Last.board(Shape { width, height }), 1).to_string();
        for text in [board.clone(), board.replace('/', "\n")] {
            assert_eq!(puzzles(source(&text)).unwrap(), board);
        }
    }
}
