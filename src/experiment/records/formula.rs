//! Keeps a user's text from becoming a formula in a spreadsheet.

/// A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first.
const STARTS: [char; 11] = ['=', '+', '-', '@', '＝', '＋', '－', '＠', '\t', '\r', '\''];
/// A spreadsheet that expects one of these between cells starts a new cell there, quotes or not.
const SEPARATORS: [char; 2] = [';', '\t'];

/// Puts an apostrophe wherever a formula could begin.
pub(super) fn guarded(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for cell in text.split_inclusive(SEPARATORS) {
        safe.extend(could_run(cell).then_some('\''));
        safe.push_str(cell);
    }
    safe
}

pub(super) fn unguarded(text: &str) -> String {
    let cells = text.split_inclusive(SEPARATORS);
    cells
        .map(|cell| cell.strip_prefix('\'').filter(|rest| could_run(rest)).unwrap_or(cell))
        .collect()
}

fn could_run(cell: &str) -> bool {
    cell.trim_start_matches([' ', '"']).starts_with(STARTS)
}
