//! Rewrites a wrong command line, word by word, as the one that was meant.

use std::collections::VecDeque;
use std::path::Path;

use clap::{Arg, Command};

use crate::aliases::{nearest, resolve};
use crate::catalog::{Catalog, SpecParts};
use crate::notation::{Quoted, listed, parse_whole};
use crate::run::Declaration;

/// The commands that would take a misplaced size or strategy for a plan or a board.
pub(super) const TAKE_STRAY_WORDS: [&str; 2] = ["batch", "puzzle"];

#[derive(Default)]
pub(super) struct Correction {
    /// The new line, without the program's name.
    pub words: Vec<String>,
    /// `None` for solving.
    pub command: Option<String>,
    /// What was wrong, in words.
    pub faults: Vec<String>,
    /// Whether every fault is put right.
    pub is_whole: bool,
}

impl Correction {
    pub(super) fn of(mut typed: VecDeque<String>, root: &Command, catalog: &Catalog) -> Self {
        let mut correction = Self { is_whole: true, ..Self::default() };
        let command = correction.take_command(&mut typed, root);
        let mut corrector = Corrector { command, catalog, typed, keys: Vec::new(), correction };
        while let Some(word) = corrector.typed.pop_front() {
            corrector.take(word);
        }
        corrector.attach_keys();
        corrector.correction
    }

    /// Finds the command wherever it stands, even as a flag such as `--count`.
    fn take_command<'a>(&mut self, typed: &mut VecDeque<String>, root: &'a Command) -> &'a Command {
        if typed.pop_front_if(|word| word == "solve" || word == "run").is_some() {
            self.faults.push("to solve a board, give no command".to_owned());
        }
        let names: Vec<_> = root.get_subcommands().map(Command::get_name).collect();
        let takes_value = |word: &str| flag(root, word).is_some_and(wants_value);
        for (index, word) in typed.iter().enumerate() {
            if flag(root, word).is_some() || index > 0 && takes_value(&typed[index - 1]) {
                continue;
            }
            let guess = || nearest(word, &names).filter(|_| index == 0 && !word.starts_with('-'));
            let Some(name) = resolve(word, &names).or_else(guess) else { continue };
            if word != name {
                self.faults.push(format!("{} should be the command {name}", Quoted(word)));
            } else if index > 0 {
                self.faults.push(format!("the command {name} comes first"));
            }
            typed.remove(index);
            return self.begin_with(name, root);
        }
        match typed.iter().find(|word| *word == "--list" || *word == "--fundamental") {
            Some(word) => {
                self.faults.push(format!("{word} belongs to the command count"));
                self.begin_with("count", root)
            }
            None => root,
        }
    }

    fn begin_with<'a>(&mut self, name: &str, root: &'a Command) -> &'a Command {
        self.words.push(name.to_owned());
        self.command = Some(name.to_owned());
        root.find_subcommand(name).unwrap_or(root)
    }
}

/// The flag that a word such as `--seed`, `--seed=1`, `-n` or `-n8` begins with.
fn flag<'a>(command: &'a Command, word: &str) -> Option<&'a Arg> {
    let name = word.strip_prefix('-')?.split('=').next()?;
    command.get_arguments().find(|flag| match name.strip_prefix('-') {
        Some(long) => flag
            .get_long()
            .into_iter()
            .chain(flag.get_all_aliases().unwrap_or_default())
            .any(|it| it == long),
        None => flag.get_short().is_some_and(|short| {
            let rest = name.strip_prefix(short);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(|c: char| c.is_numeric()))
        }),
    })
}

fn wants_value(flag: &Arg) -> bool {
    flag.get_action().takes_values()
}

struct Corrector<'a> {
    command: &'a Command,
    catalog: &'a Catalog,
    /// The words that are still to be looked at.
    typed: VecDeque<String>,
    /// Keys of a strategy that stood by themselves, as `key=value`.
    keys: Vec<String>,
    correction: Correction,
}

impl<'a> Corrector<'a> {
    fn take(&mut self, word: String) {
        let is_flag = word.starts_with('-') && word != "-";
        let is_file = Path::new(&word).is_file();
        let is_operand = !is_flag && self.command.get_positionals().next().is_some();
        let may_be_stray = !is_file && TAKE_STRAY_WORDS.contains(&self.command.get_name());
        if let Some(flag) = flag(self.command, &word) {
            let has_value = word.contains('=') || !word.starts_with("--") && word.len() > 2;
            self.correction.words.push(word);
            if wants_value(flag) && !has_value {
                self.take_value(flag);
            }
        } else if is_operand && !may_be_stray || self.is_run_together(&word) {
            self.correction.words.push(word);
        } else if let Some(fault) = self.correct(&word) {
            self.correction.faults.push(fault);
        } else if is_operand {
            self.correction.words.push(word);
        } else if self.correction.is_whole {
            let (command, word) = (self.correction.command.as_deref(), Quoted(&word));
            self.refuse(match command {
                _ if is_flag => format!("{} has no flag {word}", command.unwrap_or("solving")),
                None if is_file => format!("the file {word} follows verify, --instance or --from"),
                _ => format!("unexpected argument {word}"),
            });
        }
    }

    /// Whether a word is a short flag with its value, such as `-stabu` but not `-seed`.
    fn is_run_together(&self, word: &str) -> bool {
        word.get(..2).and_then(|start| flag(self.command, start)).is_some_and(wants_value)
            && resolve(word, &self.long_flags()).is_none()
    }

    fn long_flags(&self) -> Vec<&'a str> {
        self.command.get_arguments().filter_map(Arg::get_long).collect()
    }

    fn take_value(&mut self, flag: &Arg) {
        let mut values = Vec::from_iter(self.typed.pop_front());
        let takes_several = flag.get_num_args().is_some_and(|range| range.max_values() > 1);
        let name = flag.get_long().unwrap_or_default();
        // The numbers of `--from 1 3 0 2`, and the unit of `--time-limit 5 s`.
        let is_more = |word: &mut String| match name {
            _ if word.starts_with('-') => false,
            "from" => word.contains(char::is_numeric),
            "time-limit" | "memory-limit" => word.len() <= 3 && !word.contains(char::is_numeric),
            _ => takes_several,
        };
        values.extend(std::iter::from_fn(|| self.typed.pop_front_if(is_more)));
        if values.len() > 1 && !takes_several {
            self.correction.faults.push(format!("the value of --{name} is one word"));
            values = vec![values.join(" ")];
        }
        self.correction.words.extend(values);
    }

    /// Puts the right words in place of this one, and says what was wrong with it.
    fn correct(&mut self, word: &str) -> Option<String> {
        let bare = word.trim_start_matches('-');
        let (name, value) = bare.split_once('=').map_or((bare, None), |(a, b)| (a, Some(b)));
        let flags = self.long_flags();
        let has_strategies = flags.contains(&"strategy");
        let is_flag = bare != word;

        if !is_flag && parse_whole(word).is_some() && flags.contains(&"n") {
            return self.put(["--n", word], "a size follows --n");
        }
        if flags.contains(&"problem")
            && !(is_flag && resolve(name, &flags).is_some())
            && let Ok(problem) = self.catalog.problem(Some(bare))
        {
            return self.put(["--problem", problem.name], "a problem follows --problem");
        }
        if (has_strategies || flags.contains(&"algorithm")) && self.strategy(bare).is_some() {
            return self.put(["-s", bare], "a strategy follows -s");
        }
        let keys: Vec<_> = self
            .catalog
            .strategies
            .iter()
            .flat_map(Declaration::keys)
            .map(|key| key.name)
            .collect();
        let key = |find: fn(&str, &[&'static str]) -> Option<&'static str>| {
            find(name, &keys).filter(|_| has_strategies)
        };
        let (flag, key) = match (resolve(name, &flags), key(resolve)) {
            (None, None) => (nearest(name, &flags), key(nearest)),
            found => found,
        };
        if let Some(flag) = flag {
            // It is looked at again, with the value that may follow.
            self.typed.push_front(format!("--{flag}{}", &bare[name.len()..]));
            return Some(format!("{} should be --{flag}", Quoted(word)));
        }
        let key = key?;
        let value = match value {
            Some(value) => Some(value.to_owned()),
            None => self.typed.pop_front_if(|next| !next.starts_with('-')),
        };
        self.keys.push(value.map_or(key.to_owned(), |value| format!("{key}={value}")));
        Some(format!("{key} is a key, which follows the name of its strategy"))
    }

    fn put(&mut self, words: [&str; 2], fault: &str) -> Option<String> {
        self.correction.words.extend(words.map(str::to_owned));
        Some(fault.to_owned())
    }

    fn refuse(&mut self, fault: String) {
        self.correction.faults.push(fault);
        self.correction.is_whole = false;
    }

    /// The strategy that `NAME[:key=value,...]` names.
    fn strategy(&self, text: &str) -> Option<Declaration> {
        self.catalog.strategy(SpecParts::of(text).name).ok()
    }

    /// Gives each key to a strategy of the line that takes it.
    fn attach_keys(&mut self) {
        for pair in std::mem::take(&mut self.keys) {
            let key = SpecParts::key(&pair);
            let takes_it = |strategy: &Declaration| strategy.keys().any(|it| it.name == key);
            let takers: Vec<_> = self
                .catalog
                .strategies
                .iter()
                .filter(|it| takes_it(it))
                .map(|it| it.name)
                .collect();
            if self.strategies_in_line().is_empty() {
                self.correction.words.extend(["-s", takers[0]].map(str::to_owned));
            }
            let named = self.strategies_in_line();
            let Some(&(index, strategy)) = named.iter().find(|(_, it)| takes_it(it)) else {
                self.refuse(format!("{key} goes with {}", listed(takers)));
                continue;
            };
            let word = &mut self.correction.words[index];
            if word.starts_with("--") {
                *word = format!("{}:{pair}", strategy.name);
                self.correction.words.insert(index, "-s".to_owned());
            } else {
                let mut parts = SpecParts::of(word);
                parts.pairs.push(&pair);
                *word = parts.to_string();
            }
        }
    }

    /// Each strategy of the new line, after `-s` or as a flag of its own, with its place.
    fn strategies_in_line(&self) -> Vec<(usize, Declaration)> {
        let words = &self.correction.words;
        let at = |index: usize| {
            let follows_flag = index > 0 && matches!(&*words[index - 1], "-s" | "--strategy");
            let text =
                if follows_flag { &words[index] } else { words[index].strip_prefix("--")? };
            Some((index, self.strategy(text)?))
        };
        (0..words.len()).filter_map(at).collect()
    }
}
