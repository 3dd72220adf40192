//! The `passfuzz` command line, for any [`Toolkit`].

mod arguments;
mod check;
mod completions;
mod fuzz;
mod gaps;
mod generate;
mod list;
mod loaded;
mod opt;
mod patience;
mod reduce;
mod replay;
mod report;
mod run;
mod selftest;
mod terminal;

use std::io::ErrorKind;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::{Error, Result, Source, Toolkit, interrupt, panics};

const EXAMPLES: &str = "\
Examples:
  passfuzz fuzz                                     all built-in passes, for 30 s
  passfuzz fuzz --tool 'mlir-opt --canonicalize'    your compiler
  passfuzz check before.mlir after.mlir             one transformation
  passfuzz replay passfuzz-out                      earlier findings

Exit codes: 0 checked and clean, 1 a finding, 2 bad usage or input, 3 nothing could be compared.";

/// Finds compiler passes that change the meaning of a program.
#[derive(Parser)]
#[command(name = "passfuzz", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// An MLIR file whose functions give meaning to ops that passfuzz does not know
    #[arg(long, global = true, value_name = "FILE")]
    semantics: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    Fuzz(fuzz::Fuzz),
    Check(check::Check),
    Run(run::Run),
    Opt(opt::Opt),
    Gen(generate::Gen),
    Reduce(reduce::Reduce),
    Replay(replay::Replay),
    Selftest(selftest::Selftest),
    Report(report::Report),
    List(list::List),
    Completions(completions::Completions),
}

/// How a command ended, by its exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Clean = 0,
    Finding = 1,
    BadInput = 2,
    Inconclusive = 3,
}

/// How this process was started. Only that binary is sure to have the toolkit's passes.
fn program_name() -> String {
    std::env::args_os().next().map_or("passfuzz".into(), |name| name.to_string_lossy().into_owned())
}

/// Runs the command that this process was given.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     passfuzz::cli::main(passfuzz::Toolkit::builtin())
/// }
/// ```
pub fn main(toolkit: Toolkit) -> ExitCode {
    let (arguments, passes) = opt::take_pass_flags(std::env::args_os().collect());
    let cli = Cli::parse_from(arguments);
    let result = std::thread::scope(|scope| {
        panics::join(panics::spawn(scope, || dispatch(cli, toolkit, &passes))?)
    });
    match result {
        Ok(status) => ExitCode::from(status as u8),
        Err(Error::Io { source, .. }) if source.kind() == ErrorKind::BrokenPipe => {
            ExitCode::SUCCESS
        }
        Err(Error::Interrupted) => ExitCode::from(interrupt::EXIT_CODE),
        Err(error) => {
            terminal::show_error(&error);
            ExitCode::from(Status::BadInput as u8)
        }
    }
}

fn dispatch(cli: Cli, mut toolkit: Toolkit, passes: &[String]) -> Result<Status> {
    if let Some(path) = cli.semantics {
        toolkit.add_semantics(&Source::read(&path)?)?;
    }
    match cli.command {
        Command::Fuzz(command) => command.run(&toolkit),
        Command::Check(command) => command.run(&toolkit),
        Command::Run(command) => command.run(&toolkit),
        Command::Opt(command) => command.run(&toolkit, passes),
        Command::Gen(command) => command.run(&toolkit),
        Command::Reduce(command) => command.run(&toolkit),
        Command::Replay(command) => command.run(&toolkit),
        Command::Selftest(command) => command.run(&toolkit),
        Command::Report(command) => command.run(&toolkit),
        Command::List(command) => command.run(&toolkit),
        Command::Completions(command) => command.run(&toolkit),
    }
}
