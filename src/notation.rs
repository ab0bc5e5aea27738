//! Numbers, durations and names as people type and read them.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::time::Duration;

use crate::{Error, aliases};

/// Reads `1000000`, `1_000_000`, `1,000,000`, `1e6`, `1M` or `2.5k`, exactly.
pub(crate) fn parse_whole(text: &str) -> Option<u64> {
    let text = text.trim().to_ascii_lowercase().replace('_', "");
    let (number, exponent) = match text.split_once('e') {
        Some((number, exponent)) => (number, exponent.parse::<u32>().ok()?),
        None => [('k', 3), ('m', 6), ('g', 9), ('b', 9)]
            .into_iter()
            .find_map(|(suffix, exponent)| Some((text.strip_suffix(suffix)?, exponent)))
            .unwrap_or((&text, 0)),
    };
    // Without an exponent "1.000" might be one or a thousand, so it is neither.
    let (whole, fraction) = match number.split_once('.') {
        Some(_) if exponent == 0 => return None,
        Some((whole, fraction)) => (whole, fraction.trim_end_matches('0')),
        None => (number, ""),
    };
    let mut groups = whole.split(',');
    let leading = groups.next()?;
    let may_lead = (1..=3).contains(&leading.len()) && !leading.starts_with('0');
    if !groups.all(|group| group.len() == 3 && may_lead) {
        return None;
    }
    let digits: u64 = format!("{}{fraction}", whole.replace(',', "")).parse().ok()?;
    digits.checked_mul(10_u64.checked_pow(exponent.checked_sub(fraction.len() as u32)?)?)
}

/// As [`parse_whole`], with a message that gives the range.
pub(crate) fn parse_whole_in(text: &str, range: RangeInclusive<u64>) -> Result<u64, String> {
    parse_whole(text).filter(|value| range.contains(value)).ok_or_else(|| {
        let (least, most) = (Grouped(*range.start()), Grouped(*range.end()));
        format!("expected a whole number from {least} to {most}")
    })
}

/// Reads a cost: a whole number in any of its spellings, or a decimal one.
pub(crate) fn parse_cost(text: &str) -> Result<f64, String> {
    let real = || text.trim().parse().ok().filter(|cost: &f64| cost.is_finite());
    let cost = real().or_else(|| parse_whole(text).map(|whole| whole as f64));
    cost.ok_or_else(|| "expected a number, such as 7542 or 0.5".to_owned())
}

/// Splits `1.5s` into a positive number and its unit in lower case.
fn quantity(text: &str) -> Option<(f64, String)> {
    let number = text.trim().trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let unit = text.trim()[number.len()..].to_ascii_lowercase();
    number.trim().parse().ok().filter(|number| *number > 0.0).map(|number| (number, unit))
}

/// Reads `30`, `1.5s`, `200ms`, `5m`, `2h` or `1d`. The least it gives is a nanosecond.
pub(crate) fn parse_duration(text: &str) -> Result<Duration, String> {
    let seconds = quantity(text).and_then(|(number, unit)| match unit.as_str() {
        "us" => Some(number / 1e6),
        "ms" => Some(number / 1e3),
        "" | "s" | "sec" => Some(number),
        "m" | "min" => Some(number * 60.0),
        "h" => Some(number * 3600.0),
        "d" => Some(number * 86_400.0),
        _ => None,
    });
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .map(|time| time.max(Duration::from_nanos(1)))
        .ok_or_else(|| "expected a time above zero, such as 30, 1.5s, 200ms or 5m".to_owned())
}

/// Reads `1000000`, `500M`, `1.5GB` or `2GiB` as bytes. The least it gives is one.
pub(crate) fn parse_bytes(text: &str) -> Result<u64, String> {
    let bytes = quantity(text).and_then(|(number, unit)| {
        let unit = unit.strip_suffix('b').unwrap_or(&unit);
        let (prefix, base) = unit.strip_suffix('i').map_or((unit, 1000_f64), |p| (p, 1024.0));
        let power = ["", "k", "m", "g", "t"].iter().position(|known| *known == prefix)?;
        Some((number * base.powi(power as i32)).max(1.0) as u64)
    });
    bytes.ok_or_else(|| "expected a size above zero, such as 500M or 2GiB".to_owned())
}

/// The one of `choices` that `typed` names, in any spelling or under an alias.
pub(crate) fn by_name<'a, T>(
    kind: &'static str,
    typed: &str,
    choices: &'a [T],
    name: impl Fn(&T) -> &'static str,
) -> Result<&'a T, Error> {
    let names: Vec<_> = choices.iter().map(&name).collect();
    let meant = aliases::resolve(typed.trim(), &names);
    let choice = choices.iter().find(|choice| Some(name(choice)) == meant);
    choice.ok_or_else(|| Error::Unknown { kind, name: typed.trim().to_owned(), known: names })
}

/// Says that `typed` is no known `kind` of thing, and which name was meant if that is plain.
pub(crate) fn unknown(kind: &str, typed: &str, known: &[&str]) -> String {
    let (guess, typed, choices) = (aliases::nearest(typed, known), Quoted(typed), known.join(", "));
    match guess {
        Some(guess) => {
            format!("unknown {kind} {typed}; did you mean '{guess}'? The choices are {choices}")
        }
        None if known.is_empty() => {
            format!("unknown {kind} {typed}; there are none to choose from")
        }
        None => format!("unknown {kind} {typed}; the choices are {choices}"),
    }
}

/// A piece of a user's text in a message: short, and harmless to a terminal.
pub(crate) struct Quoted<'a>(pub &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let visible = |c: char| match c {
            _ if c.is_whitespace() => ' ',
            _ if c.is_control() => char::REPLACEMENT_CHARACTER,
            _ => c,
        };
        let shown: String = self.0.chars().take(40).map(visible).collect();
        write!(f, "'{shown}{}'", if self.0.chars().nth(40).is_some() { "..." } else { "" })
    }
}

/// A count with commas between its thousands.
pub(crate) struct Grouped(pub u64);

impl Display for Grouped {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            0..1000 => f.pad(&self.0.to_string()),
            count => f.pad(&format!("{},{:03}", Grouped(count / 1000), count % 1000)),
        }
    }
}

/// A cost: grouped if it is whole, and otherwise to about ten digits.
pub(crate) struct Amount(pub f64);

impl Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (sign, size) = (if self.0 < 0.0 { "-" } else { "" }, self.0.abs());
        if size.fract() == 0.0 && size < 1e19 {
            return f.pad(&format!("{sign}{}", Grouped(size as u64)));
        }
        let rounded: f64 = format!("{:.9e}", self.0).parse().unwrap_or(self.0);
        f.pad(&rounded.to_string())
    }
}

/// A count and its noun, which takes an `s` where it should.
pub(crate) struct Counted(pub u64, pub &'static str);

impl Display for Counted {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}{}", Grouped(self.0), self.1, if self.0 == 1 { "" } else { "s" })
    }
}

/// Names in a sentence: "a", "a and b", "a, b and c", or three of many and how many more.
pub(crate) fn listed(names: impl IntoIterator<Item = impl Display>) -> String {
    let mut names: Vec<String> = names.into_iter().map(|name| name.to_string()).collect();
    if names.len() > 4 {
        let more = Counted(names.len() as u64 - 3, "other").to_string();
        names.splice(3.., [more]);
    }
    match names.split_last() {
        Some((last, before)) if !before.is_empty() => format!("{} and {last}", before.join(", ")),
        _ => names.concat(),
    }
}

/// An amount of memory, exactly and at a glance.
pub(crate) struct Bytes(pub u64);

impl Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (scale, unit) = if self.0 < 1_000_000_000 { (1e6, "MB") } else { (1e9, "GB") };
        write!(f, "{} bytes ({:.1} {unit})", Grouped(self.0), self.0 as f64 / scale)
    }
}

/// A number of about 1 to 1000 to three significant digits, without zeros after its point.
pub(crate) fn three_digits(value: f64) -> String {
    let digits = match value {
        ..10.0 => format!("{value:.2}"),
        ..100.0 => format!("{value:.1}"),
        _ => return format!("{value:.0}"),
    };
    digits.trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// A time in seconds, in the unit that suits it once it is rounded.
pub(crate) struct Seconds(pub f64);

impl Display for Seconds {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&match self.0 {
            ..0.9995e-3 => format!("{} µs", three_digits(self.0 * 1e6)),
            ..0.9995 => format!("{} ms", three_digits(self.0 * 1e3)),
            ..999.5 => format!("{} s", three_digits(self.0)),
            ..1e15 => format!("{} s", Grouped(self.0.round() as u64)),
            _ => format!("{:.2e} s", self.0),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_million_is_a_million() {
        for text in ["1000000", "1_000_000", "1,000,000", "1e6", "1E+6", "1M", "1000k", "0.001G"] {
            assert_eq!(parse_whole(text), Some(1_000_000), "{text}");
        }
        assert_eq!(parse_whole("18446744073709551615"), Some(u64::MAX));
    }

    #[test]
    fn doubtful_numbers_are_refused() {
        for text in
            ["", "-4", "8.5", "1.000", "1,5", "1000,000", ",100", "0,100", "1.25e1", "1e30", "nan"]
        {
            assert_eq!(parse_whole(text), None, "{text}");
        }
    }

    #[test]
    fn durations_and_sizes_take_units() {
        assert_eq!(parse_duration("200ms"), Ok(Duration::from_millis(200)));
        assert_eq!(parse_duration("5m"), Ok(Duration::from_secs(300)));
        assert_eq!(parse_duration("1.5"), Ok(Duration::from_millis(1500)));
        for text in ["0", "-1", "nan", "inf", "1e99", "3 weeks"] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
        assert_eq!(parse_bytes("1.5GB"), Ok(1_500_000_000));
        assert_eq!(parse_bytes("2KiB"), Ok(2048));
    }

    #[test]
    fn a_tiny_duration_or_size_stays_above_zero() {
        assert_eq!(parse_duration("1e-12"), Ok(Duration::from_nanos(1)));
        assert_eq!(parse_bytes("0.5"), Ok(1));
    }

    #[test]
    fn a_time_takes_its_unit_after_rounding() {
        let times = [43.54e-6, 0.000_999_96, 0.1244, 0.999_96, 10.0, 3600.4];
        let shown = times.map(|time| Seconds(time).to_string());
        assert_eq!(shown, ["43.5 µs", "1 ms", "124 ms", "1 s", "10 s", "3,600 s"]);
    }

    #[test]
    fn counts_are_grouped_by_thousands() {
        assert_eq!(Grouped(4_000_050_001).to_string(), "4,000,050,001");
    }
}
