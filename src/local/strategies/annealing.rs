//! Simulated annealing.

use qsolve::Stop;
use qsolve::local::{Key, LocalSearch, Problem, Sampling, Scope, Settings, Stall, Walk};
use qsolve::model::Random;

const CALIBRATION_MOVES: usize = 64;
/// In a sweep of a large problem, a variable is offered this many moves at each turn.
const TRIES_A_VARIABLE: u64 = 16;

pub(crate) struct Annealing;

impl LocalSearch for Annealing {
    const NAME: &str = "annealing";
    const SUMMARY: &str =
        "Takes a worse move with probability exp(-increase/T) as the temperature T falls";
    const KEYS: &[Key] = &[
        Key::real("temperature", 0.0..=1e30, "auto", "T at the start; auto is a quarter of the median increase of some moves, and 0 is a plain descent")
            .or("auto")
            .textbook("2"),
        Key::real("cooling", 0.001..=1.0, "0.95", "the rate c of the schedule; 1 keeps T constant").textbook("0.999"),
        Key::choice(
            "schedule",
            &["geometric", "linear", "logarithmic"],
            "after k coolings T is multiplied by c^k, by 1 - (1 - c)k, or by 1 / (1 + ln(1 + (1 - c)k))",
        ),
        Key::whole("interval", 1..=u64::MAX, "auto", "moves proposed between coolings; auto is the number of conflicted variables, and doubles at each restart")
            .or("auto")
            .textbook("1"),
        Scope::KEY,
        Stall::key("proposals without a rise or a new lowest cost before a restart; auto grows with N"),
    ];

    fn search<P: Problem>(settings: &Settings, walk: &mut Walk<P>) -> Result<(), Stop> {
        let scope = Scope::of(settings);
        let mut schedule = Schedule::new(settings, walk)?;
        if scope == Scope::Conflicted {
            anneal_in_sweeps(&mut schedule, walk)?;
        }
        let patience = match scope {
            Scope::Conflicted => 200 * walk.choices() as u64,
            _ => walk.neighbours().saturating_mul(20),
        };
        let mut stall = Stall::new(settings, patience);
        let mut refused = 0;
        loop {
            let candidate = walk.random_move_in(scope);
            let delta = walk.delta(candidate)?;
            if accepts(delta, schedule.temperature, walk.generator()) {
                walk.trace(|| describe_acceptance(schedule.temperature, refused, delta));
                refused = 0;
                walk.apply(candidate)?;
                if delta > 0.0 {
                    stall.reset();
                }
            } else {
                refused += 1;
            }
            schedule.pass(1);
            if stall.is_stuck_at(walk.cost()) {
                return Ok(());
            }
        }
    }
}

fn anneal_in_sweeps<P: Problem>(schedule: &mut Schedule, walk: &mut Walk<P>) -> Result<(), Stop> {
    loop {
        let temperature = schedule.temperature;
        let sampling = Sampling::new(1, TRIES_A_VARIABLE);
        let sweep = walk.sweep(sampling, |delta, random| accepts(delta, temperature, random))?;
        schedule.pass(sweep.tried);
        if sweep.made == 0 {
            return Ok(());
        }
        walk.trace(|| {
            format!("T = {temperature:.4}: a sweep took {} of {}", sweep.made, sweep.tried)
        });
    }
}

/// For a trace: why a move is taken, after so many worse ones were not.
fn describe_acceptance(temperature: f64, refused: u64, delta: f64) -> String {
    let refusals =
        if refused > 0 { format!("refuses {refused} worse, then ") } else { String::new() };
    let reason = if delta > 0.0 {
        format!("with chance {:.4}", (-delta / temperature).exp())
    } else {
        "which is no worse".to_owned()
    };
    // Adding zero turns -0 into 0.
    format!("T = {temperature:.4}: {refusals}takes {:+}, {reason}", delta + 0.0)
}

/// Metropolis's test.
#[inline(always)]
fn accepts(delta: f64, temperature: f64, random: &mut Random) -> bool {
    delta <= 0.0 || is_below_exponential(random.fraction(), delta / temperature)
}

/// Whether `draw < exp(-rise)`. The cubic is a lower bound of `exp(rise)` that settles most cases.
#[inline(always)]
fn is_below_exponential(draw: f64, rise: f64) -> bool {
    draw * (1.0 + rise * (1.0 + rise * (0.5 + rise / 6.0))) < 1.0 && draw < (-rise).exp()
}

/// A temperature at which about one typical rise in fifty is taken.
fn calibrate<P: Problem>(walk: &mut Walk<P>) -> Result<f64, Stop> {
    let mut deltas = [0.0; CALIBRATION_MOVES];
    for delta in &mut deltas {
        let candidate = walk.random_move();
        *delta = walk.delta(candidate)?;
    }
    deltas.sort_unstable_by(f64::total_cmp);
    let rises = &deltas[deltas.partition_point(|&delta| delta <= 0.0)..];
    Ok(rises.get(rises.len().saturating_sub(1) / 2).map_or(0.0, |median| median / 4.0))
}

struct Schedule {
    temperature: f64,
    initial: f64,
    cooling: f64,
    form: &'static str,
    coolings: f64,
    interval: u64,
    /// Proposals since the last cooling.
    passed: u64,
}

impl Schedule {
    fn new<P: Problem>(settings: &Settings, walk: &mut Walk<P>) -> Result<Self, Stop> {
        let initial = settings.optional_real("temperature").map_or_else(|| calibrate(walk), Ok)?;
        // Nobody knows how long a run needs to be, so each is twice as long as the one before.
        let doublings = walk.restarts().min(32);
        let auto = (walk.suspects().len().max(1) as u64) << doublings;
        Ok(Self {
            temperature: initial,
            initial,
            cooling: settings.real("cooling"),
            form: settings.word("schedule"),
            coolings: 0.0,
            interval: settings.optional_whole("interval").unwrap_or(auto),
            passed: 0,
        })
    }

    #[inline(always)]
    fn pass(&mut self, proposals: u64) {
        self.passed += proposals;
        while self.passed >= self.interval {
            self.passed -= self.interval;
            self.cool();
        }
    }

    fn cool(&mut self) {
        self.coolings += 1.0;
        let elapsed = (1.0 - self.cooling) * self.coolings;
        self.temperature = match self.form {
            "linear" => self.initial * (1.0 - elapsed).max(0.0),
            "logarithmic" => self.initial / (1.0 + elapsed.ln_1p()),
            // Arithmetic on subnormal numbers is slow, so skip them.
            _ if self.temperature < 1e-100 => 0.0,
            _ => self.temperature * self.cooling,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shortcut_accepts_exactly_what_the_exponential_does() {
        for rise in (0..200).map(|tenths| f64::from(tenths) / 10.0 + 0.01) {
            assert!(is_below_exponential((-rise).exp() * 0.999, rise));
            assert!(!is_below_exponential((-rise).exp() * 1.001, rise));
        }
    }

    #[test]
    fn a_worse_move_is_refused_when_cold() {
        for temperature in [1e-13, 0.0] {
            assert!(!is_below_exponential(0.0, 1.0 / temperature));
        }
    }
}
