//! A grid of values, shaded from light for the best to dark for the worst.

use super::{
    BEST_INK, Canvas, FAILURE_FILL, FONT_SIZE, INK, LINE_HEIGHT, MARGIN, SMALLEST_TYPE, WIDTH,
    letters, text_width,
};
use crate::render::html::escape;
use crate::render::report::numbers::covering;
use crate::render::wrapping::wrap;

/// Lightness falls steadily along these, so the order holds in grey.
const SHADES: [[f64; 3]; 3] = [[250.0, 247.0, 205.0], [70.0, 175.0, 190.0], [16.0, 40.0, 100.0]];
const LEGEND_STEPS: u32 = 12;
const CELL_PADDING: f64 = 9.0;

pub(in crate::render::report) struct HeatMap {
    pub title: String,
    pub subtitle: String,
    pub column_key: String,
    pub columns: Vec<String>,
    pub row_key: String,
    pub rows: Vec<String>,
    pub cells: Vec<Cell>,
    pub spell: fn(f64) -> String,
    /// What a cell without a value means.
    pub failure: &'static str,
    pub notes: Vec<String>,
}

pub(in crate::render::report) struct Cell {
    pub column: usize,
    pub row: usize,
    pub value: f64,
    /// Whether it is framed.
    pub is_best: bool,
    /// Shown on hover.
    pub text: String,
}

impl HeatMap {
    pub(in crate::render::report) fn svg(&self) -> String {
        let widest = self.rows.iter().map(|row| text_width(row)).fold(0.0, f64::max).min(110.0);
        let (left, columns) = (36.0 + widest, self.columns.len() as f64);
        // The figure widens until every cell holds its number, if only in small type.
        let numbers = self.cells.iter().map(|cell| text_width(&self.label(cell)));
        let narrowest = numbers.fold(0.0, f64::max) * SMALLEST_TYPE / FONT_SIZE + CELL_PADDING;
        let width = ((WIDTH - MARGIN - left) / columns).max(narrowest);
        let mut canvas = Canvas::new(&self.title, &self.subtitle, left + width * columns + MARGIN);
        let top = canvas.bottom + 12.0;
        let labels: Vec<_> = self.rows.iter().map(|row| wrap(row, letters(widest + 1.0))).collect();
        let deepest = labels.iter().map(Vec::len).max().unwrap_or(1) as f64 * LINE_HEIGHT;
        let height = (220.0 / self.rows.len() as f64).clamp(22.0, 56.0).max(deepest);
        let base = top + height * self.rows.len() as f64;

        let values = self.cells.iter().map(|cell| cell.value).filter(|value| value.is_finite());
        let range = covering(values.map(|value| (value, value)));
        for cell in &self.cells {
            let (x, y) = (left + width * cell.column as f64, base - height * (cell.row + 1) as f64);
            self.draw_cell(cell, [x, y, width, height], range.unwrap_or_default(), &mut canvas);
        }
        for (row, lines) in labels.iter().enumerate() {
            let middle = base - height * (row as f64 + 0.5);
            for (depth, line) in lines.iter().enumerate() {
                let y = middle + (depth as f64 - lines.len() as f64 / 2.0) * LINE_HEIGHT + 12.0;
                canvas.text(left - 6.0, y, "text-anchor=\"end\"", line);
            }
        }
        let upright = "text-anchor=\"middle\" transform=\"rotate(-90)\"";
        canvas.text(-top.midpoint(base), 21.0, upright, &self.row_key);
        for (column, label) in self.columns.iter().enumerate() {
            let x = left + width * (column as f64 + 0.5);
            for (line, depth) in wrap(label, letters(width).max(2)).iter().zip(1..) {
                let y = base + f64::from(depth) * LINE_HEIGHT;
                canvas.text(x, y, "text-anchor=\"middle\"", line);
                canvas.bottom = canvas.bottom.max(y);
            }
        }
        canvas.bottom += LINE_HEIGHT + 2.0;
        canvas.text(
            left + width * columns / 2.0,
            canvas.bottom,
            "text-anchor=\"middle\"",
            &self.column_key,
        );
        if let Some(range) = range {
            self.draw_legend(range, &mut canvas);
        }
        if self.cells.iter().any(|cell| !cell.value.is_finite()) {
            canvas.note(&format!("×: {}.", self.failure));
        }
        self.notes.iter().for_each(|note| canvas.note(note));
        canvas.finish()
    }

    fn draw_cell(&self, cell: &Cell, bounds: [f64; 4], range: (f64, f64), canvas: &mut Canvas) {
        let [x, y, width, height] = bounds;
        let (fill, ink) = if cell.value.is_finite() {
            let depth = depth(cell.value, range);
            (shade(depth), if depth > 0.55 { "#fff" } else { INK })
        } else {
            (FAILURE_FILL.to_owned(), INK)
        };
        let frame = if cell.is_best { BEST_INK } else { "none" };
        canvas.add(format!(
            "<g class=\"cell\"><title>{}</title><rect x=\"{:.1}\" y=\"{:.1}\" width=\"{:.1}\" \
             height=\"{:.1}\" fill=\"{fill}\" stroke=\"{frame}\" stroke-width=\"3\"/>",
            escape(&cell.text),
            x + 1.5,
            y + 1.5,
            (width - 3.0).max(0.5),
            height - 3.0,
        ));
        let label = self.label(cell);
        let size = FONT_SIZE * ((width - CELL_PADDING) / text_width(&label)).min(1.0);
        let style = format!("text-anchor=\"middle\" fill=\"{ink}\" font-size=\"{size:.1}\"");
        canvas.text(x + width / 2.0, y + height / 2.0 + 4.0, &style, &label);
        canvas.add("</g>\n");
    }

    fn label(&self, cell: &Cell) -> String {
        if cell.value.is_finite() { (self.spell)(cell.value) } else { "×".to_owned() }
    }

    fn draw_legend(&self, (least, most): (f64, f64), canvas: &mut Canvas) {
        let (left, top, step) = (canvas.width / 2.0 - 84.0, canvas.bottom + 12.0, 14.0);
        canvas.add("<g class=\"key\">");
        for index in 0..LEGEND_STEPS {
            let (x, fill) = (
                left + step * f64::from(index),
                shade(f64::from(index) / f64::from(LEGEND_STEPS - 1)),
            );
            canvas.add(format!(
                "<rect x=\"{x}\" y=\"{top:.1}\" width=\"{step}\" height=\"12\" fill=\"{fill}\"/>"
            ));
        }
        canvas.text(
            left - 6.0,
            top + 11.0,
            "text-anchor=\"end\"",
            &format!("best: {}", (self.spell)(least)),
        );
        let right = left + step * f64::from(LEGEND_STEPS) + 6.0;
        canvas.text(right, top + 11.0, "", &format!("worst: {}", (self.spell)(most)));
        canvas.add("</g>\n");
        canvas.bottom = top + 16.0;
    }
}

/// From 0 for the least value to 1 for the most, by logarithms where all have one.
fn depth(value: f64, (least, most): (f64, f64)) -> f64 {
    match least > 0.0 {
        _ if least == most => 0.0,
        true => (value / least).ln() / (most / least).ln(),
        false => (value - least) / (most - least),
    }
}

fn shade(depth: f64) -> String {
    let stretch = usize::from(depth > 0.5);
    let (from, to, share) = (SHADES[stretch], SHADES[stretch + 1], 2.0 * depth - stretch as f64);
    let [red, green, blue] = [0, 1, 2].map(|at| (from[at] + share * (to[at] - from[at])) as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}
