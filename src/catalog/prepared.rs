//! One strategy, fitted to one problem: its memory, its run, and the check of what it found.

use super::search::Request;
use super::spec::fit_default;
use super::standard::declarations;
use super::{Search, Spec};
use crate::local::{Attempt, Compiled, Problem, Setup, Shape, Walk, drive};
use crate::run::race::Ran;
use crate::run::{Cost, Declaration, Finish, Meter, Method, Settings};
use crate::{Error, Outcome, Result, Stop};

pub(super) struct Prepared<'s, P: Problem> {
    problem: &'s P,
    pub name: String,
    settings: Settings,
    target: Option<f64>,
    engine: Engine<'s, P>,
}

enum Engine<'s, P: Problem> {
    Local(Compiled<P>, Setup<'s>),
    Custom(&'s Attempt<'s, P>, Setup<'s>),
    Method(&'s Method<P>),
}

/// The cost at which an answer counts as solved: the problem's own, or the one that was asked for.
pub(super) fn settle_target(own: Option<f64>, asked: Option<f64>) -> Result<Option<f64>> {
    match (own, asked) {
        (Some(own), Some(asked)) if own != asked => Err(Error::setting(format!(
            "this problem is solved at a cost of {own}, and takes no other target"
        ))),
        _ => match own.or(asked) {
            Some(target) if target.is_nan() => Err(Error::setting("the target is NaN")),
            target => Ok(target),
        },
    }
}

impl<P: Problem> Search<'_, P> {
    pub(super) fn settled_target(&self) -> Result<Option<f64>> {
        settle_target(self.problem.target(), self.options.target)
    }

    /// It is an error if the strategy does not apply to the problem.
    pub(super) fn prepare<'s>(&'s self, request: &'s Request<P>) -> Result<Prepared<'s, P>> {
        match request {
            Request::Named(spec) => {
                let prepared = self.prepare_named(spec)?;
                if prepared.setup().is_none() && self.options.from.is_some() {
                    return Err(refusal(spec, "only a local search can start from a given state"));
                }
                Ok(prepared)
            }
            Request::Local(local, keys) => {
                let name = local.declaration.name;
                self.prepare_local(
                    *local,
                    &Spec::parse(&format!("{name}:{keys}"), &[local.declaration])?,
                )
            }
            Request::Custom(name, attempt) => {
                let plain = Spec::parse("custom", &[Declaration::local("custom", "", &[])])?;
                let engine = Engine::Custom(attempt, self.setup(&plain)?);
                self.prepared(name.clone(), plain.settings, engine)
            }
        }
    }

    /// Prepares the strategy that a problem names as its default.
    pub(super) fn prepare_default(&self, text: &str) -> Result<Prepared<'_, P>> {
        let known = declarations(&self.local);
        self.prepare_named(&Spec::parse(fit_default(text, &known), &known)?)
    }

    fn prepare_named(&self, spec: &Spec) -> Result<Prepared<'_, P>> {
        if let Some(local) = self.local.iter().find(|it| it.declaration.name == spec.name()) {
            return match self.options.start {
                Some(start) => self.prepare_local(*local, &spec.or_start(start)?),
                None => self.prepare_local(*local, spec),
            };
        }
        let method = P::methods().into_iter().find(|it| it.declaration.name == spec.name());
        let method = method.ok_or_else(|| refusal(spec, "this applies to queens alone"))?;
        self.prepared(spec.to_string(), spec.settings.clone(), Engine::Method(method))
    }

    fn prepare_local(&self, local: Compiled<P>, spec: &Spec) -> Result<Prepared<'_, P>> {
        self.prepared(
            spec.to_string(),
            spec.settings.clone(),
            Engine::Local(local, self.setup(spec)?),
        )
    }

    fn prepared<'s>(
        &'s self,
        name: String,
        settings: Settings,
        engine: Engine<'s, P>,
    ) -> Result<Prepared<'s, P>> {
        Ok(Prepared {
            problem: self.problem,
            name,
            settings,
            target: self.settled_target()?,
            engine,
        })
    }

    fn setup(&self, spec: &Spec) -> Result<Setup<'_>> {
        let chooses_moves = spec.gives("moves") && spec.settings.word("moves") != "auto";
        let setup = Setup::new(self.problem, &spec.settings, chooses_moves);
        let setup = setup.map_err(|reason| refusal(spec, &reason))?;
        let setup = Setup {
            target: self.settled_target()?,
            checks_deltas: self.options.checks_deltas,
            ..setup
        };
        let Some(answer) = self.options.from else { return Ok(setup) };
        let repeats = self.problem.check_start(answer)?;
        if repeats && chooses_moves && !setup.assigns() {
            let reason =
                "values repeat in the start, which only moves=assign (or moves=row) can mend";
            return Err(refusal(spec, reason));
        }
        Ok(setup.starting_from(answer, repeats))
    }
}

fn refusal(strategy: impl std::fmt::Display, reason: &str) -> Error {
    Error::setting(format!("{strategy}: {reason}"))
}

impl<'s, P: Problem> Prepared<'s, P> {
    /// The bytes that a run needs, or why the strategy does not apply.
    pub(super) fn memory(&self) -> Result<u64> {
        match &self.engine {
            Engine::Local(local, setup) => {
                let own = (local.requires)(&self.settings, Shape::of(self.problem, setup));
                let own = own.map_err(|reason| refusal(&self.name, &reason))?;
                Ok(Walk::bytes(self.problem, setup).saturating_add(own))
            }
            Engine::Custom(_, setup) => Ok(Walk::bytes(self.problem, setup)),
            Engine::Method(method) => (method.memory)(self.problem, &self.settings),
        }
    }

    pub(super) fn spreads(&self) -> bool {
        matches!(self.engine, Engine::Method(method) if method.spreads)
    }

    pub(super) fn shows_failure(&self) -> bool {
        matches!(self.engine, Engine::Method(method) if (method.shows_failure)(self.problem))
    }

    /// How it uses the problem, if it is a local search.
    pub(super) fn setup(&self) -> Option<Setup<'s>> {
        match self.engine {
            Engine::Local(_, setup) | Engine::Custom(_, setup) => Some(setup),
            Engine::Method(_) => None,
        }
    }

    /// `started` has made the first start that this seed gives.
    pub(super) fn run(
        &self,
        seed: u64,
        started: Option<&Walk<P>>,
        mut meter: Meter,
    ) -> Result<Ran> {
        let (setup, attempt): (_, &Attempt<P>) = match self.engine {
            Engine::Local(local, setup) => {
                (setup, &move |walk| (local.search)(&self.settings, walk))
            }
            Engine::Custom(attempt, setup) => (setup, attempt),
            Engine::Method(method) => {
                let finish = (method.search)(self.problem, &self.settings, seed, &mut meter)?;
                return Ok(Ran::new(finish, &meter));
            }
        };
        let mut walk = match started {
            Some(started) => started.sharing_start(setup, meter),
            None => Walk::new(self.problem, setup, seed, meter)?,
        };
        match drive(&mut walk, attempt) {
            Stop::Impossible => {
                Err(refusal(&self.name, "a local search proves nothing impossible"))
            }
            stop => walk.finish(stop).map(|(finish, meter)| Ran::new(finish, &meter)),
        }
    }

    /// Nothing is called solved on a strategy's own word.
    pub(super) fn verify(&self, ran: Ran, seed: u64) -> Result<Outcome<P::Cost>> {
        let is_solved = ran.finish.stop == Stop::Solved;
        let claimed =
            ran.finish.claimed_cost().filter(|_| !is_solved && self.problem.is_slow_to_recount());
        let Finish { stop, best, start_cost, curve } = ran.finish;
        let cost = match claimed {
            Some(cost) => Some(P::Cost::from_f64(cost)),
            None => best.as_deref().map(|answer| self.problem.recount(answer)).transpose()?,
        };
        if is_solved {
            let reaches_target =
                cost.zip(self.target).is_some_and(|(cost, target)| cost.to_f64() <= target);
            let broken = best.as_deref().map(|it| self.problem.faults(it)).unwrap_or_default();
            if !reaches_target || !broken.is_empty() {
                let rule = broken.first().map(|rule| format!(": {rule}")).unwrap_or_default();
                return Err(Error::setting(format!(
                    "{} claimed a solution that fails verification{rule}",
                    self.name
                )));
            }
        }
        Ok(Outcome {
            stop,
            strategy: self.name.clone(),
            seed,
            best,
            cost,
            start_cost: start_cost.map(P::Cost::from_f64),
            work: ran.work,
            elapsed: ran.elapsed,
            entrants: Vec::new(),
            curve,
            keys: self.settings.clone(),
        })
    }
}
