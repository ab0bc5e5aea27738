//! A magic square as people write it: a row on each line, with numbers from 1.

use std::error::Error;

use qsolve::model::Reading;

use super::MagicSquare;

pub(super) fn show(problem: &MagicSquare, square: &[u32]) -> String {
    let width = square.len().to_string().len();
    let row = |numbers: &[u32]| {
        numbers.iter().map(|number| format!("{:width$}", number + 1)).collect::<Vec<_>>().join(" ")
    };
    square.chunks(problem.side).map(row).collect::<Vec<_>>().join("\n")
}

pub(super) fn write(problem: &MagicSquare, square: &[u32]) -> String {
    show(problem, square) + "\n"
}

/// Takes a text whose lines of numbers form one square of the right side.
pub(super) fn read(problem: &MagicSquare, text: &str) -> Result<Option<Reading>, Box<dyn Error>> {
    let (mut numbers, mut skipped) = (Vec::new(), Vec::new());
    let lines = (1..).zip(text.lines());
    // In a nested list, one line may hold several rows.
    for (line_number, row) in lines.flat_map(|(at, line)| line.split(']').map(move |row| (at, row)))
    {
        let words = row.split(|c: char| c.is_whitespace() || ",;|[\"".contains(c));
        match words.filter(|word| !word.is_empty()).map(whole).collect::<Option<Vec<_>>>() {
            Some(found) if found.is_empty() || found.len() == problem.side => numbers.extend(found),
            Some(_) => return Ok(None),
            None if row.contains(|c: char| c.is_ascii_digit()) => skipped.push(line_number),
            // A title or a rule.
            None => {}
        }
    }
    let cells = problem.side * problem.side;
    if (1..cells).contains(&numbers.len()) {
        let (side, rows) = (problem.side, numbers.len() / problem.side);
        let cause = skipped.last().map(|line| format!("; line {line} holds something else"));
        let cause = cause.unwrap_or_default();
        return Err(
            format!("the square needs {side} rows of whole numbers, not {rows}{cause}").into()
        );
    }
    if numbers.len() != cells {
        return Ok(None);
    }

    let counts_from_0 = numbers.contains(&0) && !numbers.contains(&(cells as u32));
    let first = u32::from(!counts_from_0);
    let mut reading = Reading::new(numbers.iter().map(|it| it.wrapping_sub(first)).collect());
    if counts_from_0 {
        reading.notes.push("the square counts from 0, so 1 is added to each number".to_owned());
    }
    if let Some(line) = skipped.first() {
        let more = if skipped.len() > 1 { ", nor are others after it" } else { "" };
        reading.notes.push(format!("line {line} is not read as a row of the square{more}"));
    }
    reading.faults.extend(misplaced_number(&numbers, first));
    Ok(Some(reading))
}

/// A spreadsheet may write 7 as `7.0` or `7e0`.
fn whole(word: &str) -> Option<u32> {
    let number: f64 = word.parse().ok()?;
    (f64::from(number as u32) == number).then_some(number as u32)
}

/// Why the numbers are not those from `first` on, each once, in the file's own counting.
fn misplaced_number(numbers: &[u32], first: u32) -> Option<String> {
    let mut is_used = vec![false; numbers.len()];
    for &number in numbers {
        match is_used.get_mut(number.wrapping_sub(first) as usize) {
            Some(is_used @ false) => *is_used = true,
            Some(true) => return Some(format!("{number} is there twice")),
            None => {
                let last = first as usize + numbers.len() - 1;
                return Some(format!("{number} is not from {first} to {last}"));
            }
        }
    }
    None
}
