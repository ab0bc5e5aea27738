//! Records in IOHprofiler's format, which IOHanalyzer and iohinspector read.
//!
//! Each strategy has a folder. In it, each problem or instance file has an index in JSON, and a
//! file of improvements for each size.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::{Value, json};

use super::slug::slug;
use crate::experiment::records::{Record, RunId};
use crate::experiment::report::{NamedInstance, Roster};
use crate::files::Draft;
use crate::run::{Limits, Number, seeds};
use crate::{Error, Result};

const SUITE: &str = "qsolve";

/// iohinspector holds a dimension in 16 bits. A larger size becomes a function of its own.
const LARGEST_DIMENSION: u64 = u16::MAX as u64;

/// IOHanalyzer takes any path that holds one of these for a data set of its own.
const MISLEADING_WORDS: [&str; 4] = ["txt", "csv", "json", "info"];

/// Runs, gathered in any order.
#[derive(Default)]
pub(crate) struct Export {
    roster: Roster,
    /// By the numbers of their instance and their strategy in the roster.
    scenarios: BTreeMap<(usize, usize), Scenario>,
}

/// A problem, or one of its instance files.
#[derive(Default)]
struct Function<'a> {
    /// A hash of what it is, and not of what it is called.
    hash: u64,
    /// By strategy, and then by dimension.
    scenarios: BTreeMap<&'a str, BTreeMap<u64, &'a Scenario>>,
}

struct Scenario {
    limits: Limits,
    worst_cost: Option<f64>,
    /// By number and seed, so that a run that comes twice counts once.
    runs: BTreeMap<RunId, Run>,
}

struct Run {
    evaluations: u64,
    /// (evaluations, cost), with evaluations rising from 1 or more, and costs falling.
    improvements: Vec<(u64, f64)>,
    /// `None` if it need not end the same way again.
    result_hash: Option<u64>,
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
    /// The export holds no states, but a file without this field is skipped.
    x: [u32; 0],
}

impl Export {
    pub(crate) fn add(&mut self, record: Record) -> Result<()> {
        let record = record.into_one_run();
        let empty = || Scenario { limits: record.limits, worst_cost: None, runs: BTreeMap::new() };
        let scenario = self.scenarios.entry(self.roster.add(&record)?).or_insert_with(empty);
        let run = Run::of(&record);
        let earlier = scenario.runs.get(&record.run_id()).and_then(|run| run.result_hash);
        let cause = if scenario.limits != record.limits {
            "had other limits than the runs before it"
        } else if earlier.zip(run.result_hash).is_some_and(|(earlier, later)| earlier != later) {
            "came before with another result"
        } else {
            let first = run.improvements.first().map(|&(_, cost)| cost);
            scenario.worst_cost = scenario.worst_cost.into_iter().chain(first).reduce(f64::max);
            scenario.runs.entry(record.run_id()).or_insert(run);
            return Ok(());
        };
        Err(Error::Mismatch(format!("{} {cause}; export them apart", record.describe())))
    }

    /// By name.
    fn functions<'a>(&'a self, strategies: &'a [String]) -> BTreeMap<String, Function<'a>> {
        let (instances, mut functions) = (self.roster.instances(), BTreeMap::<_, Function>::new());
        for (&(instance, strategy), scenario) in &self.scenarios {
            let NamedInstance { problem, n, file, hash, distinction, .. } = &instances[instance];
            let dimension = if *n > LARGEST_DIMENSION { 1 } else { *n };
            let size = if dimension == *n { String::new() } else { format!(" N={n}") };
            let named = file.as_ref().map(|file| format!(" {file}")).unwrap_or_default();
            let function =
                functions.entry(format!("{problem}{named}{distinction}{size}")).or_default();
            let contents = file.as_ref().map(|file| hash.as_ref().unwrap_or(file));
            let identity = [problem, &size, distinction].into_iter().chain(contents);
            function.hash = identity.map(String::as_str).fold(0, seeds::derive_from_text);
            function
                .scenarios
                .entry(&strategies[strategy])
                .or_default()
                .insert(dimension, scenario);
        }
        functions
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
        let (strategies, mut ids) = (self.roster.strategy_names(), BTreeSet::new());
        let mut folders: BTreeMap<&str, PathBuf> = BTreeMap::new();
        for (name, function) in self.functions(&strategies) {
            // IOHanalyzer joins exports by this number, which iohinspector holds in 16 bits.
            let first = function.hash % LARGEST_DIMENSION + 1;
            let id = (first..).find(|&id| ids.insert(id)).unwrap_or(first);
            let stem = format!("f{id}_{}", path_part(&name));
            for (&strategy, scenarios) in &function.scenarios {
                let number = folders.len() + 1;
                let unused = || root.join(format!("{number}_{}", path_part(strategy)));
                let folder = folders.entry(strategy).or_insert_with(unused);
                fs::create_dir_all(folder.join(format!("data_{stem}")))?;
                let mut listed = Vec::new();
                for (dimension, scenario) in scenarios {
                    let path = format!("data_{stem}/IOHprofiler_f{id}_DIM{dimension}.dat");
                    let above_all = function.worst_cost(*dimension).map_or(1.0, |it| it + 1.0);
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

impl Function<'_> {
    fn worst_cost(&self, dimension: u64) -> Option<f64> {
        let scenarios = self.scenarios.values().filter_map(|by_size| by_size.get(&dimension));
        scenarios.filter_map(|scenario| scenario.worst_cost).reduce(f64::max)
    }
}

fn path_part(name: &str) -> String {
    let broken =
        |text: String, word: &str| text.replace(word, &format!("{}_{}", &word[..1], &word[1..]));
    MISLEADING_WORDS.into_iter().fold(slug(name), broken)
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
            // IOHanalyzer cannot load a scenario that has only one count of evaluations.
            let last = run.evaluations.max(2);
            points.extend((last > best_at).then_some((last, best)));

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
        let result_hash = record.is_repeatable().then(|| record.result_hash());
        Self { evaluations: record.work.evaluations, improvements, result_hash }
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
