//! What to say of a wrong command line: clap's words, and a hint about a strategy's keys.

use clap::CommandFactory;
use clap::error::{ContextKind, ContextValue, ErrorKind};

use super::{Cli, Console, Exit};
use crate::Registry;

/// Prints the error, or the help that it stands for.
pub(super) fn explain(mut error: clap::Error, registry: &Registry, console: &Console) -> Exit {
    if !error.use_stderr() || error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand {
        error.exit();
    }
    // clap takes any stray word after a flag for a command, and then objects to the flag.
    if error.kind() == ErrorKind::ArgumentConflict
        && let Some(ContextValue::String(word)) = error.get(ContextKind::InvalidSubcommand)
        && Cli::command().find_subcommand(word).is_none()
    {
        let cause = format!("unexpected argument '{word}' found");
        error = Cli::command().error(ErrorKind::UnknownArgument, cause);
    }
    if let Some(hint) = hint_about_key(&error, registry) {
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![hint.into()]));
    }
    // clap wraps its help to fit the terminal, but not its errors.
    console.warn(error.render().to_string().trim_end());
    Exit::Usage
}

fn hint_about_key(error: &clap::Error, registry: &Registry) -> Option<String> {
    let (ErrorKind::UnknownArgument, ContextValue::String(flag)) =
        (error.kind(), error.get(ContextKind::InvalidArg)?)
    else {
        return None;
    };
    let name = flag.strip_prefix("--")?;
    let taker = registry.declarations().find(|it| it.keys().any(|key| key.name == name))?;
    Some(format!("{name} is a strategy's key, as in -s {}:{name}=VALUE", taker.name))
}
