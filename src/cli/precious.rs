//! Tells the files that no command may replace by their contents.

use std::path::Path;

use toml::de::DeTable;

use crate::experiment::records::{self, Seeds};
use crate::files::{Source, extension};
use crate::queens::count::Tally;
use crate::{Error, aliases};

/// A plan says what to run with at least one of these.
const PLAN_KEYS: [&str; 3] = ["n", "instances", "group"];

/// Work that would be lost with its file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Precious {
    Records,
    /// A count's shard or checkpoint.
    Tally,
    Plan,
}

impl Precious {
    pub(super) fn held_by(mut source: Source) -> Option<Self> {
        let head = source.peek().ok()?;
        if Tally::is_named_in(&head) {
            Some(Self::Tally)
        } else if is_plan(source.name(), &head) {
            Some(Self::Plan)
        } else {
            begins_with_record(source).then_some(Self::Records)
        }
    }

    pub(super) fn refusal(self, path: &Path) -> Error {
        let contents = match self {
            Self::Records => "records",
            Self::Tally => "a count's shard or checkpoint",
            Self::Plan => "a plan",
        };
        let name = path.display();
        Error::Occupied(format!("{name} holds {contents}, which would be lost; name another file"))
    }
}

fn is_plan(name: &str, head: &str) -> bool {
    match DeTable::parse(head) {
        Ok(table) => {
            table.get_ref().keys().any(|key| aliases::resolve(key.get_ref(), &PLAN_KEYS).is_some())
        }
        // A plan with a slip in it is still someone's work.
        Err(_) => extension(Path::new(name)) == "toml" && head.contains('='),
    }
}

fn begins_with_record(source: Source) -> bool {
    let mut has_record = false;
    let _ = records::read(source, Seeds::MaybeRounded, |_, _| {
        has_record = true;
        Err(Error::setting("one is enough"))
    });
    has_record
}
