//! The figures that span instances.

use super::{
    ERT_NOTE, Figure, Plotter, budget, chart, ert_mark, length_axis, log_start, share_axis, slug,
    staircase, through,
};
use crate::experiment::measure::Measure;
use crate::experiment::report::{Row, Scaling, Section};
use crate::notation::Counted;
use crate::render::report::names::printable;
use crate::render::report::numbers::{count, gap};
use crate::render::report::svg::{Axis, Scale, Series};

impl Plotter<'_> {
    /// For each problem, growth with N, and profiles over the instances that have no place in that.
    pub(super) fn overview(&self) -> Vec<Figure> {
        let mut figures = Vec::new();
        // Models that have one instance each make a series together.
        let are_models =
            self.report.problems().all(|all| self.names.is_lone_model(&all[0].instance));
        let all = &self.report.sections[..];
        for problem in all.chunk_by(|a, b| are_models || a.instance.problem == b.instance.problem) {
            let (by_length, by_cost): (Vec<&Section>, Vec<&Section>) =
                problem.iter().partition(|section| section.is_about_length());
            let sizes = by_length.iter().filter(|it| it.instance.is_size() && !are_models).count();
            let has_profile = by_length.len() > 1 && (sizes < 2 || by_length.len() > sizes + 1);
            for measure in self.measures() {
                figures.extend((sizes > 1).then(|| self.scaling(problem, measure)).flatten());
                figures
                    .extend(has_profile.then(|| self.ert_profile(&by_length, measure)).flatten());
            }
            figures.extend((by_cost.len() > 1).then(|| self.gap_profile(&by_cost)).flatten());
        }
        figures
    }

    fn scaling(&self, problem: &[Section], measure: Measure) -> Option<Figure> {
        let (name, mut scalings) = (&problem[0].instance.problem, Scaling::of(problem));
        let x = Axis { title: "N".to_owned(), scale: Scale::Log, spell: count };
        let title = format!("Expected {measure} to a solution");
        let mut chart = chart(
            title,
            format!("{}; {}", printable(name), budget(problem)),
            x,
            length_axis(measure),
        );
        for index in self.report.overall.order() {
            let Some(Scaling(sizes)) = scalings.remove(&index) else { continue };
            let marks: Vec<_> =
                sizes.iter().map(|&(n, row)| ert_mark(n as f64, row, measure)).collect();
            let line = through(&marks);
            chart.series.push(Series { marks, ..self.series(index, line) });
        }
        chart.notes.push(ERT_NOTE.to_owned());
        let has_values =
            chart.series.iter().flat_map(|each| &each.marks).any(|mark| mark.y.value.is_finite());
        has_values.then(|| self.figure(format!("{}-scaling-{}", slug(name), measure.name()), chart))
    }

    fn ert_profile(&self, sections: &[&Section], measure: Measure) -> Option<Figure> {
        let title = format!("Instances decided, by expected {measure}");
        let mut chart =
            chart(title, subtitle(sections), length_axis(measure), share_axis("instances"));
        chart.series = self.profiles(sections, |row| row.lengths(measure).ert.value, false)?;
        let name = format!("{}-instances-{}", slug(&sections[0].instance.problem), measure.name());
        Some(self.figure(name, chart))
    }

    fn gap_profile(&self, sections: &[&Section]) -> Option<Figure> {
        let x = Axis {
            title: "mean gap to the best cost".to_owned(),
            scale: Scale::LogFromZero,
            spell: gap,
        };
        let title = "Instances within each gap".to_owned();
        let mut chart = chart(title, subtitle(sections), x, share_axis("instances"));
        let gap = |row: &Row| row.mean_gap.map_or(f64::INFINITY, |gap| gap.max(0.0));
        chart.series = self.profiles(sections, gap, true)?;
        Some(self.figure(format!("{}-instances-gap", slug(&sections[0].instance.problem)), chart))
    }

    /// For each strategy, the share of the sections on which its `result` is within each value.
    fn profiles(
        &self,
        sections: &[&Section],
        result: impl Fn(&Row) -> f64,
        starts_at_zero: bool,
    ) -> Option<Vec<Series>> {
        let mut results = vec![Vec::new(); self.report.strategies.len()];
        for row in sections.iter().flat_map(|section| &section.rows) {
            results[row.index].push(result(row));
        }
        let finite = || results.iter().flatten().copied().filter(|value| value.is_finite());
        let end = finite().reduce(f64::max)? * 1.1;
        let start = if starts_at_zero { 0.0 } else { log_start(finite()) };
        let mut series = Vec::new();
        for index in self.report.overall.order() {
            let values = &mut results[index];
            values.sort_by(f64::total_cmp);
            let shares = (1..).map(|within| f64::from(within) / sections.len() as f64);
            let stairs: Vec<_> =
                values.iter().copied().filter(|v| v.is_finite()).zip(shares).collect();
            if !values.is_empty() {
                series.push(self.series(index, staircase(&stairs, start, end)));
            }
        }
        Some(series)
    }
}

fn subtitle(sections: &[&Section]) -> String {
    let instances = Counted(sections.len() as u64, "instance");
    let (problem, budget) = (&sections[0].instance.problem, budget(sections.iter().copied()));
    match sections.iter().all(|section| section.instance.problem == *problem) {
        true => format!("{}, {instances}; {budget}", printable(problem)),
        false => format!("{instances}; {budget}"),
    }
}
