//! Several searches at once; the first verdict stops the rest.

use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use super::meter::Track;
use super::turns::Turns;
use super::{Finish, Interrupt, Meter, Stop, Work};
use crate::{Result, machine};

/// One search of a race, ready to run.
pub(crate) struct Entrant<'a> {
    /// Whether it spreads over all threads through [`Meter::spread`], rather than keeping to one.
    pub spreads: bool,
    pub run: Box<dyn Fn(Meter) -> Result<Ran> + Sync + 'a>,
}

/// How a search ended by its own account, and what it had spent by then.
pub(crate) struct Ran {
    pub finish: Finish,
    pub work: Work,
    pub elapsed: Duration,
}

impl Ran {
    pub(crate) fn new(finish: Finish, meter: &Meter) -> Self {
        meter.report();
        Self { finish, work: meter.work, elapsed: meter.elapsed() }
    }
}

/// How every entrant fared, and which of them, if any, gave the verdict.
pub(crate) struct Standings {
    pub runs: Vec<Ran>,
    pub winner: Option<usize>,
}

/// Runs the entrants on as many cores as the current pool has threads. `meter` gives each its
/// meter, by its place in the list.
pub(crate) fn race<'m>(
    entrants: &[Entrant],
    meter: impl Fn(usize) -> Meter<'m> + Sync,
) -> Result<Standings> {
    if let [alone] = entrants {
        return Ok(Standings { runs: vec![(alone.run)(meter(0))?], winner: Some(0) });
    }
    let cores = rayon::current_num_threads();
    let pools =
        entrants.iter().map(|entrant| machine::pool(if entrant.spreads { cores } else { 1 }));
    let pools = pools.collect::<Result<Vec<_>>>()?;
    let track = Track { turns: Turns::new(cores), settled: Interrupt::new() };
    let winner = OnceLock::new();
    let compete = |index: usize| {
        let _turn = track.turns.take();
        // An error or a panic must end the race too, or the others might run for ever.
        let mut settle = SettleOnDrop(Some(&track.settled));
        let mut meter = meter(index).on_track(&track);
        meter.owes_a_state = index == 0;
        let ran = match meter.poll() {
            Err(stop) if !meter.owes_a_state => Ran::new(Finish::stopped(stop), &meter),
            _ => (entrants[index].run)(meter)?,
        };
        if ran.finish.stop.is_verdict() {
            let _ = winner.set(index);
        } else {
            settle.0 = None;
        }
        Ok(ran)
    };

    let results: Vec<Mutex<Option<Result<Ran>>>> = pools.iter().map(|_| Mutex::default()).collect();
    let job = |index: usize| {
        let result = compete(index);
        *results[index].lock().expect("each is locked once") = Some(result);
    };
    machine::in_each_pool(&pools, job, || ());
    let results = results.into_iter().filter_map(|result| result.into_inner().ok().flatten());
    Ok(Standings { runs: results.collect::<Result<_>>()?, winner: winner.into_inner() })
}

struct SettleOnDrop<'a>(Option<&'a Interrupt>);

impl Drop for SettleOnDrop<'_> {
    fn drop(&mut self) {
        if let Some(settled) = self.0 {
            settled.raise();
        }
    }
}

/// Each round of [`alternate`] allows this many times the evaluations of the one before.
const GROWTH: u64 = 8;

/// A race that is decided by counted work, and so ends the same way every time. A local search and
/// a complete one take turns, each from its beginning, with ever more evaluations. The local one
/// has its last turn at `most` of them. The complete one is a round ahead, as it is sure to end.
pub(crate) fn alternate<'m>(
    entrants: [&Entrant; 2],
    [first, most]: [u64; 2],
    meter: impl Fn(usize) -> Meter<'m>,
) -> Result<Standings> {
    let mut meters = [meter(0), meter(1)];
    let mut runs =
        Vec::from(meters.each_ref().map(|it| Ran::new(Finish::stopped(Stop::Outrun), it)));
    let (mut allowance, mut is_in) = (first.min(most), [true; 2]);
    while is_in != [false; 2] {
        for (index, meter) in meters.iter_mut().enumerate() {
            if !is_in[index] {
                continue;
            }
            let is_unlimited = index == 1 && !is_in[0];
            let allowance = if index == 0 { allowance } else { allowance.saturating_mul(GROWTH) };
            let has_more = !is_unlimited && meter.evaluations_left() > allowance;
            let mut turn = meter.again();
            turn.allow(u64::MAX, if is_unlimited { u64::MAX } else { allowance });
            let ran = (entrants[index].run)(turn)?;
            let stop = ran.finish.stop;
            meter.work += ran.work;
            runs[index].follow_with(ran);
            if stop.is_verdict() {
                runs[1 - index].finish.stop = Stop::Outrun;
                return Ok(Standings { runs, winner: Some(index) });
            } else if matches!(stop, Stop::TimeLimit | Stop::Interrupted) {
                runs[1 - index].finish.stop = stop;
                return Ok(Standings { runs, winner: None });
            }
            is_in[index] =
                stop == Stop::EvaluationLimit && has_more && (index == 1 || allowance < most);
        }
        allowance = allowance.saturating_mul(GROWTH).min(most);
    }
    Ok(Standings { runs, winner: None })
}

impl Ran {
    /// Adds a later run of the same search, and keeps the better state of the two.
    fn follow_with(&mut self, mut later: Self) {
        let cost = |finish: &Finish| finish.claimed_cost().unwrap_or(f64::INFINITY);
        if cost(&later.finish) <= cost(&self.finish) {
            later.finish.curve.iter_mut().for_each(|point| point.0 += self.work.evaluations);
            self.finish = later.finish;
        } else {
            self.finish.stop = later.finish.stop;
        }
        self.work += later.work;
        self.elapsed = later.elapsed;
    }
}
