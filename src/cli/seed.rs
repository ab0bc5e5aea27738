//! The seed of a single run, as a flag and in JSON.

use serde::Serialize;

use super::flags::whole;
use crate::run::seeds;

#[derive(clap::Args, Debug, Clone, Copy)]
pub(super) struct Seed {
    /// The seed of all random choices [default: drawn at random, and printed]
    #[arg(long, value_parser = whole(0..=u64::MAX), allow_hyphen_values = true)]
    seed: Option<u64>,
}

impl Seed {
    pub(super) fn or_draw(self) -> u64 {
        self.seed.unwrap_or_else(seeds::draw)
    }
}

#[derive(Serialize)]
pub(super) struct SeedFields {
    seed: u64,
    /// For readers, such as JavaScript, that round numbers past 2^53.
    seed_text: String,
}

impl From<u64> for SeedFields {
    fn from(seed: u64) -> Self {
        Self { seed, seed_text: seed.to_string() }
    }
}
