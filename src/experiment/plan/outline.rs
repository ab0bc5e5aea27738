//! From the names in a plan to its instances and strategies.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Group, InstanceName, Plan, Stated, Target, lists};
use crate::experiment::report::BestKnown;
use crate::local::START;
use crate::notation::Grouped;
use crate::registry::{Opened, Statement};
use crate::run::{InstanceId, Limits};
use crate::search::Request;
use crate::{Error, Registry, Result, Spec};

const DEFAULT_RUNS: u64 = 20;
const MOST_CELLS: usize = 100_000;

/// A plan whose names are all looked up.
pub(crate) struct Outline {
    pub(super) wishes: Vec<Wish>,
    pub(super) seed: u64,
}

/// One strategy on one instance, as the user has asked for it.
#[derive(Clone)]
pub(super) struct Wish {
    pub opened: Arc<Opened>,
    pub target: Option<f64>,
    /// `None` is the problem's default.
    pub strategy: Option<Spec>,
    pub start: Option<String>,
    pub runs: u64,
    pub limits: Limits,
}

impl Wish {
    pub(super) fn request(&self) -> Request<'_> {
        let mut request = Request::new(&self.opened.instance).entering(self.strategy.clone());
        (request.start, request.target) = (self.start.as_deref(), self.target);
        request
    }
}

impl Plan {
    /// Checks every name, and reads every instance.
    pub(crate) fn outline(&self, registry: &Registry) -> Result<Outline> {
        registry.check()?;
        let mut reader =
            Reader { plan: self, registry, opened: HashMap::new(), targets: HashMap::new() };
        let (mut wishes, whole) = (Vec::new(), [Group::default()]);
        for group in if self.groups.is_empty() { &whole[..] } else { &self.groups } {
            reader.add_wishes(&self.overrides.clone().or(group), &mut wishes)?;
        }
        Ok(Outline { wishes, seed: self.seed.unwrap_or(0) })
    }

    /// Gives an error the line of the plan's file that caused it.
    fn locate<T>(&self, stated: &Stated<T>, error: Error) -> Error {
        match self.file.as_ref().zip(stated.line) {
            Some((file, line)) if !error.is_refusal() => Error::at(&file.name, line, error),
            _ => error,
        }
    }

    /// The folder that a file's name is relative to.
    fn folder_of<T>(&self, stated: &Stated<T>) -> &Path {
        let file = self.file.as_ref().filter(|_| stated.line.is_some());
        file.map_or(Path::new(""), |file| &file.folder)
    }
}

struct Reader<'a> {
    plan: &'a Plan,
    registry: &'a Registry,
    /// By problem and path. Groups share an instance, which may be large.
    opened: HashMap<(&'static str, InstanceName, PathBuf), Arc<Opened>>,
    targets: HashMap<InstanceId, Option<f64>>,
}

impl Reader<'_> {
    fn add_wishes(&mut self, group: &Group, wishes: &mut Vec<Wish>) -> Result<()> {
        let plan = self.plan;
        let problem = match &group.problem {
            Some(named) => {
                self.registry.opener(Some(&named.value)).map_err(|it| plan.locate(named, it))?
            }
            None => self.registry.opener(None)?,
        };
        let (info, only) = (problem.info(), [InstanceName::Only.into()]);
        let names_none = group.instances.is_empty() && group.opened.is_empty();
        if names_none && (info.takes_size || info.takes_file) {
            return Err(match &plan.file {
                Some(file) => {
                    Error::at(&file.name, 1, "a plan needs n = [SIZES] or instances = [FILES]")
                }
                None => Error::setting(
                    "say which boards or instances: --n SIZES, --instance FILES, or a plan",
                ),
            });
        }
        let strategies = self.strategies(group)?;
        let listed = match &group.target {
            Some(Target::Listed(file)) => {
                let costs = BestKnown::read(&plan.folder_of(file).join(&file.value));
                costs.map_err(|error| plan.locate(file, error))?
            }
            _ => BestKnown::default(),
        };
        let first_wish = wishes.len();
        let mut instances = Vec::new();
        for name in if names_none { &only[..] } else { &group.instances } {
            instances.push((name, self.open(info.name, name).map_err(|it| plan.locate(name, it))?));
        }
        instances.extend(group.opened.iter().map(|opened| (&only[0], Arc::new(opened.clone()))));
        for (name, opened) in instances {
            let target =
                self.target(group, &listed, &opened).map_err(|it| plan.locate(name, it))?;
            wishes.extend(strategies.iter().map(|strategy| Wish {
                opened: Arc::clone(&opened),
                target,
                strategy: strategy.clone(),
                start: group.start.as_ref().map(|start| start.value.clone()),
                runs: group.runs.unwrap_or(DEFAULT_RUNS),
                limits: group.limits,
            }));
            if wishes.len() > MOST_CELLS {
                return Err(Error::Limit(format!(
                    "the plan has more than the limit of {} pairs of an instance and a strategy",
                    Grouped(MOST_CELLS as u64)
                )));
            }
        }
        let identities = wishes[first_wish..].iter().map(|wish| &wish.opened.instance.identity);
        listed.check_names(
            identities.map(|it| {
                (&*it.problem, it.n, it.instance.as_deref(), it.instance_hash.as_deref())
            }),
        )
    }

    fn strategies(&self, group: &Group) -> Result<Vec<Option<Spec>>> {
        if let Some(start) = &group.start {
            let checked = START.parse(Some(&start.value)).map_err(Error::Setting);
            checked.map_err(|error| self.plan.locate(start, error))?;
        }
        let mut strategies = Vec::new();
        for sweep in &group.strategies {
            let locate = |error| self.plan.locate(sweep, error);
            for variant in lists::parameter_sweep(&sweep.value).map_err(locate)? {
                strategies.push(Some(self.registry.spec(&variant).map_err(locate)?));
            }
        }
        Ok(if strategies.is_empty() { vec![None] } else { strategies })
    }

    fn open(&mut self, problem: &'static str, name: &Stated<InstanceName>) -> Result<Arc<Opened>> {
        let folder = self.plan.folder_of(name).to_owned();
        let key = (problem, name.value.clone(), folder.clone());
        if let Some(opened) = self.opened.get(&key) {
            return Ok(Arc::clone(opened));
        }
        let statement = match &name.value {
            InstanceName::Size(n) => Statement::of_size(*n as usize),
            InstanceName::File(file) if file.contains(char::is_control) => {
                return Err(Error::Setting(format!(
                    "{file:?} cannot name an instance in a record"
                )));
            }
            InstanceName::File(file) => Statement { folder, ..Statement::of_file(Path::new(file)) },
            InstanceName::Only => Statement::default(),
        };
        let opened = Arc::new(self.registry.open(problem, &statement)?);
        self.opened.insert(key, Arc::clone(&opened));
        Ok(opened)
    }

    fn target(
        &mut self,
        group: &Group,
        listed: &BestKnown,
        opened: &Opened,
    ) -> Result<Option<f64>> {
        let identity = &opened.instance.identity;
        let mut request = Request::new(&opened.instance);
        request.target = match &group.target {
            None => None,
            Some(Target::Cost(cost)) => Some(*cost),
            Some(Target::Listed(file)) => {
                let cost = listed.of(&identity.problem, identity.n, identity.instance.as_deref());
                let name =
                    identity.instance.clone().unwrap_or_else(|| format!("N = {}", identity.n));
                let lack =
                    || Error::in_file(file.value.display(), format!("it has no cost for {name}"));
                Some(cost.ok_or_else(lack)?)
            }
        };
        let target = request.settled_target()?;
        if *self.targets.entry(identity.instance_id()).or_insert(target) != target {
            let cause = "two groups give this instance different targets; make them two plans";
            return Err(Error::setting(cause));
        }
        Ok(target)
    }
}
