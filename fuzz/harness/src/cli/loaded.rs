//! The files that `replay` and `reduce` take: findings, cargo-fuzz artifacts and plain MLIR.

use std::borrow::Cow;
use std::path::Path;

use passfuzz_generate::Program;

use crate::source::read_bytes;
use crate::targets::{self, Target};
use crate::{CheckOptions, Finding, Result, Source, Subject, Toolkit};

pub(super) struct Loaded<'a> {
    /// With the ops that the finding brings the semantics of.
    pub toolkit: Cow<'a, Toolkit>,
    /// Plain MLIR has no inputs.
    pub program: Program,
    /// The pipeline of ours that the file names.
    pub subject: Option<Subject>,
    pub finding: Option<Finding>,
}

/// The target whose input a file is: cargo-fuzz keeps those, without an extension, in folders that
/// are named after the target.
pub(super) fn target_of<'a>(toolkit: &Toolkit, path: &'a Path) -> Option<&'a str> {
    let folder = path.parent()?.file_name()?.to_str()?;
    (path.extension().is_none() && targets::exists(toolkit, folder)).then_some(folder)
}

impl<'a> Loaded<'a> {
    /// `given` is the subject of the command line, whose tool may help to read plain MLIR.
    pub fn read(
        toolkit: &'a Toolkit,
        path: &Path,
        target: Option<&str>,
        given: Option<&Subject>,
    ) -> Result<Self> {
        let mut toolkit = Cow::Borrowed(toolkit);
        if let Some(target) = target.or_else(|| target_of(&toolkit, path)) {
            let (program, subject) = Target::new(&toolkit, target, CheckOptions::default())?
                .decode(&read_bytes(path)?)?;
            return Ok(Self { toolkit, program, subject: Some(subject), finding: None });
        }
        let source = Source::read(path)?;
        let Some(finding) = Finding::parse(&source)? else {
            let ir = source.made_readable(&toolkit, given)?.load(&toolkit.registry, None)?;
            let program = Program { ir, inputs: Vec::new() };
            return Ok(Self { toolkit, program, subject: None, finding: None });
        };
        if let Some(text) =
            finding.semantics.as_ref().filter(|_| toolkit.foreign_semantics.is_none())
        {
            toolkit.to_mut().add_recorded_semantics(&Source::new(
                format!("the semantics in {}", source.name),
                text,
            ))?;
        }
        Ok(Self {
            program: finding.load(&toolkit, &source)?,
            subject: finding.own_subject(&toolkit)?,
            finding: Some(finding),
            toolkit,
        })
    }

    /// `options` with the finding's contract, unless they have their own.
    pub fn options(&self, options: CheckOptions) -> Result<CheckOptions> {
        let recorded = self.finding.as_ref().and_then(|finding| finding.contract.as_ref());
        let recorded = recorded.map(|name| self.toolkit.contract(name)).transpose()?.flatten();
        Ok(CheckOptions { contract: options.contract.or(recorded), ..options })
    }
}
