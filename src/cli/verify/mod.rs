//! `qsolve verify`.

mod boards;
mod orderings;

use serde::Serialize;

use self::boards::Boards;
use self::orderings::Orderings;
use super::flags::{Style, Threads};
use super::input::inputs;
use super::problem::{Choice, Problem};
use super::{Console, Exit};
use crate::catalog::Catalog;
use crate::files::Source;
use crate::notation::Quoted;
use crate::queens::Queens;
use crate::render::wrapping::paragraph;
use crate::{Error, Result};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  qsolve verify board.txt
  qsolve verify results/*.txt --json
  qsolve verify \"[0, 4, 7, 5, 2, 6, 1, 3]\"
  qsolve verify \"a8 b4 c1 d3 e6 f2 g7 h5\" --fix b4
  qsolve verify --problem costas \"0 1 3 2\"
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

/// Reads and checks the answers to one kind of problem.
trait Verifier {
    type Answer;
    /// The fields of JSON that belong to this kind.
    type Details: Serialize;

    fn read(&self, input: &str) -> Result<Vec<Self::Answer>>;

    fn verify(&mut self, answer: Self::Answer) -> Result<Verdict<Self::Details>>;

    /// The verdict in one sentence, without its faults.
    fn headline(verdict: &Verdict<Self::Details>) -> String;
}

#[derive(Serialize)]
struct Verdict<F> {
    /// The line on which the answer begins.
    #[serde(skip)]
    line: u64,
    valid: bool,
    #[serde(flatten)]
    details: F,
    faults: Vec<String>,
}

/// Where one of several answers begins. A text that is no file is called `-`.
#[derive(Serialize)]
struct Location<'a> {
    file: &'a str,
    line: u64,
}

#[derive(Serialize)]
struct Json<'a, F> {
    #[serde(flatten)]
    verdict: &'a Verdict<F>,
    #[serde(flatten)]
    location: Option<Location<'a>>,
}

pub(super) fn run(args: Args, catalog: &Catalog, console: &mut Console) -> Result<Exit> {
    let console = console.styled(args.style);
    args.threads.start()?;
    let inputs = inputs(&args.board);
    if let [_, _, ..] = inputs[..]
        && let Some(stray) =
            inputs.iter().find(|it| !Source::looks_like_path(it) && !it.contains([' ', ',']))
        && args.problem.rules.are_given()
    {
        let advice = "here --fix and --block take their squares as one word, as in --fix \"b4 d5\"";
        return Err(Error::setting(format!("{} is no file; {advice}", Quoted(stray))));
    }
    let entry = catalog.problem(args.choice.problem.as_deref())?;
    if entry.name != Queens::NAME {
        return Ok(verify_all(Orderings::new(&args, entry, console)?, &inputs, console));
    }
    if args.choice.target.is_some() {
        return Err(Error::setting("a board of queens is valid or not, so it takes no --target"));
    }
    Ok(verify_all(Boards::new(&args, console), &inputs, console))
}

/// Exits as the worst of the answers and files would.
fn verify_all<V: Verifier>(mut verifier: V, inputs: &[String], console: &Console) -> Exit {
    let mut verify_input = |input: &str| {
        let answers = verifier.read(input)?;
        let file = if Source::looks_like_path(input) { input } else { "-" };
        let are_several = inputs.len() > 1 || answers.len() > 1;
        let mut exit = Exit::Done;
        for answer in answers {
            let verdict = verifier.verify(answer)?;
            let location = are_several.then_some(Location { file, line: verdict.line });
            if console.style.json {
                console.json(&Json { verdict: &verdict, location })?;
            } else {
                console.line(words(location, &V::headline(&verdict), &verdict.faults))?;
            }
            exit = exit.max(if verdict.valid { Exit::Done } else { Exit::No });
        }
        Ok(exit)
    };
    let exits = inputs
        .iter()
        .map(|input| verify_input(input).unwrap_or_else(|error| console.report(error)));
    exits.fold(Exit::Done, Exit::max)
}

fn words(location: Option<Location>, headline: &str, faults: &[String]) -> String {
    let mut lines = vec![paragraph(&match location {
        None => headline.to_owned(),
        Some(Location { file: "-", line }) => format!("line {line}: {headline}"),
        Some(Location { file, line }) => format!("{file}, line {line}: {headline}"),
    })];
    lines.extend(faults.iter().map(|fault| paragraph(&format!("  {fault}"))));
    lines.join("\n")
}
