//! Verifies the answers to any problem but queens.

use serde::Serialize;

use super::{Args, Verdict, Verifier};
use crate::Result;
use crate::catalog::{Instance, ProblemEntry};
use crate::cli::Console;
use crate::cli::answers::{self, ReadAnswer};
use crate::experiment::records::Number;
use crate::model::Reading;
use crate::notation::Amount;

pub(super) struct Orderings<'a> {
    args: &'a Args,
    console: &'a Console,
    entry: &'a ProblemEntry,
    /// `None` if each answer gives the size by its length.
    stated: Option<Instance>,
}

#[derive(Serialize)]
pub(super) struct Details {
    problem: &'static str,
    n: usize,
    /// A list in which a number repeats has no cost.
    cost: Option<Number>,
}

impl<'a> Orderings<'a> {
    pub(super) fn new(
        args: &'a Args,
        entry: &'a ProblemEntry,
        console: &'a Console,
    ) -> Result<Self> {
        Ok(Self { args, console, entry, stated: args.problem.stated_instance(entry)? })
    }
}

impl Verifier for Orderings<'_> {
    type Answer = ReadAnswer;
    type Details = Details;

    fn read(&self, input: &str) -> Result<Vec<ReadAnswer>> {
        answers::read(input, self.stated.as_ref(), self.console)
    }

    fn verify(&mut self, ReadAnswer { line, reading }: ReadAnswer) -> Result<Verdict<Details>> {
        let Reading { order, mut faults, .. } = reading;
        let instance = match &self.stated {
            Some(instance) => instance,
            None => &self.args.problem.instance_of_length(self.entry, order.len())?,
        };
        let target = instance.settled_target(self.args.choice.target)?;
        let mut cost = None;
        match instance.judge(&order) {
            Ok(judgement) => {
                cost = Some(Number(judgement.cost));
                let missed = target.filter(|&target| judgement.cost > target);
                if let Some(target) = missed.filter(|_| judgement.faults.is_empty()) {
                    faults.push(format!("the cost is above the target of {}", Amount(target)));
                }
                faults.extend(judgement.faults);
            }
            Err(no_ordering) if faults.is_empty() => faults.push(no_ordering.to_string()),
            // The reader has said why, in the numbering of its format.
            Err(_) => {}
        }
        let details = Details { problem: instance.problem, n: instance.n, cost };
        Ok(Verdict { line, valid: faults.is_empty(), details, faults })
    }

    fn headline(verdict: &Verdict<Details>) -> String {
        let Details { problem, n, cost } = &verdict.details;
        let word = if verdict.valid { "valid" } else { "not valid" };
        let cost = cost.as_ref().map(|cost| format!(", cost {}", Amount(cost.0)));
        format!("{word}: {problem} of size {n}{}", cost.unwrap_or_default())
    }
}
