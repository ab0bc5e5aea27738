//! The tables that span instances.

use super::Table;
use crate::experiment::report::{Report, Row, Section};
use crate::notation::{Counted, Grouped};
use crate::render::report::names::{Names, printable};
use crate::render::report::numbers::{UNKNOWN, exponent, gap, merit, p_value, percent, small};

/// Who is first on each instance, and how far ahead of the second.
pub(in crate::render::report) fn winners(report: &Report, names: &Names) -> Table {
    let sections = &report.sections;
    let second = |section: &Section, cell: &dyn Fn(&Row) -> String| {
        section.rows.get(1).map_or(UNKNOWN.to_owned(), cell)
    };
    let mut table = Table::new("First and second on each instance", 3);
    table.add(["instance", "first", "second"], sections, |section| {
        let first = names.of(&section.rows[0]);
        [names.instance(&section.instance), first, second(section, &|row| names.of(row))]
    });
    table.add(["first's result", "second's", "p"], sections, |section| {
        let p = |row: &Row| row.rank.against_best.map(|it| p_value(it.p_value)).unwrap_or_default();
        [
            merit(section, &section.rows[0]),
            second(section, &|row| merit(section, row)),
            second(section, &p),
        ]
    });
    table.add(["not told apart"], sections, |section| {
        let others = section.rows[1..].iter().filter(|row| !row.rank.is_told_apart);
        [Grouped(others.count() as u64).to_string()]
    });
    table.note("p: of the difference between the runs of the first and of the second.");
    table.note("not told apart: the strategies that are not significantly behind the first.");
    table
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
        let (least, instances) = (small(friedman.critical_difference), friedman.instances as u64);
        table.note(match friedman.tells_any_apart() {
            true => format!("Mean ranks more than {least} apart differ significantly."),
            false => format!(
                "On {}, no two mean ranks differ significantly.",
                Counted(instances, "instance")
            ),
        });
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
