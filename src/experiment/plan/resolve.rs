//! From the names in a plan to its instances and strategies.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::resolved::{Cell, PlannedInstance, ResolvedPlan};
use super::{Group, InstanceName, Plan, Stated, lists};
use crate::catalog::Catalog;
use crate::experiment::grid::{Grid, MOST_RUNS};
use crate::notation::Grouped;
use crate::{Error, Result, Spec};

const DEFAULT_RUNS: u64 = 20;

const MOST_CELLS: usize = 100_000;

impl Plan {
    /// Checks every name, reads every instance, and fills the gaps with defaults.
    pub(crate) fn resolve(&self, catalog: &Catalog) -> Result<ResolvedPlan> {
        let mut resolver = Resolver { plan: self, catalog, known: HashMap::new() };
        let (mut cells, mut seen) = (Vec::new(), HashSet::new());
        let whole = [Group::default()];
        for group in self.file.as_ref().map_or(&whole[..], |file| &file.groups) {
            let group = self.overrides.clone().or(group);
            if group.instances.is_empty() {
                return Err(Error::setting(
                    "say which boards or instances: --n SIZES, --instance FILES, or a plan",
                ));
            }
            let strategies = resolver.strategies(&group)?;
            for name in &group.instances {
                let instance = resolver.instance(&group, name)?;
                let default =
                    [resolver.with_start(catalog.spec(instance.opened.strategy)?, &group)?];
                for strategy in if strategies.is_empty() { &default[..] } else { &strategies } {
                    let cell = Cell::new(Arc::clone(&instance), strategy.clone());
                    cells.extend(seen.insert(cell.hash).then_some(cell));
                }
                if cells.len() > MOST_CELLS {
                    return Err(Error::setting(format!(
                        "the plan has more than the limit of {} pairs of an instance and a strategy",
                        Grouped(MOST_CELLS as u64)
                    )));
                }
            }
        }
        let grid = Grid { cells: cells.len() as u64, runs: self.runs.unwrap_or(DEFAULT_RUNS) };
        if grid.total() > MOST_RUNS {
            let (total, most) = (Grouped(grid.total()), Grouped(MOST_RUNS));
            return Err(Error::setting(format!("the plan has {total} runs; the limit is {most}")));
        }
        Ok(ResolvedPlan::new(cells, grid, self.seed.unwrap_or(0), self.limits.clone()))
    }

    /// Gives an error the line of the plan's file that caused it.
    fn locate<T>(&self, stated: &Stated<T>, error: Error) -> Error {
        match (error, &self.file, stated.line) {
            (cause, Some(file), Some(line)) if !cause.is_refusal() => {
                Error::at(&file.name, line, cause)
            }
            (error, ..) => error,
        }
    }
}

struct Resolver<'a> {
    plan: &'a Plan,
    catalog: &'a Catalog,
    /// By problem and name. Groups share an instance, which may be large.
    known: HashMap<(&'static str, InstanceName), Known>,
}

struct Known {
    instance: Arc<PlannedInstance>,
    /// The target that its group asked for.
    target: Option<f64>,
}

impl Resolver<'_> {
    fn strategies(&self, group: &Group) -> Result<Vec<Spec>> {
        let mut strategies = Vec::new();
        for sweep in &group.strategies {
            let locate = |error| self.plan.locate(sweep, error);
            for variant in lists::parameter_sweep(&sweep.value).map_err(locate)? {
                strategies
                    .push(self.with_start(self.catalog.spec(&variant).map_err(locate)?, group)?);
            }
        }
        Ok(strategies)
    }

    fn with_start(&self, strategy: Spec, group: &Group) -> Result<Spec> {
        let Some(start) = &group.start else { return Ok(strategy) };
        strategy.or_start(&start.value).map_err(|error| self.plan.locate(start, error))
    }

    fn instance(
        &mut self,
        group: &Group,
        name: &Stated<InstanceName>,
    ) -> Result<Arc<PlannedInstance>> {
        let problem = match &group.problem {
            Some(named) => {
                let problem = self.catalog.problem(Some(&named.value));
                problem.map_err(|error| self.plan.locate(named, error))?
            }
            None => self.catalog.problem(None)?,
        };
        let key = (problem.name, name.value.clone());
        if let Some(Known { instance, target }) = self.known.get(&key) {
            // Records and reports know an instance by its name alone.
            let cause = "two groups give this instance different targets; make them two plans";
            let shared = (*target == group.target).then(|| Arc::clone(instance));
            return shared.ok_or_else(|| self.plan.locate(name, Error::setting(cause)));
        }
        let file = self.plan.file.as_ref().filter(|_| name.line.is_some());
        let folder = file.map_or(Path::new(""), |file| &file.folder);
        let instance = PlannedInstance::open(problem, &name.value, folder, group.target);
        let instance = Arc::new(instance.map_err(|error| self.plan.locate(name, error))?);
        self.known.insert(key, Known { instance: Arc::clone(&instance), target: group.target });
        Ok(instance)
    }
}
