//! A report as text, Markdown, fields for programs, figures or a page.

#[cfg(feature = "cli")]
mod fields;
mod figures;
mod findings;
#[cfg(feature = "cli")]
mod markdown;
mod names;
mod numbers;
mod page;
mod statistic;
mod svg;
mod tables;
mod text;

#[cfg(feature = "cli")]
pub(crate) use self::{
    fields::{write_csv, write_json},
    figures::{MOST_DRAWN, all_figures, main_figure},
    markdown::markdown,
    text::brief_text,
};
