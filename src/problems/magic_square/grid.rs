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

/// The lines of a text that hold nothing but numbers.
#[derive(Default)]
struct Table {
    numbers: Vec<u32>,
    rows: Vec<Row>,
    /// The lines that have digits among something else.
    skipped: Vec<usize>,
}

struct Row {
    line: usize,
    length: usize,
}

impl Table {
    fn of(text: &str) -> Self {
        let mut table = Self::default();
        for (line, text) in (1..).zip(text.lines()) {
            let content = text.split('#').next().unwrap_or_default();
            // In a nested list, one line may hold several rows.
            for row in content.split(']') {
                let words = row.split(|c: char| c.is_whitespace() || ",;|[\"".contains(c));
                match words.filter(|word| !word.is_empty()).map(whole).collect::<Option<Vec<_>>>() {
                    Some(numbers) if !numbers.is_empty() => {
                        table.rows.push(Row { line, length: numbers.len() });
                        table.numbers.extend(numbers);
                    }
                    None if row.contains(|c: char| c.is_ascii_digit()) => table.skipped.push(line),
                    // A blank line, a title or a rule.
                    _ => {}
                }
            }
        }
        table
    }

    /// Drops a first line that gives the side, once or twice.
    fn drop_size(&mut self, side: usize) {
        if let [first, _, ..] = &self.rows[..]
            && first.length < side.min(3)
            && self.numbers[..first.length].iter().all(|&number| number as usize == side)
        {
            self.numbers.drain(..first.length);
            self.rows.remove(0);
        }
    }

    /// Why the rows are no square of this side.
    fn misfit(&self, side: usize) -> Option<String> {
        if let Some(Row { line, length }) =
            self.rows.iter().take(side).find(|row| row.length != side)
        {
            return Some(format!("line {line}: a row has {side} numbers, not {length}"));
        }
        if let Some(Row { line, .. }) = self.rows.get(side) {
            let rule = "a file holds one square";
            return Some(format!(
                "line {line}: the square has its {side} rows already, and {rule}"
            ));
        }
        let rows = self.rows.len();
        let cause = self.skipped.last().map(|line| format!("; line {line} holds something else"));
        let cause = cause.unwrap_or_default();
        (rows < side)
            .then(|| format!("the square needs {side} rows of whole numbers, not {rows}{cause}"))
    }
}

/// Takes a text in which at least half of the lines of numbers are as long as the side.
pub(super) fn read(problem: &MagicSquare, text: &str) -> Result<Option<Reading>, Box<dyn Error>> {
    let (side, cells) = (problem.side, problem.side * problem.side);
    let mut table = Table::of(text);
    table.drop_size(side);
    let full_rows = table.rows.iter().filter(|row| row.length == side).count();
    if full_rows == 0 || 2 * full_rows < table.rows.len() {
        return Ok(None);
    }
    if let Some(cause) = table.misfit(side) {
        // A list in brackets may be broken anywhere. Other lists have one or two numbers a line.
        let may_be_list = table.numbers.len() == cells && text.contains('[') || side <= 2;
        return if may_be_list { Ok(None) } else { Err(cause.into()) };
    }

    let Table { numbers, skipped, .. } = table;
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
