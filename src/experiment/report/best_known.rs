//! The best costs that anyone knows: the targets of a batch, or what gaps are measured from.

use std::collections::HashMap;
use std::path::Path;

use super::roster::file_name;
use crate::Result;
use crate::files::Source;
use crate::formats::read_best_known;

/// Costs by name, in lower case.
#[derive(Default)]
pub(crate) struct BestKnown(HashMap<String, f64>);

impl BestKnown {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        read_best_known(Source::open(path)?).map(Self)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A file goes by its path, its name or that without the extension; a size by its number, with
    /// or without the problem in front.
    pub(crate) fn of(&self, problem: &str, n: u64, file: Option<&str>) -> Option<f64> {
        let names = match file {
            Some(path) => {
                let name = file_name(path);
                let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
                vec![path.to_owned(), name.to_owned(), stem.to_owned()]
            }
            None => vec![format!("{problem}-{n}"), n.to_string()],
        };
        names.iter().find_map(|name| self.0.get(&name.to_lowercase()).copied())
    }
}
