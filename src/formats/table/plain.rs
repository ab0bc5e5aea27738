//! The bulk of a large file: plain numbers, taken straight from its bytes on all threads.
//!
//! What is plainly of one layout is taken, and the rest is left to the general reader.

use super::cell::{self, Cell};
use super::lines::Lines;
use crate::Result;
use crate::machine::{each_in_parallel, memory};

/// The text that one thread takes at a time.
const PIECE: usize = 1 << 18;
const MOST_PIECES: usize = 64;

#[derive(Clone, Copy)]
pub(super) enum Layout {
    /// Whole lines of so many numbers, with this byte between each two.
    Rows { width: usize, separator: u8 },
    /// Numbers with spaces or a comma between them. The last is left, as it may be cut short.
    Run { crosses_lines: bool },
}

impl Layout {
    pub(super) fn take_all(self, lines: &mut Lines, cells: &mut Vec<Cell>) -> Result<()> {
        if number(lines.ahead()?.trim_ascii_start(), 0).is_none() {
            return Ok(());
        }
        let mut pieces = vec![(Vec::new(), 0)];
        loop {
            let text = lines.ahead()?;
            let starts = Vec::from_iter(
                (0..=pieces.len()).map(|index| self.start_from(text, index * PIECE)),
            );
            each_in_parallel(&mut pieces, &|index, (kept, taken)| {
                // Its own list, since those of the pieces share a line of cache.
                let mut cells = std::mem::take(kept);
                cells.clear();
                // A run must see the first digit after its last separator.
                let end = text.len().min(starts[index + 1] + 1);
                *taken = starts[index] + self.take(&text[starts[index]..end], &mut cells);
                *kept = cells;
            });
            let mut end = 0;
            for ((more, taken), &start) in pieces.iter().zip(&starts) {
                if start == end {
                    memory::extend(cells, more)?;
                    end = *taken;
                }
            }
            let is_long = end > text.len() / 2;
            lines.skip(end);
            if !is_long {
                return Ok(());
            }
            pieces.resize(
                MOST_PIECES.min(if lines.threads > 1 { 2 * lines.threads } else { 1 }),
                (Vec::new(), 0),
            );
            lines.read_more(pieces.len() * PIECE)?;
        }
    }

    /// The first place from `at` on where a row or a number begins.
    fn start_from(self, text: &[u8], at: usize) -> usize {
        let begins = |&at: &usize| match self {
            _ if at == 0 => true,
            Self::Rows { .. } => text[at - 1] == b'\n',
            Self::Run { .. } => text[at].is_ascii_digit() && b", \n".contains(&text[at - 1]),
        };
        (at..text.len()).find(begins).unwrap_or(text.len())
    }

    /// Says how many bytes it took.
    fn take(self, text: &[u8], cells: &mut Vec<Cell>) -> usize {
        match self {
            Self::Rows { width, separator } => rows(text, width, separator, cells),
            Self::Run { crosses_lines } => run(text, crosses_lines, cells),
        }
    }
}

fn rows(text: &[u8], width: usize, separator: u8, cells: &mut Vec<Cell>) -> usize {
    let (mut taken, mut at, mut column) = (0, 0, 0);
    while let Some((cell, end)) =
        number(text, at).or_else(|| number(text, after_spaces(text, at, false)))
    {
        let is_last = column + 1 == width;
        if text.get(end) != Some(if is_last { &b'\n' } else { &separator }) {
            break;
        }
        cells.push(cell);
        at = end + 1;
        (taken, column) = if is_last { (at, 0) } else { (taken, column + 1) };
    }
    cells.truncate(cells.len() - column);
    taken
}

fn run(text: &[u8], crosses_lines: bool, cells: &mut Vec<Cell>) -> usize {
    let (mut taken, mut at) = (0, after_spaces(text, 0, crosses_lines));
    while let Some((cell, end)) = number(text, at) {
        at = after_spaces(text, end + usize::from(text.get(end) == Some(&b',')), crosses_lines);
        if at == end || !text.get(at).is_some_and(u8::is_ascii_digit) {
            break;
        }
        cells.push(cell);
        taken = at;
    }
    taken
}

#[inline(always)]
fn after_spaces(text: &[u8], mut at: usize, crosses_lines: bool) -> usize {
    while text.get(at).is_some_and(|&byte| byte == b' ' || byte == b'\n' && crosses_lines) {
        at += 1;
    }
    at
}

/// The number at `at`, and where it ends. Up to eight digits are read as one word.
#[inline(always)]
fn number(text: &[u8], at: usize) -> Option<(Cell, usize)> {
    const BYTES: u64 = u64::MAX / 255;
    let Some(bytes) = text.get(at..).and_then(<[u8]>::first_chunk::<9>) else {
        return any_number(text, at);
    };
    let digits = u64::from_le_bytes(*bytes.first_chunk()?) ^ (u64::from(b'0') * BYTES);
    let others = (((digits & (0x7f * BYTES)) + 0x76 * BYTES) | digits) & (0x80 * BYTES);
    let length = others.trailing_zeros() as usize / 8;
    if length == 0 || bytes[0] == b'0' || matches!(bytes[length], b'.' | b'0'..=b'9') {
        return any_number(text, at);
    }
    let digits = digits << (64 - 8 * length);
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    Some(((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as Cell, at + length))
}

/// The plain twin of [`number`], which also takes NumPy's `4.0e+00`.
fn any_number(text: &[u8], at: usize) -> Option<(Cell, usize)> {
    let text = text.get(at..).filter(|text| text.first().is_some_and(u8::is_ascii_digit))?;
    let length =
        text.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'e' | b'+')).count();
    Some((cell::of_text(str::from_utf8(&text[..length]).ok()?)?, at + length))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::seeds;

    #[test]
    fn a_word_of_digits_is_read_as_they_are_one_by_one() {
        let mut random = seeds::generator(1);
        for _ in 0..20_000 {
            let digits = (random.next_u64() >> random.below(64)).to_string();
            let text =
                format!("{digits}{}12345678", [",", "\n", ".0 ", ".5,", "]", "é"][random.below(6)]);
            assert_eq!(number(text.as_bytes(), 0), any_number(text.as_bytes(), 0), "{text}");
        }
    }
}
