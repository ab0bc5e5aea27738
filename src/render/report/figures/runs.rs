//! The figures of the runs on one instance.

use super::{Figure, Plotter, chart, left_out, length_axis, log_start, share_axis, staircase};
use crate::experiment::measure::{Criterion, Measure};
use crate::experiment::report::{Band, Row, Section};
use crate::render::report::numbers::{cost, covering, gap, small, solved_of};
use crate::render::report::svg::{Axis, Chart, DISTINCT_PENS, Scale, Series};

/// The moments at which a curve is read.
const MOMENTS: u32 = 80;

/// The targets lie between the usual start and the best cost, ever closer together.
const TARGETS: i32 = 20;

/// The hardest target but the best cost itself is this share of the way back to the start.
const HARDEST_SHARE: f64 = 1e-3;

/// How a section's costs are put on an axis.
#[derive(Clone, Copy)]
struct CostScale {
    /// The least cost that was aimed at, known or reached.
    floor: f64,
}

impl CostScale {
    fn of(section: &Section) -> Option<Self> {
        let reached = section.rows.iter().map(|row| row.costs.best);
        let floor = reached.chain(section.target).fold(section.reference?.cost, f64::min);
        Some(Self { floor })
    }

    /// Costs that fall to zero are plotted as they are; the others differ too little for that.
    fn place(self, cost: f64) -> f64 {
        if self.floor == 0.0 { cost } else { 100.0 * (cost - self.floor) / self.floor.abs() }
    }

    fn axis(self, section: &Section) -> Axis {
        let scale = Scale::LogFromZero;
        match self.floor {
            0.0 => Axis { title: section.instance.cost_name.to_owned(), scale, spell: small },
            floor => Axis { title: format!("gap to a cost of {}", cost(floor)), scale, spell: gap },
        }
    }
}

impl Plotter<'_> {
    /// The figure that shows what the section is ranked by comes first.
    pub(super) fn of_runs(&self, section: &Section) -> Vec<Figure> {
        let mut figures = Vec::new();
        if section.has_successes() {
            figures.extend(self.measures().map(|measure| self.distribution(section, measure)));
        }
        let Some(scale) = CostScale::of(section) else { return figures };
        let by_cost = section.criterion == Criterion::Cost;
        let mut of_costs = Vec::new();
        if section.rows.iter().any(|row| row.curves.has_gains()) {
            // Under a time limit, it is time in which the strategies had the same budget.
            let is_timed = self.report.measure == Measure::Seconds
                || (by_cost && section.budget.get(Measure::Seconds).is_some());
            let clocks = [Measure::Seconds, Measure::Evaluations];
            let clocks = if is_timed { &clocks[..] } else { &clocks[1..] };
            of_costs.extend(clocks.iter().map(|&clock| self.anytime(section, scale, clock)));
            of_costs.extend(self.targets(section, scale, clocks[0]));
        }
        if section.rows.iter().any(|row| row.endings.unsolved() > 0 && row.costs.best.is_finite()) {
            of_costs.push(self.final_costs(section, scale));
        }
        let at = if by_cost { 0 } else { figures.len() };
        figures.splice(at..at, of_costs);
        figures
    }

    fn distribution(&self, section: &Section, measure: Measure) -> Figure {
        let outlines: Vec<_> =
            section.rows.iter().map(|row| row.lengths(measure).distribution.outline()).collect();
        let start = log_start(outlines.iter().flatten().map(|&(length, _)| length));
        let end = section.rows.iter().map(|row| row.lengths(measure).longest).fold(0.0, f64::max);
        let title = format!("Runs solved, by {measure}");
        let mut chart =
            chart(title, self.subtitle(section), length_axis(measure), share_axis("runs"));
        for (row, stairs) in section.rows.iter().zip(&outlines) {
            let mut series = self.series(row.index, staircase(stairs, start, end * 1.05));
            if row.endings.unsolved() > 0 {
                let solved = solved_of(row.endings.successes, row.endings.runs());
                series.label += &format!(" ({solved})");
            }
            chart.series.push(series);
        }
        if section.rows.iter().any(|row| row.endings.unsolved() > 0) {
            let was_reached = section.rows.iter().any(|row| row.endings.censored > 0);
            chart.budget = section.budget.get(measure).filter(|_| was_reached);
            chart.notes.push("In brackets: the runs solved, where not all were.".to_owned());
        }
        self.figure(format!("solved-{}", measure.name()), chart)
    }

    fn final_costs(&self, section: &Section, scale: CostScale) -> Figure {
        let outline = |row: &Row| -> Vec<(f64, f64)> {
            let stairs = row.costs.distribution.outline();
            stairs.into_iter().map(|(cost, share)| (scale.place(cost), share)).collect()
        };
        let outlines: Vec<_> = section.rows.iter().map(outline).collect();
        let end = outlines.iter().flatten().map(|&(cost, _)| cost).fold(0.0, f64::max) * 1.1;
        let least = outlines.iter().flatten().map(|&(cost, _)| cost).fold(end, f64::min);
        let start = least / 1.1;
        let title = "Runs that ended at or below each cost".to_owned();
        let mut chart =
            chart(title, self.subtitle(section), scale.axis(section), share_axis("runs"));
        for (row, stairs) in section.rows.iter().zip(&outlines) {
            chart.series.push(self.series(row.index, staircase(stairs, start, end)));
        }
        self.figure("costs", chart)
    }

    fn anytime(&self, section: &Section, scale: CostScale, clock: Measure) -> Figure {
        let title = match section.instance.cost_name {
            "cost" => format!("Least cost so far, by {clock}"),
            counted => format!("Fewest {counted} so far, by {clock}"),
        };
        let series = |row: &Row| {
            let (first, last) = row.curves.span(clock);
            let mut bands: Vec<(f64, Band)> = Vec::new();
            for moment in moments(first, last) {
                let band = row.curves.band_at(moment, clock);
                bands.extend(band.median.is_finite().then_some((moment, band)));
            }
            let edge = |of: fn(Band) -> f64| {
                bands.iter().map(move |&(x, band)| (x, scale.place(of(band))))
            };
            let band = edge(|band| band.upper).chain(edge(|band| band.lower).rev()).collect();
            Series { band, ..self.series(row.index, edge(|band| band.median).collect()) }
        };
        let mut chart = self.over_time(section, title, clock, scale.axis(section), series);
        chart
            .notes
            .insert(0, "A line is the median run; its band holds the middle half.".to_owned());
        self.figure(format!("anytime-{}", clock.name()), chart)
    }

    fn targets(&self, section: &Section, scale: CostScale, clock: Measure) -> Option<Figure> {
        let mut starts: Vec<f64> =
            section.rows.iter().flat_map(|row| row.curves.start_costs()).collect();
        starts.sort_unstable_by(f64::total_cmp);
        let start = starts.get(starts.len() / 2).copied().filter(|&start| start > scale.floor)?;
        // Whole costs have no targets between them, which would all be the best cost again.
        let is_whole = starts.iter().all(|start| start.fract() == 0.0);
        let mut targets = vec![scale.floor];
        for step in (1..TARGETS).rev() {
            let share = HARDEST_SHARE.powf(f64::from(step) / f64::from(TARGETS - 1));
            let target = scale.floor + share * (start - scale.floor);
            targets.push(if is_whole { target.floor().max(scale.floor) } else { target });
        }
        targets.dedup();

        let spans = plotted(section).map(|row| row.curves.span(clock));
        let (first, last) = covering(spans)?;
        let series = |row: &Row| {
            let point = |moment| (moment, row.curves.share_reached(&targets, moment, clock));
            self.series(row.index, moments(first, last).map(point).collect())
        };
        let title = format!("Targets reached, by {clock}");
        let mut chart =
            self.over_time(section, title, clock, share_axis("targets, over all runs"), series);
        let [easiest, hardest] = [targets[targets.len() - 1], scale.floor].map(cost);
        chart.notes.insert(
            0,
            match targets.len() {
                1 => format!("The one target is a cost of {hardest}."),
                count => format!("The {count} targets are costs from {easiest} down to {hardest}."),
            },
        );
        Some(self.figure(format!("targets-{}", clock.name()), chart))
    }

    /// A chart with a line for each row that has curves.
    fn over_time(
        &self,
        section: &Section,
        title: String,
        clock: Measure,
        y: Axis,
        series: impl Fn(&Row) -> Series,
    ) -> Chart {
        let mut chart = chart(title, self.subtitle(section), length_axis(clock), y);
        let with_curves = plotted(section).count();
        chart.series = plotted(section).take(DISTINCT_PENS).map(series).collect();
        chart.notes.extend(left_out(with_curves));
        if section.rows.iter().any(|row| row.endings.censored > 0) {
            chart.budget = section.budget.get(clock);
        }
        if clock == Measure::Seconds {
            chart.notes.push("Times within a run assume a steady rate of evaluations.".to_owned());
        }
        if let missing @ 1.. = section.rows.len() - with_curves {
            chart
                .notes
                .push(format!("Strategies left out, as their runs have no curve: {missing}."));
        }
        chart
    }
}

/// The rows that have curves.
fn plotted(section: &Section) -> impl Iterator<Item = &Row> {
    section.rows.iter().filter(|row| !row.curves.is_empty())
}

/// Evenly spaced on a logarithmic scale.
fn moments(first: f64, last: f64) -> impl Iterator<Item = f64> {
    // A time of zero is below the clock's resolution.
    let first = first.max(1e-9);
    let growth = (last / first).max(1.0);
    (0..=MOMENTS).map(move |step| first * growth.powf(f64::from(step) / f64::from(MOMENTS)))
}
