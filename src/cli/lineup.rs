//! The flags that name strategies, which solving and batches share.

#[derive(clap::Args)]
pub(super) struct Lineup {
    /// NAME[:key=value,...], as `qsolve strategies` lists them; may be repeated
    #[arg(short, long = "strategy", value_name = "STRATEGY")]
    strategies: Vec<String>,
    /// Short for -s min-conflicts, which is the default for queens
    #[arg(long)]
    min_conflicts: bool,
    /// Short for -s hill-climb
    #[arg(long)]
    hill_climb: bool,
    /// Short for -s annealing
    #[arg(long)]
    annealing: bool,
    /// Short for -s beam
    #[arg(long)]
    beam: bool,
    /// Short for -s genetic
    #[arg(long)]
    genetic: bool,
    /// Short for -s backtrack
    #[arg(long)]
    backtrack: bool,
    /// The start of every local search that names none
    #[arg(long, value_parser = ["greedy", "random"])]
    pub start: Option<String>,
}

impl Lineup {
    /// Each strategy that was named, as it was typed; the shorthands come first.
    pub(super) fn named(&self) -> impl Iterator<Item = &str> {
        let shorthands = [
            ("min-conflicts", self.min_conflicts),
            ("hill-climb", self.hill_climb),
            ("annealing", self.annealing),
            ("beam", self.beam),
            ("genetic", self.genetic),
            ("backtrack", self.backtrack),
        ];
        let given = shorthands.into_iter().filter_map(|(name, is_given)| is_given.then_some(name));
        given.chain(self.strategies.iter().map(String::as_str))
    }
}
