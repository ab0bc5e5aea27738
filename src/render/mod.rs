//! Results as text, pictures and pages. Nothing here prints.

pub(crate) mod board;
pub(crate) mod html;
pub(crate) mod ioh;
mod player;
pub(crate) mod puzzle;
pub(crate) mod report;
pub(crate) mod short_names;
pub(crate) mod slug;
pub(crate) mod table;
pub(crate) mod variations;
pub(crate) mod wrapping;
