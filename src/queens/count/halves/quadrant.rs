//! Every way to put queens on given columns of one quadrant, and how two quadrants make a half.

use fearless_simd::{Level, Simd, dispatch, prelude::*, u64x8};

use super::filter::{lacking, room};
use super::layout::{BOTTOM, LEFT, Layout};
use crate::queens::count::LARGEST_N;
use crate::queens::count::squares::{OpenSquares, low_bits, ones};

/// Keys that are joined in one step.
const GROUP: usize = 8;
/// Stands in for two placements that share a diagonal. No key has this bit.
const CLASH: u64 = 1;
/// Joined keys are cleared of clashes this often, while they are still in the fastest cache.
const BATCH: usize = 1024;

/// The keys of the placements, grouped by the rows that they leave to the left quadrant. Rows
/// count from the edge inwards, as columns do.
pub(super) struct Quadrant {
    /// Padded, so that a whole group can be read from any key.
    keys: Vec<u64>,
    starts: Vec<u32>,
}

impl Quadrant {
    /// `board` is the layout's own, or a part of it.
    pub(super) fn new(
        layout: &Layout,
        board: &OpenSquares,
        half: usize,
        side: usize,
        columns: u32,
    ) -> Self {
        let all = low_bits(layout.half());
        let columns: Vec<usize> = layout.columns_in(side, columns).collect();
        let mut enumeration = Enumeration { layout, board, found: Vec::new() };
        enumeration.extend(
            &columns,
            Partial { free_rows: all << layout.first_row(half), ..Partial::default() },
        );

        let left_rows = |mut free_rows: u32| {
            if half == BOTTOM {
                free_rows = free_rows.reverse_bits() >> (LARGEST_N - board.n);
            }
            (if side == LEFT { free_rows ^ all } else { free_rows }) as usize
        };
        let mut starts = vec![0; all as usize + 2];
        for &(free_rows, _) in &enumeration.found {
            starts[left_rows(free_rows)] += 1;
        }
        for index in 1..starts.len() {
            starts[index] += starts[index - 1];
        }
        let mut keys = vec![0; enumeration.found.len() + GROUP];
        for (free_rows, key) in enumeration.found {
            let start = &mut starts[left_rows(free_rows)];
            *start -= 1;
            keys[*start as usize] = key;
        }
        Self { keys, starts }
    }

    /// Where the keys of a set of rows start, and how many they are.
    #[inline(always)]
    fn cell(&self, left_rows: u32) -> (usize, usize) {
        let start = self.starts[left_rows as usize] as usize;
        (start, self.starts[left_rows as usize + 1] as usize - start)
    }
}

#[derive(Clone, Copy, Default)]
struct Partial {
    free_rows: u32,
    rising: u64,
    falling: u64,
    key: u64,
}

struct Enumeration<'a> {
    layout: &'a Layout,
    board: &'a OpenSquares,
    /// The free rows and the key of each placement.
    found: Vec<(u32, u64)>,
}

impl Enumeration<'_> {
    fn extend(&mut self, columns: &[usize], partial: Partial) {
        let Partial { free_rows, rising, falling, key } = partial;
        let Some((&column, later)) = columns.split_first() else {
            return self.found.push((free_rows, key));
        };
        let mirrored = LARGEST_N - 1 - column;
        let attacked = (rising >> column | falling >> mirrored) as u32;
        for row in ones(self.board.open[column] & free_rows & !attacked) {
            let (free_rows, key) = (free_rows ^ 1 << row, key | self.layout.keys[column][row]);
            if later.is_empty() {
                self.found.push((free_rows, key));
            } else {
                let (rising, falling) =
                    (rising | 1 << (row + column), falling | 1 << (row + mirrored));
                self.extend(later, Partial { free_rows, rising, falling, key });
            }
        }
    }
}

/// The keys of the placements on half a board. Its buffers are kept from one join to the next.
#[derive(Default)]
pub(super) struct Half {
    keys: Vec<u64>,
    len: usize,
    unfiltered: Vec<u64>,
}

impl Half {
    /// Becomes every pair of placements, one of each quadrant, that share no diagonal and
    /// divide the rows as one of `row_sets` does.
    pub(super) fn join(
        &mut self,
        level: Level,
        quadrants: [&Quadrant; 2],
        row_sets: &[u32],
    ) -> &mut [u64] {
        let [mut few, mut many] = quadrants;
        if few.keys.len() > many.keys.len() {
            (few, many) = (many, few);
        }
        self.len = 0;
        dispatch!(level, simd => self.join_cells(simd, few, many, row_sets));
        &mut self.keys[..self.len]
    }

    #[inline(always)]
    fn join_cells<S: Simd>(&mut self, simd: S, few: &Quadrant, many: &Quadrant, row_sets: &[u32]) {
        let mut waiting = 0;
        for &rows in row_sets {
            let ((start, count), (others_start, others)) = (few.cell(rows), many.cell(rows));
            let groups =
                many.keys[others_start..][..others.next_multiple_of(GROUP)].as_chunks::<GROUP>().0;
            let joined = room(&mut self.unfiltered, waiting + count * others + GROUP);
            // What a last group writes past its cell is overwritten by the next key.
            for &key in &few.keys[start..][..count] {
                let key = u64x8::splat(simd, key);
                for (index, group) in groups.iter().enumerate() {
                    let group = u64x8::from_slice(simd, group);
                    let both =
                        (key & group).simd_eq(0).select(key | group, u64x8::splat(simd, CLASH));
                    both.store_slice(&mut joined[waiting + index * GROUP..][..GROUP]);
                }
                waiting += others;
            }
            if waiting >= BATCH {
                self.keep(simd, std::mem::take(&mut waiting));
            }
        }
        self.keep(simd, waiting);
    }

    #[inline(always)]
    fn keep<S: Simd>(&mut self, simd: S, waiting: usize) {
        let kept = &mut room(&mut self.keys, self.len + waiting)[self.len..];
        self.len += lacking(simd, &self.unfiltered[..waiting], CLASH, kept);
    }
}
