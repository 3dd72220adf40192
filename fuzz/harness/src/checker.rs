//! Holding one subject against some programs.

use passfuzz_engine::ir::Ir;
use passfuzz_engine::rewrite::{Coverage, Site};
use passfuzz_generate::Program;
use passfuzz_oracle::{Contract, Failure, Oracle, Verdict, check_validity};

use crate::{Result, Subject, Toolkit, passes};

/// How often the oracle looks while our own passes run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Granularity {
    /// After every rewrite, so that no later one can hide a mistake.
    #[default]
    Rewrite,
    /// After every pass. The guilty rewrite is looked for only once something fails.
    Pass,
}

/// How a [`Checker`] judges. The default is exact refinement after every rewrite.
#[derive(Clone, Copy)]
pub struct CheckOptions {
    pub granularity: Granularity,
    pub disabled_guard: Option<&'static Site>,
    /// What an outside subject, or a given new program, promises instead of exact refinement.
    pub contract: Option<Contract>,
    /// The old program's budget for each run, in ops.
    pub fuel: u64,
}

impl Default for CheckOptions {
    fn default() -> Self {
        Self {
            granularity: Granularity::Rewrite,
            disabled_guard: None,
            contract: None,
            fuel: 500_000,
        }
    }
}

/// A failure, and who caused it.
#[derive(Clone, Debug)]
pub struct Fault {
    pub failure: Failure,
    /// The name of the guilty rewrite, or as much of it as is known.
    pub blame: String,
}

/// The verdict on a subject for one program.
#[derive(Clone, Debug)]
pub enum Outcome {
    /// At least one trial compared something, and none failed.
    Clean,
    /// Nothing was compared, for this reason.
    Inconclusive(String),
    /// The subject declined the program, with this message.
    Refused(String),
    Failed(Box<Fault>),
}

impl Outcome {
    pub(crate) fn of(verdict: Verdict, blame: impl FnOnce() -> String) -> Self {
        match verdict {
            Verdict::Refines(_) => Self::Clean,
            Verdict::Inconclusive(reason) => Self::Inconclusive(reason.to_string()),
            Verdict::Fails(failure) => {
                Self::Failed(Box::new(Fault { failure: *failure, blame: blame() }))
            }
        }
    }

    pub fn fault(&self) -> Option<&Fault> {
        if let Self::Failed(fault) = self { Some(fault) } else { None }
    }
}

/// What became of one program.
#[derive(Clone, Debug)]
pub struct Checked {
    pub outcome: Outcome,
    pub is_changed: bool,
    /// The steps that our own passes took, up to and including a guilty one.
    pub rewrites: u64,
    /// A hash of what kinds of thing the subject did, for telling when it does something new.
    pub behaviour: u64,
}

/// Applies subjects and judges the results. It keeps its buffers, so use one for many programs.
pub struct Checker<'a> {
    pub toolkit: &'a Toolkit,
    pub options: CheckOptions,
    /// The steps and guards of our own passes that were reached so far.
    pub coverage: Coverage,
    pub(crate) oracle: Oracle<'a>,
    /// When a campaign ends, after which a tool that keeps breaking gets no more programs.
    pub(crate) deadline: Option<std::time::Instant>,
    /// Whether a tool that seems to hang need not be waited for, as with the reducer's candidates.
    pub(crate) is_hurried: bool,
    /// When a reduction is to end with what it has.
    pub(crate) reduction_deadline: Option<std::time::Instant>,
    /// Whether [`Checked::behaviour`] is worth computing for an outside tool.
    pub(crate) wants_behaviour: bool,
}

impl<'a> Checker<'a> {
    pub fn new(toolkit: &'a Toolkit, options: CheckOptions) -> Self {
        let oracle = Oracle::new(&toolkit.semantics, options.fuel);
        Self {
            toolkit,
            options,
            coverage: Coverage::new(options.disabled_guard),
            oracle,
            deadline: None,
            is_hurried: false,
            reduction_deadline: None,
            wants_behaviour: false,
        }
    }

    /// Checks `subject` on a valid program.
    pub fn check(&mut self, subject: &Subject, program: &Program) -> Result<Checked> {
        Ok(self.check_all(subject, &[program])?.remove(0))
    }

    /// Checks `subject` on valid programs that share a context. An outside tool gets them together.
    /// Only past a campaign's deadline are there fewer results than programs.
    pub fn check_all(&mut self, subject: &Subject, programs: &[&Program]) -> Result<Vec<Checked>> {
        match subject {
            Subject::Outside(outside) => outside.check_all(self, programs),
            Subject::Passes(pipeline) => {
                Ok(programs.iter().map(|program| passes::check(self, pipeline, program)).collect())
            }
        }
    }

    /// Judges a module that something else has made of `old`, in the same context.
    pub fn compare(&mut self, old: &Program, new: &Ir) -> Verdict {
        match (check_validity(new), self.options.contract) {
            (Err(failure), _) => failure.into(),
            (Ok(()), Some(contract)) => {
                (contract.judge)(&mut self.oracle, &old.ir, new, &old.inputs)
            }
            (Ok(()), None) => {
                let baseline = self.oracle.baseline(&old.ir, &old.inputs);
                self.oracle.judge_valid(&baseline, new)
            }
        }
    }

    /// Those of a program's inputs on which it is defined.
    pub(crate) fn defined_inputs(&mut self, program: &Program) -> Vec<passfuzz_oracle::Input> {
        self.oracle.baseline(&program.ir, &program.inputs).inputs().cloned().collect()
    }

    /// The text of a failing program just before and just after the guilty rewrite.
    pub(crate) fn guilty_step(
        &mut self,
        subject: &Subject,
        program: &Program,
    ) -> Result<[String; 2]> {
        match subject {
            Subject::Passes(pipeline) => Ok(passes::guilty_step(self, pipeline, program)),
            Subject::Outside(outside) => outside.before_and_after(self, &program.ir),
        }
    }
}

/// The text of a module that may be invalid.
pub(crate) fn text_of(ir: &Ir, stable_names: bool) -> String {
    let generic = passfuzz_engine::verify_structure(ir).is_err();
    ir.print(passfuzz_engine::text::PrintOptions { generic, stable_names, ..Default::default() })
}
