//! Shows and saves the answers to a model.

use std::io::{self, Write};
use std::sync::Arc;

use crate::local::Subject;
use crate::model::{OwnFormat, Reading};
use crate::notation::{Amount, Grouped};
use crate::registry::{Format, Opened, Presenter, Words};
use crate::render::board::replay::Replay;
use crate::render::wrapping::{paragraph, terminal_width};
use crate::run::Number;
use crate::{Instance, Outcome};

/// A longer answer is not shown.
const SHOWN_UP_TO: usize = 1024;
const JSON: Format = Format::named("json");

/// A model as a user has stated it.
pub(super) struct StatedModel {
    pub instance: Instance,
    pub notation: Box<dyn Notation>,
    pub fingerprint: u64,
}

impl StatedModel {
    pub(super) fn opened(self) -> Opened {
        let (instance, fingerprint) = (self.instance.clone(), self.fingerprint);
        Opened { instance, presenter: Arc::new(self), fingerprint }
    }
}

/// What a model's [`Kind`](crate::model::Kind) says of its answers, if anything.
pub(super) trait Notation: Send + Sync {
    fn show(&self, answer: &[u32]) -> Option<String>;
    fn extension(&self) -> Option<&'static str>;
    fn write(&self, answer: &[u32]) -> Option<String>;
    /// The answer in a text, if the text is in the problem's own format.
    fn read(&self, text: &str) -> Result<Option<Reading>, String>;
}

pub(super) struct Shown<M> {
    pub model: Arc<M>,
    pub show: Option<fn(&M, &[u32]) -> String>,
    pub format: Option<OwnFormat<M>>,
}

impl<M: Send + Sync> Notation for Shown<M> {
    fn show(&self, answer: &[u32]) -> Option<String> {
        self.show.map(|show| show(&self.model, answer))
    }

    fn extension(&self) -> Option<&'static str> {
        self.format.map(|format| format.extension)
    }

    fn write(&self, answer: &[u32]) -> Option<String> {
        self.format.map(|format| (format.write)(&self.model, answer))
    }

    fn read(&self, text: &str) -> Result<Option<Reading>, String> {
        let Some(format) = self.format else { return Ok(None) };
        (format.read)(&self.model, text).map_err(|cause| cause.to_string())
    }
}

impl Presenter for StatedModel {
    fn words(&self) -> Words {
        Words {
            answer: "ordering",
            variable: "place",
            takes: "takes",
            hint: "-o solution.txt saves the ordering; so do .csv, .json and .npy",
        }
    }

    fn subject(&self) -> String {
        format!("{} of size {}", self.instance.problem(), Grouped(self.instance.n() as u64))
    }

    fn cost(&self, cost: f64) -> String {
        format!("cost {}", Amount(cost))
    }

    fn obstacle(&self) -> Option<String> {
        self.instance.obstacle()
    }

    fn shown(&self, answer: &[u32], _: bool) -> Option<String> {
        if answer.len() > SHOWN_UP_TO {
            return None;
        }
        let fits =
            |text: &String| text.lines().all(|line| line.chars().count() <= terminal_width());
        match self.notation.show(answer) {
            Some(text) => Some(text).filter(fits),
            None => Some(paragraph(&Vec::from_iter(answer.iter().map(u32::to_string)).join(" "))),
        }
    }

    fn formats(&self) -> Vec<Format> {
        [JSON].into_iter().chain(self.notation.extension().map(Format::named)).collect()
    }

    fn write(
        &self,
        format: Format,
        outcome: &Outcome,
        _: &Replay,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        if self.notation.extension() == Some(format.name) {
            let text = outcome.best.as_deref().and_then(|answer| self.notation.write(answer));
            return out.write_all(text.unwrap_or_default().as_bytes());
        }
        let stored = serde_json::json!({
            "format": "qsolve-solution",
            "version": 1,
            "problem": outcome.problem,
            "n": outcome.n,
            "cost": outcome.cost.map(Number),
            "solution": outcome.best,
        });
        writeln!(out, "{stored}")
    }
}
