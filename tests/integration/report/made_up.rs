//! Records with results that a test chooses.

use std::ops::Range;

use serde_json::{Value, json};

use crate::common::{Ran, qsolve_fed};

/// Records of queens with just the fields that every run has, from (stop reason, evaluations).
pub(crate) fn records(n: u32, strategy: &str, runs: &[(&str, u32)]) -> String {
    let record = |(seed, &(stop, evaluations)): (usize, &(&str, u32))| {
        let solved = stop == "solved";
        let record = json!({
            "status": if solved { "solved" } else { "exhausted" }, "stop_reason": stop,
            "n": n, "strategy": strategy, "seed": seed, "conflicts": u8::from(!solved),
            "start_conflicts": 9, "steps": 1, "evaluations": evaluations, "restarts": 0,
            "seconds": 1.0 / f64::from(evaluations), "verified": solved,
        });
        format!("{record}\n")
    };
    runs.iter().enumerate().map(record).collect()
}

/// Twenty solved runs, of `least` evaluations and up.
pub(crate) fn solved(n: u32, strategy: &str, least: u32) -> String {
    records(n, strategy, &(least..least + 20).map(|cost| ("solved", cost)).collect::<Vec<_>>())
}

/// Runs on a problem that qsolve does not know and that has no target. Each starts at a cost of
/// 2,000, has 1,500 after 100 evaluations, and ends at one of `costs`.
pub(crate) fn knapsacks(instance: &str, strategy: &str, costs: Range<i32>) -> String {
    let record = |(run, cost): (usize, i32)| {
        let record = json!({
            "version": 2, "engine": 1, "plan": "p1", "plan_seed": 4711, "qsolve": "9.8.7",
            "problem": "knapsack", "n": 30, "instance": instance, "strategy": strategy,
            "run": run, "seed": run, "max_evaluations": 1000,
            "status": "exhausted", "stop_reason": "evaluation_limit", "verified": false,
            "cost": cost, "start_cost": 2000, "curve": [[1, 2000], [100, 1500], [900, cost]],
            "steps": 10, "evaluations": 1000, "restarts": 0, "seconds": 0.5,
        });
        format!("{record}\n")
    };
    costs.enumerate().map(record).collect()
}

/// The same records with other values in some fields, which may depend on the record.
pub(crate) fn with(records: &str, fields: impl Fn(&Value) -> Value) -> String {
    let changed = |line: &str| {
        let mut record: Value = serde_json::from_str(line).unwrap();
        for (name, value) in fields(&record).as_object().unwrap() {
            record[name] = value.clone();
        }
        format!("{record}\n")
    };
    records.lines().map(changed).collect()
}

pub(crate) fn report(records: &str, flags: &str) -> Ran {
    qsolve_fed(&format!("report - {flags}"), records.as_bytes())
}

pub(crate) fn column(ran: Ran, field: &str) -> Vec<Value> {
    ran.exits(0).json_lines().iter().map(|row| row[field].clone()).collect()
}
