//! What is under test.

use passfuzz_engine::pipeline::Pipeline;

use crate::{Result, Toolkit};

#[derive(Clone)]
pub enum Subject {
    /// Our own passes, which can be watched step by step.
    Passes(Pipeline),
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
        }
    }

    /// The names of its passes, in order.
    pub(crate) fn pass_names(&self) -> Vec<&str> {
        match self {
            Self::Passes(pipeline) => pipeline.stages.iter().map(|stage| stage.pass.name).collect(),
        }
    }

    /// The subject with only the passes at these positions.
    pub(crate) fn with_passes(&self, keep: impl Fn(usize) -> bool) -> Self {
        match self {
            Self::Passes(pipeline) => {
                let stages = pipeline.stages.iter().enumerate().filter(|(index, _)| keep(*index));
                Self::Passes(Pipeline { stages: stages.map(|(_, stage)| stage.clone()).collect() })
            }
        }
    }

    /// How many programs it takes at once without waste.
    pub(crate) fn batch_size(&self) -> usize {
        1
    }
}
