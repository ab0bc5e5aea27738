//! Filling a board: greedily, at random, or from a user's rows.

use std::iter::zip;

use super::Board;
use super::counters::{Counters, Density};
use super::layout::Layout;
use super::stripes::Stripes;
use crate::Stop;
use crate::local::{LazySet, Start, shuffle};
use crate::queens::Queens;
use crate::queens::bits::ones_of_word;
use crate::run::Meter;
use crate::run::seeds::Random;

/// Up to this size a start that is cut short is completed blindly, so that there is a board to
/// show. Beyond it that would keep the user waiting.
pub(super) const COMPLETED_UP_TO: usize = 1 << 20;
const QUEENS_BETWEEN_POLLS: usize = 1 << 15;
/// How many queens ahead the counter of each is fetched.
const FETCH_DISTANCE: usize = 32;
/// The most rows that are tried for one column.
const TRIES: usize = 256;

pub(super) struct Placer<'p, 'm> {
    pub queens: &'p Queens,
    pub board: &'p mut Board,
    pub suspects: &'p mut LazySet,
    pub random: &'p mut Random,
    pub meter: &'p mut Meter<'m>,
}

impl Placer<'_, '_> {
    pub(super) fn fill(mut self, start: Start) -> Result<(), Stop> {
        self.board.reset(self.queens.given());
        match start {
            Start::Greedy if self.board.rising.density() == Density::Sparse => self.in_stripes()?,
            Start::Greedy => {
                self.deal_free_rows()?;
                self.one_by_one(self.board.rows.len(), |variable| variable)?;
            }
            Start::Random => self.at_random()?,
            Start::Given(rows) => {
                let Board { rows: own, layout, .. } = self.board;
                own.iter_mut()
                    .enumerate()
                    .for_each(|(variable, row)| *row = rows[layout.column(variable)]);
                self.count_in()?;
            }
        }
        if let Some(used) = &mut self.board.row_use {
            (0..self.queens.n())
                .filter(|&row| !used.queens.is_taken(row))
                .for_each(|row| used.empty.insert(row));
        }
        self.meter.stage = None;
        Ok(())
    }

    /// Runs `work` on every variable, with a look at the clock now and then.
    fn each_variable(
        &mut self,
        stage: &'static str,
        mut work: impl FnMut(&mut Self, usize),
    ) -> Result<(), Stop> {
        let variables = self.board.rows.len();
        for first in (0..variables).step_by(QUEENS_BETWEEN_POLLS) {
            if first > 0 {
                self.meter.stage = Some((stage, first as f64 / variables as f64));
                let polled = self.meter.poll();
                stop_unless_small(polled, self.queens.n(), self.meter)?;
            }
            for variable in first..variables.min(first + QUEENS_BETWEEN_POLLS) {
                work(self, variable);
            }
        }
        Ok(())
    }

    /// The rows that no given queen has, in order.
    fn free_rows(&self) -> impl Iterator<Item = u32> + use<> {
        let mut given: Vec<u32> = self.queens.given().iter().map(|square| square.row).collect();
        given.sort_unstable();
        let mut given = given.into_iter().peekable();
        (0..self.queens.n() as u32).filter(move |row| given.next_if_eq(row).is_none())
    }

    fn deal_free_rows(&mut self) -> Result<(), Stop> {
        let mut free = self.free_rows();
        self.each_variable("preparing", |this, variable| {
            this.board.rows[variable] = free.next().unwrap_or(0)
        })
    }

    fn at_random(&mut self) -> Result<(), Stop> {
        let n = self.queens.n();
        if self.board.row_use.is_some() {
            self.each_variable("scattering", |this, variable| {
                this.board.rows[variable] = this.random.below(n) as u32;
            })?;
            return self.count_in();
        }
        shuffle::fill(&mut self.board.rows, self.random, self.meter)?;
        if !self.queens.given().is_empty() {
            let free: Vec<u32> = self.free_rows().collect();
            self.board.rows.iter_mut().for_each(|row| *row = free[*row as usize]);
        }
        self.count_in()
    }

    /// Enters every variable's row in the counters.
    fn count_in(&mut self) -> Result<(), Stop> {
        let Board { layout, rows, rising, falling, row_use, cost, .. } = self.board;
        if rows.len() <= QUEENS_BETWEEN_POLLS || row_use.is_some() || layout.has_blocks() {
            self.each_variable("counting", |this, variable| this.put(variable))?;
        } else {
            let layout = &**layout;
            let diagonals = |variable| layout.diagonals(layout.column(variable), rows[variable]);
            let (up, down) = rayon::join(
                || count_lines(rising, rows.len(), |variable| diagonals(variable).0, self.meter),
                || count_lines(falling, rows.len(), |variable| diagonals(variable).1, self.meter),
            );
            let (up, down) = (up?, down?);
            *cost += up.pairs + down.pairs;
            for (index, (up, down)) in zip(up.latecomers, down.latecomers).enumerate() {
                ones_of_word(index, up | down).for_each(|variable| self.suspects.insert(variable));
            }
        }
        self.meter.charge(self.board.rows.len() as u64);
        Ok(())
    }

    #[inline(always)]
    fn put(&mut self, variable: usize) {
        if self.board.put(variable, self.board.layout.column(variable), self.board.rows[variable]) {
            self.suspects.insert(variable);
        }
    }

    /// The plain greedy start. The `count` variables that `open` lists hold the free rows among
    /// them, and each in turn takes a random one that nothing attacks, if it finds one.
    fn one_by_one(&mut self, count: usize, open: impl Fn(usize) -> usize) -> Result<(), Stop> {
        let mut may_look = true;
        for index in 0..count {
            let (variable, donors) = (open(index), count - index);
            let column = self.board.layout.column(variable);
            let mut donor = variable;
            for _ in 0..TRIES.min(3 * donors) {
                donor = open(index + self.random.below(donors));
                if may_look && let stop @ Err(_) = self.meter.evaluate(1) {
                    stop_unless_small(stop, self.queens.n(), self.meter)?;
                    may_look = false;
                }
                if !may_look || self.is_safe(column, self.board.rows[donor]) {
                    break;
                }
            }
            self.board.rows.swap(variable, donor);
            self.put(variable);
        }
        Ok(())
    }

    #[inline(always)]
    fn is_safe(&self, column: usize, row: u32) -> bool {
        let Board { layout, rising, falling, .. } = &*self.board;
        let diagonals = layout.diagonals(column, row);
        !(rising.is_taken(diagonals.0)
            | falling.is_taken(diagonals.1)
            | layout.is_blocked(column, row))
    }

    /// The tuned greedy start: stripes place nearly every queen, and the plain start does the rest.
    fn in_stripes(&mut self) -> Result<(), Stop> {
        let Board { layout, rows, rising, falling, .. } = self.board;
        rows.resize(layout.n, 0);
        let stripes = Stripes::new(rows, rising.bits(), falling.bits(), self.queens.given());
        let mut stripes = stripes.map_err(|_| Stop::MemoryLimit)?;
        let filled = stripes.fill(self.random, self.meter);
        stop_unless_small(filled, layout.n, self.meter)?;
        let mut open = stripes.hand_over();
        if layout.variables() < layout.n {
            // The stripes go by column, and all else by variable.
            (0..layout.variables())
                .for_each(|variable| rows[variable] = rows[layout.column(variable)]);
            rows.truncate(layout.variables());
            open.iter_mut().for_each(|at| *at = layout.variable_from(*at as usize) as u32);
        }
        if filled.is_err() {
            return self.complete_blindly(&open);
        }
        self.count_in_rows_and_blocks(&open);
        self.one_by_one(open.len(), |index| open[index] as usize)
    }

    /// The stripes know only diagonals. This adds what else their queens count towards.
    fn count_in_rows_and_blocks(&mut self, open: &[u32]) {
        let Board { layout, rows, row_use, cost, .. } = self.board;
        for square in self.queens.blocked() {
            let variable = layout.variable_from(square.column as usize);
            if rows.get(variable) == Some(&square.row)
                && layout.column(variable) == square.column as usize
                && open.binary_search(&(variable as u32)).is_err()
            {
                *cost += 1;
                self.suspects.insert(variable);
            }
        }
        if let Some(used) = row_use {
            let mut open = open.iter().peekable();
            for (variable, &row) in
                (0..).zip(&*rows).filter(|(variable, _)| open.next_if_eq(&variable).is_none())
            {
                used.queens.add(row as usize);
                used.occupants[row as usize] = variable;
            }
        }
    }

    /// Blind placing makes too many conflicts for sparse counters, so all is counted anew.
    fn complete_blindly(&mut self, open: &[u32]) -> Result<(), Stop> {
        for (index, &variable) in open.iter().enumerate() {
            self.board.rows.swap(variable as usize, open[self.random.below(index + 1)] as usize);
        }
        let dense = || {
            Counters::new(Layout::diagonal_count(self.queens.n()), Density::Dense)
                .map_err(|_| Stop::MemoryLimit)
        };
        (self.board.rising, self.board.falling) = (dense()?, dense()?);
        self.board.reset(self.queens.given());
        self.count_in()
    }
}

/// The queens that share a line of one direction.
struct Conflicts {
    pairs: u64,
    /// A bit for each queen that found an earlier one on her line.
    latecomers: Vec<u64>,
}

/// Adds each of so many queens to her line.
fn count_lines(
    counters: &mut Counters,
    queens: usize,
    line_of: impl Fn(usize) -> usize,
    meter: &Meter,
) -> Result<Conflicts, Stop> {
    let (mut pairs, mut clock) = (0, meter.fork());
    let mut latecomers = Vec::with_capacity(queens.div_ceil(64));
    for first in (0..queens).step_by(64) {
        if first % QUEENS_BETWEEN_POLLS == 0 {
            stop_unless_small(clock.poll(), queens, meter)?;
        }
        let mut word = 0;
        for queen in first..queens.min(first + 64) {
            counters.prefetch(line_of((queen + FETCH_DISTANCE).min(queens - 1)));
            let earlier = counters.add(line_of(queen));
            pairs += earlier;
            word |= u64::from(earlier > 0) << (queen % 64);
        }
        latecomers.push(word);
    }
    Ok(Conflicts { pairs, latecomers })
}

/// Passes a stop on, unless the start is worth completing first. The meter will repeat it.
fn stop_unless_small(polled: Result<(), Stop>, n: usize, meter: &Meter) -> Result<(), Stop> {
    match polled {
        Err(stop) if stop == Stop::Outrun || n > COMPLETED_UP_TO || !meter.completes_start => {
            Err(stop)
        }
        _ => Ok(()),
    }
}
