//! A report as text, Markdown, fields for programs, figures or a page.

mod fields;
mod figures;
mod findings;
mod markdown;
mod names;
mod numbers;
mod page;
mod statistic;
mod svg;
mod tables;
mod text;

pub(crate) use self::{
    fields::{write_csv, write_json},
    figures::{MOST_DRAWN, all_figures, main_figure},
    markdown::markdown,
    text::brief_text,
};
