//! The command line: the only code that prints.

mod batch;
mod console;
mod count;
mod destination;
mod exit;
mod figures;
mod flags;
mod input;
mod irace;
mod lineup;
mod manual;
mod merge;
mod precious;
mod problem;
mod problems;
mod progress;
mod puzzle;
mod report;
mod river;
mod saving;
mod seed;
mod solve;
mod space;
mod strategies;
mod usage;
mod variations;
mod verify;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::console::Console;
use self::exit::Exit;
use crate::machine::memory;
use crate::{Registry, Result};

#[derive(Parser)]
#[command(name = "qsolve", version, about, args_conflicts_with_subcommands = true)]
#[command(arg_required_else_help = true, max_term_width = 100, after_help = solve::EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    solve: solve::Args,
}

// Each command's own `Args` carries its examples, as `after_help`.
#[derive(Subcommand)]
enum Command {
    /// Check a board or another problem's answer, and name its first faults
    Verify(verify::Args),
    /// List every strategy, with its keys and their defaults
    Strategies(strategies::Args),
    /// List every problem, what it takes, and its default strategy
    Problems(problems::Args),
    /// Count or list all solutions
    Count(count::Args),
    /// Cover the board with the fewest non-attacking queens
    Dominate(variations::Dominate),
    /// Place the most non-attacking queens in a cube
    Cube(variations::Cube),
    /// Solve sliding-tile puzzles
    Puzzle(puzzle::Args),
    /// Ferry the wolf, the goat and the cabbage across the river
    River(river::Args),
    /// Run instances x strategies x seeds, and record every run
    Batch(batch::Args),
    /// Turn a batch's records into tables and plots
    Report(report::Args),
    /// Join the shards of a batch or of a count
    Merge(merge::Args),
    /// Run once as irace's target runner
    Irace(irace::Args),
    /// Print a script that completes qsolve's commands and flags
    Completions(manual::Completions),
    /// Print the man page
    Man(manual::Manual),
}

impl Registry {
    /// Runs the command that the process's arguments name: any of `qsolve`'s, with these strategies
    /// and problems. It takes charge of signals and of rayon's global pool, so call it first thing.
    pub fn main(&self) -> ExitCode {
        self.command(std::env::args_os().collect()).into()
    }

    /// As [`main`](Self::main), for these arguments, of which the first is the program's name. It
    /// gives the exit code.
    pub fn command(&self, arguments: Vec<OsString>) -> u8 {
        memory::spare_address_space();
        let mut console = Console::new();
        let exit = self.check().and_then(|()| match Cli::try_parse_from(arguments) {
            Ok(cli) => dispatch(cli, self, &mut console),
            Err(error) => Ok(usage::explain(error, self, &console)),
        });
        let exit = exit.unwrap_or_else(|error| console.report(error));
        console.finish(exit)
    }
}

fn dispatch(cli: Cli, registry: &Registry, console: &mut Console) -> Result<Exit> {
    match cli.command {
        None => solve::run(cli.solve, registry, console),
        Some(Command::Verify(args)) => verify::run(args, registry, console),
        Some(Command::Strategies(args)) => strategies::run(args, registry, console),
        Some(Command::Problems(args)) => problems::run(args, registry, console),
        Some(Command::Completions(args)) => manual::completions(args, Cli::command(), console),
        Some(Command::Man(_)) => manual::man(Cli::command(), console),
        Some(Command::Count(args)) => count::run(args, console),
        Some(Command::Dominate(args)) => variations::dominate(args, console),
        Some(Command::Cube(args)) => variations::cube(args, console),
        Some(Command::Puzzle(args)) => puzzle::run(args, console),
        Some(Command::River(args)) => river::run(args, console),
        Some(Command::Batch(args)) => batch::run(args, registry, console),
        Some(Command::Report(args)) => report::run(args, console),
        Some(Command::Merge(args)) => merge::run(args, console),
        Some(Command::Irace(args)) => irace::run(args, registry, console),
    }
}
