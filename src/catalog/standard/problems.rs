//! The problems that are built in.

use crate::catalog::entry::{Opened, TypedEntry};
use crate::catalog::{Input, ProblemEntry, StrategyList};
use crate::formats::read_instance;
use crate::local::strategies;
use crate::problems::{AllInterval, Costas, MagicSquare, Qap};
use crate::queens::Queens;

/// Each problem, with the strategies `S` compiled for it.
pub(in crate::catalog) fn problems<S: StrategyList>() -> Vec<ProblemEntry> {
    vec![
        queens().erase::<S>(),
        qap().erase::<S>(),
        costas().erase::<S>(),
        all_interval().erase::<S>(),
        magic_square().erase::<S>(),
    ]
}

// These are not generic, so that a user's program does not compile the built-in strategies again.

fn qap() -> TypedEntry<Qap> {
    TypedEntry::of(&Qap::KIND)
}

fn costas() -> TypedEntry<Costas> {
    TypedEntry::of(&Costas::KIND)
}

fn all_interval() -> TypedEntry<AllInterval> {
    TypedEntry::of(&AllInterval::KIND)
}

fn magic_square() -> TypedEntry<MagicSquare> {
    TypedEntry::of(&MagicSquare::KIND)
}

fn queens() -> TypedEntry<Queens> {
    let open = |input: Input| {
        let problem = match input {
            Input::Size(n) => Queens::new(n)?,
            Input::File(source) => read_instance(source)?,
        };
        Ok(Opened { n: problem.n(), fingerprint: problem.fingerprint(), problem })
    };
    TypedEntry {
        name: Queens::NAME,
        summary: "Places N queens on a chessboard so that none attacks another",
        takes_size: true,
        takes_file: true,
        strategy: Queens::STRATEGY,
        open: Box::new(open),
        show: None,
        format: None,
        built_in: strategies::all(),
    }
}
