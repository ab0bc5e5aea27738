//! The manual tells the truth: its examples run, and its table of keys follows from the code.

#[cfg(unix)]
mod examples;

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use crate::common::qsolve;
use rayon::prelude::*;
use serde_json::Value;

fn page(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

/// The README, and every page of docs/.
fn pages() -> Vec<String> {
    let names = fs::read_dir(page("docs")).unwrap().map(|file| file.unwrap().file_name());
    let docs = names.map(|name| format!("docs/{}", name.display()));
    docs.filter(|name| name.ends_with(".md")).chain(["README.md".to_owned()]).collect()
}

#[test]
#[cfg(unix)]
fn every_command_of_the_manual_runs_as_written() {
    let check_page = |name: &String| {
        let examples = examples::of(&fs::read_to_string(page(name)).unwrap());
        let folder = examples::clone();
        let faults = examples.iter().filter_map(|example| example.check(folder.path()).err());
        (examples.len(), Vec::from_iter(faults.map(|fault| format!("{name}: {fault}"))))
    };
    let (counts, faults): (Vec<_>, Vec<_>) = pages().par_iter().map(check_page).unzip();
    assert!(faults.iter().all(Vec::is_empty), "{}", faults.concat().join("\n\n"));
    assert!(counts.iter().sum::<usize>() > 80, "{counts:?}");
}

#[test]
#[cfg(unix)]
fn a_wrong_command_in_a_page_is_caught() {
    let page = "\
Try `qsolve count 8`.

```sh
qsolve verify missing.txt
qsolve --n 3
qsolve --n 8 # exits 1
qsolve count --n 22 --check-point a # takes days
qsolve batch plans/missing.toml # takes days
```

```console
$ qsolve count --n 8
93
$ qsolve count --n 4 --list
2 0 3 1
...
1 3 0 2
$ qsolve river
dfs: 1 generated, 2 ms
```
";
    let (examples, folder) = (examples::of(page), examples::clone());
    assert_eq!(examples.len(), 9);
    for example in examples {
        assert!(example.check(folder.path()).is_err(), "{example:?}");
    }
}

#[test]
fn the_readme_lists_every_page_and_every_link_leads_somewhere() {
    let readme = fs::read_to_string(page("README.md")).unwrap();
    for name in pages() {
        assert!(name == "README.md" || readme.contains(&format!("]({name}) |")), "{name}");
        let text = fs::read_to_string(page(&name)).unwrap();
        let prose = text.split("```").step_by(2);
        let links =
            prose.flat_map(|it| it.split("](").skip(1)).filter_map(|it| it.split(')').next());
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let path = if file.is_empty() { page(&name) } else { page(&name).with_file_name(file) };
            assert!(path.exists(), "{name}: {link}");
            assert!(anchor.is_empty() || has_heading(&path, anchor), "{name}: {link}");
        }
    }
}

fn has_heading(page: &Path, anchor: &str) -> bool {
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let text = fs::read_to_string(page).unwrap();
    text.lines().any(|line| line.starts_with('#') && letters(line) == letters(anchor))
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
    const MARKER: &str = " manual -->\n";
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
        assert_eq!(generated, expected, "run UPDATE_DOCS=1 cargo test manual");
    }
}
