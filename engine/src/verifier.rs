//! Checks that a module is well formed.
//!
//! - Each op has the operands, results, attributes, regions and successors that it declares.
//! - Each block that needs one ends in a terminator, and no terminator is elsewhere.
//! - Branches stay in their region, avoid its entry block, and pass what the target takes.
//! - Symbols are unique, and each op's own checks hold.
//! - Definitions dominate their uses, and sorted graphs are sorted.

use crate::analysis::{Dominance, SymbolTable};
use crate::define::{
    Arity, Port, RegionKind, RegionSpec, Rule, Traits, Verified, port_range, variable_length,
};
use crate::ir::{Block, Ir, Op, Region, Type};
use crate::{Diagnostic, Violation, ensure};

/// Checks every rule, and reports the first that is broken.
pub fn verify(ir: &Ir) -> Result<(), Diagnostic> {
    verify_structure(ir)?;
    verify_dominance(ir)
}

/// Checks every rule but dominance and order, which the oracle judges by its own means.
pub fn verify_structure(ir: &Ir) -> Result<(), Diagnostic> {
    verify_op(ir, ir.root(), &mut Vec::new())
}

/// `symbol_users` collects the ops that wait for the symbol table around them.
fn verify_op(ir: &Ir, op: Op, symbol_users: &mut Vec<Op>) -> Result<(), Diagnostic> {
    let def = ir.def(op);
    let at_op = |message| ir.error(op, message);
    if !def.traits.contains(Traits::UNKNOWN) {
        verify_declared(ir, op).map_err(at_op)?;
    }
    verify_successors(ir, op).map_err(at_op)?;
    let outer_users = symbol_users.len();
    for &region in ir.regions(op) {
        for block in ir.blocks(region) {
            for inner in ir.ops(block) {
                verify_op(ir, inner, symbol_users)?;
            }
        }
    }
    if let Some(verify) = def.verify {
        verify(ir, op).map_err(at_op)?;
    }
    if def.traits.contains(Traits::SYMBOL_TABLE) {
        let symbols = SymbolTable::of(ir, op);
        if let Some(op) = symbols.duplicate() {
            return Err(ir.error(op, "redefines a symbol"));
        }
        for user in symbol_users.drain(outer_users..) {
            let verified = ir.def(user).verify_symbols.map(|verify| verify(ir, user, &symbols));
            verified.transpose().map_err(|message| ir.error(user, message))?;
        }
    }
    if def.verify_symbols.is_some() {
        symbol_users.push(op);
    }
    Ok(())
}

fn verify_declared(ir: &Ir, op: Op) -> Verified {
    let def = ir.def(op);
    for (spec, value) in def.attrs.iter().zip(ir.properties(op)) {
        let (name, kind) = (spec.name, spec.kind);
        ensure!(value.is_some() || !spec.is_required, "requires attribute '{name}'");
        let fits = value.is_none_or(|value| kind.accepts(ir, value));
        ensure!(fits, "attribute '{name}' must be {}", kind.describe());
    }
    let (operands, results) = (ir.own_operands(op), ir.results(op));
    let operand = |index| operands.get(index).map(|&value| ir.type_of(value));
    let result = |index| results.get(index).map(|value| ir.type_of(value));
    let start =
        |ports, total, port| if port == 0 { 0 } else { port_range(ports, total, port).start };
    let implied = |rule: Rule| {
        rule.implied(
            ir,
            |port| operand(start(def.operands, operands.len(), port)),
            |port| result(start(def.results, results.len(), port)),
            || ir.attr_type(ir.properties(op)[0]?),
        )
    };
    verify_ports(ir, "operand", def.operands, operands.len(), operand, implied)?;
    verify_ports(ir, "result", def.results, results.len(), result, implied)?;

    let (least, most) = def.successors;
    let successors = ir.successors(op).len();
    ensure!((least..=most).contains(&successors), "cannot have {successors} successors");
    let is_last = ir.next_op(op).is_none();
    ensure!(
        is_last || !def.traits.contains(Traits::TERMINATOR),
        "must be the last op of its block"
    );

    let regions = ir.regions(op);
    let least = def.regions.iter().filter(|spec| !spec.is_repeated).count();
    ensure!(regions.len() >= least, "requires {least} regions, but has {}", regions.len());
    for (index, &region) in regions.iter().enumerate() {
        let spec = def.region_spec(index).ok_or_else(|| format!("requires {least} regions"))?;
        verify_region(ir, region, spec)?;
    }
    Ok(())
}

#[inline]
fn verify_ports(
    ir: &Ir,
    role: &str,
    ports: &[Port],
    total: usize,
    type_at: impl Fn(usize) -> Option<Type>,
    implied: impl Fn(Rule) -> Option<Type>,
) -> Verified {
    let variable =
        variable_length(ports, total).ok_or_else(|| format!("cannot have {total} {role}s"))?;
    let mut index = 0;
    for port in ports {
        for _ in 0..if port.arity == Arity::One { 1 } else { variable } {
            let Some(ty) = type_at(index) else { break };
            let wanted = match port.rule {
                Rule::Is(constraint) if (constraint.test)(ir, ty) => None,
                Rule::Is(constraint) => Some(constraint.what.to_owned()),
                rule => match implied(rule) {
                    Some(wanted) if wanted == ty => None,
                    Some(wanted) => Some(format!("'{}'", ir.show_type(wanted))),
                    None => Some("of a type that the rest of the op determines".to_owned()),
                },
            };
            if let Some(wanted) = wanted {
                return Err(format!(
                    "{role} #{index} must be {wanted}, but got '{}'",
                    ir.show_type(ty)
                ));
            }
            index += 1;
        }
    }
    Ok(())
}

fn verify_region(ir: &Ir, region: Region, spec: &RegionSpec) -> Verified {
    let name = spec.name;
    let Some(entry) = ir.entry_block(region) else {
        ensure!(spec.may_be_empty, "region '{name}' must not be empty");
        return Ok(());
    };
    let has_one_block = ir.next_block(entry).is_none();
    ensure!(has_one_block || !spec.is_single_block, "region '{name}' must have one block");
    for block in ir.blocks(region).filter(|_| spec.needs_terminator) {
        let last = ir.last_op(block).map(|op| ir.def(op));
        let may_end = |traits: Traits| {
            traits.contains(Traits::TERMINATOR) || traits.contains(Traits::UNKNOWN)
        };
        ensure!(last.is_some_and(|def| may_end(def.traits)), "has a block with no terminator");
        if let Some(wanted) = spec.terminator {
            ensure!(last == Some(wanted), "region '{name}' must end with '{}'", wanted.name);
        }
    }
    Ok(())
}

#[inline]
fn verify_successors(ir: &Ir, op: Op) -> Verified {
    if ir.successors(op).len() == 0 {
        return Ok(());
    }
    ensure!(ir.next_op(op).is_none(), "has successors, so it must be the last op of its block");
    let region = ir.parent_block(op).and_then(|block| ir.parent_region(block));
    for (index, (target, range)) in ir.successor_ranges(op).enumerate() {
        ensure!(ir.parent_region(target) == region, "branches to a block outside its region");
        let entry = region.and_then(|region| ir.entry_block(region));
        ensure!(entry != Some(target), "branches to the entry block of its region");
        if !ir.has_trait(op, Traits::UNKNOWN) {
            let what = format_args!("the arguments of successor #{index}");
            ir.expect_same_types(what, &ir.operands(op)[range], ir.arguments(target))?;
        }
    }
    Ok(())
}

fn verify_dominance(ir: &Ir) -> Result<(), Diagnostic> {
    let dominance = Dominance::of(ir, ir.root());
    // As in MLIR, code that cannot be reached may use any value in scope.
    let is_checked = |block: Block| dominance.is_reachable(block);
    for op in ir.all_ops() {
        for (index, &value) in ir.operands(op).iter().enumerate() {
            if dominance.dominates(ir, value, op) {
                continue;
            }
            let home = ir.defining_block(value);
            let in_scope = dominance.visible_ancestor(ir, value, op).is_some();
            if in_scope && !ir.parent_block(op).is_some_and(is_checked) {
                continue;
            }
            let kind = home.and_then(|block| ir.parent_region(block)).map(|r| ir.region_kind(r));
            let (violation, problem) = match kind {
                Some(RegionKind::SortedGraph) if in_scope => {
                    (Violation::Order, "is defined below this use, in a graph that must be sorted")
                }
                _ => (Violation::Dominance, "does not dominate this use"),
            };
            return Err(Diagnostic {
                violation,
                ..ir.error(op, format!("operand #{index} {problem}"))
            });
        }
    }
    Ok(())
}

/// Helpers for the verifiers of ops.
impl Ir {
    /// Checks that `found` are the types `wanted`. `what` names them in the error.
    pub fn expect_types(
        &self,
        what: impl std::fmt::Display,
        found: &[Type],
        wanted: &[Type],
    ) -> Verified {
        let show = |types: &[Type]| {
            types.iter().map(|&ty| self.show_type(ty)).collect::<Vec<_>>().join(", ")
        };
        ensure!(found == wanted, "needs ({}) as {what}, but got ({})", show(wanted), show(found));
        Ok(())
    }

    /// Checks that `found` have the types of `wanted`.
    pub fn expect_same_types(
        &self,
        what: impl std::fmt::Display,
        found: &[crate::ir::Value],
        wanted: &[crate::ir::Value],
    ) -> Verified {
        self.expect_types(what, &self.types_of(found), &self.types_of(wanted))
    }

    /// Checks that `op` is directly inside one of `parents`.
    pub fn expect_parent(&self, op: Op, parents: &[&'static crate::define::OpDef]) -> Verified {
        let fits = self.parent_op(op).is_some_and(|parent| parents.contains(&self.def(parent)));
        ensure!(fits, "must be directly inside one of {parents:?}");
        Ok(())
    }
}
