//! `--semantics FILE`: ops that we do not know, defined by MLIR functions over ops that we do.
//!
//! Each such op becomes an ordinary definition with semantics and a production. Definitions are
//! statics and their hooks plain functions, so what they need is leaked and kept in one table.

mod generate;
mod mistakes;
mod overload;

use std::sync::{PoisonError, RwLock};

use passfuzz_engine::Dialect;
use passfuzz_engine::define::{ANY, Effects, OpDef, OpMap, Port, Traits, many};
use passfuzz_engine::ir::{Ir, Op};

pub(crate) use mistakes::check_usable;
use overload::{OP_ATTR, Overload};

use crate::error::bail;
use crate::{Error, Result, Source, Toolkit};

/// The name of the profile that mixes the defined ops into scalar programs.
pub(crate) const PROFILE: &str = "semantics";

/// A semantics file.
struct Library {
    source: Source,
    ir: Ir,
}

impl Library {
    fn load(toolkit: &Toolkit, source: &Source) -> Result<&'static Self> {
        let ir = source.load(&toolkit.registry, None)?;
        Ok(Box::leak(Box::new(Self { source: source.clone(), ir })))
    }

    fn error(&self, op: Op, message: String) -> Error {
        self.source.error(&self.ir.error(op, message))
    }
}

static OVERLOADS: RwLock<Option<OpMap<&'static [Overload]>>> = RwLock::new(None);

fn overloads(def: &'static OpDef) -> &'static [Overload] {
    let table = OVERLOADS.read().unwrap_or_else(PoisonError::into_inner);
    table.as_ref().and_then(|table| table.get(def).copied()).unwrap_or_default()
}

impl Toolkit {
    /// Adds the ops that the functions of `source` define, and the profile `semantics` for them.
    ///
    /// ```
    /// use passfuzz::{Source, Toolkit};
    ///
    /// let text = r#"func.func @twice(%x: i8) -> i8 attributes {passfuzz.op = "my.twice"} {
    ///   %sum = arith.addi %x, %x : i8
    ///   return %sum : i8
    /// }"#;
    /// let mut toolkit = Toolkit::builtin();
    /// toolkit.add_semantics(&Source::new("my.mlir", text))?;
    /// assert_eq!(toolkit.profile("semantics")?.focus[0].op.name, "my.twice");
    /// # Ok::<(), passfuzz::Error>(())
    /// ```
    pub fn add_semantics(&mut self, source: &Source) -> Result<()> {
        let library = Library::load(self, source)?;
        library.check_spelling()?;
        self.add_library(library)
    }

    /// As [`Self::add_semantics`], for those in a finding, which open as they were recorded.
    pub(crate) fn add_recorded_semantics(&mut self, source: &Source) -> Result<()> {
        self.add_library(Library::load(self, source)?)
    }

    fn add_library(&mut self, library: &'static Library) -> Result<()> {
        let ir = &library.ir;
        let mut by_name: Vec<(&'static str, Vec<Overload>)> = Vec::new();
        for function in ir.top_level_ops().filter(|&op| ir.attr(op, OP_ATTR).is_some()) {
            let wrong = |message: String| library.error(function, message);
            let name = ir.string_value(function, OP_ATTR).filter(|name| name.contains('.'));
            let name = name.ok_or_else(|| {
                wrong(format!("needs a name such as \"math.absi\" as '{OP_ATTR}'"))
            })?;
            if self.registry.op(name).is_some_and(|def| !def.traits.contains(Traits::UNKNOWN)) {
                return Err(wrong(format!("defines '{name}', which is built in")));
            }
            let overload = Overload::of(library, function).map_err(wrong)?;
            match by_name.iter_mut().find(|entry| entry.0 == name) {
                Some((_, others))
                    if others.iter().any(|o| {
                        o.operands == overload.operands && o.results == overload.results
                    }) =>
                {
                    return Err(wrong(format!("defines '{name}' again for the same types")));
                }
                Some((_, others)) => others.push(overload),
                None => by_name.push((name, vec![overload])),
            }
        }
        if by_name.is_empty() {
            bail!(
                "{} defines no op: no function has the attribute '{OP_ATTR}'",
                library.source.name
            );
        }
        let ops =
            by_name.into_iter().map(|(name, overloads)| self.define(name, overloads)).collect();
        self.catalog.add_profile(Box::leak(Box::new(generate::profile(ops))));
        self.foreign_semantics = Some(ir.to_string());
        Ok(())
    }

    fn define(&mut self, name: &'static str, overloads: Vec<Overload>) -> &'static OpDef {
        const PORTS: &[Port] = &[many("values", ANY)];
        // A definition may call a function that has no body, and so give the op an effect.
        let library = &overloads[0].library.ir;
        let has_effects =
            library.top_level_ops().any(|op| library.child_blocks(op).next().is_none());
        let effects = if has_effects { Effects::Unknown } else { Effects::None };
        let def: &'static OpDef = Box::leak(Box::new(
            OpDef::new(name, "defined by --semantics")
                .operands(PORTS)
                .results(PORTS)
                .effects(effects),
        ));
        let ops: &[&[&OpDef]] = vec![&*vec![def].leak()].leak();
        self.registry.add_dialect(Box::leak(Box::new(Dialect::new(def.dialect(), ops))));
        self.semantics.op(def, overload::run);
        *OVERLOADS
            .write()
            .unwrap_or_else(PoisonError::into_inner)
            .get_or_insert_default()
            .entry(def) = Some(overloads.leak());
        def
    }
}
