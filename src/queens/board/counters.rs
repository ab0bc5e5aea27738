//! How many queens stand on each of a family of parallel lines, exactly and in O(1).

use rustc_hash::FxHashMap;

use crate::Result;
use crate::machine::{memory, prefetch};
use crate::queens::bits;

/// How many neighbouring lines one look takes in.
pub(super) const WINDOW: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Density {
    /// A bit a line: for boards on which conflicts are rare.
    Sparse,
    /// A byte a line.
    Dense,
}

impl Density {
    /// The overflow table's room too, since every copy of a board has its own.
    pub(super) fn bytes(self, lines: usize) -> usize {
        8 * self.words(lines) + 40 * self.overflow_room()
    }

    fn overflow_room(self) -> usize {
        if self == Self::Sparse { 1 << 11 } else { 0 }
    }

    fn words(self, lines: usize) -> usize {
        lines.div_ceil(if self == Self::Sparse { 64 } else { 8 })
    }
}

pub(super) struct Counters {
    density: Density,
    words: Vec<u64>,
    /// Queens beyond what a line's bit or byte can hold.
    overflow: FxHashMap<usize, u32>,
    /// Fresh memory is zero already, and clearing it would touch every page on one thread.
    is_fresh: bool,
}

impl Counters {
    pub(super) fn new(lines: usize, density: Density) -> Result<Self> {
        let mut overflow = FxHashMap::default();
        overflow.reserve(density.overflow_room());
        Ok(Self { density, words: memory::zeros(density.words(lines))?, overflow, is_fresh: true })
    }

    pub(super) fn density(&self) -> Density {
        self.density
    }

    /// The bits of sparse counters, for placing queens that conflict with none.
    pub(super) fn bits(&mut self) -> &mut [u64] {
        assert_eq!(self.density, Density::Sparse);
        &mut self.words
    }

    /// Must be called before each use, the first included.
    pub(super) fn clear(&mut self) {
        if !std::mem::take(&mut self.is_fresh) {
            self.words.fill(0);
            self.overflow.clear();
        }
    }

    #[inline(always)]
    pub(super) fn is_taken(&self, line: usize) -> bool {
        match self.density {
            Density::Dense => self.as_bytes()[line] != 0,
            Density::Sparse => bits::contains(&self.words, line),
        }
    }

    #[inline(always)]
    pub(super) fn count(&self, line: usize) -> u64 {
        match self.density {
            Density::Dense if self.as_bytes()[line] < u8::MAX => u64::from(self.as_bytes()[line]),
            _ => self.count_with_overflow(line),
        }
    }

    /// A bit for each of at least [`WINDOW`] neighbouring lines, set if it holds a queen.
    pub(super) fn taken_from(&self, line: usize) -> u32 {
        if self.density == Density::Sparse && line / 64 + 1 < self.words.len() {
            return bits::window(&self.words, line) as u32;
        }
        (0..WINDOW).fold(0, |taken, step| taken | u32::from(self.is_taken(line + step)) << step)
    }

    /// Whether every line's byte is its whole count.
    #[inline(always)]
    pub(super) fn has_no_overflow(&self) -> bool {
        self.overflow.is_empty()
    }

    /// The bytes of dense counters.
    #[inline(always)]
    pub(super) fn as_bytes(&self) -> &[u8] {
        bytemuck::must_cast_slice(&self.words)
    }

    #[inline(always)]
    pub(super) fn as_bytes_mut(&mut self) -> &mut [u8] {
        bytemuck::must_cast_slice_mut(&mut self.words)
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, line: usize) {
        prefetch(&self.words, if self.density == Density::Dense { line / 8 } else { line / 64 });
    }

    /// The queens on the first two lines, less those on the other two.
    #[inline(always)]
    pub(super) fn difference(&self, [a, b]: [usize; 2], [c, d]: [usize; 2]) -> i64 {
        if self.density == Density::Dense && self.overflow.is_empty() {
            let cell = |line: usize| i64::from(self.as_bytes()[line]);
            return cell(a) + cell(b) - cell(c) - cell(d);
        }
        let count = |line| self.count_with_overflow(line) as i64;
        count(a) + count(b) - count(c) - count(d)
    }

    /// Adds a queen, and tells how many were there.
    #[inline(always)]
    pub(super) fn add(&mut self, line: usize) -> u64 {
        let before = self.count(line);
        match self.density {
            Density::Dense if before < u64::from(u8::MAX) => self.as_bytes_mut()[line] += 1,
            Density::Sparse if before == 0 => bits::flip(&mut self.words, line),
            _ => self.spill(line),
        }
        before
    }

    /// Removes a queen, and tells how many are left.
    #[inline(always)]
    pub(super) fn remove(&mut self, line: usize) -> u64 {
        let before = self.count(line);
        match self.density {
            Density::Dense if before <= u64::from(u8::MAX) => self.as_bytes_mut()[line] -= 1,
            Density::Sparse if before == 1 => bits::clear(&mut self.words, line),
            _ => self.unspill(line),
        }
        before - 1
    }

    #[inline(never)]
    fn count_with_overflow(&self, line: usize) -> u64 {
        let (held, most) = match self.density {
            Density::Dense => (self.as_bytes()[line], u8::MAX),
            Density::Sparse => (u8::from(self.is_taken(line)), 1),
        };
        let beyond = if held == most { self.overflow.get(&line) } else { None };
        u64::from(held) + beyond.map_or(0, |&queens| u64::from(queens))
    }

    #[cold]
    fn spill(&mut self, line: usize) {
        *self.overflow.entry(line).or_default() += 1;
    }

    #[cold]
    fn unspill(&mut self, line: usize) {
        if let Some(beyond @ 2..) = self.overflow.remove(&line) {
            self.overflow.insert(line, beyond - 1);
        }
    }
}

impl Clone for Counters {
    fn clone(&self) -> Self {
        Self { words: memory::copy(&self.words), overflow: self.overflow.clone(), ..*self }
    }

    fn clone_from(&mut self, other: &Self) {
        self.words.clone_from(&other.words);
        self.overflow.clone_from(&other.overflow);
        (self.density, self.is_fresh) = (other.density, other.is_fresh);
    }
}
