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
#[cfg_attr(
    not(feature = "cli"),
    allow(dead_code, unused_imports, reason = "the library offers only text and the page")
)]
pub(crate) mod report;
pub(crate) mod table;
#[cfg(feature = "cli")]
pub(crate) mod variations;
