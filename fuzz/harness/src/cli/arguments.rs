//! Options that several commands share.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use passfuzz_engine::ir::Ir;
use passfuzz_generate::{Choices, search_inputs};
use passfuzz_oracle::Input;

use crate::input::{choose_entry, parse_input};
use crate::{Campaign, CheckOptions, KnownCauses, Outside, Result, Subject, Toolkit, interrupt};

#[derive(Args)]
#[command(next_help_heading = "Subject")]
pub(super) struct SubjectArgs {
    /// Built-in passes, in MLIR's pipeline syntax: 'cse,func.func(canonicalize)'
    #[arg(long, group = "subject")]
    pipeline: Option<String>,
    /// Any program from MLIR on stdin to MLIR on stdout: 'mlir-opt --canonicalize'
    #[arg(long, group = "subject", value_name = "COMMAND")]
    tool: Option<String>,
    /// TensorFlow's own passes: 'func.func(tf-executor-island-coarsening)'
    #[arg(long, group = "subject", value_name = "PIPELINE")]
    tensorflow: Option<String>,
    /// The Python interpreter that has TensorFlow
    #[arg(long, value_name = "PATH", default_value = "python3")]
    python: PathBuf,
    /// How long an outside program may take for one module
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = parse_timeout)]
    pub timeout: Duration,
}

/// No tool answers in no time, so a limit of zero would make a `hang` of every program.
fn parse_timeout(text: &str) -> std::result::Result<Duration, String> {
    let timeout = humantime::parse_duration(text).map_err(|error| error.to_string())?;
    if timeout.is_zero() { Err("it must be more than zero".to_owned()) } else { Ok(timeout) }
}

impl SubjectArgs {
    pub fn subject(&self, toolkit: &Toolkit) -> Result<Option<Subject>> {
        if self.tool.is_some() || self.tensorflow.is_some() {
            // A tool is in a process group of its own, which Ctrl-C only reaches through us.
            interrupt::listen();
        }
        let tool = self.tool.as_ref().map(|command| Outside::tool(command, self.timeout));
        let outside = tool.or_else(|| {
            self.tensorflow
                .as_ref()
                .map(|text| Outside::tensorflow(text, &self.python, self.timeout))
        });
        let own = self.pipeline.as_ref().map(|text| Subject::pipeline(toolkit, text));
        own.or(outside.map(|outside| outside.map(Subject::Outside))).transpose()
    }
}

#[derive(Args)]
#[command(next_help_heading = "Oracle")]
pub(super) struct OracleArgs {
    /// Switch off one legality check of the built-in passes (see `list guards`)
    #[arg(long, value_name = "GUARD", conflicts_with_all = ["tool", "tensorflow"])]
    disable_guard: Option<String>,
    /// What a transformation that changes values on purpose promises (see `list contracts`)
    #[arg(long, value_name = "NAME")]
    contract: Option<String>,
    /// How many ops one run of the old program may take
    #[arg(long, value_name = "N")]
    pub fuel: Option<u64>,
}

impl OracleArgs {
    pub fn options(&self, toolkit: &Toolkit) -> Result<CheckOptions> {
        let default = CheckOptions::default();
        Ok(CheckOptions {
            disabled_guard: self
                .disable_guard
                .as_ref()
                .map(|name| toolkit.guard(name))
                .transpose()?,
            contract: self
                .contract
                .as_ref()
                .map(|name| toolkit.contract(name))
                .transpose()?
                .flatten(),
            fuel: self.fuel.unwrap_or(default.fuel),
            ..default
        })
    }
}

#[derive(Args)]
#[command(next_help_heading = "Programs")]
pub(super) struct ProgramArgs {
    /// The kind of program (see `list profiles`) [default: those that suit the subject]
    #[arg(long)]
    profile: Option<String>,
    /// The same seed and flags give the same programs
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The typical size of a program
    #[arg(long, value_name = "N", default_value_t = Campaign::DEFAULT_OPS as u32, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    ops: u32,
}

impl ProgramArgs {
    pub fn campaign<'a>(
        &self,
        toolkit: &'a Toolkit,
        subject: Option<Subject>,
    ) -> Result<Campaign<'a>> {
        let profile = self.profile.as_ref().map(|name| toolkit.profile(name)).transpose()?;
        let profile = profile.or(toolkit.catalog.profile(crate::foreign::PROFILE));
        Ok(Campaign {
            profile,
            seed: self.seed,
            ops: self.ops as usize,
            ..Campaign::new(toolkit, subject)
        })
    }
}

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub(super) struct InputArgs {
    /// The function to run
    #[arg(long, value_name = "FUNCTION")]
    pub entry: Option<String>,
    /// One argument, as an MLIR literal with or without its type, or nan or inf
    #[arg(long = "arg", value_name = "VALUE", allow_hyphen_values = true)]
    pub arguments: Vec<String>,
}

/// Roughly what one run of a module costs, in scalar ops.
fn cost(ir: &Ir) -> usize {
    const ELEMENTS_PER_OP: u64 = 64;
    let arguments = ir.top_level_ops().filter_map(|op| ir.signature(op)).flat_map(|types| types.0);
    let results = ir.all_ops().flat_map(|op| ir.results(op)).map(|value| ir.type_of(value));
    let sizes = arguments.copied().chain(results).filter_map(|ty| ir.element_count(ty));
    sizes.fold(ir.op_slots(), |sum, size| sum.saturating_add((size / ELEMENTS_PER_OP) as usize))
}

impl InputArgs {
    pub fn is_for_all_functions(&self) -> bool {
        self.entry.is_none() && self.arguments.is_empty()
    }

    /// The given input, or else those that a search finds for the first of `modules`.
    pub fn inputs(&self, toolkit: &Toolkit, modules: &[&Ir]) -> Result<Vec<Input>> {
        /// The search tries about this many ops' worth of inputs, within bounds for each function.
        const EFFORT: usize = 100_000;
        let (ir, entry) = (modules[0], self.entry.as_deref());
        let count = (EFFORT / cost(ir)).clamp(8, 2000);
        Ok(match entry {
            _ if !self.arguments.is_empty() => {
                vec![parse_input(toolkit, ir, entry, &self.arguments)?]
            }
            Some(_) => {
                let entries = vec![choose_entry(toolkit, ir, entry)?];
                search_inputs(&toolkit.semantics, modules, entries, count, &mut Choices::new(0))
            }
            None => toolkit.inputs_for(modules, count),
        })
    }
}

#[derive(Args)]
pub(super) struct VerdictArgs {
    /// A folder of findings whose causes should not fail the run
    #[arg(long, value_name = "DIR")]
    known: Vec<PathBuf>,
    /// Print the summary as JSON
    #[arg(long)]
    pub json: bool,
}

impl VerdictArgs {
    pub fn known(&self) -> Result<KnownCauses> {
        KnownCauses::read(&self.known)
    }
}

pub(super) fn all_cores() -> u32 {
    std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32)
}
