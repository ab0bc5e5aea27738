//! Results as text, pictures and pages. Nothing here prints.

pub(crate) mod board;
pub(crate) mod html;
pub(crate) mod ioh;
pub(crate) mod puzzle;
pub(crate) mod report;
pub(crate) mod table;
