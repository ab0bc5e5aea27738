//! The tables that span instances.

use super::Table;
use crate::experiment::report::{Report, Row, WithinBudget};
use crate::notation::{Grouped, listed};
use crate::render::report::names::{Names, printable};
use crate::render::report::numbers::{
    UNKNOWN, cost, exponent, gap, length_in_words, p_value, percent, small, solved_of,
};
use crate::render::report::statistic::Statistic;

/// Who is best on each instance, and how far ahead of the best strategy that is significantly not.
pub(in crate::render::report) fn winners(report: &Report, names: &Names) -> Table {
    let sections = &report.sections;
    let mut table = Table::new("Best on each instance", 2);
    table.add(["instance", "best"], sections, |section| {
        let firsts: Vec<_> = section.rows.iter().filter(|row| row.rank.place == 1).collect();
        let best = match firsts.len() {
            2.. if firsts.len() == section.rows.len() => "no significant difference".to_owned(),
            _ => listed(firsts.iter().map(|row| names.of(row))),
        };
        [names.instance(&section.instance), best]
    });
    table.add(["first's result", "next rank's", "first wins", "p"], sections, |section| {
        let next = section.rows.iter().find(|row| row.rank.place > 1);
        let test = next.and_then(|row| row.rank.against_best);
        let first = &section.rows[0];
        let statistic = Statistic::fitting(section, &[first, next.unwrap_or(first)]);
        let cells = [
            Some(result(first, statistic)),
            next.map(|row| result(row, statistic)),
            test.map(|test| percent(1.0 - test.win_rate)),
            test.map(|test| p_value(test.p_value)),
        ];
        cells.map(|cell| cell.unwrap_or_else(|| UNKNOWN.to_owned()))
    });
    table
        .note("Costs and lengths are medians. The first is set against the best of the next rank.");
    table
}

fn result(row: &Row, statistic: Statistic) -> String {
    let WithinBudget { runs, successes, median_cost } = row.at_budget();
    match statistic {
        Statistic::MedianLength(measure) => {
            length_in_words(row.lengths(measure).distribution.quantile(0.5), measure)
        }
        Statistic::RunsSolved => format!("{} solved", solved_of(successes, runs)),
        Statistic::MedianCost if median_cost.is_infinite() => "no cost".to_owned(),
        Statistic::MedianCost => format!("cost {}", cost(median_cost)),
    }
}

pub(in crate::render::report) fn overall(report: &Report, names: &Names) -> Option<Table> {
    if report.sections.len() < 2 {
        return None;
    }
    let (standings, order) = (&report.overall.standings, report.overall.order());
    let mut table = Table::new("Over all instances", 1);
    table.add(["strategy"], &order, |&index| [names.strategy(index)]);
    if let Some(friedman) = &report.overall.friedman {
        table.add(["mean rank"], &order, |&index| [format!("{:.2}", friedman.mean_ranks[index])]);
        table.note(format!(
            "Mean ranks more than {} apart differ significantly.",
            small(friedman.critical_difference)
        ));
    }
    table.add(["ranks first on"], &order, |&index| {
        let standing = &standings[index];
        [format!("{} of {}", Grouped(standing.firsts), Grouped(standing.instances))]
    });
    if standings.iter().any(|standing| standing.runs > 0) {
        table.add(["success"], &order, |&index| match standings[index].runs {
            0 => [UNKNOWN.to_owned()],
            runs => [percent(standings[index].successes as f64 / runs as f64)],
        });
    }
    if standings.iter().any(|standing| standing.mean_gap.is_some()) {
        table.add(["mean gap"], &order, |&index| {
            [standings[index].mean_gap.map_or(UNKNOWN.to_owned(), gap)]
        });
    }
    Some(table)
}

pub(in crate::render::report) fn growth(report: &Report, names: &Names) -> Option<Table> {
    let fits = Vec::from_iter(report.growths());
    let mut table = Table::new("Growth with N", 1);
    if !report.has_one_problem() {
        table.text_columns += 1;
        table.add(["problem"], &fits, |((problem, _), _)| [printable(problem)]);
    }
    table.add(["strategy", "growth", "95% interval"], &fits, |&((_, index), power)| {
        let [value, low, high] = [power.value, power.low, power.high].map(exponent);
        // An end may be negative, so no dash stands between them.
        let interval = power.low.is_finite().then(|| format!("{low} to {high}"));
        [names.strategy(index), format!("N^{value}"), interval.unwrap_or(UNKNOWN.to_owned())]
    });
    table.note(format!("Growth is a power law fitted to the ERT in {}.", report.measure));
    (!fits.is_empty()).then_some(table)
}
