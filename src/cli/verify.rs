//! `qsolve verify`.

use serde::Serialize;

use super::flags::{Style, Threads};
use super::input::{Place, inputs, read};
use super::problem::{Choice, Problem};
use super::{Exit, answers, print};
use crate::catalog::Catalog;
use crate::files::Source;
use crate::formats::{self, Placement, ReadBoard};
use crate::notation::{Counted, Quoted};
use crate::queens::naming::Naming;
use crate::queens::{Queens, Verdict, irregular};
use crate::render::table::paragraph;
use crate::{Error, Result};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  qsolve verify board.txt
  qsolve verify results/*.txt --json
  qsolve verify \"[0, 4, 7, 5, 2, 6, 1, 3]\"
  qsolve verify \"a8 b4 c1 d3 e6 f2 g7 h5\" --fix b4
  qsolve verify --problem qap --instance tai50a.dat tai50a.sln
  qsolve --n 1e6 -o - | qsolve verify -")]
// The board may follow these flags, so each takes one word.
#[command(mut_arg("fix", |flag| flag.num_args(1)), mut_arg("block", |flag| flag.num_args(1)))]
pub(super) struct Args {
    /// Files of one board or many, - for standard input, or the board itself: a list of rows,
    /// (row, column) pairs, chess squares or a grid
    #[arg(required = true)]
    board: Vec<String>,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    problem: Problem,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    style: Style,
}

#[derive(Serialize)]
struct Judgement<'a> {
    valid: bool,
    n: usize,
    cost: u64,
    conflicts: u64,
    violations: u64,
    faults: Vec<String>,
    /// Where the board stands, if there are several.
    #[serde(flatten)]
    place: Option<Place<'a>>,
}

/// Reads the one board that a search starts from.
pub(super) fn read_board(argument: &str, style: Style) -> Result<Vec<u32>> {
    match <[ReadBoard; 1]>::try_from(read(argument, style, formats::read_boards)?) {
        Ok([ReadBoard { placement: Placement::Rows(rows), .. }]) => Ok(rows),
        Ok(_) => Err(Error::invalid("a start needs exactly one queen in each column")),
        Err(boards) => Err(Error::invalid(format!("a start is one board, not {}", boards.len()))),
    }
}

/// Exits as the worst of the boards and files would.
pub(super) fn run(args: Args, catalog: &Catalog) -> Result<Exit> {
    args.threads.start()?;
    let inputs = inputs(&args.board);
    if let [_, _, ..] = inputs[..]
        && let Some(stray) =
            inputs.iter().find(|it| !Source::is_file(it) && !it.contains([' ', ',']))
        && args.problem.rules.are_given()
    {
        let advice = "here --fix and --block take their squares as one word, as in --fix \"b4 d5\"";
        return Err(Error::invalid(format!("{} is no file; {advice}", Quoted(stray))));
    }
    let entry = catalog.problem(args.choice.problem.as_deref())?;
    if entry.name != Queens::NAME {
        let instance = args.problem.instance(entry, None)?;
        return Ok(answers::verify(&inputs, &instance, args.choice.target, args.style));
    }
    if args.choice.target.is_some() {
        return Err(Error::invalid("a board of queens is valid or not, so it takes no --target"));
    }
    let (mut exit, mut problem) = (Exit::Done, None);
    for input in &inputs {
        let verified = verify_input(input, inputs.len() > 1, &mut problem, &args);
        exit = exit.max(verified.unwrap_or_else(Exit::report));
    }
    Ok(exit)
}

/// `problem` is that of the last board, so that an instance is read once.
fn verify_input(
    input: &str,
    has_others: bool,
    problem: &mut Option<Queens>,
    args: &Args,
) -> Result<Exit> {
    let boards = read(input, args.style, formats::read_boards)?;
    let mut exit = Exit::Done;
    for ReadBoard { line, placement, naming } in &boards {
        let queens = match problem.take().filter(|queens| queens.n() == placement.n()) {
            Some(queens) => queens,
            None => args.problem.queens(Some(placement.n()))?,
        };
        let file = if Source::is_file(input) { input } else { "-" };
        let place = (has_others || boards.len() > 1).then_some(Place { file, line: *line });
        // A program that reads the faults gets the same numbers whatever was typed.
        let naming = || match args.style.json {
            true => Naming::default(),
            false => args.problem.rules.naming(placement.n()).unwrap_or(*naming),
        };
        let judgement = Judgement { place, ..judge(problem.insert(queens), placement, naming)? };
        if args.style.json { print::json(&judgement) } else { print::line(judgement.words()) }?;
        exit = exit.max(if judgement.valid { Exit::Done } else { Exit::No });
    }
    Ok(exit)
}

fn judge(
    queens: &Queens,
    placement: &Placement,
    naming: impl Fn() -> Naming,
) -> Result<Judgement<'static>> {
    let (verdict, empty_columns) = match placement {
        Placement::Rows(rows) => (queens.verify(rows)?, Vec::new()),
        Placement::Squares { queens: squares, .. } => irregular::verify(queens, squares),
    };
    let Verdict { conflicts, violations, .. } = verdict;
    let naming = if verdict.is_valid() { Naming::default() } else { naming() };
    let empty_columns =
        empty_columns.iter().map(|&column| format!("{} has no queen", naming.column(column)));
    Ok(Judgement {
        valid: verdict.is_valid(),
        n: queens.n(),
        cost: conflicts + violations,
        conflicts,
        violations,
        faults: verdict
            .faults
            .iter()
            .map(|fault| fault.words(naming))
            .chain(empty_columns)
            .collect(),
        place: None,
    })
}

impl Judgement<'_> {
    fn words(&self) -> String {
        let place = self.place.as_ref().map(Place::prefix).unwrap_or_default();
        let queens = Counted(self.n as u64, "queen");
        if self.valid {
            return paragraph(&format!("{place}valid: {queens}, and none attacks another"));
        }
        let broken = match self.violations {
            0 => String::new(),
            count => format!(", {}", Counted(count, "broken constraint")),
        };
        let pairs = Counted(self.conflicts, "attacking pair");
        let mut lines =
            vec![paragraph(&format!("{place}not a solution: {queens}, {pairs}{broken}"))];
        lines.extend(self.faults.iter().map(|fault| paragraph(&format!("  {fault}"))));
        lines.join("\n")
    }
}
