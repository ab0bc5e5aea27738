//! Where a `#` begins a comment.

/// These look like comments, but stand where a value was lost, and must not vanish with it.
const SPREADSHEET_ERRORS: [&str; 7] = ["N/A", "DIV/0!", "REF!", "VALUE!", "NAME?", "NUM!", "NULL!"];

/// The spreadsheet error, such as `#N/A`, that this text after a `#` begins with.
pub(crate) fn spreadsheet_error(after_hash: &str) -> Option<String> {
    let error = SPREADSHEET_ERRORS.iter().find(|error| after_hash.starts_with(**error));
    error.map(|error| format!("#{error}"))
}

/// A line without its comment.
pub(crate) fn uncommented(line: &str) -> &str {
    match memchr::memchr(b'#', line.as_bytes()) {
        Some(at) if spreadsheet_error(&line[at + 1..]).is_none() => &line[..at],
        _ => line,
    }
}
