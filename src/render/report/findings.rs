//! What a report finds, in sentences: which strategy is best, by how much, and how sure that is.

use std::collections::{BTreeSet, HashMap};

use super::names::{Names, printable};
use super::numbers::{self, cost, length_in_words, percent, small};
use super::tables::Detail;
use crate::experiment::measure::Criterion;
use crate::experiment::report::{AtBudget, Report, Row, Section};
use crate::experiment::statistics::ALPHA;
use crate::notation::{Counted, Grouped, listed};
use crate::render::html::escape;

/// Around a strategy's name. No printable name holds a control character.
const NAME_MARKS: [char; 2] = ['\u{2}', '\u{3}'];

/// More strategies near the first than this are given as a count.
const MOST_NAMED: usize = 4;

/// With more instances than this, text leaves each one's finding to the tables.
const MOST_FINDINGS: usize = 12;

/// Sentences in which the names of strategies can be made to stand out.
pub(super) struct Finding(String);

impl Finding {
    fn plain(&self) -> String {
        self.0.replace(NAME_MARKS, "")
    }

    pub(super) fn html(&self) -> String {
        let pieces = self.0.split(NAME_MARKS).map(escape).zip([false, true].into_iter().cycle());
        pieces
            .map(|(text, is_name)| if is_name { format!("<b>{text}</b>") } else { text })
            .collect()
    }
}

fn marked(name: &str) -> String {
    format!("{}{name}{}", NAME_MARKS[0], NAME_MARKS[1])
}

fn p_is(p_value: f64) -> String {
    match numbers::p_value(p_value).strip_prefix('<') {
        Some(bound) => format!("p < {bound}"),
        None => format!("p = {}", numbers::p_value(p_value)),
    }
}

/// The findings and then the warnings, as plain text.
pub(super) fn all(report: &Report, names: &Names, detail: Detail) -> Vec<String> {
    let most = if detail == Detail::Brief { 1 } else { MOST_FINDINGS };
    let mut sentences = Vec::new();
    if report.sections.len() <= most {
        for section in report.sections.iter().filter(|section| section.rows.len() > 1) {
            let finding = of_section(section, names, names).plain();
            sentences.push(format!("On {}: {finding}", names.instance(&section.instance)));
        }
    }
    sentences.extend(of_report(report, names).map(|finding| finding.plain()));
    sentences.extend(warnings(report, names).iter().map(|warning| format!("Warning: {warning}")));
    sentences
}

/// Which strategy is best on one instance. The first sentence may use longer names than the rest.
pub(super) fn of_section(section: &Section, first_names: &Names, names: &Names) -> Finding {
    let name = |row: &Row| marked(&names.of(row));
    let (rows, best) = (&section.rows, &section.rows[0]);
    let mut sentences = Vec::new();
    if section.has_target() && !section.has_successes() {
        sentences.push("No run was solved.".to_owned());
        if rows.iter().all(|row| row.costs.best.is_infinite()) {
            return Finding(sentences.concat());
        }
    }
    let is_level = |row: &Row| [row.costs.best, row.costs.mean] == [best.costs.best; 2];
    if section.criterion == Criterion::Cost
        && !section.budgets_differ()
        && rows.iter().all(is_level)
    {
        let advice = if section.has_successes() { "; rank by evaluations or time" } else { "" };
        let cost = cost(best.costs.best);
        sentences
            .push(format!("Every run ends at a cost of {cost}, which tells none apart{advice}."));
        return Finding(sentences.join(" "));
    }
    sentences.push(first_place(section, first_names));
    if let Some(rival) = rows.get(1)
        && let Some(test) = rival.rank.against_best
    {
        sentences.push(format!(
            "{}{} {}, and {} {}; a run of the first beats one of the second {} of the time.",
            if section.budgets_differ() { "At the common budget, " } else { "" },
            name(best),
            result(section, best),
            name(rival),
            result(section, rival),
            percent(1.0 - test.win_rate),
        ));
    }
    sentences.extend(better_single_runs(section, names));
    Finding(sentences.join(" "))
}

/// Who is in first place, by what, and how sure that is.
fn first_place(section: &Section, names: &Names) -> String {
    let (rows, name) = (&section.rows, |row: &Row| marked(&names.of(row)));
    let best = name(&rows[0]);
    let criterion = section.criterion.figure();
    let near = Vec::from_iter(rows[1..].iter().filter(|row| !row.rank.is_told_apart));
    if rows.len() == 1 {
        format!("{best} {}.", result(section, &rows[0]))
    } else if near.is_empty() {
        // The weakest of all its leads: the runner-up need not be the hardest to beat.
        let tests = || rows.iter().filter_map(|row| row.rank.against_best);
        let weakest = tests().map(|test| test.p_value).fold(0.0, f64::max);
        let evidence = match tests().all(|test| test.is_significantly_behind()) {
            true => format!(" ({})", p_is(weakest)),
            false => String::new(),
        };
        format!(
            "{best} is best in {criterion}, by a significant margin over every other{evidence}."
        )
    } else if rows[1..].iter().all(|row| row.rank.lacks_runs) {
        format!("{best} leads in {criterion}, but there are too few runs to tell.")
    } else {
        let others = match near.len() {
            ..=MOST_NAMED => listed(near.into_iter().map(name)),
            many => format!("{} others", Grouped(many as u64)),
        };
        format!("{best} leads in {criterion}, but {others} cannot be told apart from it.")
    }
}

/// What a row is ranked by.
fn result(section: &Section, row: &Row) -> String {
    let AtBudget { endings, merit, .. } = row.at_budget;
    let solves =
        format!("solves {} of {}", Grouped(endings.successes), Counted(endings.runs(), "run"));
    match (section.criterion, merit.figure.value) {
        (Criterion::Cost, f64::INFINITY) => "has runs that end without a cost".to_owned(),
        (Criterion::Cost, mean) => format!("reaches a mean cost of {}", cost(mean)),
        (Criterion::Length(_), f64::INFINITY) => solves,
        (Criterion::Length(measure), ert) => match endings.unsolved() {
            0 => format!("has an ERT of {}", length_in_words(ert, measure)),
            _ => format!("{solves}, for an ERT of {}", length_in_words(ert, measure)),
        },
    }
}

/// The best mean and the best typical run may be those of different strategies.
fn better_single_runs(section: &Section, names: &Names) -> Option<String> {
    let tests = section.rows.iter().filter_map(|row| Some((row, row.rank.against_best?)));
    let ahead = tests.filter(|(_, test)| test.is_significantly_ahead());
    let (row, test) = ahead.max_by(|a, b| a.1.win_rate.total_cmp(&b.1.win_rate))?;
    Some(format!(
        "The rank is about the average. A single run of {} tends to do better than one of the \
         first: {} of the time ({}).",
        marked(&names.of(row)),
        percent(test.win_rate),
        p_is(test.p_value),
    ))
}

/// Which strategy is best across the instances. It takes two of both.
pub(super) fn of_report(report: &Report, names: &Names) -> Option<Finding> {
    let (overall, count) = (&report.overall, report.sections.len() as u64);
    if count < 2 || report.strategies.len() < 2 {
        return None;
    }
    let name = |index: usize| marked(&names.strategy(index));
    let Some(friedman) = &overall.friedman else {
        let text =
            "Fewer than two instances had every strategy, so there is no ranking across them.";
        return Some(Finding(text.to_owned()));
    };
    let (order, ranks) = (overall.order(), &friedman.mean_ranks);
    let leaders: Vec<_> = order.iter().filter(|&&other| ranks[other] == ranks[order[0]]).collect();
    let instances = match friedman.instances as u64 {
        all if all == count => Counted(all, "instance").to_string(),
        some => format!("the {some} of {} instances on which all ran", Grouped(count)),
    };
    let criteria = BTreeSet::from_iter(report.sections.iter().map(|it| it.criterion.figure()));
    let lead = format!(
        "{} {} the best mean rank ({}) of {} strategies over {instances}, ranked by {}.",
        listed(leaders.iter().map(|&&index| name(index))),
        if leaders.len() == 1 { "has" } else { "share" },
        small(ranks[order[0]]),
        Grouped(order.len() as u64),
        listed(criteria),
    );
    let is_behind =
        |other: &&usize| ranks[**other] - ranks[order[0]] > friedman.critical_difference;
    let behind: Vec<_> = order.iter().filter(is_behind).map(|&index| name(index)).collect();
    let test = format!("Friedman's test, {}", p_is(friedman.p_value));
    let certainty = if friedman.p_value >= ALPHA {
        format!("With this many instances, chance could explain the order across them ({test}).")
    } else if behind.is_empty() {
        format!("The strategies differ ({test}), but there are too few instances to say which.")
    } else {
        let verb = if behind.len() == 1 { "is" } else { "are" };
        format!(
            "The strategies differ ({test}), and {} {verb} significantly behind.",
            listed(behind)
        )
    };
    Some(Finding(format!("{lead} {certainty}")))
}

/// Each distinct warning once, with the instances that it is about unless that is all of them.
pub(super) fn warnings(report: &Report, names: &Names) -> Vec<String> {
    let mut places: HashMap<&String, usize> = HashMap::new();
    let mut all: Vec<(&String, Vec<&Section>)> = Vec::new();
    for section in &report.sections {
        for warning in &section.warnings {
            let place = *places.entry(warning).or_insert(all.len());
            if place == all.len() {
                all.push((warning, Vec::new()));
            }
            all[place].1.push(section);
        }
    }
    let sentence = |(warning, sections): (&String, Vec<&Section>)| {
        let instances = listed(sections.iter().map(|section| names.instance(&section.instance)));
        let is_general = sections.len() == report.sections.len();
        if is_general { printable(warning) } else { format!("{instances}: {}", printable(warning)) }
    };
    all.into_iter().map(sentence).collect()
}
