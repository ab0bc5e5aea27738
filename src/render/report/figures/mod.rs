//! What the report's figures show.

mod across;
mod runs;
mod sweep;

use std::collections::HashSet;

use rayon::prelude::*;

use super::names::{Names, printable};
use super::numbers::{count, estimate, length, time};
use super::svg::{Axis, Chart, DISTINCT_PENS, Mark, Pen, Scale, Series};
use crate::experiment::measure::Measure;
use crate::experiment::report::{Report, Row, Section};
use crate::notation::{Amount, Counted, Grouped};
use crate::render::slug::slug;
use crate::run::Limits;

/// Only so many instances get figures of their own, or a large study's page would not open.
pub(crate) const MOST_DRAWN: usize = 60;

/// A chart or a heat map, as an SVG document.
pub(crate) struct Figure {
    /// Distinct within its report, and safe as the name of a file.
    pub name: String,
    pub svg: String,
}

/// So many instances have their sweeps at the top of the page.
const MOST_OPENING: usize = 4;

/// The figures of a page, by where they stand.
pub(super) struct Figures {
    /// Of a sweep that is what the report is about.
    pub opening: Vec<Figure>,
    pub overview: Vec<Figure>,
    /// Of the first [`MOST_DRAWN`] sections.
    pub sections: Vec<Vec<Figure>>,
}

/// Every figure of the page.
pub(crate) fn all_figures(report: &Report) -> Vec<Figure> {
    let Figures { opening, overview, sections } = Figures::of(report, &Names::short(report));
    [opening, overview].into_iter().chain(sections).flatten().collect()
}

/// The one figure that sums the report up.
pub(super) fn main_figure(report: &Report) -> String {
    let plotter = Plotter { report, names: &Names::short(report) };
    // On the largest instance, a setting matters most.
    let sweep = report.sections.iter().rev().find_map(|it| plotter.sweeps(it).0);
    let of_runs = report.sections.iter().take(1).flat_map(|first| plotter.of_runs(first));
    match sweep.or_else(|| plotter.overview().into_iter().chain(of_runs).next()) {
        Some(figure) => figure.svg,
        None => super::svg::message("Nothing to plot", "No run was solved, and none has a cost."),
    }
}

impl Figures {
    pub(super) fn of(report: &Report, names: &Names) -> Self {
        let plotter = Plotter { report, names };
        let of_section = |(index, section): (usize, &Section)| {
            let (mut opening, mut figures) = plotter.sweeps(section);
            figures.splice(0..0, opening.take_if(|_| index >= MOST_OPENING));
            figures.extend(plotter.of_runs(section));
            let instance = &section.instance;
            let place = instance.short_name();
            for figure in opening.iter_mut().chain(&mut figures) {
                figure.name =
                    format!("{}-{}-{}", slug(&instance.problem), slug(&place), figure.name);
            }
            (opening, figures)
        };
        let (opening, mut sections): (Vec<_>, Vec<_>) =
            report.sections.par_iter().enumerate().take(MOST_DRAWN).map(of_section).unzip();
        let mut opening = Vec::from_iter(opening.into_iter().flatten());
        let (mut overview, mut taken) = (plotter.overview(), HashSet::new());
        for figure in [&mut opening, &mut overview].into_iter().chain(&mut sections).flatten() {
            let numbered = (2..).map(|number| format!("{}-{number}", figure.name));
            let mut choices = [figure.name.clone()].into_iter().chain(numbered);
            figure.name = choices.find(|name| taken.insert(name.clone())).unwrap_or_default();
        }
        Self { opening, overview, sections }
    }
}

struct Plotter<'a> {
    report: &'a Report,
    names: &'a Names,
}

impl Plotter<'_> {
    /// Both time and counted work get a figure, whichever the report ranks by.
    fn measures(&self) -> [Measure; 2] {
        match self.report.measure {
            Measure::Seconds => [Measure::Seconds, Measure::Evaluations],
            work => [work, Measure::Seconds],
        }
    }

    /// A strategy keeps its pen throughout the report, unless there are too few for all.
    fn series(&self, index: usize, line: Vec<(f64, f64)>) -> Series {
        Series {
            name: printable(&self.report.strategies[index]),
            label: self.names.strategy(index),
            pen: Pen(index),
            line,
            band: Vec::new(),
            marks: Vec::new(),
        }
    }

    /// The problem, the instance, any target worth stating, and the budget.
    fn subtitle(&self, section: &Section) -> String {
        let target =
            section.target.filter(|&cost| cost != 0.0 && section.instance.distinction.is_empty());
        let target = target.map(|cost| format!(", target {}", Amount(cost))).unwrap_or_default();
        format!("{}{target}; {}", self.names.heading(&section.instance), budget([section]))
    }

    /// Draws a chart whose series are strategies, best first.
    fn figure(&self, name: impl Into<String>, mut chart: Chart) -> Figure {
        chart.notes.insert(0, self.names.shared.clone());
        finish(name.into(), chart)
    }
}

/// Says so if there are more lines than a chart can tell apart.
fn left_out(lines: usize) -> Option<String> {
    (lines > DISTINCT_PENS)
        .then(|| format!("These are the best {DISTINCT_PENS} of {} lines.", Grouped(lines as u64)))
}

fn finish(name: String, mut chart: Chart) -> Figure {
    chart.notes.extend(left_out(chart.series.len()));
    chart.series.truncate(DISTINCT_PENS);
    if chart.series.iter().any(|series| series.pen.0 >= DISTINCT_PENS) {
        chart.series.iter_mut().zip(0..).for_each(|(series, index)| series.pen = Pen(index));
    }
    Figure { name, svg: chart.svg() }
}

fn chart(title: String, subtitle: String, x: Axis, y: Axis) -> Chart {
    let (series, notes) = Default::default();
    Chart { title, subtitle, x, y, series, budget: None, failure: "none solved", notes }
}

fn budget<'a>(sections: impl IntoIterator<Item = &'a Section>) -> String {
    let mut limits = sections.into_iter().flat_map(|section| &section.rows).map(|row| row.limits);
    match limits.next().unwrap_or_default() {
        first if limits.any(|other| other != first) => "budgets differ".to_owned(),
        first if first == Limits::default() => first.to_string(),
        first => format!("limit: {first}"),
    }
}

fn solved(row: &Row) -> String {
    format!("{} of {} solved", Grouped(row.endings.successes), Counted(row.endings.runs(), "run"))
}

const ERT_NOTE: &str =
    "Bars are 95% intervals, with an arrow where one goes on. A hollow mark had unsolved runs.";

fn ert_mark(x: f64, row: &Row, measure: Measure) -> Mark {
    let ert = row.lengths(measure).ert;
    let [value, interval] = estimate(ert, |value| length(value, measure));
    let text = match ert.value.is_finite() {
        true => format!("ERT {value} ({interval}), {}", solved(row)),
        false => solved(row),
    };
    Mark { x, y: ert, is_hollow: row.endings.unsolved() > 0, is_best: false, text }
}

fn through(marks: &[Mark]) -> Vec<(f64, f64)> {
    marks.iter().map(|mark| (mark.x, mark.y.value)).collect()
}

/// Stairs of (value, share reached) as a line from `start` to `end`.
fn staircase(stairs: &[(f64, f64)], start: f64, end: f64) -> Vec<(f64, f64)> {
    let (mut points, mut level) = (vec![(start, 0.0)], 0.0);
    for &(value, share) in stairs {
        points.extend([level, share].map(|height| (value.max(start), height)));
        level = share;
    }
    points.push((end.max(start), level));
    points
}

/// Where staircases on a logarithmic axis begin: a little before the least positive value.
fn log_start(values: impl Iterator<Item = f64>) -> f64 {
    values.filter(|&value| value > 0.0).reduce(f64::min).unwrap_or(1.0) / 1.1
}

fn length_axis(measure: Measure) -> Axis {
    let spell = if measure == Measure::Seconds { time } else { count };
    Axis { title: measure.to_string(), scale: Scale::Log, spell }
}

fn share_axis(title: &str) -> Axis {
    let spell = |share| format!("{}%", share * 100.0);
    Axis { title: title.to_owned(), scale: Scale::Share, spell }
}
