//! Line charts.
//!
//! Each series is one group, `.series`, that holds its name, its `.line` and its `.key` in the
//! legend. The `.notes` follow. The page's script relies on that.

mod frame;

use self::frame::Frame;
use super::{
    Axis, BEST_INK, Canvas, FONT_SIZE, LINE_HEIGHT, MARGIN, Pen, WIDTH, letters, text_width,
};
use crate::experiment::statistics::Estimate;
use crate::render::html::escape;
use crate::render::wrapping::wrap;

/// The markers along a line that has no marks.
const MARKERS_ON_LINE: usize = 4;

/// The width of a key's sample of its line, with the gap after it.
const SAMPLE_WIDTH: f64 = 44.0;

pub(in crate::render::report) struct Chart {
    pub title: String,
    pub subtitle: String,
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
    /// A limit on `x`, which is drawn as an upright line.
    pub budget: Option<f64>,
    /// What a mark without a value means.
    pub failure: &'static str,
    pub notes: Vec<String>,
}

/// One strategy's line.
pub(in crate::render::report) struct Series {
    /// Shown on hover.
    pub name: String,
    /// Shown in the legend.
    pub label: String,
    pub pen: Pen,
    /// Points that a scale has no place for break the line.
    pub line: Vec<(f64, f64)>,
    /// The outline of an area around the line.
    pub band: Vec<(f64, f64)>,
    pub marks: Vec<Mark>,
}

/// A measured point with its interval. One without a value is put above the plot.
pub(in crate::render::report) struct Mark {
    pub x: f64,
    pub y: Estimate,
    pub is_hollow: bool,
    /// Whether it gets a ring and the word for it.
    pub is_best: bool,
    /// Shown on hover.
    pub text: String,
}

impl Chart {
    pub(in crate::render::report) fn svg(&self) -> String {
        let mut canvas = Canvas::new(&self.title, &self.subtitle, WIDTH);
        let frame = Frame::draw(self, &mut canvas);
        let keys = self.legend(&mut canvas.bottom);
        for (index, (series, key)) in self.series.iter().zip(keys).enumerate() {
            canvas.add(format!(
                "<g class=\"series\"><title>{}</title><g class=\"line\">{}</g>{key}</g>\n",
                escape(&series.name),
                self.line(index, &frame),
            ));
        }
        canvas.add("<g class=\"notes\">");
        self.notes.iter().for_each(|note| canvas.note(note));
        canvas.add("</g>\n");
        canvas.finish()
    }

    fn line(&self, index: usize, frame: &Frame) -> String {
        let (series, count) = (&self.series[index], self.series.len());
        // Each series has its markers a little aside, or those that agree would hide each other.
        let offset = (index as f64 + 0.5) / count as f64;
        let shift =
            if series.marks.is_empty() { 0.0 } else { (offset - 0.5) * frame.spread(count) };
        let place = |&(x, y): &(f64, f64)| {
            (self.x.scale.holds(x) && self.y.scale.holds(y))
                .then(|| (frame.x(x) + shift, frame.y(y)))
        };
        let points: Vec<_> = series.line.iter().map(place).collect();
        let (pen, line) = (series.pen, path(&points));

        let mut markup = String::new();
        if !series.band.is_empty() {
            let outline: Vec<_> =
                series.band.iter().map(|&(x, y)| Some((frame.x(x), frame.y(y)))).collect();
            markup += &format!(
                "<path class=\"band\" d=\"{}z\" fill=\"{}\" opacity=\"{:.3}\" pointer-events=\"none\"/>",
                path(&outline),
                pen.colour(),
                (0.6 / count as f64).clamp(0.02, 0.16),
            );
        }
        markup += &pen.line(&line);
        // A thin line is hard to point at.
        markup += &format!(
            "<path d=\"{line}\" fill=\"none\" stroke-width=\"8\" pointer-events=\"stroke\"/>"
        );
        if series.marks.is_empty() {
            let points: Vec<_> = points.into_iter().flatten().collect();
            markup.extend(
                along(without_level_ends(&points), offset)
                    .into_iter()
                    .map(|(x, y)| pen.marker(x, y, false)),
            );
        }
        for mark in &series.marks {
            markup += &format!(
                "<g><title>{}: {}</title>{}</g>",
                escape(&series.name),
                escape(&mark.text),
                draw_mark(mark, frame.x(mark.x) + shift, pen, frame)
            );
        }
        markup
    }

    /// The key of each series, in as many columns as fit. No label is cut short.
    fn legend(&self, bottom: &mut f64) -> Vec<String> {
        let room = WIDTH - 2.0 * MARGIN;
        // A long legend is set smaller, which often lets a second column fit.
        let scale = if self.series.len() > 12 { 0.86 } else { 1.0 };
        let widest =
            self.series.iter().map(|each| scale * text_width(&each.label)).fold(0.0, f64::max);
        let columns = ((room / (SAMPLE_WIDTH + widest + 6.0)) as usize).clamp(1, 4);
        let (width, top) = (room / columns as f64, *bottom);
        let mut keys = Vec::new();
        for (column, members) in
            self.series.chunks(self.series.len().div_ceil(columns).max(1)).enumerate()
        {
            let (left, mut y) = (MARGIN + column as f64 * width, top);
            for Series { label, pen, .. } in members {
                let lines = wrap(label, letters((width - SAMPLE_WIDTH) / scale));
                let (height, middle) = (lines.len() as f64 * LINE_HEIGHT, y + LINE_HEIGHT / 2.0);
                let mut key = format!(
                    "<g class=\"key\" font-size=\"{:.1}\"><rect x=\"{left:.1}\" y=\"{y:.1}\" \
                     width=\"{width:.1}\" height=\"{height}\" fill=\"#fff\"/>{}{}",
                    scale * FONT_SIZE,
                    pen.line(&format!("M{left:.1} {middle:.1}h38")),
                    pen.marker(left + 30.0, middle, false),
                );
                for line in lines {
                    y += LINE_HEIGHT;
                    let (x, baseline) = (left + SAMPLE_WIDTH, y - 4.0);
                    key +=
                        &format!("<text x=\"{x:.1}\" y=\"{baseline:.1}\">{}</text>", escape(&line));
                }
                keys.push(key + "</g>");
            }
            *bottom = bottom.max(y);
        }
        keys
    }
}

fn draw_mark(mark: &Mark, x: f64, pen: Pen, frame: &Frame) -> String {
    if !mark.y.value.is_finite() {
        return pen.marker(x, frame.failures_y(), true);
    }
    let mut bar = format!("M{x:.1} {:.1}V{:.1}", frame.y(mark.y.low), frame.y(mark.y.high));
    for (end, inwards) in [(mark.y.low, -5), (mark.y.high, 5)] {
        let y = frame.y(end);
        // An interval that goes on beyond the plot ends in an arrow.
        bar += &match frame.shows(end) {
            true => format!("M{:.1} {y:.1}h5", x - 2.5),
            false => format!("M{x:.1} {y:.1}l-3 {inwards}M{x:.1} {y:.1}l3 {inwards}"),
        };
    }
    let y = frame.y(mark.y.value);
    let mut marker = pen.marker(x, y, mark.is_hollow);
    if mark.is_best {
        let (side, anchor) = if x > WIDTH - 70.0 { (-12.0, "end") } else { (12.0, "start") };
        marker += &format!(
            "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"8\" fill=\"none\" stroke=\"{BEST_INK}\" \
             stroke-width=\"2\"/><text x=\"{:.1}\" y=\"{:.1}\" text-anchor=\"{anchor}\" \
             fill=\"{BEST_INK}\" font-weight=\"bold\">best</text>",
            x + side,
            y + 10.0,
        );
    }
    format!("<path d=\"{bar}\" fill=\"none\" stroke=\"{}\" opacity=\"0.6\"/>{marker}", pen.colour())
}

/// A path through the points, with a gap for each that is missing.
fn path(points: &[Option<(f64, f64)>]) -> String {
    let mut path = String::new();
    for run in points.split(Option::is_none) {
        let run: Vec<(f64, f64)> = run.iter().flatten().copied().collect();
        for (index, &(x, y)) in run.iter().enumerate() {
            let is_on_level = index > 0
                && run[index - 1].1 == y
                && run.get(index + 1).is_some_and(|next| next.1 == y);
            if !is_on_level {
                path += &format!("{}{x:.1} {y:.1}", if index == 0 { 'M' } else { 'L' });
            }
        }
    }
    path
}

/// Lines lie on top of each other before they start to rise and once they are done, so markers
/// there would tell nothing.
fn without_level_ends(points: &[(f64, f64)]) -> &[(f64, f64)] {
    let slopes = |ends: &[(f64, f64)]| ends[0].1 != ends[1].1;
    match (points.windows(2).position(slopes), points.windows(2).rposition(slopes)) {
        (Some(first), Some(last)) => &points[first..last + 2],
        _ => points,
    }
}

/// Points at even distances along a line, the first of them `offset` of such a distance in.
fn along(points: &[(f64, f64)], offset: f64) -> Vec<(f64, f64)> {
    let distance = |ends: &[(f64, f64)]| (ends[1].0 - ends[0].0).hypot(ends[1].1 - ends[0].1);
    let spacing = points.windows(2).map(distance).sum::<f64>() / MARKERS_ON_LINE as f64;
    if spacing < 1.0 {
        return points.first().copied().into_iter().collect();
    }
    let (mut found, mut to_go) = (Vec::new(), offset * spacing);
    for ends in points.windows(2) {
        let (from, to, length) = (ends[0], ends[1], distance(ends));
        while to_go < length {
            let share = to_go / length;
            found.push((from.0 + share * (to.0 - from.0), from.1 + share * (to.1 - from.1)));
            to_go += spacing;
        }
        to_go -= length;
    }
    found
}
