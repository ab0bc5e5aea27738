//! Users' text, escaped for HTML and SVG.

/// Makes text safe as the content of an element or of a quoted attribute.
pub(crate) fn escape(text: &str) -> String {
    well_formed(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}

/// Puts U+FFFD for each character that XML forbids even as a reference, or that HTML does.
pub(crate) fn well_formed(text: &str) -> String {
    let is_forbidden = |character: char| match character {
        '\t' | '\n' | '\r' => false,
        '\u{fdd0}'..='\u{fdef}' => true,
        // The last two of each plane are not characters.
        _ => character.is_control() || u32::from(character) & 0xfffe == 0xfffe,
    };
    text.replace(is_forbidden, "\u{fffd}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escaped_text_holds_only_what_xml_allows() {
        let everything: String = ('\0'..=char::MAX).collect();
        let is_allowed = |character| {
            matches!(character, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..)
                && !"<>\"'".contains(character)
        };
        assert!(escape(&everything).chars().all(is_allowed));
        assert_eq!(escape("é♛\u{fffe}<\0😀"), "é♛\u{fffd}&lt;\u{fffd}😀");
    }
}
