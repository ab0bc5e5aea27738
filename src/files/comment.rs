//! Where a `#` begins a comment.

/// These look like comments, but stand where a value was lost, and must not vanish with it.
const SPREADSHEET_ERRORS: [&str; 7] =
    ["#N/A", "#DIV/0!", "#REF!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!"];

pub(crate) fn is_spreadsheet_error(text: &str) -> bool {
    SPREADSHEET_ERRORS.iter().any(|error| text.starts_with(error))
}

/// A line without its comment. The `#` of `Solution #1:` begins none.
pub(crate) fn uncommented(line: &str) -> &str {
    let Some(at) = memchr::memchr(b'#', line.as_bytes()) else { return line };
    let (text, comment) = line.split_at(at);
    let is_number = text.trim_end().ends_with(char::is_alphabetic)
        && comment[1..].starts_with(|next: char| next.is_ascii_digit());
    if is_number || is_spreadsheet_error(comment) { line } else { text }
}
