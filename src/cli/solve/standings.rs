//! The table of a race's entrants.

use crate::Outcome;
use crate::notation::{Amount, Grouped, Seconds};
use crate::render::short_names::shortened;
use crate::render::table::table;
use crate::render::wrapping::{comma_list, paragraph};

const HEADER: [&str; 7] = ["entrant", "ending", "start", "best", "steps", "evaluations", "time"];

/// A row for each entrant. What they share, and the walkers' seeds, stand once below the table.
pub(super) fn standings(race: &Outcome) -> String {
    let strategies = distinct(race.entrants.iter().map(|entrant| entrant.strategy.clone()));
    let seeds = distinct(race.entrants.iter().map(|entrant| entrant.seed));
    let (short_names, shared) = shortened(&strategies);
    let name = |entrant: &Outcome| {
        let strategy = &short_names[index_of(&strategies, &entrant.strategy)];
        let walker = index_of(&seeds, &entrant.seed) + 1;
        match (strategies.len(), seeds.len()) {
            (_, 1) => strategy.clone(),
            (1, _) => format!("walker #{walker}"),
            _ => format!("{strategy} #{walker}"),
        }
    };

    let mut rows = vec![HEADER.map(str::to_owned).to_vec()];
    for (index, entrant) in race.entrants.iter().enumerate() {
        let has_won = race.leader() == Some(index) && entrant.stop.is_verdict();
        rows.push(row(name(entrant), entrant, has_won));
    }
    let mut parts = vec![table(&rows, 2)];
    if !shared.is_empty() {
        parts.push(paragraph(&shared));
    }
    if seeds.len() > 1 {
        let walkers = (1..).zip(seeds).map(|(walker, seed)| format!("#{walker} has seed {seed}"));
        parts.push(comma_list(&Vec::from_iter(walkers)));
    }
    parts.join("\n")
}

fn row(name: String, entrant: &Outcome, has_won: bool) -> Vec<String> {
    let amount = |cost: Option<f64>| cost.map_or("-".to_owned(), |cost| Amount(cost).to_string());
    vec![
        name,
        format!("{}{}", entrant.stop, if has_won { ", winner" } else { "" }),
        amount(entrant.start_cost),
        amount(entrant.cost),
        Grouped(entrant.work.steps).to_string(),
        Grouped(entrant.work.evaluations).to_string(),
        Seconds(entrant.elapsed.as_secs_f64()).to_string(),
    ]
}

/// In the order of their first appearance.
fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = Vec::new();
    for item in items {
        if !seen.contains(&item) {
            seen.push(item);
        }
    }
    seen
}

fn index_of<T: PartialEq>(items: &[T], wanted: &T) -> usize {
    items.iter().take_while(|item| *item != wanted).count()
}
