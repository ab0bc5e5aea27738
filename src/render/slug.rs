//! A user's text as part of a file's name.

const MOST_LETTERS: usize = 40;

/// Lower-case words with hyphens between them, which every file system takes. Two texts may give
/// the same slug.
pub(crate) fn slug(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let slug: String = words.collect::<Vec<_>>().join("-").chars().take(MOST_LETTERS).collect();
    if slug.is_empty() { "x".to_owned() } else { slug.to_ascii_lowercase() }
}
