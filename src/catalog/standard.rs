//! The strategies and problems that are built in.

use crate::local::{Solvable, strategies};
use crate::queens::Queens;
use crate::run::Declaration;

pub(super) fn strategies() -> Vec<Declaration> {
    let local = strategies::all::<Queens>().into_iter().map(|local| local.declaration);
    local.chain(Queens::methods().into_iter().map(|method| method.declaration)).collect()
}

#[cfg(feature = "experiment")]
pub(super) use self::problems::problems;

#[cfg(feature = "experiment")]
mod problems {
    use crate::catalog::instance::{Listing, Opened};
    use crate::catalog::{Input, ProblemEntry, StrategyList};
    use crate::formats::read_instance;
    use crate::local::strategies;
    use crate::problems::{AllInterval, Costas, MagicSquare, Qap};
    use crate::queens::Queens;

    /// Each problem, with the strategies `S` compiled for it.
    pub(in crate::catalog) fn problems<S: StrategyList>() -> Vec<ProblemEntry> {
        vec![
            queens().entry::<S>(),
            qap().entry::<S>(),
            costas().entry::<S>(),
            all_interval().entry::<S>(),
            magic_square().entry::<S>(),
        ]
    }

    // These are not generic, so that a user's program does not compile the built-in strategies again.

    fn qap() -> Listing<Qap> {
        Listing::of(&Qap::KIND)
    }

    fn costas() -> Listing<Costas> {
        Listing::of(&Costas::KIND)
    }

    fn all_interval() -> Listing<AllInterval> {
        Listing::of(&AllInterval::KIND)
    }

    fn magic_square() -> Listing<MagicSquare> {
        Listing::of(&MagicSquare::KIND)
    }

    fn queens() -> Listing<Queens> {
        let open = |input: Input| {
            let problem = match input {
                Input::Size(n) => Queens::new(n)?,
                Input::File(source) => read_instance(source)?,
            };
            Ok(Opened { n: problem.n(), fingerprint: problem.fingerprint(), problem })
        };
        Listing {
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
}
