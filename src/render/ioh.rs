//! Records in IOHprofiler's format, which IOHanalyzer and iohinspector read.
//!
//! Each strategy has a folder. In it, each problem or instance file has an index in JSON, and a
//! file of improvements for each size.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::{Value, json};

use super::slug::slug;
use crate::experiment::limits::Limits;
use crate::experiment::records::{Number, Record, RunId};
use crate::files::Draft;
use crate::{Error, Result};

const SUITE: &str = "qsolve";

/// iohinspector holds a dimension in 16 bits. A larger size becomes a function of its own.
const LARGEST_DIMENSION: u64 = u16::MAX as u64;

/// Runs, gathered in any order.
#[derive(Default)]
pub(crate) struct Export {
    /// By name: a problem, or one of its instance files.
    functions: BTreeMap<String, Function>,
}

#[derive(Default)]
struct Function {
    /// By strategy, and then by dimension.
    scenarios: BTreeMap<String, BTreeMap<u64, Scenario>>,
    /// The worst cost of any run, by dimension.
    worst: BTreeMap<u64, f64>,
}

struct Scenario {
    limits: Limits,
    /// By number and seed, so that a run that comes twice counts once.
    runs: BTreeMap<RunId, Run>,
}

struct Run {
    evaluations: u64,
    /// (evaluations, cost), with evaluations rising from 1 or more, and costs falling.
    improvements: Vec<(u64, f64)>,
}

#[derive(Serialize)]
struct Index {
    #[serde(flatten)]
    heading: Value,
    scenarios: Vec<ScenarioEntry>,
}

#[derive(Serialize)]
struct ScenarioEntry {
    dimension: u64,
    path: String,
    runs: Vec<RunEntry>,
}

#[derive(Serialize)]
struct RunEntry {
    instance: u64,
    evals: u64,
    best: BestEntry,
}

#[derive(Serialize)]
struct BestEntry {
    evals: u64,
    y: Number,
    /// Records hold no states, but a file without this field is skipped.
    x: [u32; 0],
}

impl Export {
    pub(crate) fn add(&mut self, record: Record) -> Result<(), String> {
        let mut name = record.problem.clone();
        name.extend(record.instance.iter().flat_map(|instance| [" ", instance]));
        let dimension = if record.n > LARGEST_DIMENSION { 1 } else { record.n };
        if dimension != record.n {
            name += &format!(" N={}", record.n);
        }
        let (function, run) = (self.functions.entry(name).or_default(), Run::of(&record));
        if let Some(&(_, first)) = run.improvements.first() {
            let worst = function.worst.entry(dimension).or_insert(first);
            *worst = worst.max(first);
        }
        let scenarios = function.scenarios.entry(record.strategy.clone()).or_default();
        let empty = || Scenario { limits: record.limits(), runs: BTreeMap::new() };
        let scenario = scenarios.entry(dimension).or_insert_with(empty);
        if scenario.limits != record.limits() {
            let run = record.describe();
            return Err(format!(
                "{run} had other limits than the runs before it; export them apart"
            ));
        }
        scenario.runs.entry(record.run_id()).or_insert(run);
        Ok(())
    }

    /// Fills a folder that is new or empty, or replaces an earlier export once this one is whole.
    pub(crate) fn save(&self, folder: &Path) -> Result<()> {
        let failed = |cause| Error::writing(folder.display(), cause);
        fs::create_dir_all(folder).map_err(failed)?;
        let earlier = entries(folder).map_err(failed)?;
        if let Some(foreign) = earlier.iter().find(|path| !is_exported(path) && !is_draft(path)) {
            let foreign = foreign.display();
            return Err(Error::Occupied(format!(
                "{foreign} is no part of an export; name an empty folder"
            )));
        }
        let replace = || {
            let draft = tempfile::Builder::new().prefix(Draft::PREFIX).tempdir_in(folder)?;
            self.write(draft.path())?;
            earlier.iter().try_for_each(fs::remove_dir_all)?;
            fs::read_dir(draft.path())?.try_for_each(|entry| {
                entry.and_then(|entry| fs::rename(entry.path(), folder.join(entry.file_name())))
            })
        };
        replace().map_err(failed)
    }

    fn write(&self, root: &Path) -> io::Result<()> {
        let mut folders: BTreeMap<&String, PathBuf> = BTreeMap::new();
        for ((name, function), id) in self.functions.iter().zip(1..) {
            let stem = format!("f{id}_{}", slug(name));
            for (strategy, scenarios) in &function.scenarios {
                let number = folders.len() + 1;
                let unused = || root.join(format!("{number}_{}", slug(strategy)));
                let folder = folders.entry(strategy).or_insert_with(unused);
                fs::create_dir_all(folder.join(format!("data_{stem}")))?;
                let mut listed = Vec::new();
                for (dimension, scenario) in scenarios {
                    let path = format!("data_{stem}/IOHprofiler_f{id}_DIM{dimension}.dat");
                    let above_all = function.worst.get(dimension).map_or(1.0, |worst| worst + 1.0);
                    let runs = scenario.write(&folder.join(&path), above_all)?;
                    listed.push(ScenarioEntry { dimension: *dimension, path, runs });
                }
                let heading = json!({
                    "version": "0.3.3",
                    "suite": SUITE,
                    "function_id": id,
                    "function_name": name,
                    "maximization": false,
                    "algorithm": { "name": strategy, "info": SUITE },
                    "attributes": ["evaluations", "raw_y"],
                });
                let mut out =
                    BufWriter::new(File::create(folder.join(format!("IOHprofiler_{stem}.json")))?);
                serde_json::to_writer(&mut out, &Index { heading, scenarios: listed })?;
                out.flush()?;
            }
        }
        Ok(())
    }
}

impl Scenario {
    /// Writes the improvements, and gives each run's entry in the index.
    fn write(&self, path: &Path, above_all: f64) -> io::Result<Vec<RunEntry>> {
        let (mut out, mut entries) = (BufWriter::new(File::create(path)?), Vec::new());
        for run in self.runs.values() {
            // iohinspector knows a new run by its evaluation 1, at which few have a whole state.
            // The cost that stands in for one must not reach any target early.
            let has_first = run.improvements.first().is_some_and(|&(at, _)| at == 1);
            let mut points = Vec::from_iter((!has_first).then_some((1, above_all)));
            points.extend(&run.improvements);
            let (best_at, best) = points[points.len() - 1];
            points.extend((run.evaluations > best_at).then_some((run.evaluations, best)));

            writeln!(out, "evaluations raw_y")?;
            points.iter().try_for_each(|(at, cost)| writeln!(out, "{at} {cost}"))?;
            let best = BestEntry { evals: best_at, y: Number(best), x: [] };
            entries.push(RunEntry { instance: 1, evals: run.evaluations.max(best_at), best });
        }
        out.flush().map(|()| entries)
    }
}

impl Run {
    fn of(record: &Record) -> Self {
        // The format counts evaluations from 1, and has one cost for each.
        let mut improvements: Vec<(u64, f64)> = Vec::new();
        for (at, cost) in record.improvements() {
            match improvements.last_mut() {
                Some(latest) if at <= latest.0 => latest.1 = cost,
                _ => improvements.push((at.max(1), cost)),
            }
        }
        Self { evaluations: record.evaluations, improvements }
    }
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect()
}

/// Whether this is what an export that was killed has left behind.
fn is_draft(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(Draft::PREFIX) && folder.is_dir()
}

/// Whether this is a strategy's folder, with nothing in it that qsolve did not write.
fn is_exported(folder: &Path) -> bool {
    let is_named = |path: &Path, ending: &str| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.starts_with("IOHprofiler_") && name.ends_with(ending)
    };
    let is_index = |path: &PathBuf| {
        let index = || fs::read_to_string(path).ok()?.parse::<Value>().ok();
        is_named(path, ".json") && index().is_some_and(|index| index["suite"] == SUITE)
    };
    let is_data = |path: &&PathBuf| {
        entries(path).is_ok_and(|files| files.iter().all(|file| is_named(file, ".dat")))
    };
    entries(folder).is_ok_and(|paths| {
        let (indexes, others): (Vec<_>, Vec<_>) = paths.iter().partition(|path| is_index(path));
        !indexes.is_empty() && others.iter().all(is_data)
    })
}
