//! The forms in which a report is written.

use std::io::{self, Write};

use super::{fields, figures, latex, markdown};
use crate::experiment::report::Report;
use crate::{Error, Result, notation};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Txt,
    Md,
    Tex,
    Csv,
    Json,
    Html,
    Svg,
}

impl Format {
    pub(crate) const NAMED: [(&str, Self); 12] = [
        ("txt", Self::Txt),
        ("md", Self::Md),
        ("tex", Self::Tex),
        ("csv", Self::Csv),
        ("json", Self::Json),
        ("html", Self::Html),
        ("svg", Self::Svg),
        ("text", Self::Txt),
        ("markdown", Self::Md),
        ("latex", Self::Tex),
        ("jsonl", Self::Json),
        ("htm", Self::Html),
    ];

    pub(crate) fn named(name: &str) -> Result<Self> {
        Ok(notation::by_name("format", name, &Self::NAMED, |it| it.0)?.1)
    }

    pub(crate) fn write(self, report: &Report, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Txt => writeln!(out, "{report}"),
            Self::Md => writeln!(out, "{}", markdown::markdown(report)),
            Self::Tex => write!(out, "{}", latex::latex(report)),
            Self::Csv => fields::write_csv(report, out),
            Self::Json => fields::write_json(report, out),
            Self::Html => write!(out, "{}", report.html()),
            Self::Svg => write!(out, "{}", figures::main_figure(report)),
        }
    }
}

impl Report {
    /// The report as `txt`, `md`, `tex`, `csv`, `json`, `html` or `svg`.
    pub fn formatted(&self, format: &str) -> Result<String> {
        let mut bytes = Vec::new();
        let written = Format::named(format)?.write(self, &mut bytes);
        written.map_err(|cause| Error::writing("the report", cause))?;
        Ok(String::from_utf8(bytes).expect("every format is text"))
    }
}
