//! All-interval series (CSPLib 007): the numbers below N in a row, with each distance from 1 to
//! N - 1 between two neighbours.
//!
//! A long interval fits only a few pairs of numbers, so the cost is the longest one that is
//! missing, and the search works its way down. Its moves are reversals, which change only two
//! intervals:
//!
//! ```text
//!   2 [5 1 3] 0 4   becomes   2 [3 1 5] 0 4
//!    3  4 2  3 4               1  2 4  5 4
//! ```

use std::error::Error;

use qsolve::model::{Effort, Kind, Model, Move, MoveKind, Random};

const LONGEST: usize = 100_000;
/// The share of proposals that stay random. Without them the search can be cut off from all
/// solutions.
const RANDOM_SHARE: f64 = 0.25;
const MOST_FAULTS: usize = 10;

pub(crate) struct AllInterval {
    length: usize,
}

#[derive(Clone)]
pub(crate) struct Intervals {
    /// How often each interval occurs.
    uses: Vec<u32>,
    longest_missing: usize,
    /// Where each number stands.
    place_of: Vec<u32>,
}

/// The interval across one end of a reversed stretch. At an end of the series both are 0.
#[derive(Clone, Copy, Default)]
struct Cut {
    now: usize,
    reversed: usize,
}

impl AllInterval {
    pub(crate) const KIND: Kind<Self> = Kind::of_size(
        "all-interval",
        "Orders the numbers below N so that all distances between neighbours differ",
        Self::new,
    )
    .shown(show);

    pub(super) fn new(length: usize) -> Result<Self, Box<dyn Error>> {
        if !(1..=LONGEST).contains(&length) {
            return Err(format!("the length must be from 1 to {LONGEST}, not {length}").into());
        }
        Ok(Self { length })
    }
}

impl Model for AllInterval {
    type Cost = usize;
    type State = Intervals;

    const MOVES: &[MoveKind] = &[MoveKind::Reverse];
    const STRATEGY: &str = "annealing:temperature=0.8,cooling=1";

    fn size(&self) -> usize {
        self.length
    }

    fn cost(&self, series: &[u32]) -> usize {
        self.build(series).longest_missing
    }

    fn target(&self) -> Option<usize> {
        Some(0)
    }

    fn is_known_solvable(&self) -> bool {
        true
    }

    fn build(&self, series: &[u32]) -> Intervals {
        let (mut uses, mut place_of) = (vec![0; self.length], vec![0; self.length]);
        for pair in series.windows(2) {
            uses[pair[0].abs_diff(pair[1]) as usize] += 1;
        }
        for (place, &number) in series.iter().enumerate() {
            place_of[number as usize] = place as u32;
        }
        let longest_missing = (1..self.length).rfind(|&interval| uses[interval] == 0).unwrap_or(0);
        Intervals { uses, longest_missing, place_of }
    }

    #[inline]
    fn delta(&self, state: &Intervals, series: &[u32], change: Move) -> Option<f64> {
        let after = state.longest_missing_after(cuts(series, change));
        Some(after as f64 - state.longest_missing as f64)
    }

    fn update(&self, state: &mut Intervals, series: &[u32], change: Move) {
        // The reversal has been made, so making it again would bring back the earlier intervals.
        let made = cuts(series, change).map(|cut| Cut { now: cut.reversed, reversed: cut.now });
        state.longest_missing = state.longest_missing_after(made);
        for cut in made {
            state.uses[cut.reversed] += 1;
            state.uses[cut.now] -= 1;
        }
        let (first, last) = change.ends();
        for (place, &number) in (first..).zip(&series[first..=last]) {
            state.place_of[number as usize] = place as u32;
        }
    }

    /// Brings two numbers together that are the longest missing interval apart.
    #[inline]
    fn propose(&self, state: &Intervals, _: &[u32], drawn: Move, random: &mut Random) -> Move {
        let missing = state.longest_missing;
        if missing == 0 || random.chance(RANDOM_SHARE) {
            return drawn;
        }
        let low = random.below(self.length - missing);
        let [a, b] = [low, low + missing].map(|number| state.place_of[number] as usize);
        let (left, right) = (a.min(b), a.max(b));
        if random.chance(0.5) {
            Move::Reverse(left + 1, right)
        } else {
            Move::Reverse(left, right - 1)
        }
    }

    fn faults(&self, series: &[u32]) -> Vec<String> {
        let mut steps: Vec<_> = (series.iter().zip(series.iter().skip(1)))
            .map(|(&from, &to)| (from.max(to) - from.min(to), format!("{from} to {to}")))
            .collect();
        steps.sort_by_key(|&(distance, _)| distance);
        let repeats = steps.array_windows().filter(|[a, b]| a.0 == b.0);
        let words = repeats.map(|[(distance, a), (_, b)]| {
            format!("the interval {distance} occurs from {a}, and again from {b}")
        });
        words.take(MOST_FAULTS).collect()
    }

    #[inline]
    fn effort(&self) -> Effort {
        let length = self.length as u64;
        Effort {
            cost: Some(2 + length / 12),
            build: 1 + length / 12,
            update: length / 30,
            ..Effort::default()
        }
    }

    fn state_bytes(&self) -> u64 {
        8 * self.length as u64
    }
}

impl Intervals {
    #[inline]
    fn longest_missing_after(&self, cuts: [Cut; 2]) -> usize {
        let will_miss = |&interval: &usize| {
            let lost = cuts.iter().filter(|cut| cut.now == interval).count();
            self.uses[interval] as usize == lost && cuts.iter().all(|cut| cut.reversed != interval)
        };
        let lost = cuts.iter().map(|cut| cut.now).filter(will_miss).max().unwrap_or(0);
        (1..=lost.max(self.longest_missing)).rfind(will_miss).unwrap_or(0)
    }
}

#[inline]
fn cuts(series: &[u32], reversal: Move) -> [Cut; 2] {
    let (first, last) = reversal.ends();
    let cut = |outside: Option<&u32>, near: usize, far: usize| {
        outside.map_or(Cut::default(), |outside| Cut {
            now: outside.abs_diff(series[near]) as usize,
            reversed: outside.abs_diff(series[far]) as usize,
        })
    };
    [cut(series[..first].last(), first, last), cut(series.get(last + 1), last, first)]
}

/// The series, with each interval below the gap that it spans. The brackets and the comment signs
/// let `verify` read it back as one list.
fn show(problem: &AllInterval, series: &[u32]) -> String {
    let width = 2 * problem.length.to_string().len();
    let in_a_line = 64 / width;
    let lines = (0..series.len()).step_by(in_a_line).map(|first| {
        let (mut numbers, mut intervals) = (String::new(), " ".repeat(width / 2));
        for place in first..series.len().min(first + in_a_line) {
            numbers += &format!("{:width$}", series[place]);
            if let Some(next) = series.get(place + 1) {
                intervals += &format!("{:width$}", next.abs_diff(series[place]));
            }
        }
        let opening = if first == 0 { "series    [" } else { "" };
        let closing = if first + in_a_line >= series.len() { " ]" } else { "" };
        format!("{opening:11}{numbers}{closing}\n# intervals{intervals}").trim_end().to_owned()
    });
    lines.collect::<Vec<_>>().join("\n\n")
}
