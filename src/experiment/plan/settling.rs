//! The defaults that depend on the plan as a whole, or on the file that it adds to.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::outline::{Outline, Wish};
use super::{Cell, ResolvedPlan};
use crate::experiment::records::{self, Seeds};
use crate::files::Source;
use crate::local::Subject;
use crate::run::Keys;
use crate::{Result, Spec};

/// One way to fill in what a plan leaves unsaid.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Convention {
    /// A greedy start leaves so little to repair that it would decide a comparison. So several
    /// local searches start at random, and one alone starts as it likes.
    Fair,
    OwnStarts,
    RandomStarts,
    /// As in release 0.1.0, where no complete method backed a batch's default strategy up.
    OwnStartsAlone,
}

impl Outline {
    /// A file that holds runs already keeps the starts that it has.
    pub(crate) fn settle(&self, file: Option<&Path>) -> Result<ResolvedPlan> {
        let mut plans = vec![self.under(Convention::Fair)?];
        let Some(file) = file.filter(|file| file.is_file()) else { return Ok(plans.remove(0)) };
        for convention in
            [Convention::OwnStarts, Convention::RandomStarts, Convention::OwnStartsAlone]
        {
            let is_new = |plan: &ResolvedPlan| plans.iter().all(|other| other.id != plan.id);
            let plan = self.under(convention).ok().filter(is_new);
            plans.extend(plan);
        }
        let mut strangers = vec![0_u64; plans.len()];
        if plans.len() > 1 {
            // Whatever is wrong with the file comes to light when the batch opens it.
            let _ = Source::open(file).and_then(|source| {
                records::read(source, Seeds::Exact, |record, _| {
                    for (plan, strangers) in plans.iter().zip(&mut strangers) {
                        *strangers += u64::from(plan.pairings.find(&record).is_none());
                    }
                    Ok(())
                })
            });
        }
        let best = (0..plans.len()).min_by_key(|&index| strangers[index]).unwrap_or(0);
        Ok(plans.swap_remove(best))
    }

    fn under(&self, convention: Convention) -> Result<ResolvedPlan> {
        let compared = self.compared_problems()?;
        let mut cells = Vec::new();
        for wish in &self.wishes {
            let mut wish = wish.clone();
            let starts_at_random = match convention {
                Convention::Fair => compared.contains(wish.opened.instance.problem()),
                other => other == Convention::RandomStarts,
            };
            if starts_at_random && wish.start.is_none() && wish.would_start_greedily()? {
                wish.start = Some("random".to_owned());
            }
            if convention == Convention::OwnStartsAlone {
                wish.strategy = Some(wish.first_strategy()?);
            }
            cells.push(Cell::new(wish)?);
        }
        ResolvedPlan::new(cells, self.seed)
    }

    /// The problems on which local searches differ in more than their starts.
    fn compared_problems(&self) -> Result<HashSet<&str>> {
        let (mut first_of, mut compared) = (HashMap::new(), HashSet::new());
        for wish in &self.wishes {
            let (problem, spec) = (wish.opened.instance.problem(), wish.first_strategy()?);
            let search = (spec.name(), Keys::from(&spec.settings).with("start", ""));
            if spec.is_local()
                && *first_of.entry(problem).or_insert_with(|| search.clone()) != search
            {
                compared.insert(problem);
            }
        }
        Ok(compared)
    }
}

impl Wish {
    fn first_strategy(&self) -> Result<Spec> {
        self.strategy.clone().map_or_else(|| self.request().default_strategy(), Ok)
    }

    fn would_start_greedily(&self) -> Result<bool> {
        let spec = self.first_strategy()?;
        let has_one = self.opened.instance.facts().has_greedy_start;
        Ok(has_one && spec.is_local() && spec.settings.word("start") != "random")
    }
}
