//! The page that every replay shares: its layout, its buttons and its keys.

use serde::Serialize;

/// What one kind of replay puts into the page.
pub(super) struct Scene {
    pub style: &'static str,
    /// An element with the id `board`, and one with the id `details`.
    pub elements: &'static str,
    /// Reads the element `data`, and calls `startPlayer`.
    pub script: &'static str,
}

impl Scene {
    /// A self-contained page.
    pub(super) fn page(&self, data: &impl Serialize) -> serde_json::Result<String> {
        // Without a `<`, no text in the data can end the element that holds it.
        let data = serde_json::to_string(data)?.replace('<', "\\u003c");
        // The data goes in last, so that no text in it is taken for a slot.
        Ok(include_str!("page.html")
            .replace("/*STYLE*/", &[include_str!("player.css"), self.style].concat())
            .replace("<!--SCENE-->", self.elements)
            .replace("/*PLAYER*/", include_str!("player.js"))
            .replace("/*SCRIPT*/", self.script)
            .replace("/*DATA*/", &data))
    }
}
