//! CSPLib's parameter files for problem 079 (completion) and problem 080 (blocked queens).

use super::tokens::{Place, Syntax, Token, Visited, scan};
use crate::files::Source;
use crate::machine::memory;
use crate::notation::{self, Grouped};
use crate::queens::{LARGEST_N, Queens, Square};
use crate::{Error, Result};

pub(super) fn recognises(head: &str) -> bool {
    let first_word = |line: &str| line.split_whitespace().next().unwrap_or_default().to_lowercase();
    head.lines().map(first_word).any(|word| ["letting", "language"].contains(&word.as_str()))
}

/// What the next token should be.
#[derive(Clone, Copy, PartialEq, Default)]
enum Expecting {
    /// Titles and the `language` line come before the first statement.
    #[default]
    FirstStatement,
    Statement,
    Name,
    Size,
    Squares(List),
    /// The rest of a list after a `;`, which only names its index range.
    ListEnd,
}

#[derive(Clone, Copy, PartialEq)]
enum List {
    Init,
    Blocks,
}

impl List {
    fn name_and_base(self) -> (&'static str, u32) {
        match self {
            Self::Init => ("init", 0),
            Self::Blocks => ("blocks", 1),
        }
    }
}

#[derive(Default)]
struct Parser {
    expecting: Expecting,
    n: Option<usize>,
    named: Vec<String>,
    pair: Vec<u32>,
    /// (list, [row, column], line). They are checked at the end, since `n` may come last.
    squares: Vec<(List, [u32; 2], u64)>,
    last_line: u64,
}

pub(super) fn read(mut source: Source) -> Result<Queens> {
    let mut parser = Parser::default();
    scan(&mut source, Syntax { comment: b'$', delimiter: None }, |token, place| {
        parser.take(token, place)
    })?;
    let at_end = |cause: &str| source.fault(parser.last_line.max(1), cause);
    let n = parser.n.ok_or_else(|| at_end("the file ends without 'letting n = ...'"))?;
    if parser.expecting != Expecting::Statement || parser.named.len() < 2 {
        return Err(at_end(
            "the file ends without a whole list of 'blocks' (from 1) or 'init' (from 0)",
        ));
    }
    let on_board = |&(list, [row, column], line): &(List, [u32; 2], u64)| {
        let (name, base) = list.name_and_base();
        let shifted = |index: u32| index.checked_sub(base).filter(|&index| (index as usize) < n);
        shifted(row).zip(shifted(column)).map(|(row, column)| Square { column, row }).ok_or_else(
            || {
                let last = n - 1 + base as usize;
                let cause = format!(
                    "[{row},{column}] is off the board: '{name}' counts from {base} to {last}"
                );
                Error::at(source.name(), line, cause)
            },
        )
    };
    let squares_of = |list| -> Result<Vec<Square>> {
        parser.squares.iter().filter(|square| square.0 == list).map(on_board).collect()
    };
    Queens::new(n)?.fix(squares_of(List::Init)?)?.block(squares_of(List::Blocks)?)
}

impl Parser {
    fn take(&mut self, token: Token, place: Place) -> Visited {
        if token == Token::LineEnd {
            return Ok(());
        }
        self.last_line = place.line;
        let is = |keyword: &str| matches!(token, Token::Word(word) | Token::Constructor(word) if word.eq_ignore_ascii_case(keyword));
        self.expecting = match (self.expecting, token) {
            (Expecting::FirstStatement | Expecting::Statement, _) if is("letting") => {
                Expecting::Name
            }
            (Expecting::FirstStatement, _) => Expecting::FirstStatement,
            (Expecting::Statement, _) => return Err(token.is_not("'letting'")),
            (Expecting::Name, Token::Word(name)) => self.begin(name)?,
            (Expecting::Name, _) => return Err(token.is_not("n, blocks or init")),
            (same, _) if place.depth == 0 && (token == Token::Label || is("be")) => same,
            (Expecting::Size, Token::Number(n)) if (1..=LARGEST_N).contains(&u64::from(n)) => {
                self.n = Some(n as usize);
                Expecting::Statement
            }
            (Expecting::Size, _) => {
                return Err(token.is_not(&format!("n from 1 to {}", Grouped(LARGEST_N))));
            }
            (_, Token::Close) if place.depth == 0 => Expecting::Statement,
            (Expecting::ListEnd, _) => Expecting::ListEnd,
            (Expecting::Squares(_), _) if place.depth == 1 && is("int") => Expecting::ListEnd,
            (Expecting::Squares(list), _) => {
                self.take_square(list, token, place)?;
                Expecting::Squares(list)
            }
        };
        Ok(())
    }

    fn begin(&mut self, name: &str) -> Result<Expecting, String> {
        let name = name.to_lowercase();
        let expecting = match name.as_str() {
            _ if self.named.contains(&name) => return Err(format!("'{name}' is given twice")),
            "n" => Expecting::Size,
            "init" => Expecting::Squares(List::Init),
            "blocks" => Expecting::Squares(List::Blocks),
            _ => return Err(notation::unknown("name", &name, &["n", "blocks", "init"])),
        };
        self.named.push(name);
        Ok(expecting)
    }

    fn take_square(&mut self, list: List, token: Token, place: Place) -> Visited {
        match (token, place.depth, &self.pair[..]) {
            (Token::Open, 0 | 1, _) => {}
            (Token::Number(index), 2, [] | [_]) => self.pair.push(index),
            (Token::Close, 1, &[row, column]) => {
                memory::push(&mut self.squares, (list, [row, column], place.line))?;
                self.pair.clear();
            }
            _ => {
                return Err(
                    token.is_not(&format!("[row,column], counted from {}", list.name_and_base().1))
                );
            }
        }
        Ok(())
    }
}
