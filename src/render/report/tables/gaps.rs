//! The table that papers print: the mean gap of each strategy on each instance.

use super::{NEAR_BEST, Table};
use crate::experiment::measure::Criterion;
use crate::experiment::report::{Reference, Report, Section};
use crate::render::report::names::Names;
use crate::render::report::numbers::{UNKNOWN, cost};

/// With more strategies than this, and fewer instances, the two change places.
const MOST_COLUMNS: usize = 6;

/// An instance's gaps, or their means, in the order of the strategies.
struct Line {
    name: String,
    reference: Option<Reference>,
    gaps: Vec<Option<f64>>,
    is_near_best: Vec<bool>,
}

/// It takes two instances.
pub(in crate::render::report) fn gaps(report: &Report, names: &Names) -> Option<Table> {
    let sections = Vec::from_iter(report.sections.iter().filter(|it| it.base_of_gaps().is_some()));
    if sections.len() < 2 {
        return None;
    }
    let standings = &report.overall.standings;
    let mut order = report.overall.order();
    order.retain(|&index| sections.iter().flat_map(|it| &it.rows).any(|row| row.index == index));
    let mean_gap = |&index: &usize| standings[index].mean_gap;
    order.sort_by(|a, b| {
        let [a, b] = [a, b].map(|index| mean_gap(index).unwrap_or(f64::INFINITY));
        a.total_cmp(&b)
    });
    let mut lines = Vec::from_iter(sections.iter().map(|it| Line::of(it, &order, names)));
    // A mean over other instances than its neighbour's would compare nothing.
    let is_everywhere = |place: usize| lines.iter().all(|line| line.gaps[place].is_some());
    let means = order.iter().enumerate().map(|(at, it)| mean_gap(it).filter(|_| is_everywhere(at)));
    let (gaps, is_near_best) = (means.collect(), vec![false; order.len()]);
    lines.push(Line { name: "mean".to_owned(), reference: None, gaps, is_near_best });

    let known = lines.iter().filter(|line| line.reference.is_some_and(|it| it.is_known)).count();
    let kind = match known {
        0 => "seen",
        _ if known == sections.len() => "known",
        _ => "known or seen",
    };
    let mut table = Table::new(format!("Mean gap to the best cost {kind}, in percent"), 1);
    table.header = vec!["instance".to_owned(), "best cost".to_owned()];
    table.header.extend(order.iter().map(|&index| names.strategy(index)));
    let is_tiny = |gap: &f64| *gap != 0.0 && gap.abs() < 0.01;
    let decimals =
        2 + usize::from(lines.iter().flat_map(|it| it.gaps.iter().flatten()).any(is_tiny));
    for line in &lines {
        line.add_to(&mut table, decimals);
    }
    if lines.iter().any(|line| line.is_near_best.contains(&true)) {
        table.note(format!("{NEAR_BEST}: not told apart from the best on that instance."));
    }
    let is_wide = order.len() > MOST_COLUMNS.max(lines.len());
    Some(if is_wide { transposed(table) } else { table })
}

impl Line {
    fn of(section: &Section, order: &[usize], names: &Names) -> Self {
        let rows = || order.iter().map(|&index| section.rows.iter().find(|row| row.index == index));
        let is_tested = section.criterion == Criterion::Cost && !section.budgets_differ();
        Self {
            name: names.instance_in_print(&section.instance),
            reference: section.reference,
            gaps: rows().map(|row| row?.mean_gap).collect(),
            is_near_best: rows()
                .map(|it| is_tested && it.is_some_and(|it| it.is_near_best()))
                .collect(),
        }
    }

    fn add_to(&self, table: &mut Table, decimals: usize) {
        let least = self.gaps.iter().flatten().copied().reduce(f64::min);
        let reference = self.reference.map(|reference| cost(reference.cost));
        let mut cells = vec![self.name.clone(), reference.unwrap_or_default()];
        for (&gap, &is_near_best) in self.gaps.iter().zip(&self.is_near_best) {
            if gap.is_some() && gap == least && self.gaps.len() > 1 {
                table.best.insert((table.rows.len(), cells.len()));
            }
            let mark = if is_near_best { NEAR_BEST } else { "" };
            cells.push(gap.map_or(UNKNOWN.to_owned(), |gap| format!("{mark}{gap:.decimals$}")));
        }
        table.rows.push(cells);
    }
}

fn transposed(table: Table) -> Table {
    let lines = || [&table.header].into_iter().chain(&table.rows);
    let column = |column: usize| Vec::from_iter(lines().map(|line| line[column].clone()));
    let (mut header, rows) = (column(0), (1..table.header.len()).map(column).collect());
    header[0] = "strategy".to_owned();
    let best = table.best.iter().map(|&(row, column)| (column - 1, row + 1)).collect();
    Table { header, rows, best, ..table }
}
