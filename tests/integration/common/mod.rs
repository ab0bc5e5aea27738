//! Runs the real binary, as a user would.
#![cfg_attr(not(unix), allow(dead_code, reason = "some of this serves only tests of Unix"))]

pub(crate) mod folder;
pub(crate) mod local_searches;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use qsolve::Instance;
use qsolve::model::Model;
use serde_json::Value;

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_qsolve");

/// What a finished command left behind.
#[derive(Debug)]
pub(crate) struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        let code = output.status.code().unwrap_or(-1);
        Self { code, stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

impl Ran {
    /// Asserts the exit code.
    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{self:#?}");
        self
    }

    /// Asserts that standard output holds `text`.
    #[track_caller]
    pub(crate) fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no {text:?} in {self:#?}");
        self
    }

    /// Asserts that standard error holds `text`.
    #[track_caller]
    pub(crate) fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} in {self:#?}");
        self
    }

    /// Standard output as one JSON object.
    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON: {self:#?}"))
    }

    /// Standard output as one JSON object a line.
    #[track_caller]
    pub(crate) fn json_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// The command with these arguments, split as a shell would, and all three streams piped.
pub(crate) fn command(arguments: &str) -> Command {
    let_children_hear_signals();
    let mut command = Command::new(BINARY);
    command.args(shlex::split(arguments).expect("quotes are closed"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Tests that run in the background ignore Ctrl-C or a closed terminal, and qsolve would inherit
/// that. A handler is not inherited.
fn let_children_hear_signals() {
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| {
        let ignorable = [
            signal_hook::consts::SIGINT,
            #[cfg(unix)]
            signal_hook::consts::SIGHUP,
        ];
        for signal in ignorable {
            let always = std::sync::Arc::new(true.into());
            signal_hook::flag::register_conditional_default(signal, always).unwrap();
        }
    });
}

pub(crate) fn qsolve(arguments: &str) -> Ran {
    command(arguments).output().unwrap().into()
}

pub(crate) fn qsolve_in(folder: &Path, arguments: &str) -> Ran {
    command(arguments).current_dir(folder).output().unwrap().into()
}

pub(crate) fn qsolve_fed(arguments: &str, input: &[u8]) -> Ran {
    let mut child = command(arguments).spawn().unwrap();
    // The command may rightly stop reading at the first fault.
    let _ = child.stdin.take().unwrap().write_all(input);
    child.wait_with_output().unwrap().into()
}

/// Runs a line of shell in `folder`, with `qsolve` on the path: for pipes, signals and `ulimit`.
pub(crate) fn shell(folder: &Path, line: &str) -> Ran {
    let_children_hear_signals();
    let binaries = Path::new(BINARY).parent().unwrap().display();
    let path = format!("{binaries}:{}", std::env::var("PATH").unwrap_or_default());
    let mut bash = Command::new("bash");
    bash.args(["-c", line]).current_dir(folder).env("PATH", path).output().unwrap().into()
}

/// The program of an example. `cargo test` builds them all, unless it is told which tests to build.
pub(crate) fn example(name: &str) -> PathBuf {
    let program = Path::new(BINARY).with_file_name("examples").join(name);
    let program = program.with_extension(std::env::consts::EXE_EXTENSION);
    assert!(program.exists(), "run `cargo build --examples` first");
    program
}

pub(crate) fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

/// A file of the public benchmark sets, for `#[ignore]`d tests.
pub(crate) fn data(name: &str) -> PathBuf {
    Path::new(&std::env::var_os("QSOLVE_DATA").expect("QSOLVE_DATA names the data folder"))
        .join(name)
}

/// The start of a line of shell. Chromium will not start as root with its sandbox on.
pub(crate) const CHROMIUM: &str = "chromium --headless --disable-gpu --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync \
    --user-data-dir=profile $([ $(id -u) = 0 ] && echo --no-sandbox)";

/// The document of a page after headless Chromium has run it for ten simulated seconds.
pub(crate) fn page_in_browser(folder: &Path, page: &str) -> String {
    std::fs::write(folder.join("page.html"), page).unwrap();
    let line = format!("{CHROMIUM} --virtual-time-budget=10000 --dump-dom page.html");
    shell(folder, &line).exits(0).stdout
}

/// A model for which no strategy has to be compiled, which keeps the tests quick to build.
pub(crate) fn erased(model: impl Model + Send + 'static) -> Instance {
    Instance::of(model).unwrap()
}

pub(crate) fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}
