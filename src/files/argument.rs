//! An argument on the command line that is a file, `-`, or the text itself.

use std::io::Cursor;
use std::path::Path;

use super::Source;
use crate::Result;
use crate::notation::Quoted;

impl Source {
    pub(crate) fn argument(argument: &str) -> Result<Self> {
        if Self::looks_like_path(argument) {
            Self::open(Path::new(argument))
        } else {
            Self::new(Quoted(argument), Cursor::new(argument.to_owned()))
        }
    }

    /// Whether an argument is `-`, names a file, or was surely meant to.
    pub(crate) fn looks_like_path(argument: &str) -> bool {
        // A Q after the last dot shows a drawn board, in which dots are free squares.
        let is_letter = |c: char| c.is_ascii_alphabetic() && !matches!(c, 'q' | 'Q');
        let path = Path::new(argument);
        let ending = path.extension().and_then(|ending| ending.to_str()).unwrap_or_default();
        let has_extension = ending.len() > 2 && ending.chars().all(is_letter);
        argument == "-" || has_extension || is_path_with_word(argument) || path.exists()
    }
}

/// Such as `data/korf100` or `a.in`. Boards have slashes and dots too, but no word between them.
fn is_path_with_word(argument: &str) -> bool {
    let separators = ['/', '\\', '.'];
    let suits_path = |c: char| c.is_alphanumeric() || separators.contains(&c) || "_-~".contains(c);
    let draws_no_square = |c: char| c.is_alphabetic() && !"QqGgXxOo".contains(c);
    let mut letters = argument.split(|c: char| !c.is_alphabetic());
    argument.contains(separators)
        && argument.chars().all(suits_path)
        && letters.any(|word| word.matches(draws_no_square).count() > 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_file_is_told_from_a_board() {
        for name in ["missing.txt", "missing.in", "a.in", "data/korf100", "../results/run1"] {
            assert!(Source::looks_like_path(name), "{name}");
        }
        for board in ["867/254/3_1", "1,2/3,None", ".Q../...Q", "oQxx/xxoQ", "1Q2/3Q", "1.0e0"] {
            assert!(!Source::looks_like_path(board), "{board}");
        }
    }
}
