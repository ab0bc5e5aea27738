//! Results as text, pictures and pages. Nothing here prints.

#[cfg(feature = "cli")]
pub(crate) mod board;
pub(crate) mod html;
#[cfg(feature = "cli")]
pub(crate) mod ioh;
#[cfg(feature = "cli")]
mod player;
#[cfg(feature = "cli")]
pub(crate) mod puzzle;
pub(crate) mod report;
pub(crate) mod short_names;
mod slug;
pub(crate) mod table;
#[cfg(feature = "cli")]
pub(crate) mod variations;
pub(crate) mod wrapping;
