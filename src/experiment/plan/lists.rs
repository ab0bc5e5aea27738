//! Lists of sizes and parameter sweeps, which flags and plan files spell alike.

use crate::notation::{Grouped, Quoted, parse_whole_in};
use crate::run::SpecParts;
use crate::{Error, Result};

const MOST_VARIANTS: usize = 10_000;

/// Reads `8,64,1e3`.
pub(crate) fn sizes(list: &str) -> Result<Vec<u64>> {
    let size = |piece: &str| {
        let piece = piece.trim();
        let size = if piece.len() == 3 && piece.starts_with('0') && !piece.contains('.') {
            Err("in a list of sizes the comma only separates: write 1000, 1_000 or 1e3".to_owned())
        } else {
            parse_whole_in(piece, 1..=u32::MAX.into())
        };
        size.map_err(|cause| Error::setting(format!("{} is no size; {cause}", Quoted(piece))))
    };
    list.split(',').map(size).collect()
}

/// Reads a strategy in which a key may have several values, `annealing:cooling=0.9|0.99`, as the
/// text of one strategy for each combination of them.
pub(super) fn parameter_sweep(text: &str) -> Result<Vec<String>> {
    let SpecParts { name, pairs } = SpecParts::of(text);
    let mut variants = vec![format!("{name}:")];
    for pair in pairs {
        let choices: Vec<String> = match SpecParts::key_and_value(pair) {
            (key, Some(values)) => {
                values.split('|').map(|value| format!("{key}={value}")).collect()
            }
            (key, None) => vec![key.to_owned()],
        };
        if variants.len() * choices.len() > MOST_VARIANTS {
            let most = Grouped(MOST_VARIANTS as u64);
            return Err(Error::Limit(format!("a sweep has a limit of {most} combinations")));
        }
        let extended = |start: &String| -> Vec<String> {
            choices.iter().map(|choice| format!("{start}{choice},")).collect()
        };
        variants = variants.iter().flat_map(extended).collect();
    }
    Ok(variants)
}
