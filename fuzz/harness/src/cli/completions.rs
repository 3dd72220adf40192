//! `passfuzz completions`.

use std::io::Write;
use std::path::Path;

use clap::builder::PossibleValuesParser;
use clap::{Arg, CommandFactory};
use passfuzz_engine::rewrite::{Site, SiteKind};

use super::{Cli, Status, program_name};
use crate::{Result, Toolkit};

/// Print the completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  source <(passfuzz completions bash)
  passfuzz completions fish > ~/.config/fish/completions/passfuzz.fish")]
pub(super) struct Completions {
    shell: clap_complete::Shell,
}

/// The flag with the names that it takes, where the toolkit has a list of them.
fn with_names(toolkit: &Toolkit, flag: Arg) -> Arg {
    let names: Vec<_> = match flag.get_long() {
        Some("pipeline" | "pass-pipeline") => {
            toolkit.registry.passes().iter().map(|pass| pass.name).collect()
        }
        Some("profile") => toolkit.catalog.profiles().iter().map(|profile| profile.name).collect(),
        Some("disable-guard") => Site::all(SiteKind::Guard).iter().map(|site| site.name).collect(),
        Some("contract") => toolkit.semantics.contracts().iter().map(|entry| entry.name).collect(),
        _ => return flag,
    };
    flag.value_parser(PossibleValuesParser::new(names))
}

impl Completions {
    pub fn run(self, toolkit: &Toolkit) -> Result<Status> {
        let mut command = Cli::command()
            .mut_subcommands(|command| command.mut_args(|flag| with_names(toolkit, flag)));
        let program = program_name();
        let name = Path::new(&program).file_name().unwrap_or_default().to_string_lossy();
        // The generator panics if it cannot write.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, name, &mut script);
        std::io::stdout().write_all(&script)?;
        Ok(Status::Clean)
    }
}
