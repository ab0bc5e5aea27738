//! Numbers as a report shows them.

use crate::experiment::measure::{Criterion, Measure};
use crate::experiment::report::{Row, Section};
use crate::experiment::statistics::Estimate;
use crate::notation::{Grouped, Seconds, three_digits};

/// Stands for a number that the runs do not give.
pub(super) const UNKNOWN: &str = "-";

/// Three significant digits: 4.08, 19, 312, 1.23k, 45M.
pub(super) fn count(value: f64) -> String {
    let scales = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (scale, suffix) =
        scales.into_iter().find(|(scale, _)| value >= scale * 0.9995).unwrap_or((1.0, ""));
    format!("{}{suffix}", three_digits(value / scale))
}

pub(super) fn time(seconds: f64) -> String {
    Seconds(seconds).to_string()
}

pub(super) fn length(value: f64, measure: Measure) -> String {
    match measure {
        _ if !value.is_finite() => UNKNOWN.to_owned(),
        Measure::Seconds => time(value),
        _ => count(value),
    }
}

/// With its unit, which a time has anyway.
pub(super) fn length_in_words(value: f64, measure: Measure) -> String {
    match measure {
        Measure::Seconds => length(value, measure),
        _ => format!("{} {measure}", length(value, measure)),
    }
}

/// What a row is ranked by, in a few words.
pub(super) fn merit(section: &Section, row: &Row) -> String {
    match (section.criterion, row.at_budget.merit.figure.value) {
        (Criterion::Cost, f64::INFINITY) => "no cost".to_owned(),
        (Criterion::Cost, mean) => format!("mean cost {}", cost(mean)),
        (Criterion::Length(_), f64::INFINITY) => "none solved".to_owned(),
        (Criterion::Length(measure), ert) => format!("ERT {}", length_in_words(ert, measure)),
    }
}

/// Every digit of a whole cost, since rivals often differ in the last, and five of any other.
pub(super) fn cost(value: f64) -> String {
    let size = value.abs();
    let digits = match size {
        _ if !value.is_finite() => return UNKNOWN.to_owned(),
        0.0 => return "0".to_owned(),
        ..1e-4 | 1e15.. => format!("{size:.4e}"),
        ..1e3 => decimals(size, (4.0 - size.log10().floor()) as usize),
        ..1e4 if (size * 10.0).round() % 10.0 != 0.0 => {
            let tenths = (size * 10.0).round() as u64;
            format!("{}.{}", Grouped(tenths / 10), tenths % 10)
        }
        _ => Grouped(size.round() as u64).to_string(),
    };
    if value < 0.0 { format!("-{digits}") } else { digits }
}

/// Rounded to `most` decimals, without zeros at the end. `most` is not 0, or 10 would become 1.
fn decimals(value: f64, most: usize) -> String {
    format!("{value:.most$}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// Three significant digits of a number that may be far below one.
pub(super) fn small(value: f64) -> String {
    match value.abs() {
        0.0 => "0".to_owned(),
        ..1e-4 => format!("{value:.0e}"),
        size @ ..1.0 => decimals(value, (2.0 - size.log10().floor()) as usize),
        size => format!("{}{}", if value < 0.0 { "-" } else { "" }, count(size)),
    }
}

/// `19/20`.
pub(super) fn solved_of(successes: u64, runs: u64) -> String {
    format!("{}/{}", Grouped(successes), Grouped(runs))
}

/// A gap, which is in percent already.
pub(super) fn gap(percent: f64) -> String {
    format!("{}%", small(percent))
}

/// Rounded up, so that it never looks more significant than it is.
pub(super) fn p_value(p: f64) -> String {
    match p {
        ..0.001 => "<0.001".to_owned(),
        _ => decimals((p * 1000.0 - 1e-9).ceil() / 1000.0, 3),
    }
}

/// Two decimals, and no sign on a zero.
pub(super) fn exponent(power: f64) -> String {
    format!("{power:.2}").replace("-0.00", "0.00")
}

/// Only all is 100%, and only none is 0%.
pub(super) fn percent(share: f64) -> String {
    match share * 100.0 {
        exact @ (0.0 | 100.0) => format!("{exact}%"),
        ..0.05 => "<0.1%".to_owned(),
        99.95.. => ">99.9%".to_owned(),
        between => format!("{between:.1}%"),
    }
}

/// The least span that holds all these, each of which is (low, high).
pub(super) fn covering(spans: impl Iterator<Item = (f64, f64)>) -> Option<(f64, f64)> {
    spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

/// The span from `low` to `high`, either of which may be endless.
pub(super) fn span(low: f64, high: f64, spell: impl Fn(f64) -> String) -> String {
    match (low.is_finite(), high.is_finite()) {
        // A dash would be taken for a sign.
        (true, true) if low < 0.0 => format!("{} to {}", spell(low), spell(high)),
        (true, true) => format!("{}–{}", spell(low), spell(high)),
        (true, false) => format!("{}–∞", spell(low)),
        (false, _) => UNKNOWN.to_owned(),
    }
}

/// A value and its interval, as two cells.
pub(super) fn estimate(estimate: Estimate, spell: impl Fn(f64) -> String) -> [String; 2] {
    if estimate.value.is_finite() {
        [spell(estimate.value), span(estimate.low, estimate.high, spell)]
    } else {
        [UNKNOWN; 2].map(str::to_owned)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exponent_that_rounds_to_zero_has_no_sign() {
        assert_eq!([-0.004, -0.0, -0.02, 1.5].map(exponent), ["0.00", "0.00", "-0.02", "1.50"]);
    }

    #[test]
    fn counts_keep_three_digits_at_every_scale() {
        let counts = [0.0, 4.081, 19.0, 100.0, 999.7, 1234.0, 120_000.0, 4.5e7].map(count);
        assert_eq!(counts, ["0", "4.08", "19", "100", "1k", "1.23k", "120k", "45M"]);
    }

    #[test]
    fn costs_keep_the_digits_in_which_rivals_differ() {
        let costs = [0.0, 0.012_345_6, -7.5, 578.0, 6124.5, 9999.99, 637_117_113.4].map(cost);
        assert_eq!(costs, ["0", "0.012346", "-7.5", "578", "6,124.5", "10,000", "637,117,113"]);
    }

    #[test]
    fn a_p_value_is_never_rounded_down() {
        assert_eq!(
            [0.0, 0.001, 0.0501, 0.1, 1.0].map(p_value),
            ["<0.001", "0.001", "0.051", "0.1", "1"]
        );
    }

    #[test]
    fn rounding_never_hides_a_failure_or_a_success() {
        let shares = [0.0, 1e-5, 0.139, 0.99999, 1.0].map(percent);
        assert_eq!(shares, ["0%", "<0.1%", "13.9%", ">99.9%", "100%"]);
    }
}
