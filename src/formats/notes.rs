//! What a reader decided, where a text could be read in another way too.

use std::fmt::Display;

const MOST_NOTES: usize = 10;

#[derive(Debug, Default)]
pub(crate) struct Notes {
    sentences: Vec<String>,
    left_out: u64,
}

impl Notes {
    pub(crate) fn add(&mut self, sentence: impl Display) {
        let sentence = sentence.to_string();
        if self.sentences.contains(&sentence) {
            return;
        }
        if self.sentences.len() < MOST_NOTES {
            self.sentences.push(sentence);
        } else {
            self.left_out += 1;
        }
    }

    pub(crate) fn into_sentences(mut self) -> Vec<String> {
        if self.left_out > 0 {
            self.sentences.push(format!("there are {} more notes", self.left_out));
        }
        self.sentences
    }
}
