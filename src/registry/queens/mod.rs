//! Queens as the registry holds them.

mod presenter;
mod verifier;

use std::sync::Arc;

use self::verifier::BoardVerifier;
use super::opener::{Verifier, only};
use super::{Opened, Opener, ProblemInfo, Statement};
use crate::files::Source;
use crate::formats::{self, Notes, Placement, ReadBoard, read_instance, read_squares};
use crate::queens::Queens;
use crate::queens::naming::Naming;
use crate::run::hash_text;
use crate::{Error, Instance, Result};

pub(super) struct Boards;

/// A board as a user has stated it.
pub(crate) struct StatedBoard {
    pub queens: Arc<Queens>,
    /// How the user named squares, if as in chess.
    naming: Option<Naming>,
}

impl StatedBoard {
    /// `implied_n` is the size of a board that came with the statement.
    pub(crate) fn new(statement: &Statement, implied_n: Option<usize>) -> Result<Self> {
        let mut queens = match (statement.source()?, statement.n.or(implied_n)) {
            (Some(source), _) => read_instance(source)?,
            (None, Some(n)) => Queens::new(n)?,
            (None, None) => {
                return Err(Error::setting("say which board: --n N, or --instance FILE"));
            }
        };
        let (n, mut naming) = (queens.n(), None);
        statement.check_size(n, implied_n)?;
        let mut squares = |text: &str| -> Result<_> {
            let read = read_squares(Source::argument(text)?, n)?;
            naming = naming.or(read.has_chess_names.then_some(Naming::Chess { n }));
            Ok(read.squares)
        };
        for text in &statement.fix {
            queens = queens.fix(squares(text)?)?;
        }
        for text in &statement.block {
            queens = queens.block(squares(text)?)?;
        }
        let queens = if statement.toroidal { queens.toroidal() } else { queens };
        Ok(Self { queens: Arc::new(queens), naming })
    }

    fn opened(self, statement: &Statement) -> Opened {
        let fingerprint = self.queens.fingerprint();
        let mut identity = self.queens.identity_from(fingerprint);
        if let Some(file) = statement.file_name() {
            let hash = hash_text('i', fingerprint);
            // With other rules the same file is another instance, which needs another name.
            let name = if statement.has_rules() { format!("{file} as {hash}") } else { file };
            (identity.instance, identity.instance_hash) = (Some(name), Some(hash));
        }
        let instance = Instance::compiled(identity, Arc::clone(&self.queens));
        Opened { instance, presenter: Arc::new(self), fingerprint }
    }
}

impl Opener for Boards {
    fn info(&self) -> ProblemInfo {
        ProblemInfo {
            name: Queens::NAME,
            summary: "Places N queens on a chessboard so that none attacks another",
            takes_size: true,
            takes_file: true,
            strategy: Queens::STRATEGY,
        }
    }

    fn open(&self, statement: &Statement) -> Result<Opened> {
        Ok(StatedBoard::new(statement, None)?.opened(statement))
    }

    fn open_with_start(
        &self,
        statement: &Statement,
        start: Source,
        notes: &mut Notes,
    ) -> Result<(Opened, Vec<u32>)> {
        let board = only(formats::read_boards(start, statement.n, notes)?, "board")?;
        let stated = StatedBoard::new(statement, Some(board.placement.n()))?;
        stated.check_orientation(&board)?;
        let ReadBoard { placement: Placement::Rows(rows), .. } = board else {
            let cause = "a start needs exactly one queen in each column";
            return Err(Error::Malformed(cause.to_owned()));
        };
        Ok((stated.opened(statement), rows))
    }

    fn verifier<'a>(
        &'a self,
        statement: &'a Statement,
        target: Option<f64>,
        is_for_program: bool,
    ) -> Result<Box<dyn Verifier + 'a>> {
        if target.is_some() {
            return Err(Error::setting(
                "a board of queens is valid or not, so it takes no --target",
            ));
        }
        Ok(Box::new(BoardVerifier { statement, is_for_program, latest: None }))
    }
}
