//! Numbers as spreadsheets save them, with any decimal mark and any separator of thousands.
//!
//! `7,542` may be two numbers. Another number with a fraction shows which is meant.

use crate::notation::parse_whole;

/// Separators of thousands that, unlike a point or a comma, are never a decimal mark.
const SEPARATORS: [char; 7] = [' ', '\u{a0}', '\u{2009}', '\u{202f}', '\'', '’', '_'];

const AMBIGUOUS: &str = "a clear number: its mark could part thousands or begin a fraction";

/// A point or a comma.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DecimalMark(char);

impl DecimalMark {
    pub(super) const POINT: Self = Self('.');

    /// The mark that a number shows, if it can be read in one way only.
    pub(super) fn shown_by(number: &str) -> Option<Self> {
        let last = Self::of(number).filter(|_| real(number, None).is_ok())?;
        // Only a separator of thousands comes twice.
        let other = Self(if last == Self::POINT { ',' } else { '.' });
        Some(if number.matches(last.0).count() > 1 { other } else { last })
    }

    pub(crate) fn of(fractional: &str) -> Option<Self> {
        fractional.chars().rfind(|mark| matches!(mark, '.' | ',')).map(Self)
    }
}

/// Reads `12`, `12.0`, `1,2E+01` or `1,200`; or says what was expected.
pub(crate) fn whole(text: &str, mark: Option<DecimalMark>) -> Result<u64, &'static str> {
    if let Ok(number) = text.parse() {
        return Ok(number);
    }
    let (digits, last_group) = text.rsplit_once([',', '.']).unwrap_or((text, ""));
    if last_group == "000" && !digits.contains([',', '.']) && mark == DecimalMark::of(text) {
        // qsolve gives a whole number no fraction, so this may be thousands all the same.
        return Err(AMBIGUOUS);
    }
    let plain = plain(text, mark)?;
    let number = match plain.split_once('.') {
        Some((whole, fraction)) if fraction.bytes().all(|digit| digit == b'0') => whole,
        _ => &plain,
    };
    // JavaScript rounds the largest seeds up to 2^64.
    let rounded_up = || (number.parse() == Ok(u64::MAX as f64)).then_some(u64::MAX);
    parse_whole(number).or_else(rounded_up).ok_or("a whole number")
}

pub(crate) fn real(text: &str, mark: Option<DecimalMark>) -> Result<f64, &'static str> {
    plain(text, mark)?.parse().ok().filter(|real: &f64| real.is_finite()).ok_or("a number")
}

pub(super) fn is_number(text: &str) -> bool {
    real(text, Some(DecimalMark::POINT)).is_ok()
}

/// Whether a number is like `7,542` or `7.542`.
pub(super) fn is_ambiguous(text: &str) -> bool {
    text.len() > 4
        && text.len() < 9
        && text.contains(['.', ','])
        && plain(text, None) == Err(AMBIGUOUS)
}

/// The number without separators, and with a point as its decimal mark.
fn plain(text: &str, mark: Option<DecimalMark>) -> Result<String, &'static str> {
    let is_mark = |character: char| matches!(character, '.' | ',');
    let is_separator = |character: char| is_mark(character) || SEPARATORS.contains(&character);
    let unseparated = |digits: &str| digits.replace(is_separator, "");
    let is_grouped = |digits: &str| {
        let mut groups = digits.trim_start_matches(['-', '+']).split(is_separator);
        let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
        let may_lead = |group: &str| (1..=3).contains(&group.len()) && !group.starts_with('0');
        groups.next().is_some_and(may_lead)
            && groups.all(|group| group.len() == 3 && is_digits(group))
    };
    let (whole, fraction) = match DecimalMark::of(text) {
        None => (text, None),
        Some(last) => {
            let (before, after) = text.rsplit_once(last.0).unwrap_or((text, ""));
            let may_part_thousands = is_grouped(text) && !before.contains(is_separator);
            if may_part_thousands && mark.is_none() {
                return Err(AMBIGUOUS);
            } else if before.contains(last.0) || may_part_thousands && mark != Some(last) {
                (text, None)
            } else {
                (before, Some(after))
            }
        }
    };
    if whole.contains(is_separator) && !is_grouped(whole) {
        return Err("a number");
    }
    Ok(unseparated(whole) + &fraction.map_or(String::new(), |digits| format!(".{digits}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    const POINT: Option<DecimalMark> = Some(DecimalMark('.'));
    const COMMA: Option<DecimalMark> = Some(DecimalMark(','));

    #[test]
    fn clear_numbers_are_read_whatever_the_row_uses() {
        for mark in [POINT, COMMA, None] {
            for text in ["1,234,000", "1.234.000", "1 234 000", "1'234'000", "1.234.000,00"] {
                assert_eq!(whole(text, mark), Ok(1_234_000), "{text}");
            }
            assert_eq!(whole("1,234E+06", mark), Ok(1_234_000));
            assert_eq!(real("-1,234.5", mark), Ok(-1234.5));
            assert_eq!(real("0,125", mark), Ok(0.125));
            assert!(real("1,23,4", mark).is_err() && whole("1.5", mark).is_err());
        }
    }

    #[test]
    fn the_row_decides_between_thousands_and_a_fraction() {
        assert_eq!(real("7,542", POINT), Ok(7542.0));
        assert_eq!(real("7,542", COMMA), Ok(7.542));
        assert_eq!(real("7,542", None), Err(AMBIGUOUS));
        assert_eq!(whole("12,000", POINT), Ok(12_000));
        assert_eq!(whole("12.000", POINT), Err(AMBIGUOUS));
    }
}
