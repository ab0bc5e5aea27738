//! Figures as SVG that stands alone: each has its title, its legend and its notes.

mod axis;
mod chart;
mod heat_map;
mod pen;

pub(super) use self::axis::{Axis, Scale};
pub(super) use self::chart::{Chart, Mark, Series};
pub(super) use self::heat_map::{Cell, HeatMap};
pub(super) use self::pen::{DISTINCT_PENS, Pen};
use crate::render::html::escape;
use crate::render::wrapping::wrap;

/// Narrow enough for its text to be read on a phone, or in one column of a paper.
const WIDTH: f64 = 480.0;
const MARGIN: f64 = 12.0;
const FONT_SIZE: f64 = 12.5;
const SMALLEST_TYPE: f64 = 9.5;
const LINE_HEIGHT: f64 = 16.0;

/// A generous mean for the text's size, since no font is at hand to measure.
const LETTER_WIDTH: f64 = 6.6;

const INK: &str = "#262d35";
const FAINT_INK: &str = "#56616e";
const BEST_INK: &str = "#d55e00";
const FAILURE_FILL: &str = "#f7e6e3";

/// A figure that grows downwards.
struct Canvas {
    title: String,
    width: f64,
    body: String,
    /// Where the next part begins.
    bottom: f64,
}

impl Canvas {
    fn new(title: &str, subtitle: &str, width: f64) -> Self {
        let mut canvas =
            Self { title: format!("{title}: {subtitle}"), width, body: String::new(), bottom: 6.0 };
        for line in wrap(title, letters(width - 2.0 * MARGIN) * 4 / 5) {
            canvas.bottom += 19.0;
            canvas.text(MARGIN, canvas.bottom, "font-size=\"15\" font-weight=\"bold\"", &line);
        }
        canvas.note(subtitle);
        canvas
    }

    fn add(&mut self, markup: impl AsRef<str>) {
        self.body.push_str(markup.as_ref());
    }

    fn text(&mut self, x: f64, y: f64, attributes: &str, text: &str) {
        self.add(format!("<text x=\"{x:.1}\" y=\"{y:.1}\" {attributes}>{}</text>", escape(text)));
    }

    /// Faint text across the whole width.
    fn note(&mut self, text: &str) {
        for line in
            wrap(text, letters(self.width - 2.0 * MARGIN)).iter().filter(|line| !line.is_empty())
        {
            self.bottom += LINE_HEIGHT;
            self.text(MARGIN, self.bottom, &format!("fill=\"{FAINT_INK}\""), line);
        }
    }

    fn finish(self) -> String {
        let (width, height) = (self.width.ceil(), (self.bottom + MARGIN).ceil());
        let title = escape(&self.title);
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" aria-label=\"{title}\" fill=\"{INK}\" \
             font-family=\"Helvetica, Arial, sans-serif\" font-size=\"{FONT_SIZE}\">\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{}</svg>\n",
            self.body
        )
    }
}

/// How many letters fit a width.
fn letters(width: f64) -> usize {
    (width / LETTER_WIDTH) as usize
}

fn text_width(text: &str) -> f64 {
    textwrap::core::display_width(text) as f64 * LETTER_WIDTH
}

/// A figure that has only something to say.
pub(super) fn message(title: &str, text: &str) -> String {
    let mut canvas = Canvas::new(title, "", WIDTH);
    canvas.note(text);
    canvas.finish()
}
