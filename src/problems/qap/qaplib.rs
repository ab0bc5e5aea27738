//! QAPLIB's files: an instance is a `.dat`, and a solution a `.sln`.

use std::error::Error;

use fearless_simd::Level;
use qsolve::model::{Model, Reading};

use super::{LARGEST_COST, LARGEST_N, Matrix, Qap};

/// After N, a first line may give a lower bound and the best known cost.
const LONGEST_HEADER: usize = 3;
const SHOWN_A_LINE: usize = 16;

/// N, and then the matrices A and B, with their rows broken anywhere.
pub(super) fn read_instance(text: &str) -> Result<Qap, Box<dyn Error>> {
    let mut lines = lines_of_numbers(text);
    let mut numbers = lines.next().ok_or("there are no numbers: a QAPLIB file begins with N")??;
    let n = match usize::try_from(numbers[0]) {
        Ok(n @ 1..=LARGEST_N) => n,
        _ => return Err(format!("N is {}, and must be 1 to {LARGEST_N}", numbers[0]).into()),
    };
    let first_line = numbers.len();
    for line in lines {
        numbers.extend(line?);
    }
    let is_header = first_line <= LONGEST_HEADER && first_line < numbers.len();
    let entries = &numbers[if is_header { first_line } else { 1 }..];
    let (found, needed) = (entries.len(), 2 * n * n);
    if found != needed {
        let cause =
            format!("two matrices with N = {n} have {needed} entries, but there are {found}");
        let tip = if found == n { "; is this a solution, and not an instance?" } else { "" };
        return Err(format!("{cause}{tip}").into());
    }
    let matrix = |entries: &[i64]| -> Matrix { entries.chunks(n).map(<[i64]>::to_vec).collect() };
    Qap::new(matrix(&entries[..n * n]), matrix(&entries[n * n..]), Level::new())
}

/// N, the cost, and the ordering, which counts from 1. A plain list has two numbers fewer.
pub(super) fn read_solution(qap: &Qap, text: &str) -> Result<Option<Reading>, Box<dyn Error>> {
    let n = qap.size();
    let mut lines = lines_of_numbers(text);
    let Some(Ok(mut numbers)) = lines.next() else { return Ok(None) };
    let has_header = numbers.len() == 2 && numbers[0] == n as i64 && n > 2;
    for line in lines {
        match line {
            Ok(line) => numbers.extend(line),
            Err(cause) if has_header => return Err(cause.into()),
            Err(_) => return Ok(None),
        }
    }
    let [size, stated, list @ ..] = &numbers[..] else { return Ok(None) };
    let has_stated_size = !list.is_empty() && *size == list.len() as i64;
    if numbers.len() == n || !has_header && !has_stated_size {
        return Ok(None);
    }
    if *size != n as i64 {
        return Err(
            format!("this is a solution for N = {size}, but the instance has N = {n}").into()
        );
    }
    if list.len() != n {
        return Err(format!("N is {n}, but {} numbers follow the cost", list.len()).into());
    }
    read_ordering(qap, list, *stated).map(Some)
}

fn read_ordering(qap: &Qap, list: &[i64], stated: i64) -> Result<Reading, Box<dyn Error>> {
    let (n, first) = (list.len() as i64, i64::from(!list.contains(&0)));
    if let Some(stray) = list.iter().find(|value| !(first..first + n).contains(value)) {
        return Err(format!("{stray} is not one of {first} to {}", first + n - 1).into());
    }
    let mut reading = Reading::new(list.iter().map(|value| (value - first) as u32).collect());
    if first == 0 {
        reading.notes.push("the solution holds a 0, so it is read as counting from 0".to_owned());
    }
    let mut inverse = vec![u32::MAX; list.len()];
    for (place, &value) in reading.order.iter().enumerate() {
        if std::mem::replace(&mut inverse[value as usize], place as u32) != u32::MAX {
            reading.faults.push(format!("{} is there twice", list[place]));
            return Ok(reading);
        }
    }
    let (cost, inverse_cost) = (qap.cost(&reading.order), qap.cost(&inverse));
    if cost != stated && inverse_cost == stated {
        reading.order = inverse;
        reading.notes.push(format!(
            "the ordering costs {cost}, and its inverse the stated {stated}, so the inverse is taken"
        ));
    } else if cost != stated {
        reading.faults.push(format!(
            "the stated cost is {stated}, but the ordering costs {cost}, and its inverse {inverse_cost}"
        ));
    }
    Ok(reading)
}

pub(super) fn write_solution(qap: &Qap, order: &[u32]) -> String {
    let values: Vec<_> = order.iter().map(|value| (value + 1).to_string()).collect();
    format!("{} {}\n{}\n", order.len(), qap.cost(order), values.join(" "))
}

/// Each facility above its site, counted from 1 as QAPLIB does.
pub(super) fn show(_: &Qap, order: &[u32]) -> String {
    let width = order.len().to_string().len();
    let mut parts = Vec::new();
    for (part, sites) in order.chunks(SHOWN_A_LINE).enumerate() {
        let (mut above, mut below) = ("facility".to_owned(), "site    ".to_owned());
        for (index, site) in sites.iter().enumerate() {
            above += &format!(" {:width$}", part * SHOWN_A_LINE + index + 1);
            below += &format!(" {:width$}", site + 1);
        }
        parts.push(format!("{above}\n{below}"));
    }
    parts.join("\n\n")
}

/// The numbers of each line that has any. A `#` begins a comment.
fn lines_of_numbers(text: &str) -> impl Iterator<Item = Result<Vec<i64>, String>> {
    let lines = text.lines().enumerate().map(|(index, line)| {
        let content = line.split('#').next().unwrap_or_default();
        let words = content.split(|c: char| c.is_whitespace() || ",;\"\u{1a}".contains(c));
        let number = |word: &str| {
            whole_number(word).ok_or_else(|| {
                let start: String = word.chars().take(24).collect();
                format!("line {}: {start:?} is not a whole number within 2^53", index + 1)
            })
        };
        words.filter(|word| !word.is_empty()).map(number).collect::<Result<Vec<_>, _>>()
    });
    lines.filter(|line| !line.as_ref().is_ok_and(Vec::is_empty))
}

/// NumPy and spreadsheets write whole numbers as `3.0` or `3.000e+00`.
fn whole_number(word: &str) -> Option<i64> {
    if let Ok(whole) = word.parse::<i64>() {
        return (u128::from(whole.unsigned_abs()) <= LARGEST_COST).then_some(whole);
    }
    let real: f64 = word.parse().ok()?;
    (real.fract() == 0.0 && real.abs() < LARGEST_COST as f64).then_some(real as i64)
}
