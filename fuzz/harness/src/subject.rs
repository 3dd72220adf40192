//! What is under test.

use passfuzz_engine::pipeline::Pipeline;

use crate::{Outside, Result, Toolkit};

/// What is under test.
#[derive(Clone)]
pub enum Subject {
    /// Our own passes, which can be watched step by step.
    Passes(Pipeline),
    /// Another compiler, of which only the output is seen.
    Outside(Outside),
}

impl Subject {
    /// Our own passes, in MLIR's pipeline syntax.
    pub fn pipeline(toolkit: &Toolkit, text: &str) -> Result<Self> {
        Ok(Self::Passes(Pipeline::parse(&toolkit.registry, text)?))
    }

    /// The command-line option that names this subject, without its dashes, and its value.
    pub fn spelling(&self) -> (&'static str, String) {
        match self {
            Self::Passes(pipeline) => ("pipeline", pipeline.to_string()),
            Self::Outside(outside) => outside.spelling(),
        }
    }

    /// The names of its passes, in order.
    pub(crate) fn pass_names(&self) -> Vec<&str> {
        match self {
            Self::Passes(pipeline) => pipeline.stages.iter().map(|stage| stage.pass.name).collect(),
            Self::Outside(outside) => outside.pass_names(),
        }
    }

    /// The subject with only the passes at these positions.
    pub(crate) fn with_passes(&self, keep: impl Fn(usize) -> bool) -> Self {
        match self {
            Self::Outside(outside) => Self::Outside(outside.with_passes(keep)),
            Self::Passes(pipeline) => {
                let stages = pipeline.stages.iter().enumerate().filter(|(index, _)| keep(*index));
                Self::Passes(Pipeline { stages: stages.map(|(_, stage)| stage.clone()).collect() })
            }
        }
    }

    /// How many programs it takes at once without waste.
    pub(crate) fn batch_size(&self) -> usize {
        self.as_outside().map_or(1, Outside::batch_size)
    }

    pub(crate) fn as_outside(&self) -> Option<&Outside> {
        if let Self::Outside(outside) = self { Some(outside) } else { None }
    }
}
