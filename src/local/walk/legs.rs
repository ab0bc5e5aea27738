//! The legs of a run, on all threads, with the result of one.
//!
//! A leg is a search from a start of its own: an attempt, or a child of a population. Its random
//! numbers follow from its number alone. So other walks can make drafts of the next legs side by
//! side, and this one takes each over in turn if it would have done the same. If not, it makes the
//! leg itself.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::Walk;
use crate::Stop;
use crate::local::best::Gains;
use crate::local::{Problem, Start};
use crate::machine::{each_in_parallel, memory};
use crate::run::{Ledger, Spent, Work, seeds};

/// An easier run is over before other threads would be of use.
const SHARED_AFTER: Duration = Duration::from_millis(1);
/// A larger problem has its sweeps, which follow the limits more closely than a draft could.
const MOST_VALUES: usize = 1 << 12;
/// The legs that are drafted at once grow in number until they take this long, so that little time
/// goes to waiting for the last.
const WAVE_LENGTH: Duration = Duration::from_millis(50);
const FIRST_LEGS_A_THREAD: usize = 16;
const MOST_LEGS: usize = 1 << 14;

/// Makes the leg of this number, from its start on.
pub(in crate::local) type Leg<'l, P> = dyn Fn(u64, &mut Walk<P>) -> Result<(), Stop> + Sync + 'l;
/// Is called after each leg in turn, with the work of that leg.
type After<'l, P> = dyn FnMut(&mut Walk<P>, Work) -> Result<(), Stop> + 'l;

struct Draft {
    spent: Spent,
    ending: Result<(), Stop>,
    gains: Gains,
    /// The best cost of earlier legs as the strategy was told it, if it asked.
    told_best: Option<f64>,
}

impl<'a, P: Problem> Walk<'a, P> {
    /// Runs `search` from each of these states, side by side on all threads, and gives what each
    /// call returned. The result and the counts are those of one call after the other. Each state
    /// must be an ordering of the walk's [`values`](Self::values), and the walk ends on the state
    /// that it began with.
    pub fn search_from_each<T: Send>(
        &mut self,
        starts: &[Vec<u32>],
        search: impl Fn(&mut Walk<P>) -> Result<T, Stop> + Sync,
    ) -> Result<Vec<T>, Stop> {
        let found = Mutex::new(Vec::from_iter(starts.iter().map(|_| None)));
        self.make_children(starts, &|index, walk| {
            let result = search(walk)?;
            found.lock().unwrap_or_else(PoisonError::into_inner)[index as usize] = Some(result);
            Ok(())
        })?;
        Ok(found
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
            .into_iter()
            .flatten()
            .collect())
    }

    fn make_children(&mut self, starts: &[Vec<u32>], search: &Leg<P>) -> Result<(), Stop> {
        if !starts.iter().all(|values| self.may_hold(values)) {
            return Err(self.misused("search_from_each needs the walk's own values, in any order"));
        }
        self.has_children = true;
        let (home, seed) = (self.values().to_vec(), self.generator().next_u64());
        let child = |index: u64, walk: &mut Walk<P>| {
            walk.meter.check()?;
            walk.start_at(&starts[index as usize], seeds::derive(seed, &[index]))?;
            search(index, walk)
        };
        self.make_legs(0..starts.len() as u64, &child, &mut |_, _| Ok(()))?;
        self.start_at(&home, seed)
    }

    fn start_at(&mut self, values: &[u32], seed: u64) -> Result<(), Stop> {
        self.reseed(seed);
        self.start_from(Start::Given(&self.problem().answer(values.to_vec())))
    }

    pub(in crate::local) fn reseed(&mut self, seed: u64) {
        self.position.random = seeds::generator(seed);
        self.meter.begin_leg();
    }

    /// Makes the legs of these numbers. Afterwards the walk may stand anywhere.
    pub(in crate::local) fn make_legs(
        &mut self,
        mut numbers: Range<u64>,
        leg: &Leg<P>,
        after: &mut After<P>,
    ) -> Result<(), Stop> {
        let (had_children, mut wave) = (self.has_children, 0);
        while !numbers.is_empty() {
            // Threads are better spent on a leg's children, all of which count.
            let threads =
                if self.has_children == had_children { self.drafting_threads() } else { 1 };
            let mut drafts = Vec::new();
            if threads > 1 {
                let began = self.meter.elapsed();
                wave = wave.max(FIRST_LEGS_A_THREAD * threads);
                let count = (numbers.end - numbers.start).min(wave as u64) as usize;
                drafts = self.draft(numbers.start, count, threads, leg);
                wave = if self.meter.elapsed() - began < WAVE_LENGTH {
                    MOST_LEGS.min(2 * wave)
                } else {
                    wave
                };
            }
            let mut drafts = drafts.into_iter();
            for number in numbers.by_ref() {
                let before = self.meter.work;
                let draft = drafts.next().filter(|draft| self.would_repeat(draft));
                let ends_wave = draft.is_none() || drafts.len() == 0;
                match draft {
                    Some(draft) => self.adopt(draft)?,
                    None => leg(number, self)?,
                }
                after(self, self.meter.work - before)?;
                if ends_wave {
                    break;
                }
            }
        }
        Ok(())
    }

    fn drafting_threads(&mut self) -> usize {
        let is_apt = self.leg_bytes > 0
            && self.start_cost.is_some()
            && self.domain() <= MOST_VALUES
            && !self.meter.is_for_leg();
        if !is_apt
            || self.has_told_work.load(Relaxed)
            || self.meter.traces()
            || self.meter.elapsed() < SHARED_AFTER
        {
            return 1;
        }
        let mut threads = rayon::current_num_threads();
        while threads > 1 && memory::check(self.leg_bytes.saturating_mul(threads as u64)).is_err() {
            threads /= 2;
        }
        threads
    }

    /// Drafts of the legs from `first` on, as far as they reach.
    fn draft(&mut self, first: u64, count: usize, threads: usize, leg: &Leg<P>) -> Vec<Draft> {
        if self.meter.poll().is_err() {
            return Vec::new();
        }
        let ledger = Ledger::new(count, self.meter.work, self.best.cost);
        let mut by_thread = Vec::from_iter((0..threads.min(count)).map(|_| None));
        let this = &*self;
        each_in_parallel(&mut by_thread, &|_, drafts| {
            // A failure or a panic must not leave the other threads running.
            let mut cancel = CancelOnDrop(Some(&ledger));
            *drafts = this.draft_on_one_thread(first, &ledger, leg);
            cancel.0.take_if(|_| drafts.is_some());
        });
        // Whatever went wrong there will show on this walk, in its turn.
        let Some(by_thread) = by_thread.into_iter().collect::<Option<Vec<_>>>() else {
            self.leg_bytes = 0;
            return Vec::new();
        };
        let mut drafts = Vec::from_iter((0..count).map(|_| None));
        for (index, draft) in by_thread.into_iter().flatten() {
            drafts[index] = Some(draft);
        }
        drafts.into_iter().map_while(|draft| draft).collect()
    }

    /// `None` if anything failed, or if the strategy asked what only one thread can tell.
    fn draft_on_one_thread(
        &self,
        first: u64,
        ledger: &Ledger,
        leg: &Leg<P>,
    ) -> Option<Vec<(usize, Draft)>> {
        let mut walk = Walk::new(self.problem(), self.setup, 0, None, self.meter.clone()).ok()?;
        let mut drafts = Vec::new();
        while let Some((index, before)) = ledger.begin_next() {
            walk.meter = self.meter.for_leg(ledger, index, before);
            walk.restarts = self.restarts;
            walk.best.begin_gains(self.best.cost);
            let ending = leg(first + index as u64, &mut walk);
            if ending == Err(Stop::Failed)
                || walk.failure.is_some()
                || *walk.has_told_work.get_mut()
            {
                return None;
            }
            let (spent, gains) = (
                walk.meter.spent(),
                walk.best.take_gains(&walk.position, before.work.evaluations).ok()?,
            );
            match ending {
                Ok(()) => ledger.end(index, spent.work),
                Err(_) => ledger.cancel_from(index + 1),
            }
            let told_best = std::mem::take(walk.has_told_best.get_mut()).then_some(self.best.cost);
            drafts.push((index, Draft { spent, ending, gains, told_best }));
        }
        let is_sound =
            drafts.is_empty() || self.problem().audit(&mut walk.position.state, 0).is_none();
        is_sound.then_some(drafts)
    }

    fn would_repeat(&self, draft: &Draft) -> bool {
        draft.told_best.is_none_or(|told| told == self.best.cost)
            && self.meter.would_allow(draft.spent, draft.ending)
    }

    fn adopt(&mut self, Draft { spent, ending, gains, .. }: Draft) -> Result<(), Stop> {
        self.best.adopt(gains, self.meter.work.evaluations);
        self.meter.work += spent.work;
        self.meter.best_cost = Some(self.best.cost);
        ending
    }
}

struct CancelOnDrop<'l>(Option<&'l Ledger>);

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        if let Some(ledger) = self.0 {
            ledger.cancel_from(0);
        }
    }
}
