//! The size of a random puzzle, which is easily taken for its number of tiles.

use crate::tiles::Shape;

#[derive(Clone, Copy)]
pub(super) struct Size {
    pub shape: Shape,
    /// The number that was typed, if it was one for both sides.
    side: Option<usize>,
}

impl Size {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        let side = text.trim().parse().ok();
        let shape = match (width.trim().parse(), height.trim().parse()) {
            (Ok(width), Ok(height)) => Shape::new(width, height),
            _ => Err("expected a width and a height from 2x2 to 16x16".to_owned()),
        };
        match (shape, side.and_then(by_tiles)) {
            (Err(cause), Some(advice)) => Err(format!("{cause}; {advice}")),
            (shape, _) => shape.map(|shape| Self { shape, side }),
        }
    }

    pub(super) fn note(self) -> Option<String> {
        Some(format!("this board is {}; {}", self.shape, by_tiles(self.side?)?))
    }
}

/// How to ask for the square puzzle of so many tiles, if there is one.
fn by_tiles(tiles: usize) -> Option<String> {
    let side = (3..=16).find(|side| side * side - 1 == tiles)?;
    Some(format!("the {tiles}-puzzle is --random {side}x{side}"))
}
