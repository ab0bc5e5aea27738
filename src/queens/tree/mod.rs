//! Queens as a tree: every order of [`space`](crate::space) as a strategy that places one queen
//! at a time.

mod heuristic;
mod placements;
#[cfg(test)]
mod tests;

use self::heuristic::Ranking;
use self::placements::{Placements, Successors};
use super::Queens;
use crate::run::{Declaration, Finish, Key, Meter, Method, Settings};
use crate::space::{Duplicates, Order, Search};
use crate::{Error, Result};

const LARGEST_N: usize = 1000;
/// The beam's width for each queen, unless one is given.
const WIDTH_A_QUEEN: usize = 4;

const KEYS: &[Key] = &[
    Key::choice(
        "successors",
        &["next-line", "safe", "any"],
        "where the next queen may go: a safe square of the next column, any safe square, or any empty one",
    ),
    Key::choice(
        "children",
        &["random", "plain"],
        "the order of a node's children, the first queen's too: by the seed, or by column and then row",
    ),
    Key::choice(
        "heuristic",
        &["none", "distance", "mean-distance", "open-squares", "mean-hamming"],
        "what ranks a placement",
    ),
    Key::choice(
        "prefer",
        &["auto", "low", "high"],
        "which values of the heuristic rank first; auto is the direction that helps",
    ),
    Key::choice(
        "rank",
        &["depth", "heuristic"],
        "whether more queens rank first whatever the heuristic says, or the heuristic alone decides",
    ),
    Key::choice(
        "duplicates",
        &["none", "all"],
        "whether to skip a placement already reached in another order",
    ),
];
const WEIGHT: Key = Key::real("weight", 0.0..=1e6, "1", "the weight of h in f");
const SLACK: Key = Key::real(
    "slack",
    0.0..=1e6,
    "0.1",
    "how far behind the best a new node may be; a heuristic spans 0 to 1",
);
const WIDTH: Key =
    Key::whole("width", 1..=u32::MAX as u64, "auto", "how many nodes may wait; auto is 4N")
        .or("auto");

macro_rules! method {
    ($order:ident, $summary:literal $(, $key:ident)?) => {
        Method {
            declaration: Declaration {
                name: Order::$order.name(),
                summary: concat!("Tree search: ", $summary),
                shared_keys: KEYS,
                own_keys: &[$($key)?],
            },
            spreads: false,
            shows_failure: |queens| !Order::$order.prunes() && queens.suits_a_failing_search(),
            memory,
            search: |queens, settings, seed, meter| {
                Ok(search(Order::$order, queens, settings, seed, meter))
            },
        }
    };
}

pub(crate) const METHODS: &[Method<Queens>] = &[
    method!(BreadthFirst, "breadth-first"),
    method!(DepthFirst, "depth-first; a heuristic sorts the children"),
    method!(IterativeDeepening, "depth-first to a rising depth"),
    method!(Greedy, "best-first on h"),
    method!(AStar, "best-first on f = g + weight * h", WEIGHT),
    method!(IdaStar, "depth-first within a rising bound on f", WEIGHT),
    method!(BranchAndBound, "best-first, dropping new nodes that are too far behind", SLACK),
    method!(Beam, "best-first, with the frontier cut to a width", WIDTH),
];

/// The squares for one node's children. The frontier grows later, under the memory limit.
fn memory(queens: &Queens, _: &Settings) -> Result<u64> {
    match queens.n() {
        n @ ..=LARGEST_N => Ok(10 * (n * n) as u64),
        n => Err(Error::setting(format!("tree searches take N up to {LARGEST_N}, not {n}"))),
    }
}

fn search(
    order: Order,
    queens: &Queens,
    settings: &Settings,
    seed: u64,
    meter: &mut Meter,
) -> Finish {
    let successors = match settings.word("successors") {
        "any" => Successors::Any,
        "safe" => Successors::Safe,
        _ => Successors::NextLine,
    };
    let seed = (settings.word("children") == "random").then_some(seed);
    let placements = Placements::new(queens, successors, Ranking::new(settings), seed);
    let search = configure(order, settings, queens.n());
    let outcome = search.run_on(&placements, &[placements.root()], meter);
    match outcome.path.as_deref() {
        Some([.., full]) => Finish::solved(full.rows()),
        _ => Finish::stopped(outcome.stop),
    }
}

fn configure(order: Order, settings: &Settings, n: usize) -> Search {
    let duplicates =
        if settings.word("duplicates") == "all" { Duplicates::All } else { Duplicates::None };
    let search = Search::new(order).duplicates(duplicates);
    let search = search.sort_children(settings.word("heuristic") != "none");
    match order {
        Order::AStar | Order::IdaStar => search.weight(settings.real(WEIGHT.name)),
        Order::BranchAndBound => search.slack(settings.real(SLACK.name)),
        Order::Beam => search.width(
            settings.optional_whole(WIDTH.name).map_or(WIDTH_A_QUEEN * n, |width| width as usize),
        ),
        _ => search,
    }
}
