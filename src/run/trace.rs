//! Lays out the lines of a trace, so that a terminal of 80 columns breaks no state in two.

use std::fmt::Display;

/// This leaves room for the number of an entrant in a race.
const WIDTH: usize = 74;
const CONTINUATION: &str = "    ";

/// A longer list of values is left out of a trace.
pub(crate) const LONGEST_LIST: usize = 32;
/// A list up to this length has room for spaces.
const LONGEST_SPACED_LIST: usize = 12;

/// A line that is too long is continued, with an indent, between phrases, rather than within one.
pub(crate) struct TraceLine {
    text: String,
    column: usize,
}

impl TraceLine {
    pub(crate) fn new(opening: impl Display) -> Self {
        let text = opening.to_string();
        Self { column: text.len(), text }
    }

    /// Adds a space and a phrase. Only one that no line can hold is broken: before a remark in
    /// brackets if that is enough, and otherwise after a `/` or a `,`.
    pub(crate) fn add_phrase(mut self, phrase: impl Display) -> Self {
        let phrase = phrase.to_string();
        if CONTINUATION.len() + phrase.len() <= WIDTH {
            self.push(" ", &phrase);
        } else if let Some((subject, remark)) = phrase.split_once(" (") {
            self = self.add_phrase(subject).add_phrase(format_args!("({remark}"));
        } else {
            self.column = WIDTH;
            for (index, piece) in phrase.split_inclusive(['/', ',']).enumerate() {
                self.push(if index == 0 { " " } else { "" }, piece);
            }
        }
        self
    }

    /// Adds phrases with commas between them.
    pub(crate) fn add_list(mut self, items: impl IntoIterator<Item = impl Display>) -> Self {
        let mut items = items.into_iter().peekable();
        while let Some(item) = items.next() {
            let comma = if items.peek().is_some() { "," } else { "" };
            self = self.add_phrase(format_args!("{item}{comma}"));
        }
        self
    }

    /// Adds a state of a local search, unless it is too long, and its cost.
    pub(crate) fn add_state(self, values: &[u32], cost: f64) -> Self {
        let comma = if values.len() <= LONGEST_SPACED_LIST { ", " } else { "," };
        let list =
            (values.len() <= LONGEST_LIST).then(|| format!("{values:?}").replace(", ", comma));
        self.add_list(list.into_iter().chain([format!("cost {cost}")]))
    }

    pub(crate) fn finish(self) -> String {
        self.text
    }

    fn push(&mut self, mut gap: &str, piece: &str) {
        if self.column + gap.len() + piece.len() > WIDTH {
            self.text.push('\n');
            (gap, self.column) = (CONTINUATION, 0);
        }
        self.text.extend([gap, piece]);
        self.column += gap.len() + piece.len();
    }
}
