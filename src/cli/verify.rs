//! `qsolve verify`.

use serde::{Serialize, Serializer};
use serde_json::Value;

use super::flags::{Style, Threads};
use super::problem::{Choice, Problem};
use super::{Console, Exit, input};
use crate::files::Source;
use crate::notation::Quoted;
use crate::registry::{Verdict, Verifier};
use crate::render::wrapping::paragraph;
use crate::{Error, Registry, Result};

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

/// Where one of several answers begins: its file, or `-` for a text that is no file, and its line.
type Location<'a> = Option<(&'a str, u64)>;

pub(super) fn run(args: Args, registry: &Registry, console: &mut Console) -> Result<Exit> {
    let console = console.styled(args.style);
    args.threads.start()?;
    let (inputs, statement) = (input::inputs(&args.board), args.problem.statement());
    if let [_, _, ..] = inputs[..]
        && let Some(stray) =
            inputs.iter().find(|it| !Source::looks_like_path(it) && !it.contains([' ', ',']))
        && statement.has_rules()
    {
        let advice = "here --fix and --block take their squares as one word, as in --fix \"b4 d5\"";
        return Err(Error::Setting(format!("{} is no file; {advice}", Quoted(stray))));
    }
    let problem = registry.opener(args.choice.problem.as_deref())?;
    let mut verifier = problem.verifier(&statement, args.choice.target, args.style.json)?;
    // It exits as the worst of the answers and files would.
    let mut exit = Exit::Done;
    for input in &inputs {
        let verified = verify(&mut *verifier, input, inputs.len() > 1, console);
        exit = exit.max(verified.unwrap_or_else(|error| console.report(error)));
    }
    Ok(exit)
}

fn verify(
    verifier: &mut dyn Verifier,
    input: &str,
    has_others: bool,
    console: &Console,
) -> Result<Exit> {
    let verdicts = input::read(input, console, |source, notes| verifier.verify(source, notes))?;
    let file = if Source::looks_like_path(input) { input } else { "-" };
    let (are_several, mut exit) = (has_others || verdicts.len() > 1, Exit::Done);
    for verdict in verdicts {
        let verdict = verdict?;
        let location = are_several.then_some((file, verdict.line));
        exit = exit.max(if verdict.is_valid { Exit::Done } else { Exit::No });
        if console.style.json {
            console.json(&Json::of(verdict, location))?;
        } else {
            console.line(words(&verdict, location))?;
        }
    }
    Ok(exit)
}

/// Names and values, in order.
struct Json(Vec<(&'static str, Value)>);

impl Json {
    fn of(verdict: Verdict, location: Location) -> Self {
        let mut fields = vec![("valid", verdict.is_valid.into())];
        fields.extend(verdict.details);
        fields.push(("faults", verdict.faults.into()));
        if let Some((file, line)) = location {
            fields.extend([("file", file.into()), ("line", line.into())]);
        }
        Self(fields)
    }
}

impl Serialize for Json {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

fn words(Verdict { headline, faults, .. }: &Verdict, location: Location) -> String {
    let mut lines = vec![paragraph(&match location {
        None => headline.to_owned(),
        Some(("-", line)) => format!("line {line}: {headline}"),
        Some((file, line)) => format!("{file}, line {line}: {headline}"),
    })];
    lines.extend(faults.iter().map(|fault| paragraph(&format!("  {fault}"))));
    lines.join("\n")
}
