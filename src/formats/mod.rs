//! Readers and writers of users' files.
//!
//! A reader accounts for every line: each is part of a board, or prose. A line that could be data
//! and is not used gets an error or a note.

#[cfg(feature = "cli")]
mod best_known;
mod lines;
mod queens;
#[cfg(feature = "cli")]
mod tiles;
mod tokens;

use std::fmt::Display;

#[cfg(feature = "cli")]
pub(crate) use best_known::read_best_known;
pub(crate) use queens::read_instance;
#[cfg(feature = "cli")]
pub(crate) use queens::{
    Placement, ReadBoard, has_chess_squares, read_boards, read_squares, write as write_board,
};
#[cfg(feature = "cli")]
pub(crate) use tiles::{Puzzles, read_puzzles};

const MOST_NOTES: usize = 10;

/// What a reader decided, where a text could be read in another way too.
#[derive(Debug, Default)]
pub(crate) struct Notes {
    sentences: Vec<String>,
    left_out: u64,
}

impl Notes {
    fn add(&mut self, sentence: impl Display) {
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
