//! `qsolve count --list`.

use std::io::{self, IsTerminal};
use std::path::Path;

use super::Args;
use crate::Result;
use crate::cli::destination::Destination;
use crate::cli::progress::Progress;
use crate::cli::saving::{check_text_name, note_not_saved, note_saved, wants_json};
use crate::cli::{Console, Exit};
use crate::files::extension;
use crate::notation::Counted;
use crate::queens::Queens;
use crate::queens::count::Listing;

pub(super) fn run(args: &Args, queens: &Queens, console: &Console) -> Result<Exit> {
    let listing = Listing::new(queens, args.fundamental)?;
    let path = args.output.as_deref().unwrap_or(Path::new("-"));
    check_text_name(path, &["json"], "a list is saved as .txt, .csv or .jsonl")?;
    let output = Destination::new(path)?;
    let spelling = Spelling::new(&output, console, queens.n());
    args.threads.start()?;
    let is_on_screen = output.is_stdout() && io::stdout().is_terminal();
    let progress = Progress::lines(console, ["listing".to_owned()]).hidden_if(is_on_screen);
    let budget = console.enforce(args.limit.stated());

    let (mut boards, mut stop) = (0, None);
    let written = output.write(console, |out| {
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
    let Some(stop) = stop else {
        written?;
        note_saved(output.path(), console);
        return Ok(Exit::Done);
    };
    let boards = Counted(boards, "board");
    console.warn(format_args!("stopped ({stop}) after {boards}, so the list is incomplete"));
    note_not_saved(&output, "whole list", console);
    Ok(stop.status().into())
}

/// How a board is written on one line.
struct Spelling {
    opening: String,
    separator: u8,
    closing: &'static str,
}

impl Spelling {
    fn new(output: &Destination, console: &Console, n: usize) -> Self {
        if wants_json(output, console) {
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
