//! Several searches at once; the first verdict stops the rest.

use std::sync::{Mutex, OnceLock};

use super::turns::Turns;
use super::{Finish, Interrupt, Meter, Ran};
use crate::{Result, machine};

/// What the entrants of a race share.
pub(super) struct Race {
    pub turns: Turns,
    pub settled: Interrupt,
}

/// One search of a race, ready to run.
pub(crate) struct Entrant<'a> {
    /// Whether it spreads over all threads through [`Meter::spread`], rather than keeping to one.
    pub spreads: bool,
    pub run: Box<dyn Fn(Meter) -> Result<Ran> + Sync + 'a>,
}

/// How every entrant fared, and which of them, if any, gave the verdict.
pub(crate) struct Standings {
    pub runs: Vec<Ran>,
    pub winner: Option<usize>,
}

/// Runs the entrants on as many cores as the current pool has threads. `meter` gives each its
/// meter, by its number.
pub(crate) fn race<'m>(
    entrants: &[Entrant],
    meter: &(dyn Fn(usize) -> Meter<'m> + Sync),
) -> Result<Standings> {
    if let [alone] = entrants {
        let ran = (alone.run)(meter(0))?;
        return Ok(Standings {
            winner: ran.finish.stop.is_verdict().then_some(0),
            runs: vec![ran],
        });
    }
    let cores = rayon::current_num_threads();
    let pools =
        entrants.iter().map(|entrant| machine::pool(if entrant.spreads { cores } else { 1 }));
    let pools = pools.collect::<Result<Vec<_>>>()?;
    let shared = Race { turns: Turns::new(cores), settled: Interrupt::new() };
    let winner = OnceLock::new();
    let compete = |index: usize| {
        let _turn = shared.turns.take();
        // An error or a panic must end the race too, or the others might run for ever.
        let mut settle = SettleOnDrop(Some(&shared.settled));
        let mut meter = meter(index).in_race(&shared);
        meter.completes_start = index == 0;
        let ran = match meter.poll() {
            Err(stop) if !meter.completes_start => Ran::new(Finish::stopped(stop), &meter),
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
