//! `passfuzz run`.

use std::io::Write;
use std::path::PathBuf;

use passfuzz_engine::ir::Ir;
use passfuzz_engine::text::ParseOptions;
use passfuzz_oracle::{Input, Mode, Oracle, StopKind, entry_points, find_entry};

use super::Status;
use super::arguments::InputArgs;
use super::terminal::{note, show_error};
use crate::error::bail;
use crate::input::parse_input;
use crate::{Result, Source, Toolkit};

/// Interpret @main, or else each public function without arguments, and print one result a line
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  passfuzz run test.mlir --entry f --arg -3 --arg 'dense<[1.0, 2.5]>'"
)]
pub(super) struct Run {
    file: PathBuf,
    /// Treat each part between `// -----` lines as a file of its own
    #[arg(long)]
    split_input_file: bool,
    /// Also print calls with unknown effects, host transfers and the final contents of variables
    #[arg(long)]
    effects: bool,
    /// How many ops a run may take
    #[arg(long, value_name = "N", default_value_t = 1_000_000_000)]
    fuel: u64,
    #[command(flatten)]
    input: InputArgs,
}

impl Run {
    pub fn run(self, toolkit: &Toolkit) -> Result<Status> {
        let source = Source::read(&self.file)?;
        let mut statuses = Vec::new();
        for part in source.parts(self.split_input_file) {
            let loaded = source.load_part(&toolkit.registry, part, &ParseOptions::default());
            match loaded.and_then(|ir| Ok((self.inputs(toolkit, &ir)?, ir))) {
                Ok((inputs, ir)) => {
                    for input in inputs {
                        statuses.push(self.run_one(toolkit, &source, &ir, &input)?);
                    }
                }
                Err(error) => {
                    show_error(&error);
                    statuses.push(Status::BadInput);
                }
            }
        }
        if statuses.is_empty() {
            bail!(
                "{} has no @main and no public function without arguments; use --entry and --arg",
                source.name
            );
        }
        let worst = [Status::Finding, Status::BadInput, Status::Inconclusive]
            .into_iter()
            .find(|s| statuses.contains(s));
        Ok(worst.unwrap_or(Status::Clean))
    }

    fn inputs(&self, toolkit: &Toolkit, ir: &Ir) -> Result<Vec<Input>> {
        let InputArgs { entry, arguments } = &self.input;
        if entry.is_some()
            || !arguments.is_empty()
            || find_entry(ir, ir.string_attr("main")).is_some()
        {
            return Ok(vec![parse_input(toolkit, ir, entry.as_deref(), arguments)?]);
        }
        let plain = entry_points(ir).filter(|(_, types)| types.is_empty());
        Ok(plain.map(|(entry, _)| Input { entry, arguments: Default::default() }).collect())
    }

    fn run_one(
        &self,
        toolkit: &Toolkit,
        source: &Source,
        ir: &Ir,
        input: &Input,
    ) -> Result<Status> {
        match Oracle::new(&toolkit.semantics, self.fuel)
            .run(ir, input, Mode::Nominal)
            .expect("the entry was found")
        {
            Ok(observed) => {
                let effects = if self.effects { observed.show_effects(ir) } else { Vec::new() };
                let lines = observed.show_results(ir).into_iter().chain(effects);
                std::io::stdout()
                    .write_all(lines.map(|line| line + "\n").collect::<String>().as_bytes())?;
                Ok(Status::Clean)
            }
            Err(stop) => {
                let error = passfuzz_engine::Diagnostic {
                    message: stop.describe(ir).into(),
                    ..ir.error(stop.op, "")
                };
                note(source.render("error", &error));
                let has_failed = matches!(
                    stop.kind,
                    StopKind::UndefinedBehaviour | StopKind::Error | StopKind::Race
                );
                Ok(if has_failed { Status::Finding } else { Status::Inconclusive })
            }
        }
    }
}
