//! Noticing that a search has stopped getting anywhere.

use crate::run::{Key, Settings};

/// Counts how long the lowest cost of one start has stood.
#[derive(Debug, Clone)]
pub struct Stall {
    patience: u64,
    idle: u64,
    lowest: f64,
}

impl Stall {
    /// The key `patience`, for a strategy to declare.
    pub const fn key(help: &'static str) -> Key {
        Key::whole("patience", 1..=u64::MAX, "auto", help).or("auto")
    }

    /// Reads that key. `auto` is the strategy's own patience for a problem of this size.
    pub fn new(settings: &Settings, auto: u64) -> Self {
        let patience = settings.optional_whole("patience").unwrap_or(auto);
        Self { patience, idle: 0, lowest: f64::INFINITY }
    }

    /// Takes note of the current cost, and tells whether the patience has run out.
    #[inline]
    pub fn is_stuck_at(&mut self, cost: f64) -> bool {
        self.idle += 1;
        if cost < self.lowest {
            (self.lowest, self.idle) = (cost, 0);
        }
        self.idle >= self.patience
    }

    /// Starts the count again.
    pub fn reset(&mut self) {
        self.idle = 0;
    }
}
