//! Quadratic assignment: put departments in rooms so that those who talk most sit closest.
//!
//! The best cost is unknown, so the search uses up its budget and hands back the best that it met.
//! Run with `cargo run --release --example assignment`.

use qsolve::local::Permutation;
use qsolve::{Budget, Search};

const ROOMS: usize = 30;

/// Both tables are symmetric, with zeros on the diagonal.
struct Assignment {
    traffic: [[i64; ROOMS]; ROOMS],
    distance: [[i64; ROOMS]; ROOMS],
}

impl Assignment {
    /// Rooms on a grid six wide, and made-up traffic.
    fn office() -> Self {
        let table = |entry: fn(usize, usize) -> usize| {
            std::array::from_fn(|a| {
                std::array::from_fn(|b| if a == b { 0 } else { entry(a, b) as i64 })
            })
        };
        Self {
            traffic: table(|a, b| (a * b + 3 * (a + b)) % 11),
            distance: table(|a, b| (a / 6).abs_diff(b / 6) + (a % 6).abs_diff(b % 6)),
        }
    }

    fn between(&self, rooms: &[u32], a: usize, b: usize) -> i64 {
        self.distance[rooms[a] as usize][rooms[b] as usize]
    }
}

impl Permutation for Assignment {
    type Cost = i64;

    fn size(&self) -> usize {
        ROOMS
    }

    fn cost(&self, rooms: &[u32]) -> i64 {
        let pairs = (0..ROOMS).flat_map(|a| (0..a).map(move |b| (a, b)));
        pairs.map(|(a, b)| self.traffic[a][b] * self.between(rooms, a, b)).sum()
    }

    fn swap_delta(&self, rooms: &[u32], a: usize, b: usize) -> Option<i64> {
        let change = |other: usize| {
            (self.traffic[a][other] - self.traffic[b][other])
                * (self.between(rooms, b, other) - self.between(rooms, a, other))
        };
        Some((0..ROOMS).filter(|&other| other != a && other != b).map(change).sum())
    }
}

fn main() -> qsolve::Result<()> {
    let office = Assignment::office();
    Search::permutation(&office)
        .check_deltas()
        .budget(Budget::new().max_evaluations(5000))
        .run()?;

    let mut race = Search::permutation(&office).budget(Budget::new().max_evaluations(1_000_000));
    for name in ["hill-climb", "annealing", "beam", "genetic", "tabu"] {
        race = race.strategy(&name.parse()?);
    }
    let outcome = race.run()?;
    for entrant in &outcome.entrants {
        let (from, to) = (entrant.start_cost.unwrap_or_default(), entrant.cost.unwrap_or_default());
        println!("{:<12}{from} -> {to}", entrant.strategy);
    }
    println!("best, by {}: {:?}", outcome.strategy, outcome.best.unwrap_or_default());
    Ok(())
}
