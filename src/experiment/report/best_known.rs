//! The best costs that anyone knows, which gaps are measured from.

use std::collections::HashMap;

use crate::experiment::records::InstanceId;

/// Costs by name, in lower case.
#[derive(Default)]
pub(crate) struct BestKnown(pub HashMap<String, f64>);

impl BestKnown {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A file goes by its path, its name or that without the extension; a size by its number, with
    /// or without the problem in front.
    pub(super) fn of(&self, instance: &InstanceId) -> Option<f64> {
        let InstanceId { problem, n, file } = instance;
        let names = match file.as_ref().zip(instance.file_name()) {
            Some((path, name)) => {
                let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
                vec![path.clone(), name.to_owned(), stem.to_owned()]
            }
            None => vec![format!("{problem}-{n}"), n.to_string()],
        };
        names.iter().find_map(|name| self.0.get(&name.to_lowercase()).copied())
    }
}
