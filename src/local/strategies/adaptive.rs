//! Adaptive Search (Codognet and Diaz).

use std::collections::VecDeque;

use qsolve::Stop;
use qsolve::local::{Key, LocalSearch, Move, Problem, Scope, Settings, Stall, Walk};

/// The moves of `reset=auto`. A share of a large problem would undo more than the search gains.
const AUTO_RESET_MOVES: usize = 2;
/// Where moves are sampled, so are variables: the worst of this many is taken.
const SAMPLED_VARIABLES: usize = 8;
/// Sampled moves are compared this many at a time, until one is a gain.
const COMPARED_AT_ONCE: u64 = 8;

pub(crate) struct Adaptive {
    sample: Option<u64>,
    /// Oldest first.
    frozen: VecDeque<Frozen>,
}

struct Frozen {
    variable: usize,
    /// The count of steps at which it may be taken again.
    until: u64,
}

impl LocalSearch for Adaptive {
    const NAME: &str = "adaptive";
    const SUMMARY: &str =
        "Makes the best move of the variable with the most error, or freezes it if that is no gain";
    const KEYS: &[Key] = &[
        Key::whole("freeze", 1..=10_000, "2", "steps for which a variable with no gain is passed over"),
        Key::whole("reset-limit", 1..=1000, "8", "a reset comes once this many variables are frozen, or all that are conflicted"),
        Key::real("reset", 0.0..=1.0, "auto", "the share of the variables that a reset moves at random; auto is two moves")
            .or("auto")
            .textbook("0.1"),
        Key::real("sideways", 0.0..=1.0, "0.9", "the chance that a best move is made if it leaves the cost as it is"),
        Key::whole("sample", 1..=1_000_000_000, "256", "the most moves tried for one variable; if it has more, it is itself the worst of only 8")
            .or("all")
            .textbook("all"),
        Stall::key("variables taken without a new lowest cost before a restart; auto is 1000N"),
    ];

    fn search<P: Problem>(settings: &Settings, walk: &mut Walk<P>) -> Result<(), Stop> {
        let variables = walk.values().len();
        let (freeze, sideways) = (settings.whole("freeze"), settings.real("sideways"));
        let reset_limit = settings.whole("reset-limit") as usize;
        // Most kinds of move have two ends.
        let moves_for = |share: f64| (share * variables as f64 / 2.0).ceil() as usize;
        let reset_moves = settings.optional_real("reset").map_or(AUTO_RESET_MOVES, moves_for);
        let mut search = Self {
            sample: settings.optional_whole("sample").filter(|&it| it < walk.choices() as u64),
            frozen: VecDeque::with_capacity(reset_limit),
        };
        let mut stall = Stall::new(settings, 1000 * variables as u64);
        let mut steps = 0;
        while !stall.is_stuck_at(walk.cost()) {
            while search.frozen.pop_front_if(|oldest| oldest.until <= steps).is_some() {}
            let worst = search.worst_variable(walk);
            if let Some(variable) = worst {
                match search.best_move(walk, variable)? {
                    Some((chosen, delta))
                        if delta < 0.0 || (delta == 0.0 && walk.random() < sideways) =>
                    {
                        walk.apply(chosen)?;
                        steps += 1;
                    }
                    _ => {
                        walk.trace(|| format!("freezes variable {variable}, which has no gain"));
                        search.frozen.push_back(Frozen { variable, until: steps + freeze });
                    }
                }
            }
            if worst.is_none() || search.frozen.len() == reset_limit {
                search.reset(walk, reset_moves)?;
            }
        }
        Ok(())
    }
}

impl Adaptive {
    /// The conflicted variable with the most error that is not frozen; ties fall at random.
    fn worst_variable<P: Problem>(&self, walk: &mut Walk<P>) -> Option<usize> {
        let (mut worst, mut most, mut ties) = (None, 0.0, 0);
        let mut is_any_conflicted = false;
        let looks = if self.sample.is_some() { SAMPLED_VARIABLES } else { walk.values().len() };
        for nth in 0..looks {
            let variable = if self.sample.is_some() { walk.conflicted_variable() } else { nth };
            let error = walk.error(variable);
            is_any_conflicted |= error > 0.0;
            if error > 0.0 && error >= most && !self.is_frozen(variable) {
                ties = if error > most { 1 } else { ties + 1 };
                most = error;
                if walk.generator().below(ties) == 0 {
                    worst = Some(variable);
                }
            }
        }
        // A problem may blame no variable, and still not be solved.
        if is_any_conflicted { worst } else { Some(walk.conflicted_variable()) }
    }

    fn is_frozen(&self, variable: usize) -> bool {
        self.frozen.iter().any(|frozen| frozen.variable == variable)
    }

    fn best_move<P: Problem>(
        &self,
        walk: &mut Walk<P>,
        variable: usize,
    ) -> Result<Option<(Move, f64)>, Stop> {
        let Some(sample) = self.sample else { return walk.best_move_of(variable) };
        let (mut best, mut lowest) = (None, f64::INFINITY);
        for tried in 1..=sample {
            let candidate = walk.random_move_of(variable);
            let delta = walk.delta(candidate)?;
            if delta < lowest {
                (best, lowest) = (Some(candidate), delta);
            }
            if lowest < 0.0 && tried.is_multiple_of(COMPARED_AT_ONCE) {
                break;
            }
        }
        Ok(best.map(|best| (best, lowest)))
    }

    fn reset<P: Problem>(&mut self, walk: &mut Walk<P>, moves: usize) -> Result<(), Stop> {
        walk.trace(|| format!("reset, with {} frozen", self.frozen.len()));
        self.frozen.clear();
        for _ in 0..moves {
            let chosen = walk.random_move_in(Scope::All);
            walk.apply(chosen)?;
        }
        Ok(())
    }
}
