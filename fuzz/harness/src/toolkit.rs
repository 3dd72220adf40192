//! Everything that passfuzz knows about dialects and passes, in one place.

use passfuzz_engine::ir::Ir;
use passfuzz_engine::rewrite::{Site, SiteKind};
use passfuzz_engine::{Registry, did_you_mean};
use passfuzz_generate::{Catalog, Choices, Profile, search_inputs};
use passfuzz_oracle::{Contract, Input, Semantics, entry_points};

use crate::error::bail;
use crate::{Error, Result};

/// The dialects, passes, semantics and generators to use. Start from [`Toolkit::builtin`].
#[derive(Clone)]
pub struct Toolkit {
    /// Ops, types and passes.
    pub registry: Registry,
    /// What the ops mean.
    pub semantics: Semantics,
    /// How to generate them.
    pub catalog: Catalog,
    /// The text that [`Self::add_semantics`] was given, which findings carry with them.
    pub(crate) foreign_semantics: Option<String>,
}

fn find<T: Copy>(
    what: &str,
    name: &str,
    all: &[T],
    name_of: impl Fn(&T) -> &'static str,
) -> Result<T> {
    let unknown = || {
        let hint = did_you_mean(name, all.iter().map(&name_of));
        let hint = if hint.is_empty() { format!("; `list {what}s` shows all") } else { hint };
        Error::Usage(format!("unknown {what} '{name}'{hint}"))
    };
    all.iter().find(|item| name_of(item) == name).copied().ok_or_else(unknown)
}

impl Toolkit {
    /// All that comes with passfuzz.
    pub fn builtin() -> Self {
        Self {
            registry: Registry::builtin(),
            semantics: Semantics::builtin(),
            catalog: Catalog::builtin(),
            foreign_semantics: None,
        }
    }

    /// Refuses a profile about an op that cannot be run, as the generator would take it back each time.
    pub(crate) fn check_profiles(&self) -> Result<()> {
        for profile in self.catalog.profiles() {
            let mut ops = profile.focus.iter().map(|production| production.op);
            if let Some(op) = ops.find(|&op| !self.semantics.covers(op)) {
                bail!(
                    "the profile '{}' is about '{}', which has no semantics",
                    profile.name,
                    op.name
                );
            }
        }
        Ok(())
    }

    /// The profile with this name.
    pub fn profile(&self, name: &str) -> Result<&'static Profile> {
        find("profile", name, self.catalog.profiles(), |profile| profile.name)
    }

    /// The guard with this name, to switch off.
    pub fn guard(&self, name: &str) -> Result<&'static Site> {
        find("guard", name, &Site::all(SiteKind::Guard), |guard| guard.name)
    }

    /// `None` for the exact contract, which needs no judge of its own.
    pub fn contract(&self, name: &str) -> Result<Option<Contract>> {
        if name == passfuzz_engine::pass::Pass::EXACT {
            return Ok(None);
        }
        find("contract", name, self.semantics.contracts(), |contract| contract.name).map(Some)
    }

    /// Up to `count` inputs for each public function of the first of `modules`, always the same ones.
    pub fn inputs_for(&self, modules: &[&Ir], count: usize) -> Vec<Input> {
        let choices = &mut Choices::new(0);
        let entries = entry_points(modules[0]).collect();
        search_inputs(&self.semantics, modules, entries, count, choices)
    }
}
