//! `qsolve completions` and `qsolve man`.

use std::io::{self, Write};

use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;

use super::{Console, Exit};
use crate::{Error, Result};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  source <(qsolve completions bash)
  qsolve completions fish > ~/.config/fish/completions/qsolve.fish")]
pub(super) struct Completions {
    /// The shell to write them for
    shell: Shell,
}

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  qsolve man | man -l -
  qsolve man > ~/.local/share/man/man1/qsolve.1")]
pub(super) struct Manual {}

pub(super) fn completions(
    args: Completions,
    mut command: Command,
    console: &Console,
) -> Result<Exit> {
    // The generator panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "qsolve", &mut script);
    console.line(String::from_utf8_lossy(&script).trim_end())?;
    Ok(Exit::Done)
}

pub(super) fn man(command: Command, console: &Console) -> Result<Exit> {
    write_page(command.disable_help_subcommand(true), &mut console.stdout())
        .map_err(|cause| Error::writing("standard output", cause))?;
    Ok(Exit::Done)
}

/// One page, with a section for each command.
fn write_page(mut command: Command, out: &mut impl Write) -> io::Result<()> {
    command.build();
    let page = Man::new(command.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    write_sections(&command, out)?;
    for subcommand in command.get_subcommands() {
        let mut sections = Vec::new();
        Man::new(subcommand.clone()).render_synopsis_section(&mut sections)?;
        write_sections(subcommand, &mut sections)?;
        let about = subcommand.get_about().map(ToString::to_string).unwrap_or_default();
        writeln!(out, ".SH \"QSOLVE {}\"\n{about}.", subcommand.get_name().to_uppercase())?;
        out.write_all(String::from_utf8_lossy(&sections).replace(".SH ", ".SS ").as_bytes())?;
    }
    Ok(())
}

fn write_sections(command: &Command, out: &mut impl Write) -> io::Result<()> {
    Man::new(command.clone()).render_options_section(out)?;
    let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let verbatim =
        examples.trim_start_matches("Examples:\n").replace('\\', "\\e").replace('-', "\\-");
    writeln!(out, ".SH EXAMPLES\n.nf\n{verbatim}\n.fi")
}
