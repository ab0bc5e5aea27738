//! The `qsolve` command.

fn main() -> std::process::ExitCode {
    qsolve::Registry::standard().main()
}
