//! The verdict on queens that do not stand one in each column, as a drawing may have them.

use rustc_hash::FxHashMap;

use super::verify::FAULTS_NAMED;
use super::{Fault, Queens, Square, Verdict};

/// The verdict on sorted `squares`, in which each empty column is a broken constraint, and the
/// first few such columns.
pub(crate) fn verify(queens: &Queens, squares: &[Square]) -> (Verdict, Vec<u32>) {
    let (mut conflicts, mut faults) = (0, Vec::new());
    // For each line that is taken: the first queen on it, and how many there are.
    let mut lines = FxHashMap::<u64, (Square, u64)>::default();
    for &square in squares {
        let column = u64::MAX - u64::from(square.column);
        for line in queens.lines_through(square).into_iter().chain([column]) {
            let (first, count) = lines.entry(line).or_insert((square, 0));
            let attack = Fault::Attack(*first, square);
            if *count > 0 && faults.len() < FAULTS_NAMED && !faults.contains(&attack) {
                faults.push(attack);
            }
            conflicts += *count;
            *count += 1;
        }
    }
    let blocked = squares.iter().filter(|&&it| queens.is_blocked(it)).copied().map(Fault::Blocked);
    let missing = queens.given().iter().filter(|it| squares.binary_search(it).is_err());
    let broken = blocked.chain(missing.copied().map(Fault::Missing));
    let is_empty = |column: &u32| squares.binary_search_by_key(column, |it| it.column).is_err();
    let empty_columns = (0..queens.n() as u32).filter(is_empty);
    let violations = (broken.clone().count() + empty_columns.clone().count()) as u64;
    faults.extend(broken.take(FAULTS_NAMED));
    (Verdict { conflicts, violations, faults }, empty_columns.take(FAULTS_NAMED).collect())
}
