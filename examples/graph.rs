//! Searches a small graph, given as a list of edges, and shows every step.
//!
//! ```text
//! cargo run --example graph
//! cargo run --example graph -- "a: b c; b=2: d; c=1: z; d=1: z" a z astar
//! ```
//!
//! Each part of the list names a state, its estimate h after `=` if it has one, and after a colon
//! the states that its edges lead to, in the order in which they are tried. The start and the goal
//! follow, and then any orders of search.

use std::collections::{HashMap, HashSet};
use std::process::ExitCode;

use qsolve::Budget;
use qsolve::space::{Order, Search, Space, Step};

const USUAL_ARGUMENTS: [&str; 3] = ["s1: s2 s3 s4; s2: s5 s6; s6: s7; s4: g s8", "s1", "g"];
const MOST_STEPS: u64 = 1000;

#[derive(Default)]
struct Graph<'a> {
    edges: HashMap<&'a str, Vec<&'a str>>,
    estimates: HashMap<&'a str, f64>,
    goal: &'a str,
}

impl<'a> Graph<'a> {
    fn parse(list: &'a str, goal: &'a str) -> Result<Self, String> {
        let mut graph = Self { goal, ..Self::default() };
        for part in list.split([';', '\n']).map(str::trim).filter(|part| !part.is_empty()) {
            let (head, targets) = part.split_once(':').unwrap_or((part, ""));
            let (state, estimate) = head.split_once('=').unzip();
            let state = state.unwrap_or(head).trim();
            if state.split_whitespace().count() != 1 {
                return Err(format!("`{part}` should be one state, a colon, and its successors"));
            }
            if let Some(text) = estimate {
                let h = text.trim().parse().ok().filter(|h: &f64| h.is_finite());
                graph.estimates.insert(state, h.ok_or(format!("the h of {state} is no number"))?);
            }
            let targets = targets.split([' ', '\t', ',']).filter(|target| !target.is_empty());
            graph.edges.entry(state).or_default().extend(targets);
        }
        Ok(graph)
    }

    fn states(&self) -> HashSet<&'a str> {
        self.edges.keys().chain(self.edges.values().flatten()).copied().collect()
    }
}

impl<'a> Space for Graph<'a> {
    type State = &'a str;

    fn successors(&self, state: &&'a str) -> impl Iterator<Item = &'a str> {
        self.edges.get(state).into_iter().flatten().copied()
    }

    fn is_goal(&self, state: &&'a str) -> bool {
        *state == self.goal
    }

    fn estimate(&self, state: &&'a str) -> f64 {
        self.estimates.get(state).copied().unwrap_or(0.0)
    }
}

fn show_search<'a>(graph: &Graph<'a>, start: &'a str, order: Order) {
    println!("{order}");
    let mut taken = Vec::new();
    let show_step = |step: Step<&'a str>| {
        let (state, g) = (*step.state(), step.depth());
        let frontier: Vec<_> = step.frontier().copied().collect();
        let h = graph.estimate(&state);
        println!("  take {state} (g={g} h={h}); frontier: [{}]", frontier.join(" "));
        taken.push(state);
    };
    let search = Search::new(order).budget(Budget::new().max_steps(MOST_STEPS));
    let outcome = search.trace(graph, [start], show_step);
    println!("  taken: {}", taken.join(" "));
    match outcome.path {
        Some(path) => println!("  path: {}", path.join(" ")),
        None => println!("  no path: {}", outcome.stop),
    }
}

fn run(arguments: &[&str]) -> Result<(), Box<dyn std::error::Error>> {
    let [list, start, goal, orders @ ..] = arguments else {
        return Err("usage: graph EDGES START GOAL [ORDER...]".into());
    };
    let graph = Graph::parse(list, goal)?;
    if let Some(state) = [start, goal].into_iter().find(|state| !graph.states().contains(*state)) {
        return Err(format!("the graph has no state {state}").into());
    }
    let mut orders = orders.iter().map(|name| name.parse()).collect::<Result<Vec<Order>, _>>()?;
    if orders.is_empty() {
        orders = vec![Order::DepthFirst, Order::BreadthFirst];
    }
    orders.into_iter().for_each(|order| show_search(&graph, start, order));
    Ok(())
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match run(if arguments.is_empty() { &USUAL_ARGUMENTS } else { &arguments }) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}
