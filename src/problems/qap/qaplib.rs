//! QAPLIB's files: an instance is a `.dat`, and a solution a `.sln`.

use std::error::Error;

use qsolve::model::{Model, Reading};

use super::{LARGEST_N, Matrix, Qap};

/// After N, a first line may give a lower bound and the best known cost.
const LONGEST_HEADER: usize = 3;
const SHOWN_A_LINE: usize = 16;

/// N, and then the matrices A and B, with their rows broken anywhere. A known cost may stand after N,
/// or alone on the last line. Matrices with a row on each line need no N.
pub(super) fn read_instance(text: &str) -> Result<Qap, Box<dyn Error>> {
    let mut rows = qsolve::read_numbers(text)?;
    let first_line = rows.first().ok_or("there are no numbers: a QAPLIB file begins with N")?.len();
    if rows.len() == 2 * first_line
        && first_line > 1
        && rows.iter().all(|row| row.len() == first_line)
    {
        rows.insert(0, vec![first_line as f64]);
    }
    let (numbers, size) = (rows.concat(), rows[0].first().copied().unwrap_or(0.0));
    if !(1.0..=LARGEST_N as f64).contains(&size) || size.fract() != 0.0 {
        return Err(format!("N is {size}, and must be 1 to {LARGEST_N}").into());
    }
    let is_header = rows[0].len() <= LONGEST_HEADER && rows.len() > 1;
    let (n, entries) = (size as usize, &numbers[if is_header { rows[0].len() } else { 1 }..]);
    let (found, needed) = (entries.len(), 2 * n * n);
    let ends_with_cost =
        matches!(&rows[..], [_, second, .., last] if last.len() == 1 && second.len() > 1);
    if found != needed && (found != needed + 1 || !ends_with_cost) {
        let cause =
            format!("two matrices with N = {n} have {needed} entries, but there are {found}");
        let tip = if found == n { "; is this a solution, and not an instance?" } else { "" };
        return Err(format!("{cause}{tip}").into());
    }
    let matrix = |entries: &[f64]| -> Matrix { entries.chunks(n).map(<[f64]>::to_vec).collect() };
    Qap::new(matrix(&entries[..n * n]), matrix(&entries[n * n..needed]), Matrix::new())
}

/// N, the cost, and the ordering, which counts from 1. Some files leave N out.
pub(super) fn read_solution(qap: &Qap, text: &str) -> Result<Option<Reading>, Box<dyn Error>> {
    // Brackets belong to a plain list, and so does any text that is not all numbers.
    let rows = qsolve::read_numbers(text).ok().filter(|_| !text.contains(['[', '(', '{']));
    let Some(rows @ [first_line, ..]) = rows.as_deref() else { return Ok(None) };
    let (n, numbers) = (qap.size() as f64, rows.concat());
    let has_header = n > 2.0 && matches!(first_line[..], [size, stated] if size == n && stated > n);
    match numbers[..] {
        _ if numbers.len() == qap.size() || first_line.len() == qap.size() && n > 2.0 => Ok(None),
        [size, stated, ref list @ ..] if has_header || size == list.len() as f64 && size > 0.0 => {
            if size != n {
                Err(format!("this is a solution for N = {size}, but the instance has N = {n}")
                    .into())
            } else if list.len() != qap.size() {
                Err(format!("N is {n}, but {} numbers follow the cost", list.len()).into())
            } else {
                read_ordering(qap, list, stated).map(Some)
            }
        }
        // A lower number is the size of a plain list, or their count.
        [stated, ref list @ ..]
            if first_line.len() == 1 && list.len() == qap.size() && stated.abs() > n =>
        {
            read_ordering(qap, list, stated).map(Some)
        }
        _ => Ok(None),
    }
}

fn read_ordering(qap: &Qap, list: &[f64], stated: f64) -> Result<Reading, Box<dyn Error>> {
    let (n, first) = (list.len() as f64, f64::from(!list.contains(&0.0)));
    if let Some(stray) =
        list.iter().find(|it| !(first..first + n).contains(it) || it.fract() != 0.0)
    {
        return Err(format!("{stray} is not one of {first} to {}", first + n - 1.0).into());
    }
    let mut reading = Reading::new(list.iter().map(|value| (value - first) as u32).collect());
    if first == 0.0 {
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
    // A real cost may have been rounded when it was printed.
    let decimals = stated.to_string().split_once('.').map_or(0, |(_, digits)| digits.len());
    let is_stated = |cost: f64| {
        format!("{cost:.decimals$}").parse() == Ok(stated)
            || decimals > 0 && (cost / stated - 1.0).abs() < 1e-11
    };
    if !is_stated(cost) && is_stated(inverse_cost) {
        reading.order = inverse;
        reading.notes.push(format!(
            "the ordering costs {cost}, and its inverse the stated {stated}, so the inverse is taken"
        ));
    } else if !is_stated(cost) {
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
