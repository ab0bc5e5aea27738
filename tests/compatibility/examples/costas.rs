//! Costas arrays: one mark in each row and column, and no two pairs of marks the same vector apart.
//!
//! A cost function is all that the search needs. Run with
//! `cargo run --release --example costas -- 16`.

use qsolve::Search;
use qsolve::local::Permutation;

struct Costas {
    order: usize,
}

impl Permutation for Costas {
    type Cost = u32;

    fn size(&self) -> usize {
        self.order
    }

    /// Counts repeated vectors. A repeat across more than half of the width implies a narrower one.
    fn cost(&self, rows: &[u32]) -> u32 {
        let repeats_at = |width: usize| {
            let rises = rows.iter().zip(&rows[width..]).map(|(left, right)| right + 32 - left);
            let seen = rises.fold(0_u64, |seen, rise| seen | 1 << rise);
            (self.order - width) as u32 - seen.count_ones()
        };
        (1..self.order.div_ceil(2)).map(repeats_at).sum()
    }

    fn target(&self) -> Option<u32> {
        Some(0)
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let order = std::env::args().nth(1).map_or(Ok(16), |order| order.parse())?;
    if order > 32 {
        return Err("the order is at most 32".into());
    }
    let problem = Costas { order };
    let outcome =
        Search::permutation(&problem).strategy(&"tabu:tenure=3".parse()?).walkers(2).run()?;
    println!(
        "{} in {:.2?}: {:?}",
        outcome.status(),
        outcome.elapsed,
        outcome.best.unwrap_or_default()
    );
    Ok(())
}
