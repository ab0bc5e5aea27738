//! A puzzle of one's own: share 8 litres equally, with unmarked jugs of 8, 5 and 3.
//!
//! `cargo run --example water_jugs`

use qsolve::space::{Order, Search, Space};

struct Jugs {
    sizes: [u32; 3],
    wanted: [u32; 3],
}

impl Space for Jugs {
    /// The litres in each jug.
    type State = [u32; 3];

    /// Pours one jug into another, until the first is empty or the second is full.
    fn successors(&self, &litres: &[u32; 3]) -> impl Iterator<Item = [u32; 3]> {
        [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)].into_iter().filter_map(
            move |(from, to)| {
                let poured = litres[from].min(self.sizes[to] - litres[to]);
                let mut next = litres;
                next[from] -= poured;
                next[to] += poured;
                (poured > 0).then_some(next)
            },
        )
    }

    fn is_goal(&self, litres: &[u32; 3]) -> bool {
        *litres == self.wanted
    }

    /// A pour puts two jugs right at most, so this is never too high.
    fn estimate(&self, litres: &[u32; 3]) -> f64 {
        litres.iter().zip(&self.wanted).filter(|(has, wants)| has != wants).count() as f64 / 2.0
    }
}

fn main() {
    let jugs = Jugs { sizes: [8, 5, 3], wanted: [4, 4, 0] };
    for &order in Order::ALL {
        let outcome = Search::new(order).run(&jugs, [[8, 0, 0]]);
        match outcome.path {
            Some(path) => println!("{order:<16} expanded {:>3}: {path:?}", outcome.work.expanded),
            None => println!("{order:<16} {}", outcome.stop),
        }
    }
}
