//! Random answers to every problem, right and wrong, in every spelling and among random prose.

use super::{SAMPLES, boards, cases, costs, joined, orderings, puzzles, source};
use crate::Result;
use crate::files::Source;
use crate::run::seeds::{self, Random};
use crate::tiles::{Board, Goal, Shape};

const TEXTS: usize = 4000;

const PROSE: [&str; 14] = [
    "Solution",
    "N-Queens (N = 8)",
    "size 8 x 8",
    "Solution 12 of 92:",
    "# a comment",
    "row",
    "time: 0.013 s",
    "nodes: 1,234,567",
    "Finished 2024-01-05 12:30:45",
    "conflicts = 0",
    "Is this a solution? :)",
    "shape: (8, 8)",
    "=== Run 3 ===",
    "",
];
const RULES: [&str; 7] = ["----------", "========", "```", "+--+--+--+--+", "****", "______", ""];

fn pick<T: Copy>(random: &mut Random, choices: &[T]) -> T {
    choices[random.below(choices.len())]
}

/// An ordering, or a wrong answer in which a number repeats.
fn random_rows(random: &mut Random, n: usize) -> Vec<u32> {
    let mut rows: Vec<u32> = (0..n as u32).collect();
    random.shuffle(&mut rows);
    if random.chance(0.3) {
        rows[random.below(n)] = random.below(n) as u32;
    }
    rows
}

fn list(random: &mut Random, rows: &[u32]) -> String {
    let from_one = rows.contains(&(rows.len() as u32 - 1)) && random.chance(0.3);
    let values: Vec<_> = rows.iter().map(|row| (row + u32::from(from_one)).to_string()).collect();
    let (open, close) = pick(random, &[("", ""), ("[", "]"), ("q = [", "];"), ("array([", "])")]);
    format!("{open}{}{close}", values.join(pick(random, &[" ", ",", ", ", "\t", "\n"])))
}

fn squares(random: &mut Random, rows: &[u32]) -> String {
    let (n, spelling) = (rows.len() as u32, random.below(6));
    let square = |(column, row): (u32, &u32)| match spelling {
        0 => format!("({row}, {column})"),
        1 => format!("queen({},{})", row + 1, column + 1),
        2 => format!("{}{}", char::from(b'a' + column as u8), n - row),
        3 => format!("x[{column}] = {row}"),
        4 => format!("{row} {column}"),
        _ => format!("{column},{row}"),
    };
    let separator = if spelling < 4 { pick(random, &[" ", "\n"]) } else { "\n" };
    let header = if spelling == 5 { "column,row\n" } else { "" };
    header.to_owned() + &(0..).zip(rows).map(square).collect::<Vec<_>>().join(separator)
}

fn grid(random: &mut Random, rows: &[u32]) -> String {
    let n = rows.len();
    let marks =
        [("Q", "."), ("Q", "#"), ("Q", "-"), ("Q", "_"), ("1", "0"), ("♛", "·"), ("Q", "*")];
    let (queen, free) = pick(random, &marks);
    let (separator, labels) = (pick(random, &["", " ", ",", " | ", "\t"]), random.below(5));
    let labels = if separator.is_empty() && queen == "1" { 0 } else { labels };
    let after_label = if separator.is_empty() { " " } else { separator };
    let mut lines = Vec::new();
    for row in 0..n {
        let squares: Vec<_> =
            rows.iter().map(|&it| if it as usize == row { queen } else { free }).collect();
        let squares = squares.join(separator);
        lines.push(match labels {
            1 => format!("{row}{after_label}{squares}"),
            2 => format!("{}{after_label}{squares}", n - row),
            3 => format!("{0}{after_label}{squares}{after_label}{0}", n - row),
            _ => squares,
        });
    }
    let ruler =
        |label: fn(u8) -> String| (0..n as u8).map(label).collect::<Vec<_>>().join(after_label);
    match labels {
        1 => lines.insert(0, after_label.to_owned() + &ruler(|column| column.to_string())),
        2 | 3 => lines.push(after_label.to_owned() + &ruler(|it| char::from(b'a' + it).into())),
        _ => {}
    }
    lines.join("\n")
}

/// A place and its value on each line, as pandas, R and people write them.
fn indexed(random: &mut Random, values: &[u32]) -> String {
    let (header, first) =
        pick(random, &[(",0", 0), ("facility,site", 0), ("\"\",\"x\"", 1), ("i,p", 0)]);
    let lines = (first..).zip(values).map(|(index, value)| format!("{index},{}", value + first));
    format!("{header}\n{}", joined(lines, "\n"))
}

/// Cells in rows, bare or in brackets, or with pandas' header and index.
fn matrix(random: &mut Random, cells: &[String], width: usize) -> String {
    let (separator, style) = (pick(random, &[" ", ",", "\t", " | ", ";"]), random.below(4));
    let rows = cells.chunks(width);
    match style {
        0 => format!("[{}]", joined(rows.map(|row| format!("[{}]", row.join(", "))), ",\n ")),
        1 => {
            let rows = rows.enumerate().map(|(index, row)| format!("{index},{}", row.join(",")));
            format!(",{}\n{}", joined(0..width, ","), joined(rows, "\n"))
        }
        _ => joined(rows.map(|row| row.join(separator)), "\n"),
    }
}

/// Spells a random answer of some size, and gives what should be read. The first generator chooses
/// the spelling, which is the same throughout a text.
type Spell = fn(&mut Random, &mut Random, usize) -> (String, String);
type Read = fn(Source, usize) -> Result<String>;

const PROBLEMS: [(Spell, Read); 4] = [
    (
        |spelling, random, n| {
            let (spell, rows) = (pick(spelling, &[list, squares, grid]), random_rows(random, n));
            (spell(spelling, &rows), joined(rows, " "))
        },
        |text, _| boards(text),
    ),
    (
        |spelling, random, n| {
            let (spell, order) = (pick(spelling, &[list, indexed]), random_rows(random, n));
            (spell(spelling, &order), joined(order, " "))
        },
        |text, n| orderings(text, (n % 2 == 0).then_some(n)),
    ),
    (
        |spelling, random, n| {
            let square = random_rows(random, (n - 1).pow(2));
            let cells = Vec::from_iter(square.iter().map(|value| (value + 1).to_string()));
            (matrix(spelling, &cells, n - 1), joined(square, " "))
        },
        |text, n| orderings(text, Some((n - 1).pow(2))),
    ),
    (
        |spelling, random, n| {
            let shape = Shape { width: 2 + n % 4, height: 2 + n % 3 };
            let board = Board::random(&Goal::Last.board(shape), random.below(1 << 30) as u64);
            let blank = pick(spelling, &["0", "_", "x", "None"]);
            let cell = |&tile: &u8| if tile == 0 { blank.to_owned() } else { tile.to_string() };
            (
                matrix(spelling, &Vec::from_iter(board.tiles().iter().map(cell)), shape.width),
                board.to_string(),
            )
        },
        |text, _| puzzles(text),
    ),
];

/// A text with `others` around its answers, their size, and what should be read.
fn document(random: &mut Random, spell: Spell, others: &[&'static str]) -> (String, usize, String) {
    let (mut lines, mut answers, n) = (Vec::new(), Vec::new(), 4 + random.below(10));
    let spelling = random.clone();
    let surround = |lines: &mut Vec<String>, random: &mut Random| {
        for _ in 0..random.below(3) {
            let choices = pick(random, &[&PROSE[..], &RULES, others]);
            lines.push(pick(random, choices).to_owned());
        }
    };
    for index in 0..pick(random, &[1, 1, 2, 3]) {
        surround(&mut lines, random);
        if index > 0 {
            lines.push(pick(random, &["", "Next:"]).to_owned());
        }
        let (text, answer) = spell(&mut spelling.clone(), random, n);
        lines.push(text);
        answers.push(answer);
    }
    surround(&mut lines, random);
    (lines.join("\n"), n, answers.join(", "))
}

/// The texts that were refused, having checked that none gave other answers than its own.
fn refusals(seed: u64, (spell, read): (Spell, Read), others: &[&'static str]) -> Vec<String> {
    let (mut random, mut refused) = (seeds::generator(seed), Vec::new());
    for _ in 0..TEXTS {
        let (text, n, expected) = document(&mut random, spell, others);
        match read(source(&text), n) {
            Ok(answers) => assert_eq!(answers, expected, "\n{text}"),
            Err(error) => refused.push(format!("{text}\n{error}")),
        }
    }
    refused
}

#[test]
fn a_text_gives_its_own_answers_and_is_seldom_refused() {
    for problem in PROBLEMS {
        let refused = refusals(9, problem, &PROSE);
        assert!(
            refused.len() < TEXTS / 25,
            "{} refused:\n{}",
            refused.len(),
            refused[..5].join("\n~~~\n")
        );
    }
}

#[test]
fn stray_numbers_give_the_right_answers_or_an_error() {
    let strays = [
        "Cost\n0\nend",
        "Found\n1\nend",
        "fitness: [1.0]",
        "best = (2, 0)",
        "[1-2,2-4,3-1,4-1]",
        "True\nend",
    ];
    for problem in PROBLEMS {
        assert!(refusals(10, problem, &strays).len() < TEXTS);
    }
}

#[test]
fn a_garbled_value_never_gives_another_answer() {
    let mut random = seeds::generator(11);
    for (spell, read) in PROBLEMS.into_iter().cycle().take(4 * TEXTS) {
        let (mut text, n, expected) = document(&mut random, spell, &PROSE);
        let values: Vec<_> = text.match_indices(|c: char| c.is_ascii_digit() || c == 'Q').collect();
        let Some(&(at, _)) = values.get(random.below(values.len().max(1))) else { continue };
        text.replace_range(at..=at, pick(&mut random, &["l", "?"]));
        if let Ok(answers) = read(source(&text), n) {
            assert_eq!(answers, expected, "\n{text}");
        }
    }
}

#[test]
fn a_cost_is_read_as_it_was_written_or_refused() {
    let mut random = seeds::generator(12);
    for _ in 0..TEXTS {
        let (thousands, units) = (1 + random.below(999), random.below(1000));
        let (point, mark) = pick(&mut random, &[(".", ","), (",", ".")]);
        let (spelled, cost) = match random.below(3) {
            0 => (format!("{thousands}{mark}{units:03}"), (1000 * thousands + units) as f64),
            1 => (format!("{thousands}{point}{units:03}"), (1000 * thousands + units) as f64 / 1e3),
            _ => (format!("{units}"), units as f64),
        };
        let separator = pick(&mut random, &["\t", ";", if point == "." { "," } else { ";" }]);
        let (other, its_cost) = pick(&mut random, &[("", ""), ("\nb;0_5", ", b 0.5")]);
        let text = format!("a;\"{spelled}\"{other}").replace(';', separator).replace('_', point);
        match costs(source(&text)) {
            Ok(costs) => assert_eq!(costs, format!("a {cost}{its_cost}"), "{text}"),
            Err(error) => {
                assert!(other.is_empty() && error.to_string().contains("could be"), "{text}")
            }
        }
    }
}

#[test]
fn mangled_text_gives_a_result_or_a_message_that_names_the_file() {
    let (mut random, alphabet) =
        (seeds::generator(13), Vec::from_iter("019,; \t\n\"[](){}=:|/Qx_.-#é٣\0".chars()));
    let texts = Vec::from_iter(
        SAMPLES.iter().flat_map(|(samples, _)| cases(samples)).map(|(_, text)| text),
    );
    for _ in 0..TEXTS {
        let mut text = Vec::from_iter(pick(&mut random, &texts).chars());
        for _ in 0..=random.below(4) {
            let at = random.below(text.len() + 1);
            text.splice(at..text.len().min(at + random.below(4)), [pick(&mut random, &alphabet)]);
        }
        let text = String::from_iter(text);
        for error in SAMPLES.iter().filter_map(|(_, read)| read(source(&text)).err()) {
            assert!(error.to_string().starts_with("text"), "{text}\n{error}");
        }
    }
}
