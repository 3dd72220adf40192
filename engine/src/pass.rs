//! The description of a pass.

use crate::Diagnostic;
use crate::define::OpDef;
use crate::ir::Op;
use crate::rewrite::{Rewriter, Site};

#[derive(Debug, thiserror::Error)]
pub enum PassError {
    /// The pass cannot handle its input. That is no bug, as long as the module stays valid.
    #[error(transparent)]
    Refused(#[from] Diagnostic),
    #[error("the observer ended the pipeline")]
    Halted,
}

pub type PassResult = Result<(), PassError>;

/// An option of a pass, as in `name{option=value}`.
pub struct PassOption {
    pub name: &'static str,
    pub default: &'static str,
    /// The values that it takes; any whole number if this is empty.
    pub choices: &'static [&'static str],
}

/// The options that a pipeline gives a pass, with defaults for the rest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PassOptions(pub(crate) Vec<(&'static str, String)>);

impl PassOptions {
    /// The value of an option that the pass declares.
    pub fn get(&self, name: &str) -> &str {
        let entry = self.0.iter().find(|entry| entry.0 == name);
        &entry.expect("the pass declares this option").1
    }

    /// The value of an option that has no `choices`.
    pub fn number(&self, name: &str) -> i64 {
        self.get(name).parse().expect("the pipeline parser checked the number")
    }
}

/// A transformation under its command-line name. Start from [`Pass::new`] and override fields.
pub struct Pass {
    pub name: &'static str,
    pub about: &'static str,
    /// The op that it runs on, which a pipeline finds by itself; `None` for any op.
    pub anchor: Option<&'static OpDef>,
    pub options: &'static [PassOption],
    /// The groups of the steps and guards that it can reach; see [`Site`].
    pub groups: &'static [&'static str],
    /// Whether it also reaches the registry's patterns and folders, whose group is their dialect.
    pub uses_registered_rewrites: bool,
    /// Whether it treats each function alone: it looks at nothing outside, and keeps its name and type.
    pub is_local: bool,
    /// The name of what the oracle may demand of it.
    pub contract: &'static str,
    pub run: fn(&mut Rewriter, Op, &PassOptions) -> PassResult,
}

impl Pass {
    /// The contract of a pass whose output refines its input after every step.
    pub const EXACT: &'static str = "exact";

    pub const fn new(
        name: &'static str,
        about: &'static str,
        run: fn(&mut Rewriter, Op, &PassOptions) -> PassResult,
    ) -> Self {
        Self {
            name,
            about,
            anchor: None,
            options: &[],
            groups: &[],
            uses_registered_rewrites: false,
            is_local: false,
            contract: Self::EXACT,
            run,
        }
    }

    /// Whether running this pass can reach `site`.
    pub fn reaches(&self, registry: &crate::Registry, site: &Site) -> bool {
        self.groups.contains(&site.group())
            || self.uses_registered_rewrites && registry.dialect(site.group()).is_some()
    }
}
