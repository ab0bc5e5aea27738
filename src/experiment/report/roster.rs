//! The instances and strategies in some records. Each is known by its identity, and gets a name of
//! its own however the records spell it.

use std::collections::{BTreeSet, HashMap};
use std::fmt;

use rustc_hash::FxHashMap;

use crate::experiment::records::Record;
use crate::notation::{Amount, Grouped};
use crate::run::{InstanceId, SpecParts, StrategyId};
use crate::{Error, Result};

#[derive(Default)]
pub(crate) struct Roster {
    /// A run with another target means something else by "solved", so it is on another instance.
    instance_numbers: FxHashMap<(InstanceId, Option<u64>), usize>,
    instances: Vec<NamedInstance>,
    /// By problem, since one name may stand for other keys on another.
    strategy_numbers: FxHashMap<(String, StrategyId), usize>,
    strategies: Vec<Labelled>,
    /// What each file was found to hold.
    hashes: FxHashMap<(String, u64, String), String>,
}

/// An instance with a target, as a report calls it.
#[derive(Debug, Clone)]
pub(crate) struct NamedInstance {
    pub problem: String,
    pub n: u64,
    pub file: Option<String>,
    pub hash: Option<String>,
    pub target: Option<f64>,
    /// What the problem calls its cost.
    pub cost_name: &'static str,
    /// Follows its name, where another instance has the same.
    pub distinction: String,
}

struct Labelled {
    problem: String,
    id: StrategyId,
    label: String,
}

impl Roster {
    /// The numbers of the record's instance and of its strategy.
    pub(crate) fn add(&mut self, record: &Record) -> Result<(usize, usize)> {
        Ok((self.add_instance(record)?, self.add_strategy(record)))
    }

    fn add_instance(&mut self, record: &Record) -> Result<usize> {
        let Record { problem, n, instance: file, instance_hash: hash, target, .. } = record;
        if let Some((file, hash)) = file.as_ref().zip(hash.as_ref())
            && self.hashes.entry((problem.clone(), *n, file.clone())).or_insert(hash.clone())
                != hash
        {
            return Err(Error::Mismatch(format!(
                "{} read other contents from that file than the runs before it; report them apart",
                record.describe()
            )));
        }
        let key = (record.instance_id(), target.map(f64::to_bits));
        let number = *self.instance_numbers.entry(key).or_insert_with(|| {
            self.instances.push(NamedInstance {
                problem: problem.clone(),
                n: *n,
                file: file.clone(),
                hash: hash.clone(),
                target: *target,
                cost_name: "cost",
                distinction: String::new(),
            });
            self.instances.len() - 1
        });
        let instance = &mut self.instances[number];
        if let Some((known, other)) = instance.file.as_mut().zip(file.as_ref()) {
            keep_shorter(known, other);
        }
        if record.origin.is_board {
            instance.cost_name = "conflicts";
        }
        Ok(number)
    }

    fn add_strategy(&mut self, record: &Record) -> usize {
        let key = (record.problem.clone(), record.strategy_id());
        let number = *self.strategy_numbers.entry(key).or_insert_with_key(|(problem, id)| {
            let (problem, id, label) = (problem.clone(), id.clone(), record.strategy.clone());
            self.strategies.push(Labelled { problem, id, label });
            self.strategies.len() - 1
        });
        keep_shorter(&mut self.strategies[number].label, &record.strategy);
        number
    }

    /// By their numbers.
    pub(crate) fn instances(&self) -> Vec<NamedInstance> {
        let mut namesakes = HashMap::<_, Vec<&NamedInstance>>::new();
        for instance in &self.instances {
            namesakes.entry(instance.name()).or_default().push(instance);
        }
        let distinguished = |instance: &NamedInstance| {
            let (others, mut distinction) = (&namesakes[&instance.name()], String::new());
            if others.iter().any(|other| other.hash != instance.hash) {
                distinction += &format!(", {}", instance.hash.as_deref().unwrap_or("unhashed"));
            }
            if others.iter().any(|it| it.hash == instance.hash && it.target != instance.target) {
                let target = instance.target.map(|cost| format!(", target {}", Amount(cost)));
                distinction += target.as_deref().unwrap_or(", no target");
            }
            NamedInstance { distinction, ..instance.clone() }
        };
        self.instances.iter().map(distinguished).collect()
    }

    /// By their numbers. Whatever else tells a strategy from its namesakes follows as further keys.
    pub(crate) fn strategy_names(&self) -> Vec<String> {
        let (mut versions, mut namesakes) = (HashMap::new(), HashMap::new());
        for strategy @ Labelled { problem, id, label } in &self.strategies {
            let family = (problem, SpecParts::name_in(label));
            let (codes, engines): &mut (BTreeSet<_>, BTreeSet<_>) =
                versions.entry(family).or_default();
            codes.insert(&id.code);
            engines.insert(id.engine);
            namesakes.entry(strategy.version_and_label()).or_insert_with(Vec::new).push(id);
        }
        let name = |strategy @ Labelled { problem, id, label }: &Labelled| {
            let (codes, engines) = &versions[&(problem, SpecParts::name_in(label))];
            let others = &namesakes[&strategy.version_and_label()];
            let differs = |key: &&str| others.iter().any(|it| it.keys.get(key) != id.keys.get(key));
            let pair = |key| format!("{key}={}", id.keys.get(key).unwrap_or_default());
            let mut more = Vec::from_iter(id.keys.names().filter(differs).map(pair));
            more.extend(id.code.iter().filter(|_| codes.len() > 1).map(|it| format!("code={it}")));
            more.extend(id.engine.filter(|_| engines.len() > 1).map(|it| format!("engine={it}")));
            if more.is_empty() {
                return label.clone();
            }
            let mut parts = SpecParts::of(label);
            parts
                .pairs
                .retain(|own| more.iter().all(|it| SpecParts::key(it) != SpecParts::key(own)));
            parts.pairs.extend(more.iter().map(String::as_str));
            parts.to_string()
        };
        self.strategies.iter().map(name).collect()
    }
}

impl Labelled {
    fn version_and_label(&self) -> (&str, Option<&str>, Option<u32>, &str) {
        (&self.problem, self.id.code.as_deref(), self.id.engine, &self.label)
    }
}

/// The choice does not depend on the order of the records.
fn keep_shorter(kept: &mut String, other: &String) {
    if (other.len(), other) < (kept.len(), kept) {
        kept.clone_from(other);
    }
}

/// A path without its folder, whichever system wrote it.
pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

impl NamedInstance {
    fn name(&self) -> (&str, u64, Option<&str>) {
        (&self.problem, self.n, self.file.as_deref())
    }

    /// What instances are listed by.
    pub(super) fn order(&self) -> impl Ord {
        (self.name(), &self.distinction)
    }

    /// Whether it is the one instance of its size, and so a point of a series.
    pub(crate) fn is_size(&self) -> bool {
        self.file.is_none() && self.distinction.is_empty()
    }

    /// Its file without the folder, or else its size.
    pub(crate) fn short_name(&self) -> String {
        let name =
            self.file.as_deref().map_or(self.n.to_string(), |path| file_name(path).to_owned());
        name + &self.distinction
    }
}

/// The instance without its problem.
impl fmt::Display for NamedInstance {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.file {
            Some(file) => write!(f, "{file}{}", self.distinction),
            None => write!(f, "N = {}{}", Grouped(self.n), self.distinction),
        }
    }
}
