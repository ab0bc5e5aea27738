//! How an instance speaks of its answers, shows them and saves them.

use std::io::{self, Write};

use super::Opened;
use crate::formats::write;
use crate::notation::{self, Grouped, Seconds};
use crate::queens::Queens;
use crate::render::board::replay::Replay;
use crate::{Error, Outcome, Result, Status};

pub(crate) trait Presenter: Send + Sync {
    fn words(&self) -> Words;

    /// The instance in a sentence, such as `8 queens`.
    fn subject(&self) -> String;

    /// A cost in a sentence, such as `3 conflicts`.
    fn cost(&self, cost: f64) -> String;

    /// Why there is no solution, where that is plain without a search.
    fn obstacle(&self) -> Option<String>;

    /// An answer for the terminal, if it is small enough. Below a trace it is labelled as that is.
    fn shown(&self, answer: &[u32], is_traced: bool) -> Option<String>;

    /// Those beside the plain lists, which every problem has.
    fn formats(&self) -> Vec<Format>;

    /// Writes the best answer in one of those [formats](Self::formats).
    fn write(
        &self,
        format: Format,
        outcome: &Outcome,
        replay: &Replay,
        out: &mut dyn Write,
    ) -> io::Result<()>;

    /// An empty replay, for a format that holds one.
    fn replay(&self) -> Replay {
        Replay::default()
    }

    fn queens(&self) -> Option<&Queens> {
        None
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Words {
    pub answer: &'static str,
    /// These two make a step of a trace: `column 3 to row 5`.
    pub variable: &'static str,
    pub takes: &'static str,
    /// Says how to save an answer that is too large to show.
    pub hint: &'static str,
}

/// A way to save an answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Format {
    /// Also the extension of its files.
    pub name: &'static str,
    pub largest_n: usize,
    /// Whether it holds the whole search, and not only its answer.
    pub is_replay: bool,
}

impl Format {
    pub(super) const fn named(name: &'static str) -> Self {
        Self { name, largest_n: usize::MAX, is_replay: false }
    }
}

type WriteList = fn(&[u32], &mut dyn Write) -> io::Result<()>;

const LISTS: [(&str, WriteList); 3] =
    [("txt", write::txt), ("csv", write::csv), ("npy", write::npy)];

impl Opened {
    /// It is an error if the instance cannot be saved so.
    pub(crate) fn format(&self, name: &str) -> Result<Format> {
        let name = name.to_lowercase();
        let name = if name == "htm" { "html" } else { &name };
        let mut formats = LISTS.map(|(name, _)| Format::named(name)).to_vec();
        formats.extend(self.presenter.formats());
        let Some(&format) = formats.iter().find(|format| format.name == name) else {
            let names = Vec::from_iter(formats.iter().map(|format| format.name));
            let kind = format!("format of {}", self.instance.problem());
            return Err(Error::Setting(notation::unknown(&kind, name, &names)));
        };
        if self.instance.n() > format.largest_n {
            let limit = Grouped(format.largest_n as u64);
            return Err(Error::Limit(format!(
                "{name} shows boards up to N = {limit}; png shows any"
            )));
        }
        Ok(format)
    }

    /// Writes the best answer, or the replay, which a search has even if it found none.
    pub(crate) fn write(
        &self,
        format: Format,
        outcome: &Outcome,
        mut replay: Replay,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        if !self.presenter.formats().contains(&format)
            && let Some((_, write)) = LISTS.iter().find(|(name, _)| *name == format.name)
        {
            return write(outcome.best.as_deref().unwrap_or_default(), out);
        }
        let Outcome { strategy, seed, .. } = outcome;
        replay.title = format!("{} by {strategy}, seed {seed}", self.presenter.subject());
        replay.ending = self.verdict(outcome);
        replay.is_proof = outcome.status() == Status::Impossible;
        self.presenter.write(format, outcome, &replay, out)
    }

    /// Why the instance is impossible, if that was plain and no search was needed.
    pub(crate) fn obstacle(&self, outcome: &Outcome) -> Option<String> {
        // A trace may ask for the search all the same.
        let is_unsearched = outcome.status() == Status::Impossible && outcome.work.steps == 0;
        is_unsearched.then(|| self.presenter.obstacle()).flatten()
    }

    /// How a search ended, in a sentence.
    pub(crate) fn verdict(&self, outcome: &Outcome) -> String {
        let (presenter, stop) = (&self.presenter, outcome.stop);
        let (subject, noun) = (presenter.subject(), presenter.words().answer);
        let time = Seconds(outcome.elapsed.as_secs_f64());
        let best = match outcome.cost {
            Some(cost) => format!("the best {noun} has {}", presenter.cost(cost)),
            None => format!("no {noun} was complete yet"),
        };
        match (outcome.status(), self.obstacle(outcome)) {
            (Status::Solved, _) => match outcome.cost.filter(|&cost| cost != 0.0) {
                Some(cost) => {
                    format!("solved: {subject} at {} in {time}, verified", presenter.cost(cost))
                }
                None => format!("solved: {subject} in {time}, verified"),
            },
            (Status::Impossible, Some(obstacle)) => format!("impossible: {obstacle}"),
            (Status::Impossible, None) => {
                format!("impossible: a complete search found no solution, in {time}")
            }
            (Status::Interrupted, _) => format!("interrupted after {time}; {best}"),
            (Status::Exhausted, _) if outcome.target.is_none() => {
                format!("done after {time} ({stop}); {best}")
            }
            (Status::Exhausted, _) => format!("exhausted: gave up after {time} ({stop}); {best}"),
        }
    }
}
