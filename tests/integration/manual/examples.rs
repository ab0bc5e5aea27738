//! The commands of a page, and how each is checked.
//!
//! Every line of an `sh` block is run, and every line of a `console` block that follows a `$`. The
//! lines of one page run in order, in one folder that has the files which a clone ships.
//!
//! | A command | Is |
//! |---|---|
//! | with the comment `# exits 3` | run, and must exit so; any other must exit 0 |
//! | with output below it | run, and must print that, but for its times. `...` stands for anything |
//! | with a comment that begins `# takes` or `# needs` | too long, or needs another tool: only parsed |
//! | in backticks within the text | only parsed, unless a word in capitals stands for something |
//! | `cargo run` | run, on the tests' own build. Cargo's other commands, and pip's, are left alone |

use std::path::Path;

use tempfile::TempDir;

use crate::common::{command, example, shell};

const CLONE: &str = env!("CARGO_MANIFEST_DIR");
const SHIPPED: [&str; 3] = ["examples/", "plans/", "scripts/"];

#[derive(Debug, Default)]
pub(crate) struct Example {
    line: String,
    is_inline: bool,
    /// The lines that the page shows below it.
    shown: Vec<String>,
}

/// A folder with the files that examples may use.
pub(crate) fn clone() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in SHIPPED {
        shell(folder.path(), &format!("cp -R '{CLONE}/{name}' {name}")).exits(0);
    }
    folder
}

pub(crate) fn of(page: &str) -> Vec<Example> {
    let mut examples = Vec::new();
    let plain = |line: &str| Example { line: line.to_owned(), ..Example::default() };
    for (index, part) in page.replace("\\\n", " ").split("```").enumerate() {
        if index % 2 == 0 {
            let quoted = part.split('`').skip(1).step_by(2).filter(|it| it.starts_with("qsolve "));
            let whole = quoted.filter(|line| !line.split(' ').any(is_placeholder));
            // A table escapes its bars.
            let lines = whole.map(|line| line.replace('\n', " ").replace("\\|", "|"));
            examples.extend(lines.map(|line| Example { is_inline: true, ..plain(&line) }));
            continue;
        }
        let mut lines = part.lines();
        let language = lines.next().unwrap_or_default();
        for line in lines {
            match (language, line.strip_prefix("$ ")) {
                ("sh", _) => examples.push(plain(line)),
                ("console", Some(line)) => examples.push(plain(line)),
                ("console", None) => examples.last_mut().unwrap().shown.push(line.to_owned()),
                (_, prompted) => assert!(
                    prompted.is_none() && !line.starts_with("qsolve -"),
                    "a command belongs in an sh or a console block: {line}"
                ),
            }
        }
    }
    examples
}

fn is_placeholder(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_uppercase()) && !word.contains(char::is_lowercase)
}

impl Example {
    pub(crate) fn check(&self, folder: &Path) -> Result<(), String> {
        let (line, comment) = self.line.split_once(" # ").unwrap_or((&self.line, ""));
        let checked =
            if self.is_inline || comment.starts_with("takes") || comment.starts_with("needs") {
                parse(line, folder)
            } else {
                let code = comment.split_once("exits ").map(|(_, rest)| rest[..1].parse().unwrap());
                self.run(line, code.unwrap_or(0), folder)
            };
        checked.map_err(|fault| format!("{}\n{fault}", self.line))
    }

    fn run(&self, line: &str, code: i32, folder: &Path) -> Result<(), String> {
        let line = match line.strip_prefix("cargo ").map(|rest| rest.strip_prefix("run ")) {
            None if line.starts_with("pip ") => return Ok(()),
            None => line.to_owned(),
            Some(None) => return Ok(()),
            Some(Some(arguments)) => without_cargo(arguments),
        };
        let ran = shell(folder, &format!("set -o pipefail; exec 2>&1; export COLUMNS=80; {line}"));
        if ran.code != code {
            return Err(format!("exits {}, and prints:\n{}", ran.code, ran.stdout));
        }
        let shown = self.shown.join("\n");
        let repeatable = if shown.contains(" outrun ") { first_words } else { without_times };
        match matches_transcript(&repeatable(&ran.stdout), &repeatable(&shown)) {
            true => Ok(()),
            false => Err(format!("prints something else:\n{}", ran.stdout)),
        }
    }
}

/// What `cargo run` would start with these arguments.
fn without_cargo(arguments: &str) -> String {
    let (flags, rest) = arguments.split_once("-- ").unwrap_or((arguments, ""));
    match flags.split_once("--example ") {
        Some((_, name)) => format!("'{}' {rest}", example(name.trim()).display()),
        None => format!("qsolve {rest}"),
    }
}

/// Puts one word for each time. Times set the widths of columns too, so on a line that has one, or
/// that heads them, only the words count.
fn without_times(text: &str) -> String {
    let timeless = |line: &str| {
        let mut words = Vec::new();
        for word in line.split_whitespace() {
            let is_unit = ["ns", "µs", "ms", "s"].contains(&word.trim_end_matches([',', ';', ')']));
            match words.last_mut() {
                Some(number) if is_unit => *number = "time",
                _ => words.push(word),
            }
        }
        if words.contains(&"time") { words.join(" ") } else { line.to_owned() }
    };
    Vec::from_iter(text.lines().map(timeless)).join("\n")
}

/// The clock decides who wins a race, and how far the others get.
fn first_words(text: &str) -> String {
    Vec::from_iter(text.lines().filter_map(|line| line.split_whitespace().next())).join("\n")
}

fn matches_transcript(output: &str, shown: &str) -> bool {
    let mut pieces = shown.split("...").map(str::trim);
    pieces.try_fold(output, |rest, piece| Some(rest.split_once(piece)?.1)).is_some()
}

/// With `--help` at its end, a line is read up to there, and then does nothing.
fn parse(line: &str, folder: &Path) -> Result<(), String> {
    // GNU parallel puts a number for `{}`.
    let words = shlex::split(&line.replace("{}", "0")).ok_or("a quote is left open")?;
    let is_shipped = |word: &&String| SHIPPED.iter().any(|it| word.starts_with(it));
    let files = words.iter().filter(is_shipped).filter(|word| !word.contains('*'));
    if let Some(missing) = files.into_iter().find(|file| !folder.join(file).exists()) {
        return Err(format!("a clone has no {missing}"));
    }
    for part in words.split(|word| ["|", "&&", ">", "2>"].contains(&word.as_str())) {
        let Some(at) = part.iter().position(|word| word == "qsolve") else { continue };
        let output = command("").args(&part[at + 1..]).arg("--help").current_dir(folder).output();
        let output = output.unwrap();
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).into_owned());
        }
    }
    Ok(())
}
