//! The best costs that anyone knows: the targets of a batch, or what gaps are measured from.

use std::collections::HashMap;
use std::path::Path;

use super::roster::file_name;
use crate::files::Source;
use crate::formats::read_best_known;
use crate::notation::Quoted;
use crate::{Error, Result};

/// The best known cost of each instance, by its name. It collects from pairs of the two.
#[derive(Debug, Default)]
pub struct BestKnown(HashMap<String, f64>);

impl FromIterator<(String, f64)> for BestKnown {
    fn from_iter<I: IntoIterator<Item = (String, f64)>>(costs: I) -> Self {
        Self(costs.into_iter().map(|(name, cost)| (name.to_lowercase(), cost)).collect())
    }
}

impl BestKnown {
    /// Reads a table with a name and a cost on each line.
    pub fn read(path: &Path) -> Result<Self> {
        read_best_known(Source::open(path)?).map(Self)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn of(&self, problem: &str, n: u64, file: Option<&str>) -> Option<f64> {
        self.entry(problem, n, file).map(|(_, &cost)| cost)
    }

    /// Refuses a name that fits two instances, each given as its problem, size, file and hash.
    pub(crate) fn check_names<'a>(
        &self,
        instances: impl Iterator<Item = (&'a str, u64, Option<&'a str>, Option<&'a str>)>,
    ) -> Result<()> {
        let mut named = HashMap::new();
        for (problem, n, file, hash) in instances {
            let Some((name, _)) = self.entry(problem, n, file) else { continue };
            let this = file.map_or_else(|| format!("{problem}-{n}"), str::to_owned);
            let (identity, first) = named.entry(name).or_insert(((problem, n, hash), this.clone()));
            if *identity != (problem, n, hash) {
                return Err(Error::Mismatch(format!(
                    "the best known cost of {} fits both {first} and {this}, which differ; name each in full",
                    Quoted(name)
                )));
            }
        }
        Ok(())
    }

    /// A file goes by its path, its name or that without the extension; a size by its number, with
    /// or without the problem in front; a problem that has one instance by its own name.
    fn entry(&self, problem: &str, n: u64, file: Option<&str>) -> Option<(&String, &f64)> {
        let names = match file {
            Some(path) => {
                let name = file_name(path);
                let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
                vec![path.to_owned(), name.to_owned(), stem.to_owned()]
            }
            None => vec![format!("{problem}-{n}"), problem.to_owned(), n.to_string()],
        };
        names.iter().find_map(|name| self.0.get_key_value(&name.to_lowercase()))
    }
}
