//! What to say of a wrong command line: the line that was meant, or else no guess.

mod correction;

use std::path::Path;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{CommandFactory, Parser};

use self::correction::{Correction, TAKE_STRAY_WORDS};
use super::{Cli, Exit, print};
use crate::catalog::Catalog;
use crate::{Error, aliases};

/// Prints the error, or the help that it stands for.
pub(super) fn explain(mut error: clap::Error, catalog: &Catalog) -> Exit {
    let is_stray_word = match error.kind() {
        ErrorKind::UnknownArgument | ErrorKind::InvalidSubcommand => true,
        // clap takes any word after a flag for a command, and then objects to the flag.
        ErrorKind::ArgumentConflict => error.get(ContextKind::InvalidSubcommand).is_some(),
        _ => false,
    };
    if !is_stray_word {
        guess_value(&mut error);
        return print_clap_error(&error);
    }
    let line = Line::corrected(catalog);
    if line.correction.faults.is_empty() {
        return print_clap_error(&error);
    }
    line.print()
}

/// clap wraps its help to fit the terminal, but not its errors.
fn print_clap_error(error: &clap::Error) -> Exit {
    if !error.use_stderr() || error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand {
        error.exit();
    }
    print::note(error.render().to_string().trim_end());
    Exit::Usage
}

/// Prints the error of a command that did parse, or else the line that was meant.
pub(super) fn report(error: Error, catalog: &Catalog) -> Exit {
    let may_be_stray = std::env::args_os()
        .nth(1)
        .is_some_and(|name| TAKE_STRAY_WORDS.iter().any(|it| name == *it));
    if may_be_stray && !error.is_refusal() {
        let line = Line::corrected(catalog);
        if !line.correction.faults.is_empty() && line.is_right() {
            return line.print();
        }
    }
    Exit::report(error)
}

struct Line {
    program: String,
    correction: Correction,
}

impl Line {
    fn corrected(catalog: &Catalog) -> Self {
        let mut typed = std::env::args_os().map(|word| word.to_string_lossy().into_owned());
        let path = typed.next().unwrap_or_default();
        let name = Path::new(&path).file_stem().and_then(|name| name.to_str());
        let mut root = Cli::command();
        root.build();
        let correction = Correction::of(typed.collect(), &root, catalog);
        Self { program: name.unwrap_or("qsolve").to_owned(), correction }
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        [&self.program].into_iter().chain(&self.correction.words).map(String::as_str)
    }

    fn is_right(&self) -> bool {
        let is_printable = self.words().all(|word| !word.contains(char::is_control));
        self.correction.is_whole && is_printable && Cli::try_parse_from(self.words()).is_ok()
    }

    fn print(&self) -> Exit {
        print::note(format_args!("error: {}", self.correction.faults.join("; ")));
        if self.is_right() {
            print::command("try", self.words());
        } else {
            let command = self.correction.command.as_deref().filter(|name| *name != "help");
            print::command("see", [&*self.program].into_iter().chain(command).chain(["--help"]));
        }
        Exit::Usage
    }
}

/// Replaces clap's guess at a flag's value, which may be a far one.
fn guess_value(error: &mut clap::Error) {
    error.remove(ContextKind::SuggestedValue);
    if let Some(ContextValue::String(typed)) = error.get(ContextKind::InvalidValue)
        && let Some(ContextValue::Strings(known)) = error.get(ContextKind::ValidValue)
        && let Some(guess) = aliases::nearest(typed, &Vec::from_iter(known.iter().map(|it| &**it)))
    {
        let guess = ContextValue::String(guess.to_owned());
        error.insert(ContextKind::SuggestedValue, guess);
    }
}
