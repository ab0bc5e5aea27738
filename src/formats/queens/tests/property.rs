//! Random boards in every spelling, with random titles, footers, rules and labels.

use super::{Placement, read};
use crate::run::seeds::{self, Random};

const PROSE: [&str; 14] = [
    "Solution",
    "N-Queens (N = 8)",
    "8 x 8",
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

/// An ordering, or rows that may repeat.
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

/// A text, and the boards in it.
pub(super) fn document(random: &mut Random) -> (String, Vec<Placement>) {
    let (mut lines, mut boards) = (Vec::new(), Vec::new());
    let (spell, n) = (
        pick(random, &[list as fn(&mut Random, &[u32]) -> String, squares, grid]),
        4 + random.below(10),
    );
    let spelling = random.clone();
    let surround = |lines: &mut Vec<String>, random: &mut Random| {
        for _ in 0..random.below(3) {
            let choices = if random.chance(0.6) { &PROSE[..] } else { &RULES[..] };
            lines.push(pick(random, choices).to_owned());
        }
    };
    for index in 0..pick(random, &[1, 1, 2, 3]) {
        surround(&mut lines, random);
        if index > 0 {
            lines.push(pick(random, &["", "Next:"]).to_owned());
        }
        let rows = random_rows(random, n);
        lines.push(spell(&mut spelling.clone(), &rows));
        boards.push(Placement::Rows(rows));
    }
    surround(&mut lines, random);
    (lines.join("\n"), boards)
}

#[test]
fn a_text_gives_its_own_boards_or_an_error_and_never_another_board() {
    const TEXTS: usize = 20_000;
    let (mut random, mut refused) = (seeds::generator(9), Vec::new());
    for _ in 0..TEXTS {
        let (text, expected) = document(&mut random);
        match read(&text) {
            Ok((boards, _)) => assert_eq!(boards, expected, "\n{text}"),
            Err(error) => refused.push(format!("{text}\n{error}")),
        }
    }
    assert!(
        refused.len() < TEXTS / 100,
        "{} refused:\n{}",
        refused.len(),
        refused[..12].join("\n\n~~~\n")
    );
}

#[test]
fn a_garbled_value_is_never_passed_over_without_a_word() {
    let mut random = seeds::generator(10);
    for _ in 0..20_000 {
        let (mut text, expected) = document(&mut random);
        let values: Vec<_> = text.match_indices(|c: char| c.is_ascii_digit() || c == 'Q').collect();
        let Some(&(at, _)) = values.get(random.below(values.len().max(1))) else { continue };
        text.replace_range(at..=at, pick(&mut random, &["l", "?", "n/a"]));
        if let Ok((boards, notes)) = read(&text) {
            assert!(boards == expected || notes.contains("line"), "\n{text}\n{boards:?}");
        }
    }
}
