//! What makes two runs alike. An instance is its problem and its contents, and a strategy is its
//! name, its resolved keys and its code. Paths and typed text only label them.

use std::hash::Hasher;
use std::sync::LazyLock;

use rustc_hash::FxHasher;

use super::{Keys, Outcome, SpecParts, seeds};

/// An instance, as runs are told apart by it.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct InstanceId {
    pub problem: String,
    pub n: u64,
    /// `None` where the size says it all. Records that state no hash have only their file's name.
    pub contents: Option<String>,
}

/// A strategy, as runs are told apart by it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct StrategyId {
    /// With the keys as they were typed, where the run has no others.
    pub name: String,
    pub keys: Keys,
    pub code: Option<String>,
    pub engine: Option<u32>,
}

impl<C> Outcome<C> {
    pub(crate) fn instance_id(&self) -> InstanceId {
        let contents = self.instance_hash.as_ref().or(self.instance.as_ref()).cloned();
        InstanceId { problem: self.problem.clone(), n: self.n, contents }
    }

    pub(crate) fn strategy_id(&self) -> StrategyId {
        let name =
            if self.keys.is_empty() { &self.strategy } else { SpecParts::name_in(&self.strategy) };
        StrategyId {
            name: name.to_owned(),
            keys: self.keys.clone(),
            code: self.code.clone(),
            engine: self.origin.engine,
        }
    }
}

/// A hash as records hold it. It starts with a letter, or a spreadsheet could take it for a number.
pub(crate) fn hash_text(letter: char, hash: u64) -> String {
    format!("{letter}{hash:012x}")
}

/// It keeps a revision such as 1.10 from being saved again as the number 1.1.
pub(crate) const REVISION_PREFIX: &str = "rev-";

/// Whose code a strategy or a problem is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Code {
    /// qsolve's own, which the engine's version stands for.
    BuiltIn,
    /// A user's, which any edit of the program may have changed.
    Program,
    /// A user's, who has declared that it changes only with this.
    Revision(&'static str),
}

impl Code {
    pub(crate) fn of_user(revision: Option<&'static str>) -> Self {
        revision.map_or(Self::Program, Self::Revision)
    }

    /// What a run records of all the code that it rests on.
    pub(crate) fn fingerprint(parts: impl IntoIterator<Item = Self>) -> Option<String> {
        let mut texts = Vec::new();
        for part in parts {
            match part {
                Self::BuiltIn => {}
                Self::Program => return Some(PROGRAM.clone()),
                Self::Revision(revision) => texts.push(revision),
            }
        }
        (!texts.is_empty()).then(|| format!("{REVISION_PREFIX}{}", texts.join("+")))
    }
}

/// A hash of the running program. One that cannot be read is like no other.
static PROGRAM: LazyLock<String> = LazyLock::new(|| {
    // On Linux this name still leads to the program after a build has replaced its file.
    let path = if cfg!(target_os = "linux") {
        Ok("/proc/self/exe".into())
    } else {
        std::env::current_exe()
    };
    let hash = path.and_then(std::fs::read).map_or_else(
        |_| seeds::draw(),
        |bytes| {
            let mut hasher = FxHasher::default();
            hasher.write(&bytes);
            seeds::derive(hasher.finish(), &[])
        },
    );
    hash_text('c', hash)
});
