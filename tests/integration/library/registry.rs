//! The registry as a plain value, and the one result that everything gives.

use std::time::Duration;

use qsolve::experiment::{Plan, Report};
use qsolve::local::{Key, LocalSearch, Permutation, Problem, Settings, Strategy, Walk};
use qsolve::model::Kind;
use qsolve::queens::Queens;
use qsolve::{Budget, Error, Instance, Outcome, Registry, Search, Stop};

use crate::common::erased;

/// Each item costs its weight times its place, so the heaviest belongs first.
struct Weights(Vec<u32>);

impl Permutation for Weights {
    type Cost = u32;

    fn size(&self) -> usize {
        self.0.len()
    }

    fn cost(&self, order: &[u32]) -> u32 {
        order.iter().zip(1..).map(|(&item, place)| place * self.0[item as usize]).sum()
    }
}

struct Drift;

impl LocalSearch for Drift {
    const NAME: &str = "drift";
    const SUMMARY: &str = "Takes any move that is worse by less than its slack";
    const KEYS: &[Key] = &[Key::real("slack", 0.0..=9.0, "0.5", "the slack")];
    const REVISION: Option<&str> = Some("7");

    fn search<P: Problem>(settings: &Settings, walk: &mut Walk<P>) -> Result<(), Stop> {
        loop {
            let candidate = walk.random_move();
            if walk.delta(candidate)? < settings.real("slack") {
                walk.apply(candidate)?;
            }
        }
    }
}

fn briefly<'a>(
    instance: &'a Instance,
    registry: &Registry,
    strategy: &str,
) -> Search<'a, Instance> {
    let budget = Budget::new().max_evaluations(3000);
    Search::new(instance).strategy(&registry.spec(strategy).unwrap()).budget(budget)
}

#[test]
fn a_strategy_added_at_run_time_makes_the_compiled_one_s_run_on_every_problem() {
    let compiled = Registry::standard().strategy::<Drift>().build();
    let erased = Registry::standard().with(Strategy::<Instance>::of::<Drift>());
    for problem in compiled.problems() {
        let [first, second] = [&compiled, &erased].map(|registry| {
            let instance = match problem.takes_size {
                true => registry.instance(problem.name, 20),
                false => registry.read_instance(problem.name, "examples/offices.dat"),
            };
            briefly(&instance.unwrap(), registry, "drift:start=random").run().unwrap()
        });
        assert!(first.work.steps > 0 && first.code.as_deref() == Some("rev-7"), "{first:?}");
        assert_eq!((first.best, first.work), (second.best, second.work), "{}", problem.name);
    }
    let listed = erased.strategies().pop().unwrap();
    assert_eq!((listed.name, listed.keys.last().unwrap().default_value()), ("drift", "0.5"));
}

#[test]
fn a_model_made_at_run_time_has_batches_and_a_declared_revision() {
    let mut registry = Registry::standard();
    registry.add_problem(Kind::of_model("weights", "", Weights(vec![3, 1, 2])).revision("a"));
    let plan = Plan::new().problem("weights").runs(2).budget(Budget::new().max_steps(20));
    for record in plan.run(&registry).unwrap() {
        assert_eq!((record.best, record.code), (Some(vec![0, 2, 1]), Some("rev-a".to_owned())));
    }
    let error = briefly(&registry.instance("weights", 3).unwrap(), &registry, "dfs").run();
    assert!(matches!(error, Err(Error::Unsuited { .. })));
}

#[test]
fn a_strategy_charges_its_own_work_and_reads_what_is_left() {
    let counting = Strategy::new("counting", "", |_, walk: &mut Walk<Queens>| {
        let left = walk.remaining();
        assert_eq!((left.steps, left.evaluations), (None, Some(1000 - walk.work().evaluations)));
        assert!(left.time.is_some_and(|time| time < Duration::from_secs(900)));
        loop {
            walk.charge(walk.problem().n() as u64)?;
        }
    });
    let budget = Budget::new().max_evaluations(1000).time_limit(Duration::from_secs(900));
    let queens = Queens::new(30).unwrap();
    let outcome =
        Search::new(&queens).enter(counting, "start=random").budget(budget).run().unwrap();
    assert_eq!((outcome.stop, outcome.work.evaluations), (Stop::EvaluationLimit, 990));
}

#[test]
fn an_outcome_reads_back_from_its_json_and_a_report_tells_two_models_apart() {
    let registry = Registry::standard();
    let run = |weights| briefly(&erased(Weights(weights)), &registry, "tabu").run().unwrap();
    let outcomes = [vec![1, 2, 3, 4], vec![1, 2, 3, 9]].map(run);
    let text = serde_json::to_string(&outcomes[0]).unwrap();
    assert_eq!(serde_json::from_str::<Outcome>(&text).unwrap(), outcomes[0]);
    let summaries = Report::new(&outcomes).unwrap().summaries();
    assert!(summaries.len() == 2 && summaries.iter().all(|it| it.problem == "Weights"));
}
