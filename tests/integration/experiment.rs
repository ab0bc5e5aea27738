//! `qsolve::experiment`, with a strategy and a problem that are not built in.

use std::fs;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use qsolve::experiment::{Plan, Record, Report};
use qsolve::local::{LocalSearch, Permutation, Problem, Settings, Strategy, Walk};
use qsolve::model::Kind;
use qsolve::{Budget, Error, Instance, Interrupt, Registry, Status, Stop};

/// Counts the items that are out of place. The instance of size 13 is faulty.
struct Sorting(usize);

impl Permutation for Sorting {
    type Cost = u32;

    fn size(&self) -> usize {
        self.0
    }

    fn cost(&self, order: &[u32]) -> u32 {
        assert_ne!(self.0, 13, "a fault in the model");
        order.iter().zip(0..).map(|(&item, place)| u32::from(item != place)).sum()
    }
}

const SORTING: Kind<Sorting> = Kind::of_size("sorting", "Sorts N items", |n| Ok(Sorting(n)));

struct Wander;

impl LocalSearch for Wander {
    const NAME: &str = "wander";
    const SUMMARY: &str = "Takes every move";

    fn search<P: Problem>(_: &Settings, walk: &mut Walk<P>) -> Result<(), Stop> {
        loop {
            let any = walk.random_move();
            walk.delta(any)?;
            walk.apply(any)?;
        }
    }
}

fn plan() -> Plan {
    let plan = Plan::new().problem("sorting").sizes([12]).strategy("wander").runs(10);
    plan.budget(Budget::new().max_evaluations(50_000))
}

fn run(plan: &Plan) -> qsolve::Result<Vec<Record>> {
    plan.run(&registry())
}

/// It is filled as it would be at run time, so that nothing has to be compiled for it.
fn registry() -> Registry {
    let mut registry = Registry::standard();
    registry.add_strategy(Strategy::<Instance>::of::<Wander>());
    registry.add_problem(SORTING);
    registry
}

#[test]
fn records_come_in_the_order_of_the_plan() {
    let records = run(&plan().strategy("hill-climb").target(0.0)).unwrap();
    assert_eq!(records.len(), 20);
    for (pair, number) in records.chunks(2).zip(0..) {
        assert!(pair.iter().all(|run| run.problem == "sorting" && run.run == Some(number)));
        assert_eq!([pair[0].status(), pair[1].status()], [Status::Exhausted, Status::Solved]);
        assert!(pair[0].work.uphill > 0 && pair[1].work.uphill == 0);
    }
}

#[test]
fn a_report_ranks_runs_without_a_target_by_their_cost() {
    let records = run(&plan().strategy("hill-climb")).unwrap();
    let report = Report::new(&records).unwrap();
    let [first, second] = &report.summaries()[..] else { panic!("{report:?}") };
    assert_eq!((&*first.strategy, first.rank, first.best_cost), ("hill-climb", 1, 0.0));
    assert_eq!((&*second.strategy, second.rank, second.ert_evaluations), ("wander", 2, None));
    let costs = records.iter().filter(|run| run.strategy == "wander").filter_map(|run| run.cost);
    assert!((second.mean_cost - costs.sum::<f64>() / 10.0).abs() < 1e-9);
    assert!(report.to_string().contains("wander") && report.html().contains("wander"));
    assert!(Report::by(&records, "beauty").is_err() && Report::new(&records[..0]).is_err());
}

#[test]
fn a_plans_file_is_overridden_and_its_records_file_grows() {
    let folder = tempfile::tempdir().unwrap();
    let (plan_file, file) = (folder.path().join("plan.toml"), folder.path().join("runs.csv"));
    fs::write(&plan_file, "n = [8, 10]\nruns = 50").unwrap();
    let (plan, registry) = (Plan::read(plan_file).unwrap(), Registry::standard());
    let first = plan.clone().runs(2).run_into(&registry, &file).unwrap();
    let grown = plan.runs(3).run_into(&registry, &file).unwrap();
    assert_eq!((&grown[..4], grown.len()), (&first[..], 6));
    let stored = Record::read(&file).unwrap();
    assert!(stored.len() == 6 && stored.iter().all(|record| grown.contains(record)));
}

#[test]
fn a_plan_names_what_its_registry_lacks() {
    let error = run(&plan().strategy("wonder")).unwrap_err();
    assert!(matches!(error, Error::Unknown { kind: "strategy", .. }));
    assert!(error.to_string().starts_with("unknown strategy 'wonder'"), "{error}");
}

#[test]
fn a_strategy_that_takes_the_name_of_a_default_runs_without_its_keys() {
    struct OwnTabu;

    impl LocalSearch for OwnTabu {
        const NAME: &str = "tabu";
        const SUMMARY: &str = "Has none of the built-in one's keys";

        fn search<P: Problem>(settings: &Settings, walk: &mut Walk<P>) -> Result<(), Stop> {
            Wander::search(settings, walk)
        }
    }

    let plan = Plan::new().problem("costas").sizes([12]).runs(1).budget(Budget::new().max_steps(9));
    let built_in = plan.run(&Registry::standard()).unwrap();
    assert!(built_in[0].strategy.starts_with("tabu:"), "{}", built_in[0].strategy);
    let own = plan.run(&Registry::standard().with(Strategy::<Instance>::of::<OwnTabu>())).unwrap();
    assert_eq!(&*own[0].strategy, "tabu");
}

#[test]
fn an_interrupt_ends_the_whole_batch() {
    let (interrupt, started) = (Interrupt::new(), AtomicU64::new(0));
    let budget = Budget::new().interrupt(interrupt.clone());
    // The fifth run raises it and goes on, so only the interrupt can end that run.
    let raising = Strategy::new("wander", "", move |settings, walk: &mut Walk<Instance>| {
        if started.fetch_add(1, SeqCst) < 4 {
            return Err(Stop::StepLimit);
        }
        interrupt.raise();
        Wander::search(settings, walk)
    });
    let endless = Budget::new().max_evaluations(u64::MAX);
    let plan = plan().runs(1000).budget(endless).budget(budget);
    assert_eq!(plan.run(&registry().with(raising)).unwrap().len(), 4);
}

#[test]
#[should_panic(expected = "a fault in the model")]
fn a_panic_in_one_run_ends_the_whole_batch() {
    drop(run(&plan().sizes([13]).runs(100_000_000)));
}
