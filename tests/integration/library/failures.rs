//! A model or a strategy that fails ends the search with its own error.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use qsolve::local::{Strategy, Walk};
use qsolve::model::{GreedyStart, Meter, Model, Move, MoveKind};
use qsolve::{Budget, Error, Failure, Instance, Search};

use super::applicable;
use crate::common::{erased, on_threads};

#[derive(Debug)]
struct Broken;

impl fmt::Display for Broken {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("it broke")
    }
}

impl std::error::Error for Broken {}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Flaw {
    Cost,
    Delta,
    Build,
    Start,
    StartRepeats,
    Scan,
}

/// The cost is the value in the first place.
struct Flawed {
    flaw: Flaw,
    calls: AtomicU64,
}

impl Flawed {
    fn with(flaw: Flaw) -> Instance {
        erased(Self { flaw, calls: 0.into() })
    }

    /// Fails once, after some calls that went well.
    fn fail_in(&self, part: Flaw, call: u64) -> Result<(), Broken> {
        let fails = self.flaw == part && self.calls.fetch_add(1, Relaxed) == call;
        if fails { Err(Broken) } else { Ok(()) }
    }
}

impl Model for Flawed {
    type Cost = u32;
    type State = ();

    fn size(&self) -> usize {
        9
    }

    fn cost(&self, order: &[u32]) -> u32 {
        order[0]
    }

    fn build(&self, _: &[u32]) {}

    fn try_cost(&self, order: &[u32]) -> Result<u32, Failure> {
        self.fail_in(Flaw::Cost, 50)?;
        Ok(order[0])
    }

    fn try_delta(&self, (): &(), _: &[u32], _: Move) -> Result<Option<f64>, Failure> {
        self.fail_in(Flaw::Delta, 50)?;
        Ok(None)
    }

    fn try_build(&self, _: &[u32], _: &mut Meter) -> Result<(), Failure> {
        Ok(self.fail_in(Flaw::Build, 0)?)
    }

    fn greedy_start(&self) -> Option<GreedyStart<Self>> {
        Some(|model, order, _, _| {
            if model.flaw == Flaw::StartRepeats {
                order.fill(1);
            }
            Ok(model.fail_in(Flaw::Start, 0)?)
        })
    }

    fn scan(
        &self,
        (): &mut (),
        _: &[u32],
        _: MoveKind,
        _: Option<usize>,
        mut offer: impl FnMut(Move, f64) -> f64,
    ) -> bool {
        if self.flaw == Flaw::Scan {
            offer(Move::Swap(1, 2), 5.0);
        }
        self.flaw == Flaw::Scan
    }
}

fn error_of(search: Search<Instance>) -> Error {
    search.budget(Budget::new().max_evaluations(3000)).run().unwrap_err()
}

#[test]
fn a_callback_s_own_error_reaches_the_caller() {
    for name in applicable() {
        for flaw in [Flaw::Cost, Flaw::Delta, Flaw::Build, Flaw::Start] {
            let (problem, spec) = (Flawed::with(flaw), name.parse().unwrap());
            // A flaw shows once, and an attempt that has failed on a further thread is made again.
            let error = on_threads(1, || error_of(Search::new(&problem).strategy(&spec)));
            let is_own = matches!(&error, Error::Model { source, .. } if source.is::<Broken>());
            assert!(is_own, "{name}, {flaw:?}: {error}");
        }
    }
}

#[test]
fn a_greedy_start_that_is_no_ordering_is_an_error() {
    let error = error_of(Search::new(&Flawed::with(Flaw::StartRepeats)));
    assert_eq!(error.to_string(), "Flawed: its greedy start is no ordering: 1 is there twice");
}

#[test]
fn a_wrong_scan_is_an_error_even_for_a_strategy_that_never_scans() {
    let (model, annealing) = (Flawed::with(Flaw::Scan), "annealing".parse().unwrap());
    let search = || Search::new(&model).strategy(&annealing);
    for search in [search(), search().check_deltas()] {
        assert!(error_of(search).to_string().contains("is 5 for places 1 and 2"));
    }
}

#[test]
fn a_strategy_s_own_error_reaches_the_caller() {
    let failing =
        Strategy::new("failing", "", |_, walk: &mut Walk<Instance>| Err(walk.fail(Broken)));
    let queens = Instance::try_from(qsolve::queens::Queens::new(50).unwrap()).unwrap();
    let error = error_of(Search::new(&queens).enter(failing, "start=random"));
    assert!(matches!(error, Error::Strategy { source, .. } if source.is::<Broken>()));
}
