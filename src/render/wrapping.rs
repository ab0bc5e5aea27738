//! Sentences that fit a terminal, with no number broken in two.

use std::borrow::Cow;
use std::io;

use textwrap::core::{Word, display_width};
use textwrap::{Options, WordSeparator, WordSplitter};

/// A sentence or several, wrapped to fit the terminal.
pub(crate) fn paragraph(text: &str) -> String {
    wrap(text, terminal_width()).join("\n")
}

/// Phrases with commas between them, wrapped so that a number stays with its noun.
pub(crate) fn comma_list(phrases: &[String]) -> String {
    let (text, width) = (phrases.join(", "), terminal_width());
    let options = Options::new(width)
        .word_separator(WordSeparator::Custom(|text| {
            Box::new(text.split_inclusive(", ").map(Word::from))
        }))
        .word_splitter(WordSplitter::NoHyphenation)
        .break_words(false);
    let lines = textwrap::wrap(&text, options);
    Vec::from_iter(lines.iter().flat_map(|line| wrap(line, width))).join("\n")
}

/// Wraps a message for standard error at its spaces alone, so that a path in it stays whole.
pub(crate) fn message(text: &str) -> Cow<'_, str> {
    let Some(width) = terminal_size::terminal_size_of(io::stderr()) else { return text.into() };
    let options = Options::new(asked_width().unwrap_or(width.0.0.into()));
    textwrap::fill(text, options.break_words(false).word_splitter(WordSplitter::NoHyphenation))
        .into()
}

/// `COLUMNS`, or else the width of standard output. A file or a pipe takes lines of any length.
pub(crate) fn terminal_width() -> usize {
    let measured = || terminal_size::terminal_size_of(io::stdout()).map(|size| size.0.0.into());
    asked_width().or_else(measured).unwrap_or(usize::MAX)
}

fn asked_width() -> Option<usize> {
    std::env::var("COLUMNS").ok()?.trim().parse().ok().filter(|&width| width > 0)
}

/// Every line keeps the indent of the first.
pub(super) fn wrap(text: &str, width: usize) -> Vec<Cow<'_, str>> {
    if display_width(text) <= width {
        return vec![text.into()];
    }
    let body = text.trim_start();
    let indent = &text[..text.len() - body.len()];
    let options = Options::new(width)
        .initial_indent(indent)
        .subsequent_indent(indent)
        .word_separator(WordSeparator::Custom(words))
        .word_splitter(WordSplitter::NoHyphenation);
    textwrap::wrap(body, options)
}

/// A line may break at a space, and within a path or a strategy's keys, but not within a number.
fn words(text: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    let mut words = Vec::new();
    let mut start = 0;
    for (index, mark) in text.match_indices([' ', ',', ':', '/']) {
        let (end, rest) = (index + 1, &text[index + 1..]);
        if !rest.starts_with(|next: char| next == ' ' || (mark != " " && next.is_ascii_digit())) {
            words.push(Word::from(&text[start..end]));
            start = end;
        }
    }
    words.push(Word::from(&text[start..]));
    Box::new(words.into_iter())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapped_text_keeps_its_indent_and_its_numbers() {
        assert_eq!(wrap("  up to 1,000,000 steps", 13), ["  up to", "  1,000,000", "  steps"]);
    }
}
