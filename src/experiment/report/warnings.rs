//! What a reader must know before trusting a section, in whole sentences.

use std::collections::{BTreeSet, HashMap};

use super::runs::StrategyRuns;
use super::{BestKnown, Row, Section};
use crate::experiment::measure::Criterion;
use crate::experiment::statistics::runs_needed;
use crate::notation::{Grouped, listed};
use crate::run::{REVISION_PREFIX, SpecParts};

/// A strategy this many times slower than the best is near it only for want of runs.
const FAR_SLOWER: f64 = 3.0;

/// Where the records differ in a way that may matter.
pub(super) fn of_records(all: &[(String, Box<StrategyRuns>)]) -> Vec<String> {
    let mut warnings = Vec::new();
    let engines = BTreeSet::from_iter(all.iter().filter_map(|(_, runs)| runs.engine));
    if engines.len() > 1 {
        warnings.push(format!(
            "The runs come from engine versions {}, which may search and count differently. Each \
             engine's runs of a strategy stand apart.",
            listed(engines)
        ));
    }
    // Each strategy may declare a revision of its own, but a whole program has one fingerprint.
    let mut first_codes = HashMap::new();
    let has_second_version = all.iter().any(|(name, runs)| {
        let is_declared = runs.code.as_ref().is_some_and(|code| code.starts_with(REVISION_PREFIX));
        let owner = if is_declared { SpecParts::name_in(name) } else { "" };
        runs.code.as_ref().is_some_and(|code| *first_codes.entry(owner).or_insert(code) != code)
    });
    if has_second_version {
        warnings.push(
            "The runs come from different code, and each version of a strategy stands apart. They \
             compare only if the problem's cost is the same in all."
                .to_owned(),
        );
    }
    if let Some(first_runs) = all.iter().find_map(|(_, runs)| runs.sample_size()) {
        warnings.push(format!(
            "Ranks and quantiles rest on the first {} runs of each strategy; a report on the saved \
             records uses them all.",
            Grouped(first_runs as u64)
        ));
    }
    warnings
}

/// Where a ranking or a gap says less than it seems to.
pub(super) fn of_results(section: &Section, best_known: &BestKnown) -> Vec<String> {
    let warnings =
        [budgets(section), too_few_runs(section), no_success(section), gaps(section, best_known)];
    warnings.into_iter().flatten().collect()
}

/// A greedy start does nearly all the work, so a ranking of local searches must say if any had one.
pub(super) fn of_starts(sections: &[Section]) -> Option<String> {
    let rows = || sections.iter().filter(|it| it.compares_greedy_starts()).flat_map(|it| &it.rows);
    let greedy = rows().filter(|row| row.starts_greedily == Some(true));
    let greedy = BTreeSet::from_iter(greedy.map(|row| &row.strategy));
    let is_mixed = rows().any(|row| row.starts_greedily == Some(false));
    match is_mixed {
        _ if greedy.is_empty() => None,
        true => Some(format!(
            "The starts are mixed: {} had a greedy start, and others a random one. So this ranks \
             the starts as much as the searches.",
            listed(greedy)
        )),
        false => Some(
            "The local searches had a greedy start, which does most of the work. So this ranks \
             only how they finish; from a random start the order may be another."
                .to_owned(),
        ),
    }
}

fn names<'a>(rows: impl Iterator<Item = &'a Row>) -> String {
    listed(rows.map(|row| &row.strategy))
}

fn budgets(section: &Section) -> Option<String> {
    let idleness = match section.budget.max_idle {
        Some(_) => " A limit on idle time cannot be applied afterwards.",
        None => "",
    };
    section.budgets_differ().then(|| {
        format!(
            "The budgets differ: {} had higher limits. Ranks, effect sizes and p-values compare \
             all at the common budget of {}; the other numbers are of the whole runs.{idleness}",
            names(section.rows.iter().filter(|row| row.at_budget.had_more)),
            section.budget
        )
    })
}

fn too_few_runs(section: &Section) -> Option<String> {
    let (best, others) = section.rows.split_first()?;
    let lacking = || others.iter().filter(|row| row.rank.lacks_runs);
    if lacking().count() > 0 {
        let whom = match lacking().count() == others.len() {
            true => "the strategies apart".to_owned(),
            false => format!("{} from the first", names(lacking())),
        };
        return Some(format!(
            "There are too few runs to tell {whom}: no result could be significant. {} strategies \
             need at least {} runs each.",
            Grouped(section.rows.len() as u64),
            runs_needed(section.rows.len())
        ));
    }
    section.criterion.measure()?;
    let ert = |row: &Row| row.at_budget.merit.figure.value;
    let is_doubtful = |row: &&Row| row.is_near_best() && ert(row) > FAR_SLOWER * ert(best);
    others.iter().any(|row| is_doubtful(&row)).then(|| {
        format!(
            "There are too few solved runs to tell {} from the first, although the ERT is over \
             {FAR_SLOWER} times as high.",
            names(others.iter().filter(is_doubtful))
        )
    })
}

fn no_success(section: &Section) -> Option<String> {
    (section.criterion == Criterion::Cost && section.is_about_length() && section.rows.len() > 1)
        .then(|| "No run was solved, so the strategies are ranked by their costs.".to_owned())
}

fn gaps(section: &Section, best_known: &BestKnown) -> Option<String> {
    let reference = section.reference?;
    if !reference.is_known {
        let warning =
            "The best known costs name no such instance, so gaps are to the best cost seen.";
        return (!best_known.is_empty()).then(|| warning.to_owned());
    }
    let best = section.rows.iter().min_by(|a, b| a.costs.best.total_cmp(&b.costs.best))?;
    (best.costs.best < reference.cost).then(|| {
        format!(
            "A run of {} reached {}, which is below the best known cost of {}.",
            best.strategy, best.costs.best, reference.cost
        )
    })
}
