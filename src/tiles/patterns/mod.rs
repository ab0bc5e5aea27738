//! Additive pattern databases (Korf and Felner). The tiles are split into groups, and a table for
//! each gives the fewest moves of that group's own tiles that bring them home. A move moves one
//! tile, so the sum is never too high.

mod build;
mod cache;
mod layout;
#[cfg(feature = "cli")]
mod stored;

use std::sync::Arc;

pub(crate) use cache::PatternCache;

use self::layout::Layout;
use super::board::{BLANK, Board};

/// The size of the largest group.
const MOST_TILES: usize = 6;

/// The pairs of tiles on the largest board.
const MOST_GROUPS: usize = 128;

/// The tables of every group of a layout, end to end.
struct Tables {
    layout: Layout,
    distances: Vec<u8>,
}

/// A tile's part in the index of its group's table.
#[derive(Clone, Copy, Default)]
pub(super) struct Digit {
    pub group: u8,
    pub stride: u32,
}

/// A way to lay the board over the tables: flipped or transposed, so that the blank's home falls
/// where the tables have it.
pub(super) struct View {
    /// Where each cell falls.
    pub image: Vec<u8>,
    /// By tile.
    pub digits: Vec<Digit>,
}

/// Tables as one goal sees them.
pub(super) struct Patterns {
    tables: Arc<Tables>,
    /// The larger of two views' sums is the estimate. If the goal allows one view, both are that.
    pub views: [View; 2],
}

impl Patterns {
    fn new(tables: Arc<Tables>, goal: &Board) -> Self {
        let digits = tables.layout.digits();
        let views = tables.layout.images(goal.blank()).map(|image| {
            let homes = goal.cells_by_tile().into_iter();
            View { digits: homes.map(|home| digits[usize::from(image[home])]).collect(), image }
        });
        Self { tables, views }
    }

    pub(super) fn distances(&self) -> &[u8] {
        &self.tables.distances
    }

    /// Where in [`distances`](Self::distances) each group's entry for a board lies, and their sum.
    pub(super) fn look_up(
        &self,
        view: &View,
        tile_at: impl Fn(usize) -> u8,
    ) -> ([u32; MOST_GROUPS], u32) {
        let offsets = &self.tables.layout.offsets[..self.tables.layout.groups.len()];
        let mut entries = [0; MOST_GROUPS];
        entries[..offsets.len()].copy_from_slice(offsets);
        for (cell, &image) in view.image.iter().enumerate().filter(|(c, _)| tile_at(*c) != BLANK) {
            let Digit { group, stride } = view.digits[usize::from(tile_at(cell))];
            entries[usize::from(group)] += stride * u32::from(image);
        }
        let distance = |&entry: &u32| u32::from(self.distances()[entry as usize]);
        (entries, entries[..offsets.len()].iter().map(distance).sum())
    }

    pub(super) fn estimate(&self, tile_at: impl Fn(usize) -> u8 + Copy) -> u32 {
        self.views.iter().map(|view| self.look_up(view, tile_at).1).max().unwrap_or(0)
    }
}
