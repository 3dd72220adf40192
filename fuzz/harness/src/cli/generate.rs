//! `passfuzz gen`.

use std::io::Write;
use std::path::PathBuf;

use passfuzz_engine::ir::Context;
use passfuzz_engine::text::SPLIT_MARKER;
use passfuzz_generate::{Program, Workspace};

use super::Status;
use super::arguments::{ProgramArgs, SubjectArgs};
use super::loaded::{Loaded, target_of};
use crate::campaign::Plan;
use crate::error::bail;
use crate::finding::quoted;
use crate::input::show_arguments;
use crate::{Result, Subject, Toolkit, store};

/// Write the programs that `fuzz` would try with the same flags, each under its inputs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  passfuzz gen --profile scalar --count 100 --out programs
  passfuzz gen --from-bytes fuzz/artifacts/passes/crash-1f3a --target passes")]
pub(super) struct Gen {
    /// How many programs
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: u64,
    /// The folder to write a file for each to [default: stdout, with `// -----` between them]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write the program in a cargo-fuzz artifact instead
    #[arg(long, value_name = "FILE")]
    from_bytes: Option<PathBuf>,
    /// The target that the artifact is from [default: the name of its folder]
    #[arg(long, requires = "from_bytes")]
    target: Option<String>,
    #[command(flatten)]
    subject: SubjectArgs,
    #[command(flatten)]
    programs: ProgramArgs,
}

/// The program under comments with its subject, and with each input as flags for `run`.
fn annotated(program: &Program, subject: Option<&Subject>) -> String {
    let subject = subject
        .map(Subject::spelling)
        .map(|(key, value)| format!("// {key}: {}\n", value.replace('\n', " ")));
    let inputs = program.inputs.iter().map(|input| {
        let flags = show_arguments(&program.ir, input)
            .into_iter()
            .map(|literal| format!(" --arg {}", quoted(&literal)));
        let entry = program
            .ir
            .as_str(input.entry)
            .filter(|&name| name != "main")
            .map(|name| format!(" --entry {}", quoted(name)));
        format!("// input:{}\n", entry.into_iter().chain(flags).collect::<String>())
    });
    subject.into_iter().chain(inputs).chain([program.ir.to_string()]).collect()
}

impl Gen {
    pub fn run(self, toolkit: &Toolkit) -> Result<Status> {
        self.out.as_deref().map(store::prepare).transpose()?;
        if let Some(path) = &self.from_bytes {
            let Some(target) = self.target.as_deref().or(target_of(toolkit, path)) else {
                bail!("say with --target which target {} is from", path.display());
            };
            let loaded = Loaded::read(toolkit, path, Some(target), None)?;
            return self
                .write(0, &annotated(&loaded.program, loaded.subject.as_ref()))
                .map(|()| Status::Clean);
        }
        let campaign = self.programs.campaign(toolkit, self.subject.subject(toolkit)?)?;
        let (plan, mut workspace) = (Plan::new(&campaign)?, Workspace::default());
        for index in 0..self.count {
            let (program, subject) = plan.case(index, &mut workspace, Context::default());
            self.write(index, &annotated(&program, Some(&subject)))?;
        }
        Ok(Status::Clean)
    }

    fn write(&self, index: u64, text: &str) -> Result<()> {
        let Some(folder) = &self.out else {
            let separator = if index > 0 { format!("\n{SPLIT_MARKER}\n") } else { String::new() };
            return Ok(write!(std::io::stdout(), "{separator}{text}")?);
        };
        store::replace(&folder.join(format!("{index:06}.mlir")), text.as_bytes())
    }
}
