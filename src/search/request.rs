//! What is asked of a search, and the defaults that fill the gaps. Solving, batches, irace and the
//! library all come through here.

use std::hash::Hasher;
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHasher;

use super::lineup::{Lineup, Member};
use super::{built_in_strategies, fit_default};
use crate::local::{Given, Identity, Runner, Setup, Solvable};
use crate::machine::memory;
use crate::run::{
    Code, ENGINE_VERSION, Keys, Limits, Listing, Origin, SpecParts, hash_text, seeds,
};
use crate::{Error, Outcome, Result, Spec, Stop, Work};

/// Each entrant of a race has a thread.
pub(crate) const MOST_ENTRANTS: usize = 256;
/// How long a command searches a problem that has no target of its own. A user's target does not
/// lift this, as it may be out of reach.
const TIME_WITHOUT_TARGET: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub(crate) struct Request<'a> {
    problem: &'a dyn Solvable,
    /// With none, the problem's default runs; with several, it is a race.
    pub(super) entries: Vec<Entry<'a>>,
    pub walkers: usize,
    /// The first start of each local search.
    pub from: Option<&'a [u32]>,
    /// The key `start` of each local search that gives none.
    pub start: Option<&'a str>,
    /// The cost that ends the run, on a problem that has no target of its own.
    pub target: Option<f64>,
    pub checks_deltas: bool,
}

#[derive(Clone)]
pub(super) enum Entry<'a> {
    Named(Spec),
    Own { listing: Arc<Listing>, keys: String, runner: Arc<dyn Runner + 'a> },
}

impl<'a> Request<'a> {
    pub(crate) fn new(problem: &'a dyn Solvable) -> Self {
        let entries = Vec::new();
        Self {
            problem,
            entries,
            walkers: 1,
            from: None,
            start: None,
            target: None,
            checks_deltas: false,
        }
    }

    pub(crate) fn entering(mut self, strategies: impl IntoIterator<Item = Spec>) -> Self {
        self.entries.extend(strategies.into_iter().map(Entry::Named));
        self
    }

    /// The problem's own target, or else the one that was asked for. It is an error if they differ.
    pub(crate) fn settled_target(&self) -> Result<Option<f64>> {
        match (self.problem.facts().target, self.target) {
            (Some(own), Some(asked)) if own != asked => Err(Error::Setting(format!(
                "this problem is solved at a cost of {own}, and takes no other target"
            ))),
            (own, asked) => match own.or(asked) {
                Some(target) if target.is_nan() => Err(Error::setting("the target is NaN")),
                // Adding zero turns -0 into 0, as which it is recorded.
                target => Ok(target.map(|target| target + 0.0)),
            },
        }
    }

    /// The problem's default strategy, without any method that backs it up.
    pub(crate) fn default_strategy(&self) -> Result<Spec> {
        self.known(self.problem.defaults(self.from.is_some()).strategy)
    }

    fn known(&self, default: &'static str) -> Result<Spec> {
        let known = self.problem.known_strategies().unwrap_or(built_in_strategies());
        Spec::parse(fit_default(default, known), known)
    }

    /// It is an error if a strategy does not apply to the problem.
    pub(crate) fn lineup(&self) -> Result<Lineup<'a>> {
        let check = |answer| Ok(Given { answer, has_repeats: self.problem.check_start(answer)? });
        let entrance = Entrance {
            request: self,
            identity: self.problem.identity()?,
            target: self.settled_target()?,
            from: self.from.map(check).transpose()?,
        };
        let defaults = self.problem.defaults(self.from.is_some());
        let mut members = Vec::new();
        for entry in &self.entries {
            members.push(entrance.entered(entry)?);
        }
        let mut is_backed_up = false;
        if members.is_empty() {
            members.push(entrance.named(&self.default_strategy()?)?);
            if let Some(complete) = defaults.complete {
                members.push(entrance.named(&self.known(complete)?)?);
                is_backed_up = self.has_room_for(&members);
                members.truncate(1 + usize::from(is_backed_up));
            }
        }
        let count = members.len().saturating_mul(self.walkers);
        if !(1..=MOST_ENTRANTS).contains(&count) {
            let also = defaults.complete.filter(|_| is_backed_up);
            let also = also.map(|it| format!("; each walker also enters {it}")).unwrap_or_default();
            let cause = format!("a race takes 1 to {MOST_ENTRANTS} entrants, not {count}{also}");
            return Err(Error::Limit(cause));
        }
        let default_limits = match self.problem.facts().target {
            None => Limits { time_limit: Some(TIME_WITHOUT_TARGET), ..Limits::default() },
            Some(_) if members.iter().all(|it| it.spec.is_local()) => defaults.limits,
            // A method ends by itself.
            Some(_) => Limits::default(),
        };
        let (problem, walkers) = (self.problem, self.walkers);
        Ok(Lineup { problem, members, walkers, is_backed_up, default_limits })
    }

    fn has_room_for(&self, members: &[Member]) -> bool {
        let bytes: Result<u64> = members.iter().map(Member::memory).sum();
        bytes.and_then(|bytes| memory::check(bytes.saturating_mul(self.walkers as u64))).is_ok()
    }
}

/// What all members of one lineup have in common.
struct Entrance<'r, 'a> {
    request: &'r Request<'a>,
    identity: Identity,
    target: Option<f64>,
    from: Option<Given<'a>>,
}

impl<'a> Entrance<'_, 'a> {
    fn entered(&self, entry: &Entry<'a>) -> Result<Member<'a>> {
        match entry {
            Entry::Named(spec) if self.from.is_some() && !spec.is_local() => {
                Err(Error::unsuited(spec, "only a local search can start from a given state"))
            }
            Entry::Named(spec) => self.named(spec),
            Entry::Own { listing, keys, runner } => {
                let spec = Spec::new(Arc::clone(listing), SpecParts::pairs_in(keys))?;
                self.member(&spec, Arc::clone(runner))
            }
        }
    }

    fn named(&self, spec: &Spec) -> Result<Member<'a>> {
        let runner = self.request.problem.runner(spec).ok_or_else(|| {
            let reason = match spec.listing.code {
                Code::BuiltIn => "this applies to queens alone".to_owned(),
                _ => format!("this is not written for the problem {}", self.identity.problem),
            };
            Error::unsuited(spec, reason)
        })?;
        self.member(spec, runner.into())
    }

    fn member(&self, spec: &Spec, runner: Arc<dyn Runner + 'a>) -> Result<Member<'a>> {
        let (mut spec, mut setup) = (spec.or_start(self.request.start)?, None);
        if spec.is_local() {
            let (target, checks_deltas) = (self.target, self.request.checks_deltas);
            let plain = Setup::new(self.request.problem.facts(), &mut spec, self.from)?;
            setup = Some(Setup { target, checks_deltas, ..plain });
        }
        Ok(Member { blank: self.blank_outcome(&spec), spec, setup, runner })
    }

    /// All that is known of a run before it is made.
    fn blank_outcome(&self, spec: &Spec) -> Outcome {
        let Identity { problem, n, instance, instance_hash, code, is_board } =
            self.identity.clone();
        let mut keys = Keys::from(&spec.settings);
        if let Some(from) = self.from.filter(|_| spec.is_local()) {
            let mut hasher = FxHasher::default();
            hasher.write(bytemuck::cast_slice(from.answer));
            keys = keys.with("from", &hash_text('s', seeds::derive(hasher.finish(), &[])));
        }
        let qsolve = Some(env!("CARGO_PKG_VERSION").to_owned());
        Outcome {
            problem,
            n,
            instance,
            instance_hash,
            target: self.target,
            strategy: spec.to_string(),
            keys,
            code: Code::fingerprint([spec.listing.code, code]),
            seed: 0,
            run: None,
            limits: Limits::default(),
            stop: Stop::Outrun,
            best: None,
            solution_file: None,
            cost: None,
            start_cost: None,
            work: Work::default(),
            elapsed: Duration::ZERO,
            curve: Vec::new(),
            entrants: Vec::new(),
            origin: Origin { engine: Some(ENGINE_VERSION), qsolve, is_board, ..Origin::default() },
        }
    }
}
