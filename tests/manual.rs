//! The manual tells the truth: its examples run, and its table of keys follows from the code.
#![cfg(feature = "cli")]

mod common;

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use common::{qsolve, shell};
use serde_json::Value;

fn page(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

#[test]
#[cfg(unix)]
fn the_examples_of_the_readme_run() {
    let readme = fs::read_to_string(page("README.md")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let blocks = readme.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next());
    let lines: Vec<_> = blocks
        .flat_map(str::lines)
        .map(|line| line.replace("cargo run --release --", "qsolve"))
        .collect();
    let examples: Vec<_> = lines.iter().filter(|line| line.starts_with("qsolve ")).collect();
    assert!(examples.len() >= 10);
    for example in examples {
        shell(folder.path(), example).exits(0);
    }
}

#[test]
fn every_command_has_examples_a_completion_and_a_place_in_the_man_page() {
    let help = qsolve("--help").exits(0).prints("Examples:").stdout;
    let listed =
        help.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    let commands: Vec<_> = listed
        .filter_map(|line| line.split_whitespace().next())
        .filter(|name| *name != "help")
        .collect();
    assert_eq!(commands.len(), 14);
    let (man, completions) =
        (qsolve("man").exits(0).stdout, qsolve("completions bash").exits(0).stdout);
    for name in commands {
        qsolve(&format!("{name} --help")).exits(0).prints("Examples:");
        assert!(
            man.contains(&format!("QSOLVE {}", name.to_uppercase())) && completions.contains(name),
            "{name}"
        );
    }
}

fn key_table<'a>(keys: impl Iterator<Item = &'a Value>) -> String {
    let mut table =
        "| Key | Meaning | Values | Default | `textbook` |\n|---|---|---|---|---|\n".to_owned();
    for key in keys {
        let [name, help, values, default, textbook] =
            ["name", "help", "values", "default", "textbook"]
                .map(|field| key[field].as_str().unwrap_or_default());
        writeln!(table, "| `{name}` | {help} | {values} | {default} | {textbook} |").unwrap();
    }
    table
}

#[test]
fn the_table_of_keys_matches_the_declarations() {
    const MARKER: &str = "--test manual -->\n";
    let strategies = qsolve("strategies --json").exits(0).json_lines();
    let keys = |strategy: &Value| strategy["keys"].as_array().unwrap().clone();
    let shared = &keys(&strategies[0])[..4];
    let mut expected = format!("\nEvery local search takes these.\n\n{}", key_table(shared.iter()));
    for strategy in strategies.iter().filter(|strategy| keys(strategy).contains(&shared[0])) {
        let own = key_table(keys(strategy).iter().filter(|key| !shared.contains(key)));
        let [name, summary] = ["name", "summary"].map(|field| strategy[field].as_str().unwrap());
        write!(expected, "\n### `{name}`\n\n{summary}.\n\n{own}").unwrap();
    }

    let path = page("docs/strategies.md");
    let text = fs::read_to_string(&path).unwrap().replace('\r', "");
    let (written, generated) = text.split_once(MARKER).unwrap();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(path, [written, MARKER, &expected].concat()).unwrap();
    } else {
        assert_eq!(generated, expected, "run UPDATE_DOCS=1 cargo test --test manual");
    }
}
