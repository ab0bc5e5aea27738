//! Your own qsolve: every command, with one strategy and one problem added.
//!
//! ```sh
//! cargo run --release --example lab -- --problem tsp --instance examples/cities.tsp -s great-deluge --max-evaluations 1e6
//! cargo run --release --example lab -- batch --n 1000 -s 'great-deluge:rain=0.01|0.1' --annealing --start random
//! ```

use std::error::Error;
use std::process::ExitCode;

use qsolve::local::{Key, LocalSearch, Problem, Settings, Stall, Walk};
use qsolve::model::{Kind, Model, Move, MoveKind};
use qsolve::{Registry, Stop};

fn main() -> ExitCode {
    let tsp =
        Kind::of_file("tsp", "The shortest round trip through TSPLIB's EUC_2D cities", Tsp::read);
    Registry::standard().strategy::<GreatDeluge>().problem(tsp).main()
}

/// Dueck's great deluge, with costs in place of heights, so that the water level falls.
struct GreatDeluge;

impl LocalSearch for GreatDeluge {
    const NAME: &str = "great-deluge";
    const SUMMARY: &str = "Takes any move that is no worse, or that stays below a falling level";
    const KEYS: &[Key] = &[
        Key::real("rain", 0.0..=1.0, "0.01", "how far each step lowers the level towards the cost"),
        Stall::key("tries without a new lowest cost before a restart"),
    ];

    fn search<P: Problem>(settings: &Settings, walk: &mut Walk<P>) -> Result<(), Stop> {
        let (rain, mut level) = (settings.real("rain"), walk.cost());
        let mut stall = Stall::new(settings, 1000 * walk.choices() as u64);
        while !stall.is_stuck_at(walk.cost()) {
            let candidate = walk.random_move();
            let delta = walk.delta(candidate)?;
            if delta <= 0.0 || walk.cost() + delta <= level {
                walk.apply(candidate)?;
                level -= rain * (level - walk.cost());
            }
        }
        Ok(())
    }
}

/// The travelling salesman. An ordering lists the cities as they are visited.
struct Tsp {
    cities: Vec<(f64, f64)>,
}

impl Tsp {
    fn read(text: &str) -> Result<Self, Box<dyn Error>> {
        let (header, body) =
            text.split_once("NODE_COORD_SECTION").ok_or("no NODE_COORD_SECTION")?;
        let field = |name: &str| {
            let value = header.lines().find_map(|line| line.trim().strip_prefix(name));
            value.map(|value| value.trim_matches([' ', '\t', ':'])).ok_or(format!("no {name}"))
        };
        if field("EDGE_WEIGHT_TYPE")? != "EUC_2D" {
            return Err("the EDGE_WEIGHT_TYPE must be EUC_2D".into());
        }
        if text.contains("FIXED_EDGES_SECTION") {
            return Err(
                "a FIXED_EDGES_SECTION makes another problem, which this does not solve".into()
            );
        }
        let mut cities = Vec::new();
        for line in body.lines().map(str::trim).filter(|line| !["", ":", "EOF"].contains(line)) {
            match line.split_whitespace().map(str::parse::<f64>).collect::<Vec<_>>()[..] {
                [Ok(_), Ok(x), Ok(y)] if x.hypot(y) < 1e9 => cities.push((x, y)),
                _ => return Err(format!("expected a city's number, x and y, not {line:?}").into()),
            }
        }
        if field("DIMENSION")?.parse() != Ok(cities.len()) || cities.len() < 3 {
            return Err(format!("{} cities are too few, or not the DIMENSION", cities.len()).into());
        }
        Ok(Self { cities })
    }

    /// The distance between the cities at two places of the tour, rounded as TSPLIB does.
    fn leg(&self, tour: &[u32], from: usize, to: usize) -> i64 {
        let [a, b] = [from, to].map(|place| self.cities[tour[place] as usize]);
        (((a.0 - b.0).powi(2) + (a.1 - b.1).powi(2)).sqrt() + 0.5) as i64
    }
}

impl Model for Tsp {
    type Cost = i64;
    type State = ();

    const MOVES: &[MoveKind] = &[MoveKind::Reverse, MoveKind::Insert];

    fn size(&self) -> usize {
        self.cities.len()
    }

    fn cost(&self, tour: &[u32]) -> i64 {
        (0..tour.len()).map(|place| self.leg(tour, place, (place + 1) % tour.len())).sum()
    }

    fn build(&self, _: &[u32]) {}

    fn delta(&self, (): &(), tour: &[u32], change: Move) -> Option<f64> {
        let (last, (a, b)) = (tour.len() - 1, change.ends());
        let before = |place| if place == 0 { last } else { place - 1 };
        let after = |place| if place == last { 0 } else { place + 1 };
        let leg = |from, to| self.leg(tour, from, to);
        let detour = |from, via, to| leg(from, via) + leg(via, to) - leg(from, to);
        let delta = match change {
            // From one end to the other, either move leaves the same round trip.
            _ if a.abs_diff(b) == last => 0,
            Move::Reverse(..) => {
                leg(before(a), b) + leg(a, after(b)) - leg(before(a), a) - leg(b, after(b))
            }
            _ if a < b => detour(b, a, after(b)) - detour(before(a), a, after(a)),
            _ => detour(before(b), a, b) - detour(before(a), a, after(a)),
        };
        Some(delta as f64)
    }
}
