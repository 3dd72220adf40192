//! `passfuzz opt`, which stands in for mlir-opt: its flags, and exit code 1 for any error.

use std::ffi::OsString;
use std::io::Write;
use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};

use clap::CommandFactory;
use passfuzz_engine::Diagnostic;
use passfuzz_engine::ir::Ir;
use passfuzz_engine::pass::{Pass, PassError};
use passfuzz_engine::piecewise::{Piecewise, Printed};
use passfuzz_engine::pipeline::Pipeline;
use passfuzz_engine::rewrite::{Coverage, Observer, Rewriter};
use passfuzz_engine::text::{ParseOptions, PrintOptions, SPLIT_MARKER};

use super::Status;
use super::terminal::{note, show_error};
use crate::checker::text_of;
use crate::{Error, Result, Source, Toolkit, store};

/// Parse, verify, run built-in passes and print, as mlir-opt does
#[derive(clap::Args)]
#[command(
    after_help = "Each name in `list passes` is also a flag, with its options as in --NAME='a=1 b=2'.

Examples:
  passfuzz opt --canonicalize --cse in.mlir -o out.mlir
  passfuzz opt --pass-pipeline='builtin.module(func.func(sccp),symbol-dce)' < in.mlir"
)]
pub(super) struct Opt {
    #[arg(default_value = "-")]
    file: PathBuf,
    /// The file to write
    #[arg(short = 'o', value_name = "FILE", default_value = "-")]
    output: PathBuf,
    /// Passes in MLIR's pipeline syntax
    #[arg(long, short = 'p', value_name = "PIPELINE")]
    pass_pipeline: Option<String>,
    /// Treat each part between `// -----` lines as a file of its own
    #[arg(long)]
    split_input_file: bool,
    /// Accept ops, in generic form, of dialects that passfuzz does not know
    #[arg(long)]
    allow_unregistered_dialect: bool,
    /// Print the generic form of every op
    #[arg(long)]
    mlir_print_op_generic: bool,
    /// Keep and print the ops' `loc(...)`
    #[arg(long)]
    mlir_print_debuginfo: bool,
    /// Print the module to stderr after each pass
    #[arg(long)]
    mlir_print_ir_after_all: bool,
    /// Use one thread. The output is the same
    #[arg(long)]
    mlir_disable_threading: bool,
    /// Switch off one legality check (see `list guards`)
    #[arg(long, value_name = "GUARD")]
    disable_guard: Option<String>,
}

/// For an `opt` command line, takes out the flags that are not its own, as items of a pipeline. As in
/// mlir-opt, any flag may have one dash or two.
pub(super) fn take_pass_flags(arguments: Vec<OsString>) -> (Vec<OsString>, Vec<String>) {
    let position = match arguments.get(1).and_then(|word| word.to_str()) {
        Some("--semantics") => 3,
        Some(flag) if flag.starts_with("--semantics=") => 2,
        _ => 1,
    };
    if arguments.get(position).is_none_or(|command| command != "opt") {
        return (arguments, Vec::new());
    }
    let command = super::Cli::command();
    let own = command.find_subcommand("opt").into_iter().flat_map(|opt| opt.get_arguments());
    let own: Vec<&str> =
        own.filter_map(|argument| argument.get_long()).chain(["help", "semantics"]).collect();
    let (mut kept, mut passes) = (Vec::new(), Vec::new());
    for argument in arguments {
        let flag = argument
            .to_str()
            .filter(|text| text.starts_with('-'))
            .map(|text| text.trim_start_matches('-'));
        match flag.map(|flag| (flag, flag.split_once('=').unwrap_or((flag, "")))) {
            Some((flag, (name, _))) if own.contains(&name) => kept.push(format!("--{flag}").into()),
            Some((_, (name, options))) if name.len() > 1 => {
                passes.push(format!("{name}{{{options}}}"))
            }
            _ => kept.push(argument),
        }
    }
    (kept, passes)
}

/// A smaller text is done before threads would pay.
const LEAST_BYTES_FOR_PIECES: usize = 1 << 17;

/// A module after the passes.
enum Transformed {
    Whole(Ir),
    Printed(Printed),
}

/// Verifies after each pass that changed something.
struct Between<'a> {
    source: &'a Source,
    prints_all: bool,
    verified_revision: u64,
    error: Option<Diagnostic>,
}

impl Observer for Between<'_> {
    fn after_pass(&mut self, ir: &Ir, pass: &'static Pass) -> ControlFlow<()> {
        if self.prints_all {
            note(format_args!(
                "// -----// IR Dump After {} //----- //\n{}",
                pass.name,
                text_of(ir, false)
            ));
        }
        if std::mem::replace(&mut self.verified_revision, ir.revision()) != ir.revision() {
            self.error = passfuzz_engine::verify(ir).err();
        }
        if self.error.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn warn(&mut self, warning: &Diagnostic) {
        note(self.source.render("warning", warning));
    }
}

impl Opt {
    pub fn run(self, toolkit: &Toolkit, pass_flags: &[String]) -> Result<Status> {
        match self.try_run(toolkit, pass_flags) {
            Err(Error::Io { source, .. }) if source.kind() == std::io::ErrorKind::BrokenPipe => {
                Ok(Status::Clean)
            }
            result => Ok(result.inspect_err(show_error).unwrap_or(Status::Finding)),
        }
    }

    fn try_run(&self, toolkit: &Toolkit, pass_flags: &[String]) -> Result<Status> {
        let mut pipeline =
            Pipeline::parse(&toolkit.registry, self.pass_pipeline.as_deref().unwrap_or_default())?;
        pipeline.stages.extend(Pipeline::parse(&toolkit.registry, &pass_flags.join(","))?.stages);
        let coverage =
            Coverage::new(self.disable_guard.as_ref().map(|name| toolkit.guard(name)).transpose()?);
        let source = Source::read(&self.file)?;
        let parts = source.parts(self.split_input_file);
        let mut status = Status::Clean;
        let modules = parts.into_iter().map(|part| {
            self.transform(toolkit, &source, part, &pipeline, &coverage)
                .inspect_err(show_error)
                .inspect_err(|_| status = Status::Finding)
                .ok()
        });
        let write = |out: &mut dyn Write,
                     modules: &mut dyn Iterator<Item = Option<Transformed>>| {
            for (index, module) in modules.enumerate() {
                if index > 0 {
                    writeln!(out, "\n{SPLIT_MARKER}")?;
                }
                match module {
                    Some(Transformed::Whole(ir)) => ir.write_to(out, self.print_options())?,
                    Some(Transformed::Printed(printed)) => printed.write_to(out)?,
                    None => {}
                }
            }
            out.flush()
        };
        if self.output == Path::new("-") {
            write(&mut std::io::stdout().lock(), &mut { modules })?;
        } else if let Some(modules) =
            modules.collect::<Vec<_>>().into_iter().collect::<Option<Vec<_>>>()
        {
            let mut modules = modules.into_iter().map(Some);
            store::replace_with(&self.output, &mut |file| write(file, &mut modules))?;
        }
        Ok(status)
    }

    fn print_options(&self) -> PrintOptions {
        PrintOptions {
            generic: self.mlir_print_op_generic,
            locations: self.mlir_print_debuginfo,
            ..Default::default()
        }
    }

    fn transform(
        &self,
        toolkit: &Toolkit,
        source: &Source,
        part: Range<usize>,
        pipeline: &Pipeline,
        coverage: &Coverage,
    ) -> Result<Transformed> {
        let options = ParseOptions {
            context: None,
            reject_unknown_dialects: !self.allow_unregistered_dialect,
            keep_locations: self.mlir_print_debuginfo,
        };
        let is_watched = self.mlir_print_ir_after_all || coverage.disabled.is_some();
        let has_several_functions = || {
            memchr::memmem::find_iter(source.text[part.clone()].as_bytes(), "func.func")
                .nth(1)
                .is_some()
        };
        if part.len() >= LEAST_BYTES_FOR_PIECES && !is_watched && has_several_functions() {
            let cores = std::thread::available_parallelism().map_or(1, usize::from);
            let piecewise = Piecewise {
                registry: &toolkit.registry,
                pipeline,
                parse: &options,
                print: self.print_options(),
                threads: if self.mlir_disable_threading { 1 } else { cores },
            };
            if let Some(printed) = piecewise.run(&source.text, part.clone()) {
                return Ok(Transformed::Printed(printed));
            }
        }
        let mut ir = source.load_part(&toolkit.registry, part, &options)?;
        let mut between = Between {
            source,
            prints_all: self.mlir_print_ir_after_all,
            verified_revision: ir.revision(),
            error: None,
        };
        match (
            pipeline.run(&mut Rewriter::new(&mut ir, &toolkit.registry, coverage, &mut between)),
            between.error,
        ) {
            (Err(PassError::Refused(error)), _) | (_, Some(error)) => Err(source.error(&error)),
            _ => Ok(Transformed::Whole(ir)),
        }
    }
}
