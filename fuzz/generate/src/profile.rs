//! Kinds of programs, and which of them suit which pass.

use passfuzz_engine::define::OpDef;
use passfuzz_engine::ir::{Type, Value};

use crate::Generator;

/// A way to add a statement: one op, or a shape of several around it.
#[derive(Clone, Copy)]
pub struct Production {
    /// The op that it is about, which `emit` gets so that similar ops share one function.
    pub op: &'static OpDef,
    /// How often it is tried, relative to the others.
    pub weight: u32,
    /// Gives `None` if it does not fit here. What it has added by then stays.
    pub emit: fn(&mut Generator, &'static OpDef) -> Option<()>,
}

/// A list of [`Production`]s, with one `WEIGHT, [OP, ...] => function;` for each group of ops.
#[macro_export]
macro_rules! productions {
    ($($weight:literal, [$($op:path),+ $(,)?] => $emit:expr;)*) => {
        &[$($($crate::Production { op: &$op, weight: $weight, emit: $emit }),+),*]
    };
}

/// A kind of program. Make a variation of another with `..OTHER`.
#[derive(Clone, Copy)]
pub struct Profile {
    pub name: &'static str,
    pub about: &'static str,
    /// The statements. Each program uses a random subset of them.
    pub productions: &'static [&'static [Production]],
    /// Statements that every program uses, together for about a third of its own.
    pub focus: &'static [Production],
    /// Draws one of the few types that a program is mostly about.
    pub random_type: fn(&mut Generator) -> Type,
    /// Adds a value of a type out of nothing, usually a constant.
    pub leaf: fn(&mut Generator, Type) -> Option<Value>,
    /// Builds the module; [`Generator::ordinary_main`] unless it needs a shape of its own.
    pub build: fn(&mut Generator),
}

impl Profile {
    /// Whether this is `base` with another focus, or is named `BASE-...`.
    pub fn is_variation_of(&self, base: &Self) -> bool {
        let ops = |profile: &Self| {
            profile.productions.iter().copied().flatten().map(|production| production.op)
        };
        ops(self).eq(ops(base))
            || self.name.strip_prefix(base.name).is_some_and(|rest| rest.starts_with('-'))
    }
}

/// Built-in profiles get in through the same methods as a user's own.
#[derive(Clone, Default)]
pub struct Catalog {
    profiles: Vec<&'static Profile>,
    families: Vec<(&'static str, &'static Profile)>,
}

impl Catalog {
    pub fn builtin() -> Self {
        let mut catalog = Self::default();
        crate::dialects::register(&mut catalog);
        catalog
    }

    pub fn add_profile(&mut self, profile: &'static Profile) {
        if self.profile(profile.name).is_none() {
            self.profiles.push(profile);
        }
    }

    /// Adds `profile`, and makes it one of those that are used for the passes with these names,
    /// ours or an outside tool's.
    pub fn add_family(&mut self, passes: &[&'static str], profile: &'static Profile) {
        self.add_profile(profile);
        self.families.extend(passes.iter().map(|&pass| (pass, profile)));
    }

    /// The first is the one for a pass that has no family.
    pub fn profiles(&self) -> &[&'static Profile] {
        &self.profiles
    }

    pub fn profile(&self, name: &str) -> Option<&'static Profile> {
        self.profiles.iter().copied().find(|profile| profile.name == name)
    }

    /// The profiles that were registered for a pass.
    pub fn families(&self, pass: &str) -> impl Iterator<Item = &'static Profile> {
        self.families.iter().filter(move |family| family.0 == pass).map(|family| family.1)
    }
}
