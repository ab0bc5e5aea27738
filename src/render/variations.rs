//! A dominated board, or the layers of a cube, drawn in characters.

use super::board::text;
use super::wrapping::terminal_width;
use crate::queens::Square;
use crate::queens::naming::Naming;
use crate::queens::variations::{Point, Variation};

const LARGEST_CUBE: usize = 16;
/// Layers stand side by side up to this width, however wide the terminal is.
const WIDEST: usize = 80;

/// `None` if it would be too large to show.
pub(crate) fn draw(variation: Variation, n: usize, queens: &[Point]) -> Option<String> {
    let mark = |point: Point| if queens.contains(&point) { "Q" } else { "." };
    match variation {
        Variation::Dominate if text::fits(n) => {
            let mark = |Square { column, row }| mark([column, row, 0]);
            Some(text::grid(n, Naming::usual(n), mark))
        }
        Variation::Cube if n <= LARGEST_CUBE => Some(layers(n as u32, mark)),
        _ => None,
    }
}

/// The layers of a cube, side by side as far as there is room, each above its number.
fn layers(n: u32, mark: impl Fn(Point) -> &'static str) -> String {
    let width = (2 * n as usize - 1).max("layer 0".len()) + 4;
    let band = |layers: &[u32]| {
        let line = |row| {
            let part = |&layer: &u32| match row < n {
                true => Vec::from_iter((0..n).map(|column| mark([column, row, layer]))).join(" "),
                false => format!("layer {layer}"),
            };
            let line: String = layers.iter().map(|it| format!("{:width$}", part(it))).collect();
            line.trim_end().to_owned()
        };
        Vec::from_iter((0..=n).map(line)).join("\n")
    };
    let per_band = (terminal_width().min(WIDEST) / width).max(1);
    Vec::from_iter(Vec::from_iter(0..n).chunks(per_band).map(band)).join("\n\n")
}
