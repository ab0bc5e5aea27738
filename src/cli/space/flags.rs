//! The flags that pick and tune an order of search.

use crate::cli::flags::whole;
use crate::notation::Grouped;
use crate::space::{Duplicates, Order, Search};
use crate::{Error, Result};

const LARGEST_WEIGHT: f64 = 1000.0;
const LARGEST_F: f64 = 1e9;

#[derive(clap::Args, Debug, Clone, Copy)]
#[command(next_help_heading = "Search")]
pub(in crate::cli) struct OrderFlags {
    /// bfs, dfs, iddfs, greedy, astar, idastar, branch-and-bound or tree-beam
    #[arg(short = 's', long, alias = "strategy", value_name = "NAME")]
    pub algorithm: Option<Order>,
    /// For astar and idastar: f = g + W * h. Above 1 is quicker, and at most W times as long,
    /// rounded up
    #[arg(long, value_name = "W", value_parser = real(LARGEST_WEIGHT), allow_hyphen_values = true)]
    pub weight: Option<f64>,
    /// Look at no solution of more moves than this
    #[arg(long, value_name = "MOVES", value_parser = whole(0..=u32::MAX.into()), allow_hyphen_values = true)]
    depth_bound: Option<u64>,
    /// Drop every state whose f is above this
    #[arg(long, value_name = "F", value_parser = real(LARGEST_F), allow_hyphen_values = true)]
    f_bound: Option<f64>,
    /// States not to visit again: none, path or all [default: path for iddfs and idastar, else all]
    #[arg(long, value_name = "CHECK")]
    duplicates: Option<Duplicates>,
    /// For branch-and-bound: how far a new state's h may exceed the best [default: 4]
    #[arg(long, value_name = "H", value_parser = real(LARGEST_F), allow_hyphen_values = true)]
    slack: Option<f64>,
    /// For tree-beam: how many states may wait [default: 1000]
    #[arg(long, value_name = "COUNT", value_parser = whole(1..=u32::MAX.into()), allow_hyphen_values = true)]
    width: Option<u64>,
}

fn real(most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone + Send + Sync {
    move |text| {
        let number = text.parse().ok().filter(|number| (0.0..=most).contains(number));
        number
            .map(f64::abs)
            .ok_or_else(|| format!("expected a number from 0 to {}", Grouped(most as u64)))
    }
}

impl OrderFlags {
    /// The order that is named, or that a flag of its own implies, else `default`.
    pub(in crate::cli) fn order(&self, default: Order) -> Result<Order> {
        let own_flags: [(_, _, &[Order]); 3] = [
            ("--weight", self.weight.is_some(), &[Order::AStar, Order::IdaStar]),
            ("--slack", self.slack.is_some(), &[Order::BranchAndBound]),
            ("--width", self.width.is_some(), &[Order::Beam]),
        ];
        let given = || own_flags.iter().filter(|(_, is_given, _)| *is_given);
        let implied = given().next().map(|(.., orders)| orders[0]);
        let order = self.algorithm.or(implied).unwrap_or(default);
        match given().find(|(.., orders)| !orders.contains(&order)) {
            Some((flag, _, orders)) => Err(Error::setting(format!(
                "{flag} means nothing to {order}; it goes with --algorithm {}",
                orders[0]
            ))),
            None => Ok(order),
        }
    }

    /// A search in this order, with those flags that apply to it.
    pub(in crate::cli) fn search(&self, order: Order) -> Search {
        let mut search = Search::new(order);
        if matches!(order, Order::AStar | Order::IdaStar) {
            search.weight = self.weight.unwrap_or(search.weight);
        }
        search.depth_bound = self.depth_bound.map(|moves| moves as u32);
        search.f_bound = self.f_bound;
        search.duplicates = self.duplicates.unwrap_or(search.duplicates);
        search.slack = self.slack.unwrap_or(search.slack);
        search.width = self.width.map_or(search.width, |width| width as usize);
        search
    }
}
