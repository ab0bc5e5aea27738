//! The best known costs of instances, from a file with a name and a cost on each line.

use std::collections::HashMap;

use crate::Result;
use crate::files::Source;
use crate::notation::{Quoted, parse_cost};

const SEPARATORS: [char; 7] = [' ', '\t', '\u{a0}', ',', ';', ':', '='];

/// Gives the costs by their names in lower case. Lines without a digit above the first cost are a
/// heading, and `#` starts a comment.
pub(crate) fn read_best_known(mut source: Source) -> Result<HashMap<String, f64>> {
    let mut costs = HashMap::new();
    while let Some(line) = source.next_line()? {
        let text = line.content().trim_end_matches(SEPARATORS);
        let is_heading = costs.is_empty() && !text.contains(|c: char| c.is_ascii_digit());
        if text.is_empty() || is_heading {
            continue;
        }
        let (name, cost) = entry(text).map_err(|cause| source.error_at(line.number, cause))?;
        if let Some(earlier) = costs.insert(name.to_lowercase(), cost).filter(|&c| c != cost) {
            let cause = format!("{} already has the cost {earlier}", Quoted(name));
            return Err(source.error_at(line.number, cause));
        }
    }
    if costs.is_empty() {
        return Err(source.error_at(1, "there are no costs; give a name and a cost on each line"));
    }
    Ok(costs)
}

/// Splits a line at its first separator. A name of several words goes in quotes, or before a tab, a
/// comma or a semicolon.
fn entry(text: &str) -> Result<(&str, f64), String> {
    // In "tai25a 1,167,256" the comma comes after the cost has begun.
    let holds_no_cost = |(name, _): &(&str, &str)| {
        name.split(SEPARATORS).skip(1).all(|word| word.starts_with(char::is_alphabetic))
    };
    let at_comma = || text.split_once([',', ';']).filter(holds_no_cost);
    let parts = match text.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"'),
        None => text.split_once('\t').or_else(at_comma).or_else(|| text.split_once(SEPARATORS)),
    };
    let (name, rest) = parts.unwrap_or((text, ""));
    let number = rest.trim_matches(SEPARATORS).trim_matches('"');
    match parse_cost(number).ok() {
        // In "nug12,12,578" the 12 may be a column of sizes.
        Some(cost)
            if rest.starts_with(|c: char| c.is_ascii_digit())
                && text[name.len()..].starts_with(',')
                && number.contains(',') =>
        {
            Err(format!("{} may be two columns or the cost {cost}; give one cost", Quoted(number)))
        }
        // Where semicolons separate, a point often marks thousands.
        Some(cost) if text.contains(';') && may_hold_thousands(number) => Err(format!(
            "{} may be {cost} or {}; write thousands without a point, or a fourth decimal",
            Quoted(number),
            number.replace('.', "")
        )),
        Some(cost) if !name.trim().is_empty() => Ok((name.trim(), cost)),
        _ => Err(format!("expected a name and a cost, such as 'nug12 578', not {}", Quoted(text))),
    }
}

fn may_hold_thousands(number: &str) -> bool {
    number.trim_start_matches('-').split_once('.').is_some_and(|(whole, rest)| {
        let is_digits = rest.len() == 3 && rest.bytes().all(|byte| byte.is_ascii_digit());
        is_digits && (1..=3).contains(&whole.len()) && !whole.starts_with('0')
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_may_be_spelled_as_people_save_it() {
        let lines = [
            "tai25a 1167256",
            "tai25a\t1,167,256",
            "tai25a 1,167,256",
            "tai25a:1,167,256",
            "tai25a,1167256.0",
            "tai25a: 1.167256e6",
            "tai25a ; 1167256",
            "\"tai25a\",\"1,167,256\"",
        ];
        for line in lines {
            assert_eq!(entry(line), Ok(("tai25a", 1_167_256.0)), "{line}");
        }
        for line in ["my tour.tsp\t-2.5", "my tour.tsp,-2.5", "my tour.tsp; -2.5"] {
            assert_eq!(entry(line), Ok(("my tour.tsp", -2.5)), "{line}");
        }
    }

    #[test]
    fn a_heading_may_have_several_lines_but_only_above_the_costs() {
        let read = |text: &'static str| read_best_known(Source::new("best", text.as_bytes())?);
        assert_eq!(read("sep=,\nBest costs\n\nname,cost\nNug12,578").unwrap()["nug12"], 578.0);
        assert!(read("nug12,578\noffices,unknown").is_err());
    }

    #[test]
    fn after_a_semicolon_a_point_that_may_mark_thousands_is_refused() {
        assert!(entry("nug30;6.124").unwrap_err().contains("may be 6.124 or 6124"));
        for (line, cost) in [("a;6.1240", 6.124), ("a;0.124", 0.124), ("a,6.124", 6.124)] {
            assert_eq!(entry(line), Ok(("a", cost)));
        }
    }

    #[test]
    fn a_line_with_more_or_less_than_one_cost_is_refused() {
        for line in ["nug12", "578", "nug12 12 578", "nug12,12,578", "nug12 nan", "nug12;5,5"] {
            assert!(entry(line).is_err(), "{line}");
        }
    }
}
