//! Sums over runs, and the means that follow from them.

use super::{Estimate, student};

/// What a run's length says about the length that it needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    /// It needed just that.
    Success,
    /// A limit stopped it, so it needed more.
    Censored,
    /// It gave up by itself, so no length would have been enough.
    Failure,
}

/// How many runs had each ending.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Endings {
    pub successes: u64,
    pub censored: u64,
    pub failures: u64,
}

impl Endings {
    pub(super) fn add(&mut self, ending: Ending) {
        match ending {
            Ending::Success => self.successes += 1,
            Ending::Censored => self.censored += 1,
            Ending::Failure => self.failures += 1,
        }
    }

    pub(crate) fn unsolved(self) -> u64 {
        self.censored + self.failures
    }

    pub(crate) fn runs(self) -> u64 {
        self.successes + self.unsolved()
    }
}

/// The lengths of any number of runs in one measure, summed up.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Totals {
    pub endings: Endings,
    pub longest: f64,
    solved_length: f64,
    unsolved_length: f64,
    squares: f64,
}

impl Totals {
    pub(crate) fn add(&mut self, length: f64, ending: Ending) {
        self.endings.add(ending);
        self.longest = self.longest.max(length);
        self.squares += length * length;
        if ending == Ending::Success {
            self.solved_length += length;
        } else {
            self.unsolved_length += length;
        }
    }

    /// NaN if no run was solved.
    pub(crate) fn mean_solved(&self) -> f64 {
        self.solved_length / self.endings.successes as f64
    }

    /// NaN if every run was solved.
    pub(crate) fn mean_unsolved(&self) -> f64 {
        self.unsolved_length / self.endings.unsolved() as f64
    }

    /// The mean length, with each unsolved run counted as ten times the `cutoff`.
    pub(crate) fn par10(&self, cutoff: f64) -> f64 {
        let penalty = 10.0 * cutoff * self.endings.unsolved() as f64;
        (self.solved_length + penalty) / self.endings.runs() as f64
    }

    /// The expected running time: what one success costs if unsolved runs are simply started again.
    ///
    /// The interval treats the estimate as gamma-distributed, which it is for exponential run
    /// lengths, with the spread that the runs show. A bootstrap covers too little below 50 runs,
    /// because a small sample has seldom seen the long tail.
    pub(crate) fn ert(&self) -> Estimate {
        let (runs, successes) = (self.endings.runs() as f64, self.endings.successes as f64);
        let length = self.solved_length + self.unsolved_length;
        let value = if successes > 0.0 { length / successes } else { f64::INFINITY };
        if runs < 3.0 || value.is_infinite() {
            return Estimate { value, low: 0.0, high: f64::INFINITY };
        }
        if length == 0.0 {
            return Estimate { value, low: 0.0, high: 0.0 };
        }
        // The variance of a ratio, relative to its square: the sum of (length - ERT * solved)^2.
        let residuals = self.squares - 2.0 * value * self.solved_length + value * length;
        let seen = residuals.max(0.0) / length / length;
        // The run that the estimate uses up is replaced by one of exponential spread, so that a
        // few runs which happen to agree claim no certainty.
        let variance = seen + 1.0 / (successes * runs);
        // The longer the tail, the less a sample says about its own spread.
        let freedom = 3.0 + (runs - 3.0) / (1.0 + 2.0 * successes * variance);
        // Wilson and Hilferty's form of the gamma quantiles.
        let (centre, reach) = (1.0 - variance / 9.0, student(freedom) * variance.sqrt());
        let growth = (centre - reach / 3.0).max(0.0).powi(-3);
        // That form ends in a pole, which one outlier among many runs would reach.
        let high = value * growth.min((2.0 * reach).exp());
        Estimate { value, low: value / (centre + reach / 3.0).powi(3), high }
    }
}
