//! The formats in which an answer is saved, and which of them suit an instance.

use crate::catalog::Instance;
use crate::notation::{self, Grouped, Quoted};
use crate::queens::Queens;
use crate::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Txt,
    Csv,
    Json,
    Npy,
    Svg,
    Png,
    Html,
    /// The problem's own, such as `.sln`.
    Own,
}

const LISTS: [(&str, Format); 4] =
    [("txt", Format::Txt), ("csv", Format::Csv), ("json", Format::Json), ("npy", Format::Npy)];
/// These show queens alone.
const PICTURES: [(&str, Format); 3] =
    [("svg", Format::Svg), ("png", Format::Png), ("html", Format::Html)];

impl Format {
    /// It is an error if the instance cannot be saved so.
    pub(super) fn named(name: &str, instance: &Instance) -> Result<Self> {
        if instance.extension() == Some(name) {
            return Ok(Self::Own);
        }
        let name = if name == "htm" { "html" } else { name };
        let is_queens = instance.get::<Queens>().is_some();
        let built_in = [&LISTS[..], if is_queens { &PICTURES } else { &[] }].concat();
        let Some(&(_, format)) = built_in.iter().find(|(known, _)| *known == name) else {
            let names: Vec<_> =
                built_in.iter().map(|&(name, _)| name).chain(instance.extension()).collect();
            let cause = if is_queens {
                notation::unknown("format", name, &names)
            } else {
                let (problem, names) = (instance.problem, names.join(", "));
                format!("{problem} is saved as {names}, not {}", Quoted(name))
            };
            return Err(Error::setting(format!("{cause}. --format overrides a file's extension")));
        };
        if instance.n > format.largest_n() {
            let limit = Grouped(format.largest_n() as u64);
            let cause = format!("{name} shows boards up to N = {limit}; png shows any");
            return Err(Error::setting(cause));
        }
        Ok(format)
    }

    /// The largest board that still shows its squares in this format.
    fn largest_n(self) -> usize {
        match self {
            Self::Svg => 2000,
            Self::Html => 200,
            _ => usize::MAX,
        }
    }
}
