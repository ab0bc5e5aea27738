//! Tells titles and statistics from data in a spelling that nobody recognised.

use super::tokens::{Kind, Token};

/// So many values with no word between them could be an answer.
const SHORTEST_ANSWER: usize = 4;

/// Prose has hardly more values than words, and never an answer's worth of them in a row.
pub(super) fn is_prose(tokens: &[Token]) -> bool {
    let is_symbol = |token: &Token| !token.text.contains(char::is_numeric);
    // Dots and dashes are values only beside a mark that is no punctuation, such as `Q`.
    let is_drawing = tokens.iter().any(|token| {
        let has_piece = token.text.contains(|it: char| "Qq".contains(it) || !it.is_ascii());
        token.kind == Kind::Value && is_symbol(token) && has_piece
    });
    let (mut values, mut words, mut run, mut previous) = (0, 0, 0, "");
    for token in tokens {
        // The 234 of 1,234 and the 30 of 12:30 are parts of one number.
        let goes_on = matches!((previous, token.text.len()), (",", 3) | (":", 2));
        let count = match token.kind {
            Kind::Value if is_symbol(token) => usize::from(is_drawing) * drawn_length(token),
            Kind::Value if token.text.contains(char::is_alphabetic) => 1,
            Kind::Value => usize::from(!goes_on && token.whole().is_some()),
            Kind::Sign if is_joined_pair(token.text) => 2,
            Kind::Word | Kind::Sign if token.text.contains(char::is_alphabetic) => {
                (words, run) = (words + 1, 0);
                0
            }
            _ => 0,
        };
        (values, run, previous) = (values + count, run + count, token.text);
        if run >= SHORTEST_ANSWER {
            return false;
        }
    }
    values <= words + 1
}

/// `.Q..` is four values, and `None` is one.
fn drawn_length(token: &Token) -> usize {
    if token.text.chars().all(char::is_alphabetic) { 1 } else { token.text.chars().count() }
}

/// Such as Prolog's `1-4`.
fn is_joined_pair(word: &str) -> bool {
    let parts = word.split_once(|character: char| !character.is_ascii_digit());
    parts.is_some_and(|(first, second)| !first.is_empty() && second.parse::<u32>().is_ok())
}

/// Whether a line is a row of a table of statistics, such as that of a race: it has a name and ends
/// in a unit, and the line above it is set in columns too.
pub(super) fn is_tabulated(tokens: &[Token], above: &str) -> bool {
    let is_word =
        |token: Option<&Token>| token.is_some_and(|it| it.text.ends_with(char::is_alphabetic));
    let is_named = tokens.first().is_some_and(|first| first.kind == Kind::Word);
    is_named && is_word(tokens.last()) && above.split("  ").filter(|it| !it.is_empty()).count() > 3
}
