//! A chart's grid and axes, and where values fall within them.

use super::Chart;
use crate::render::report::svg::axis::Extent;
use crate::render::report::svg::{
    Canvas, FAILURE_FILL, FAINT_INK, FONT_SIZE, LINE_HEIGHT, SMALLEST_TYPE, WIDTH, letters,
    text_width,
};
use crate::render::wrapping::wrap;

const HEIGHT: f64 = 230.0;
const RIGHT: f64 = WIDTH - 20.0;

/// The height of the strip above the plot, where marks without a value go.
const STRIP: f64 = 22.0;

/// An interval's end further from its value than this factor would squash the plot, and gets an
/// arrow instead.
const FURTHEST_END: f64 = 30.0;

pub(super) struct Frame<'a> {
    across: Extent<'a>,
    up: Extent<'a>,
    left: f64,
    top: f64,
    /// How many distinct places along the axis have marks.
    mark_positions: usize,
}

impl<'a> Frame<'a> {
    pub(super) fn draw(chart: &'a Chart, canvas: &mut Canvas) -> Self {
        let marks = || chart.series.iter().flat_map(|series| &series.marks);
        let points = || chart.series.iter().flat_map(|each| each.line.iter().chain(&each.band));
        let ends = marks().flat_map(|mark| {
            let value = mark.y.value;
            let is_near = move |end: &f64| {
                value <= 0.0 || (value / FURTHEST_END..=value * FURTHEST_END).contains(end)
            };
            [mark.y.low, mark.y.high].into_iter().filter(is_near)
        });
        let across = Extent::over(&chart.x, points().map(|point| point.0).chain(chart.budget));
        let up = Extent::over(&chart.y, points().map(|point| point.1).chain(ends));
        let widest = up.ticks().iter().map(|(_, label)| text_width(label)).fold(0.0, f64::max);
        let has_failures = marks().any(|mark| !mark.y.value.is_finite());
        let frame = Self {
            across,
            up,
            left: 38.0 + widest.max(if has_failures { 40.0 } else { 0.0 }),
            top: canvas.bottom + 20.0 + if has_failures { STRIP + 8.0 } else { 0.0 },
            mark_positions: chart.series.iter().map(|series| series.marks.len()).max().unwrap_or(0),
        };
        if has_failures {
            frame.draw_strip(chart.failure, canvas);
        }
        frame.draw_y(&chart.y.title, canvas);
        frame.draw_x(&chart.x.title, canvas);
        if let Some(budget) = chart.budget.filter(|&budget| frame.across.contains(budget)) {
            let (x, top) = (frame.x(budget), frame.top);
            canvas.add(format!(
                "<path d=\"M{x:.1} {top:.1}v{HEIGHT}\" stroke=\"{FAINT_INK}\" stroke-dasharray=\"3 3\"/>"
            ));
            canvas.text(
                x,
                top - 5.0,
                &format!("text-anchor=\"end\" fill=\"{FAINT_INK}\""),
                "budget",
            );
        }
        frame
    }

    pub(super) fn x(&self, value: f64) -> f64 {
        self.left + self.across.share(value) * (RIGHT - self.left)
    }

    pub(super) fn y(&self, value: f64) -> f64 {
        self.top + (1.0 - self.up.share(value)) * HEIGHT
    }

    pub(super) fn shows(&self, y: f64) -> bool {
        self.up.contains(y)
    }

    pub(super) fn failures_y(&self) -> f64 {
        self.top - 8.0 - STRIP / 2.0
    }

    /// The width over which so many series' marks at one place are set side by side.
    pub(super) fn spread(&self, series: usize) -> f64 {
        (5.0 * series as f64).min(0.3 * (RIGHT - self.left) / self.mark_positions as f64).min(28.0)
    }

    fn draw_strip(&self, meaning: &str, canvas: &mut Canvas) {
        let (left, top, width) = (self.left, self.failures_y() - STRIP / 2.0, RIGHT - self.left);
        canvas.add(format!(
            "<rect x=\"{left:.1}\" y=\"{top:.1}\" width=\"{width:.1}\" height=\"{STRIP}\" fill=\"{FAILURE_FILL}\"/>"
        ));
        canvas.text(left - 5.0, top + 15.0, "text-anchor=\"end\" font-size=\"11.5\"", meaning);
    }

    fn draw_y(&self, title: &str, canvas: &mut Canvas) {
        let (left, top) = (self.left, self.top);
        for (share, label) in self.up.ticks() {
            let y = top + (1.0 - share) * HEIGHT;
            canvas.add(format!("<path d=\"M{left:.1} {y:.1}H{RIGHT}\" stroke=\"#e3e7eb\"/>"));
            canvas.text(left - 6.0, y + 4.0, "text-anchor=\"end\"", &label);
        }
        canvas.text(
            -(top + HEIGHT / 2.0),
            21.0,
            "text-anchor=\"middle\" transform=\"rotate(-90)\"",
            title,
        );
    }

    fn draw_x(&self, title: &str, canvas: &mut Canvas) {
        let (left, top, mut ticks) = (self.left, self.top, self.across.ticks());
        // Words may wrap, but a number must not. Crowded ones get smaller type, and then fewer.
        let widest = ticks.iter().map(|(_, label)| text_width(label)).fold(0.0, f64::max).min(60.0);
        let crowding = (widest * 1.1 + 6.0) * ticks.len() as f64 / (RIGHT - left);
        let stride = (crowding * SMALLEST_TYPE / FONT_SIZE).ceil().max(1.0);
        let scale = (stride / crowding).min(1.0);
        ticks = ticks.into_iter().step_by(stride as usize).collect();
        let style = format!("text-anchor=\"middle\" font-size=\"{:.1}\"", scale * FONT_SIZE);
        let (base, room) = (top + HEIGHT, (RIGHT - left) / ticks.len().max(1) as f64 / scale);
        let mut most_lines = 1;
        for (share, label) in &ticks {
            let x = left + share * (RIGHT - left);
            canvas.add(format!("<path d=\"M{x:.1} {top:.1}v{HEIGHT}\" stroke=\"#e3e7eb\"/>"));
            let lines = wrap(label, letters(room).max(2));
            most_lines = most_lines.max(lines.len());
            for (line, depth) in lines.iter().zip(1..) {
                canvas.text(x, base + 2.0 + f64::from(depth) * LINE_HEIGHT, &style, line);
            }
        }
        canvas.add(format!(
            "<path d=\"M{left:.1} {top:.1}v{HEIGHT}H{RIGHT}\" fill=\"none\" stroke=\"{FAINT_INK}\"/>\n"
        ));
        canvas.bottom = base + 4.0 + (most_lines + 1) as f64 * LINE_HEIGHT;
        canvas.text(left.midpoint(RIGHT), canvas.bottom, "text-anchor=\"middle\"", title);
        canvas.bottom += 10.0;
    }
}
