//! A report as text, Markdown, LaTeX, fields for programs, figures or a page.

mod fields;
mod figures;
mod findings;
mod format;
mod latex;
mod markdown;
mod names;
mod numbers;
mod page;
mod svg;
mod tables;
mod text;

pub(crate) use self::{
    figures::{MOST_DRAWN, all_figures},
    format::Format,
    text::brief_text,
};
