//! CSPLib's parameter files: problem 079 (completion, excluded diagonals) and 080 (blocked queens).

use crate::Result;
use crate::files::Source;
use crate::formats::table::cell;
use crate::formats::table::lines::Lines;
use crate::formats::table::tokens::{Kind, Token, tokens};
use crate::formats::table::{Dialect, NEVER_CLOSED};
use crate::formats::{at, is_not};
use crate::machine::memory;
use crate::notation::{self, Grouped};
use crate::queens::{Diagonal, LARGEST_N, Queens, Square};

const NAMES: [&str; 5] = ["n", "numdiags", "init", "blocks", "diags"];
const LIST_NAMES: &[&str] = NAMES.split_at(2).1;

/// Whether some line begins a statement. Its first word alone could begin the title of a grid.
pub(super) fn recognises(head: &str) -> bool {
    head.lines().any(|line| match &tokens(line, &Dialect::NUMBERS)[..] {
        [first, name, ..] if first.is_one_of(&["language"]) => name.is_one_of(&["essence"]),
        [first, rest @ ..] if first.is_one_of(&["letting"]) => {
            rest.first().is_none_or(|name| name.is_one_of(&NAMES))
                || rest.get(1).is_some_and(|sign| sign.is_one_of(&["=", "be"]))
        }
        [name, sign, value @ ..] if sign.text == "=" => {
            let opens_list = value.first().is_none_or(|first| first.kind == Kind::Open);
            name.is_one_of(&["numdiags"]) || name.is_one_of(LIST_NAMES) && opens_list
        }
        _ => false,
    })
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
    DiagonalCount,
    Pairs(List),
    /// The rest of a list after a `;`, which only names its index range.
    ListEnd,
}

#[derive(Clone, Copy, PartialEq)]
enum List {
    Init,
    Blocks,
    Diagonals,
}

impl List {
    fn item(self) -> &'static str {
        match self {
            Self::Init => "[row,column], counted from 0",
            Self::Blocks => "[row,column], counted from 1",
            Self::Diagonals => "[diagonal,0] for a difference or [diagonal,1] for a sum",
        }
    }
}

/// An item of a list. It is checked at the end, since `n` may come last.
struct Pair {
    list: List,
    numbers: [u32; 2],
    line: u64,
}

impl Pair {
    fn square(&self, n: usize) -> Result<Square> {
        let (name, base) = if self.list == List::Init { ("init", 0) } else { ("blocks", 1) };
        let ([row, column], last) = (self.numbers, n as u32 - 1 + base);
        if row.min(column) < base || row.max(column) > last {
            let range = format!("'{name}' counts from {base} to {last}");
            return Err(at(self.line, format!("[{row},{column}] is off the board: {range}")));
        }
        Ok(Square { column: column - base, row: row - base })
    }

    fn diagonal(&self, n: usize) -> Result<Diagonal> {
        let ([number, kind], last) = (self.numbers, 2 * n - 2);
        match kind {
            0 if number as usize <= last => Ok(Diagonal::Difference(number.into())),
            1 if number as usize <= last => Ok(Diagonal::Sum(number.into())),
            _ => {
                let range = format!("they count from 0 to {last}, and their kind is 0 or 1");
                Err(at(self.line, format!("[{number},{kind}] is no diagonal: {range}")))
            }
        }
    }
}

#[derive(Default)]
struct Parser {
    expecting: Expecting,
    depth: usize,
    n: Option<usize>,
    diagonal_count: Option<usize>,
    named: Vec<String>,
    numbers: Vec<u32>,
    pairs: Vec<Pair>,
    /// Of the last token, and of the bracket that opened the last list.
    line: u64,
    opened_on: u64,
}

pub(super) fn read(source: Source) -> Result<Queens> {
    let (mut lines, mut parser, mut is_comment) = (Lines::new(source)?, Parser::default(), false);
    while let Some(piece) = lines.next_piece()? {
        if !is_comment
            && let (Expecting::Pairs(list), 1) = (parser.expecting, parser.depth)
            && let Some(numbers) = lone_pair(&piece.text)
        {
            memory::push(&mut parser.pairs, Pair { list, numbers, line: piece.line })?;
            continue;
        }
        let comment = memchr::memchr3(b'$', b'#', b'%', piece.text.as_bytes());
        let text = &piece.text[..comment.unwrap_or(piece.text.len())];
        let tokens = if is_comment { Vec::new() } else { tokens(text, &Dialect::NUMBERS) };
        // Files of excluded diagonals have no `letting`. A title may well begin with `N = 8`.
        if parser.expecting == Expecting::FirstStatement
            && let [name, sign, ..] = tokens[..]
            && (NAMES.contains(&name.text) && sign.text == "=")
        {
            parser.expecting = Expecting::Statement;
        }
        for token in tokens.iter().filter(|token| token.kind != Kind::Delimiter) {
            parser.line = piece.line;
            if let Some(pair) = parser.take(token).map_err(|cause| at(piece.line, cause))? {
                memory::push(&mut parser.pairs, pair)?;
            }
        }
        is_comment = !piece.ends_line && (is_comment || comment.is_some());
    }
    parser.finish()
}

/// A line such as `[3,5],`. A large file is little else, and this is quicker than its tokens.
fn lone_pair(line: &str) -> Option<[u32; 2]> {
    let pair = line.trim_ascii().strip_prefix('[')?.strip_suffix("],")?;
    let comma = pair.bytes().position(|byte| byte == b',')?;
    Some([cell::of_digits(&pair[..comma])?, cell::of_digits(&pair[comma + 1..])?])
}

impl Parser {
    /// Gives the pair that the token completes, if any.
    fn take(&mut self, token: &Token) -> Result<Option<Pair>, String> {
        use Expecting::{DiagonalCount, FirstStatement, ListEnd, Name, Pairs, Size, Statement};
        self.expecting = match (self.expecting, token.kind) {
            (FirstStatement | Statement, _) if token.is_one_of(&["letting"]) => Name,
            (FirstStatement, _) => FirstStatement,
            (Statement, _) if !token.is_one_of(&NAMES) => {
                return Err(is_not(token.text, "'letting'"));
            }
            (Statement | Name, _) => self.begin(token.text)?,
            (same, kind)
                if self.depth == 0 && (kind == Kind::Label || token.is_one_of(&["be"])) =>
            {
                same
            }
            (Size, _) if let Some(n @ 1..) = token.whole() => {
                self.n = Some(n as usize);
                Statement
            }
            (Size, _) => {
                return Err(is_not(token.text, &format!("n from 1 to {}", Grouped(LARGEST_N))));
            }
            (DiagonalCount, _) => {
                let count =
                    token.whole().ok_or_else(|| is_not(token.text, "a number of diagonals"))?;
                self.diagonal_count = Some(count as usize);
                Statement
            }
            (_, Kind::Close) if self.depth == 1 => {
                self.depth = 0;
                Statement
            }
            (ListEnd, kind) => {
                self.depth =
                    self.depth + usize::from(kind == Kind::Open) - usize::from(kind == Kind::Close);
                ListEnd
            }
            (Pairs(_), _) if self.depth == 1 && token.is_one_of(&["int"]) => ListEnd,
            (Pairs(list), _) => return self.take_in_list(list, token),
        };
        Ok(None)
    }

    fn begin(&mut self, name: &str) -> Result<Expecting, String> {
        let name = name.to_lowercase();
        let expecting = match name.as_str() {
            _ if self.named.contains(&name) => return Err(format!("'{name}' is given twice")),
            "n" => Expecting::Size,
            "numdiags" => Expecting::DiagonalCount,
            "init" => Expecting::Pairs(List::Init),
            "blocks" => Expecting::Pairs(List::Blocks),
            "diags" => Expecting::Pairs(List::Diagonals),
            _ => return Err(notation::unknown("name", &name, &NAMES)),
        };
        self.named.push(name);
        Ok(expecting)
    }

    fn take_in_list(&mut self, list: List, token: &Token) -> Result<Option<Pair>, String> {
        match (token.kind, self.depth, &self.numbers[..]) {
            (Kind::Open, 0, _) => (self.depth, self.opened_on) = (1, self.line),
            (Kind::Open, 1, _) => self.depth = 2,
            (_, 2, [] | [_]) if let Some(number) = token.whole() => self.numbers.push(number),
            (Kind::Close, 2, &[first, second]) => {
                self.numbers.clear();
                self.depth = 1;
                return Ok(Some(Pair { list, numbers: [first, second], line: self.line }));
            }
            _ => return Err(is_not(token.text, list.item())),
        }
        Ok(None)
    }

    fn finish(self) -> Result<Queens> {
        if self.depth > 0 {
            return Err(at(self.opened_on, NEVER_CLOSED));
        }
        let at_end = |cause: &str| at(self.line.max(1), cause);
        let n = self.n.ok_or_else(|| at_end("the file ends without 'letting n = ...'"))?;
        let has_list = self.named.iter().any(|name| LIST_NAMES.contains(&name.as_str()));
        if self.expecting != Expecting::Statement || !has_list {
            let cause = "the file ends without a whole list of 'blocks', 'init' or 'diags'";
            return Err(at_end(cause));
        }
        let pairs = |list| self.pairs.iter().filter(move |pair| pair.list == list);
        let squares = |list| pairs(list).map(|it| it.square(n)).collect::<Result<Vec<_>, _>>();
        let diagonals: Vec<_> =
            pairs(List::Diagonals).map(|pair| pair.diagonal(n)).collect::<Result<_, _>>()?;
        let count = self.diagonal_count.unwrap_or(diagonals.len());
        let excluded = diagonals.get(..count).ok_or_else(|| {
            at_end(&format!("'numdiags' is {count}, but 'diags' holds {}", diagonals.len()))
        })?;
        let queens = Queens::new(n)?.fix(squares(List::Init)?)?.block(squares(List::Blocks)?)?;
        Ok(queens.exclude(excluded.iter().copied()))
    }
}
