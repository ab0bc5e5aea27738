//! The tables with a row for each strategy on each instance.

use super::{Detail, NEAR_BEST, Table};
use crate::experiment::measure::{Criterion, Measure};
use crate::experiment::report::{AtBudget, Report, Row, Section};
use crate::experiment::statistics::{Speedup, WALKERS};
use crate::notation::{Amount, Grouped};
use crate::render::report::names::Names;
use crate::render::report::numbers::{
    self, UNKNOWN, cost, count, estimate, gap, length, p_value, percent, solved_of,
};

/// Some sections of a report, and how to show them.
pub(in crate::render::report) struct Sections<'a> {
    pub report: &'a Report,
    pub names: &'a Names,
    pub detail: Detail,
    pub all: Vec<&'a Section>,
}

/// A table, and the sections whose rows it holds.
type Filled<'a> = (Table, Vec<&'a Section>);

impl<'a> Sections<'a> {
    /// The rankings come first.
    pub(in crate::render::report) fn tables(&self) -> Vec<Table> {
        self.filled().into_iter().map(|(table, _)| table).collect()
    }

    /// The tables, with what each row was run on in front of it.
    pub(super) fn with_instances(&self) -> Vec<Table> {
        let is_size = |section: &&Section| section.instance.is_size();
        let are_sizes = self.report.has_one_problem() && self.all.iter().all(is_size);
        let name = |section: &Section| match are_sizes {
            true => Grouped(section.instance.n).to_string(),
            false => self.names.instance(&section.instance),
        };
        let named = |(mut table, sections): Filled| {
            let instances = sections.iter().flat_map(|each| vec![name(each); each.rows.len()]);
            table
                .rows
                .iter_mut()
                .zip(instances)
                .for_each(|(row, instance)| row.insert(0, instance));
            table.header.insert(0, if are_sizes { "N" } else { "instance" }.to_owned());
            table.text_columns += 1;
            table
        };
        self.filled().into_iter().map(named).collect()
    }

    fn filled(&self) -> Vec<Filled<'a>> {
        let mut tables = Vec::new();
        let mut add = |is_shown: &dyn Fn(&Section) -> bool, make: fn(&Self, &[&Row]) -> Table| {
            let all: Vec<&Section> = self.all.iter().copied().filter(|s| is_shown(s)).collect();
            let rows: Vec<&Row> = all.iter().flat_map(|section| &section.rows).collect();
            if !rows.is_empty() {
                tables.push((make(&Self { all: all.clone(), ..*self }, &rows), all));
            }
        };
        let by_cost = |section: &Section| section.criterion == Criterion::Cost;
        let any = |section: &Section, is: fn(&Row) -> bool| section.rows.iter().any(is);
        let is_mixed = |row: &Row| row.endings.unsolved() + row.impossible > 0;
        let has_costs = |row: &Row| row.endings.unsolved() > 0 && row.costs.mean.is_finite();
        let is_long = self.detail > Detail::Brief;

        add(&|section| !by_cost(section), Self::by_length);
        add(&by_cost, Self::by_cost);
        add(&|section| section.has_target() && any(section, is_mixed), Self::endings);
        add(&|section| !by_cost(section) && any(section, has_costs), Self::costs);
        add(&Section::has_successes, Self::medians);
        add(&|section| is_long && !section.has_successes(), Self::work);
        add(&|section| any(section, |row| row.is_tree_search), Self::nodes);
        add(&|section| is_long && any(section, |row| row.speedups.is_some()), Self::speedups);
        tables
    }

    fn listing(&self, title: impl Into<String>, rows: &[&Row]) -> Table {
        let mut table = Table::new(title, 1);
        table.add(["strategy"], rows, |row| [self.names.of(row)]);
        table
    }

    fn ranking(&self, criterion: Criterion, rows: &[&Row]) -> Table {
        let mut table = Table::new(format!("Ranked by {criterion}"), 2);
        table.add(["rank", "strategy"], rows, |row| {
            let shared = if row.rank.shared { "=" } else { "" };
            let near = if row.is_near_best() { NEAR_BEST } else { "" };
            [format!("{}{shared}{near}", row.rank.place), self.names.of(row)]
        });
        self.add_targets(&mut table);
        if self.all.iter().all(|section| section.has_target()) {
            table.add(["solved"], rows, |row| {
                [solved_of(row.endings.successes, row.endings.runs())]
            });
        } else {
            table.add(["runs"], rows, |row| [Grouped(row.endings.runs()).to_string()]);
        }
        table
    }

    /// A cost of 0 goes without saying.
    fn add_targets(&self, table: &mut Table) {
        let targets = Vec::from_iter(self.all.iter().flat_map(|it| vec![it.target; it.rows.len()]));
        match targets[0] {
            _ if targets.iter().all(|target| target.is_none_or(|cost| cost == 0.0)) => {}
            Some(only) if targets.iter().all(|&target| target == Some(only)) => {
                table.note(format!("solved: the target, a cost of {}, was reached.", Amount(only)));
            }
            _ => table.add(["target"], &targets, |target| {
                [target.map_or(UNKNOWN.to_owned(), |cost| Amount(cost).to_string())]
            }),
        }
    }

    fn by_length(&self, rows: &[&Row]) -> Table {
        let measure = self.report.measure;
        let spell = |value| length(value, measure);
        let mut table = self.ranking(Criterion::Length(measure), rows);
        if self.all.iter().any(|section| section.budgets_differ()) {
            table.add(["in common budget", "ERT there"], rows, |row| {
                let AtBudget { endings, merit, .. } = row.at_budget;
                [solved_of(endings.successes, endings.runs()), spell(merit.figure.value)]
            });
        }
        table.add(["ERT", "95% interval"], rows, |row| estimate(row.lengths(measure).ert, spell));
        table.add(["PAR10"], rows, |row| [spell(row.lengths(measure).par10)]);
        table.note(format!("ERT: the expected {measure} to a solution, restarting unsolved runs."));
        table.note("PAR10: the mean of the runs, with an unsolved one at ten times the limit.");
        table.note("The rank follows the ERT.");
        self.add_tests(&mut table, rows);
        table
    }

    fn by_cost(&self, rows: &[&Row]) -> Table {
        let mut table = self.ranking(Criterion::Cost, rows);
        if self.all.iter().any(|section| section.budgets_differ()) {
            table.add(["mean in common budget"], rows, |row| [cost(row.at_budget.mean_cost.value)]);
        }
        self.add_costs(&mut table, rows);
        table.note("The rank follows the mean.");
        self.add_tests(&mut table, rows);
        table
    }

    fn add_tests(&self, table: &mut Table, rows: &[&Row]) {
        let tests = || rows.iter().filter_map(|row| row.rank.against_best);
        if tests().next().is_none() {
            return;
        }
        if self.detail == Detail::Full {
            table.add(["wins", "test"], rows, |row| match row.rank.against_best {
                Some(test) => {
                    let kind = if test.is_paired { "paired" } else { "unpaired" };
                    let costs = if test.breaks_ties { ", costs" } else { "" };
                    [percent(test.win_rate), format!("{kind}{costs}")]
                }
                None => Default::default(),
            });
            table.note("wins: the effect size; how often a run beats one of the first strategy.");
        }
        table.add(["p"], rows, |row| {
            [row.rank.against_best.map(|test| p_value(test.p_value)).unwrap_or_default()]
        });
        table.note("p: of the difference from the runs of the first, with Holm's correction.");
        if rows.iter().any(|row| row.is_near_best()) {
            table.note(format!(
                "{NEAR_BEST}: not told apart from the first; its lead is not significant."
            ));
        }
        let runs_tell =
            |row: &Row| row.rank.against_best.is_some_and(|it| it.is_significantly_behind());
        if rows.iter().any(|row| row.rank.is_told_apart && !runs_tell(row)) {
            table.note(
                "One with no mark whose single runs are not significantly worse is told apart by \
                 the interval of its average.",
            );
        }
        if rows.iter().any(|row| row.rank.shared) {
            table.note("=: shares its rank with a strategy that has just the same result.");
        }
    }

    fn add_costs(&self, table: &mut Table, rows: &[&Row]) {
        table.add(["mean"], rows, |row| [cost(row.costs.mean)]);
        let references = || self.all.iter().filter_map(|section| section.base_of_gaps());
        if references().next().is_some() {
            table.add(["gap"], rows, |row| [row.mean_gap.map_or(UNKNOWN.to_owned(), gap)]);
            let kind =
                if references().any(|reference| reference.is_known) { "known" } else { "seen" };
            let value = match references().collect::<Vec<_>>()[..] {
                [only] => format!(", {}", cost(only.cost)),
                _ => String::new(),
            };
            table.note(format!("gap: how far the mean lies above the best cost {kind}{value}."));
        }
        table.add(["best", "median"], rows, |row| {
            [row.costs.best, row.costs.median.value].map(cost)
        });
        if self.detail == Detail::Full {
            table.add(["95% interval"], rows, |row| {
                [numbers::span(row.costs.median.low, row.costs.median.high, cost)]
            });
        }
    }

    fn costs(&self, rows: &[&Row]) -> Table {
        let what =
            if self.report.has_one_problem() { self.all[0].instance.cost_name } else { "cost" };
        let mut table = self.listing(format!("Final {what}"), rows);
        self.add_costs(&mut table, rows);
        table
    }

    fn endings(&self, rows: &[&Row]) -> Table {
        let mut table = self.listing("How the runs ended", rows);
        let mut add_if_any = |title, count: fn(&Row) -> u64| {
            if rows.iter().any(|row| count(row) > 0) {
                table.add([title], rows, |row| [Grouped(count(row)).to_string()]);
            }
        };
        add_if_any("impossible", |row| row.impossible);
        add_if_any("stopped", |row| row.endings.censored);
        add_if_any("gave up", |row| row.endings.failures);
        table.add(["success", "95% interval"], rows, |row| estimate(row.success(), percent));
        table.add(["steps"], rows, |row| {
            let (steps, spell) = (row.lengths(Measure::Steps), |mean| length(mean, Measure::Steps));
            [format!("{} / {}", spell(steps.mean_solved), spell(steps.mean_unsolved))]
        });
        table.note("steps: the mean of the solved runs / of the others.");
        table
    }

    fn medians(&self, rows: &[&Row]) -> Table {
        let measures = [Measure::Seconds, Measure::Steps, Measure::Evaluations];
        let shown = |&measure: &Measure| {
            self.detail == Detail::Full
                || measure != Measure::Steps
                || self.report.measure == measure
        };
        let mut table = self.quantiles("Medians", rows, measures.into_iter().filter(shown));
        if rows.iter().any(|row| row.endings.unsolved() > 0) {
            table.note("Unsolved runs count, so a quantile above the success rate has no value.");
        }
        table
    }

    /// What runs that all went to their end got done.
    fn work(&self, rows: &[&Row]) -> Table {
        let mut table = self.listing("Mean work of a run", rows);
        table.add(["time", "steps", "evaluations"], rows, |row| {
            let measures = [Measure::Seconds, Measure::Steps, Measure::Evaluations];
            measures.map(|measure| length(row.lengths(measure).mean_unsolved, measure))
        });
        table
    }

    fn nodes(&self, rows: &[&Row]) -> Table {
        self.quantiles("Median nodes", rows, [Measure::Generated, Measure::Expanded].into_iter())
    }

    fn quantiles(&self, title: &str, rows: &[&Row], of: impl Iterator<Item = Measure>) -> Table {
        let mut table = self.listing(format!("{title}, with the 10% and 90% quantiles"), rows);
        for measure in of {
            let title = if measure == Measure::Seconds { "time" } else { measure.name() };
            let spell = |value| length(value, measure);
            table.add([title, "10%–90%"], rows, |row| {
                if !row.counts(measure) {
                    return [UNKNOWN; 2].map(str::to_owned);
                }
                let quantile = |share| row.lengths(measure).distribution.quantile(share);
                [spell(quantile(0.5)), numbers::span(quantile(0.1), quantile(0.9), spell)]
            });
        }
        table
    }

    fn speedups(&self, rows: &[&Row]) -> Table {
        let title =
            format!("Predicted speed-up of independent walkers, in {}", self.report.measure);
        let mut table = self.listing(title, rows);
        let spell = |Speedup { factor, is_extrapolated }| match factor.is_finite() {
            true => format!("{}{}x", if is_extrapolated { "~" } else { "" }, count(factor)),
            false => UNKNOWN.to_owned(),
        };
        for (index, walkers) in WALKERS.into_iter().enumerate() {
            table.add([&format!("{walkers} walkers")], rows, |row| {
                [row.speedups.map_or(UNKNOWN.to_owned(), |all| spell(all[index]))]
            });
        }
        if rows.iter().flat_map(|row| row.speedups).flatten().any(|each| each.is_extrapolated) {
            table.note("~: there are fewer runs than walkers, so this is a rough extrapolation.");
        }
        table
    }
}
