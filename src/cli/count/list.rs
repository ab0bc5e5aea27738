//! `qsolve count --list`.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::time::Duration;

use super::Args;
use crate::cli::flags::Style;
use crate::cli::progress::Progress;
use crate::cli::saving::{note_not_saved, note_saved, text_file, wants_json};
use crate::cli::{Exit, print};
use crate::files::{Destination, extension};
use crate::machine::stream::{self, Output};
use crate::notation::Counted;
use crate::queens::Queens;
use crate::queens::count::Listing;
use crate::{Result, Stop};

pub(super) fn run(args: &Args, queens: &Queens) -> Result<Exit> {
    let listing = Listing::new(queens, args.fundamental)?;
    let path = args.output.as_deref().unwrap_or(Path::new("-"));
    let output = text_file(path, &["json"], "a list is saved as .txt, .csv or .jsonl")?;
    let spelling = Spelling::new(&output, args.style, queens.n());
    args.threads.start()?;
    let is_on_screen = output.is_stdout() && io::stdout().is_terminal();
    let progress = Progress::lines(args.style.quiet_if(is_on_screen), ["listing".to_owned()]);
    let budget = args.limit.budget();

    let (mut boards, mut stop) = (0, None);
    let written = output.write_as(Output::Running, |out| {
        let mut text = Vec::new();
        stop = listing.run(&budget, |batch| {
            progress.say(0, || Counted(boards, "board").to_string());
            text.clear();
            batch.iter().for_each(|rows| spelling.spell(rows, &mut text));
            out.write_all(&text)?;
            boards += batch.len() as u64;
            out.flush()
        })?;
        // Failing the write keeps a part of the list from becoming the file.
        if stop.is_some() { Err(io::ErrorKind::Interrupted.into()) } else { Ok(()) }
    });
    drop(progress);
    if stream::has_given_up() {
        // It waited for its reader until a signal came or the time was up.
        stop = Some(budget.check(Duration::MAX).err().unwrap_or(Stop::Interrupted));
    }
    let Some(stop) = stop else {
        written?;
        note_saved(output.path(), args.style);
        return Ok(Exit::Done);
    };
    let about = if stream::has_given_up() { "at least " } else { "" };
    let boards = Counted(boards, "board");
    print::note(format_args!("stopped ({stop}) after {about}{boards}, so the list is incomplete"));
    note_not_saved(&output, "whole list", args.style);
    Ok(stop.status().into())
}

/// How a board is written on one line.
struct Spelling {
    opening: String,
    separator: u8,
    closing: &'static str,
}

impl Spelling {
    fn new(output: &Destination, style: Style, n: usize) -> Self {
        if wants_json(output, style) {
            return Self {
                opening: format!("{{\"n\":{n},\"board\":["),
                separator: b',',
                closing: "]}\n",
            };
        }
        let separator = if extension(output.path()) == "csv" { b',' } else { b' ' };
        Self { opening: String::new(), separator, closing: "\n" }
    }

    fn spell(&self, rows: &[u8], text: &mut Vec<u8>) {
        text.extend(self.opening.as_bytes());
        for &row in rows {
            if row >= 10 {
                text.push(b'0' + row / 10);
            }
            text.extend([b'0' + row % 10, self.separator]);
        }
        text.pop();
        text.extend(self.closing.as_bytes());
    }
}
