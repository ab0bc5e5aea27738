//! The result of solving, for a person or a program.

use super::standings::standings;
use crate::cli::Console;
use crate::notation::{Counted, Grouped};
use crate::registry::Opened;
use crate::render::wrapping::{comma_list, paragraph};
use crate::{Outcome, Result, Stop};

pub(super) fn print(
    opened: &Opened,
    outcome: &Outcome,
    is_traced: bool,
    is_saved: bool,
    console: &Console,
) -> Result<()> {
    if console.style.json {
        // JSON has no field for the reason why a problem is impossible.
        if let Some(obstacle) = opened.obstacle(outcome) {
            console.note(format_args!("impossible: {obstacle}"));
        }
        return console.json(outcome);
    }
    let shown = outcome.best.as_deref().map(|answer| opened.presenter.shown(answer, is_traced));
    let is_too_large = shown == Some(None);
    let mut parts = vec![words(opened, outcome)];
    parts.extend((!outcome.entrants.is_empty()).then(|| standings(outcome)));
    parts.extend(shown.flatten());
    console.line(parts.join("\n\n"))?;
    if is_too_large && !is_saved {
        console.note(format_args!("hint: {}", opened.presenter.words().hint));
    }
    Ok(())
}

/// The verdict, the strategy and the work.
pub(super) fn words(opened: &Opened, outcome: &Outcome) -> String {
    let verdict = paragraph(&opened.verdict(outcome));
    if opened.obstacle(outcome).is_some() {
        return verdict;
    }
    let Outcome { strategy, seed, start_cost, work, .. } = outcome;
    let at_start = |cost| format!("{} at the start", opened.presenter.cost(cost));
    let mut counts = Vec::from_iter(start_cost.map(at_start));
    counts.push(Counted(work.steps, "step").to_string());
    counts.push(Counted(work.evaluations, "evaluation").to_string());
    if work.restarts > 0 {
        counts.push(Counted(work.restarts, "restart").to_string());
    }
    if work.generated > 0 {
        counts.push(format!("{} generated", Counted(work.generated, "node")));
        counts.push(format!("{} expanded", Grouped(work.expanded)));
    }
    let run = comma_list(&[format!("strategy {strategy}"), format!("seed {seed}")]);
    let mut lines = vec![verdict, run, comma_list(&counts)];
    if outcome.stop == Stop::MemoryLimit && work.generated > 0 {
        lines.push(paragraph("dfs, backtrack and min-conflicts need far less memory"));
    }
    lines.join("\n")
}
