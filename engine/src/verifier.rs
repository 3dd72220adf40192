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
use crate::ir::{Block, Ir, Op, Region, Type, Value};
use crate::{Diagnostic, Violation, ensure};

/// Checks every rule, and reports the first that is broken.
pub fn verify(ir: &Ir) -> Result<(), Diagnostic> {
    let mut walk = Walk { checks_dominance: true, ..Walk::default() };
    verify_op(ir, ir.root(), &mut walk)?;
    walk.misplaced_use.map_or(Ok(()), Err)
}

/// Checks every rule but dominance and order, which the oracle judges by its own means.
pub fn verify_structure(ir: &Ir) -> Result<(), Diagnostic> {
    verify_op(ir, ir.root(), &mut Walk::default())
}

/// As [`verify`] for the ops in the root, short of their symbols. Gives the ops that use those.
pub(crate) fn verify_contents(ir: &Ir) -> Result<Vec<Op>, Diagnostic> {
    let mut walk = Walk { checks_dominance: true, ..Walk::default() };
    ir.top_level_ops().try_for_each(|op| verify_op(ir, op, &mut walk))?;
    walk.misplaced_use.map_or(Ok(walk.symbol_users), Err)
}

/// Checks that the symbols of `table` are unique, and suit their `users`.
pub(crate) fn verify_symbol_uses(
    ir: &Ir,
    table: Op,
    mut users: impl Iterator<Item = Op>,
) -> Result<(), Diagnostic> {
    let symbols = SymbolTable::of(ir, table);
    if let Some(op) = symbols.duplicate() {
        return Err(ir.error(op, "redefines a symbol"));
    }
    users.try_for_each(|user| {
        let verified = ir.def(user).verify_symbols.map(|verify| verify(ir, user, &symbols));
        verified.unwrap_or(Ok(())).map_err(|message| ir.error(user, message))
    })
}

#[derive(Default)]
struct Walk {
    /// The ops that wait for the symbol table around them.
    symbol_users: Vec<Op>,
    /// If so, each isolated op is checked right after its structure, while it is still in the cache.
    checks_dominance: bool,
    /// It is reported last, as a broken structure may be its cause.
    misplaced_use: Option<Diagnostic>,
}

fn verify_op(ir: &Ir, op: Op, walk: &mut Walk) -> Result<(), Diagnostic> {
    let def = ir.def(op);
    let at_op = |message| ir.error(op, message);
    if !def.traits.contains(Traits::UNKNOWN) {
        verify_declared(ir, op).map_err(at_op)?;
    }
    verify_successors(ir, op).map_err(at_op)?;
    let outer_users = walk.symbol_users.len();
    for &region in ir.regions(op) {
        for block in ir.blocks(region) {
            for inner in ir.ops(block) {
                verify_op(ir, inner, walk)?;
            }
        }
    }
    if let Some(verify) = def.verify {
        verify(ir, op).map_err(at_op)?;
    }
    if def.traits.contains(Traits::SYMBOL_TABLE) {
        verify_symbol_uses(ir, op, walk.symbol_users.drain(outer_users..))?;
    }
    if def.verify_symbols.is_some() {
        walk.symbol_users.push(op);
    }
    if def.traits.contains(Traits::ISOLATED)
        && walk.checks_dominance
        && walk.misplaced_use.is_none()
    {
        walk.misplaced_use = verify_dominance(ir, op, &mut Dominance::default()).err();
    }
    Ok(())
}

fn verify_declared(ir: &Ir, op: Op) -> Verified {
    let def = ir.def(op);
    for (spec, value) in def.attrs.iter().zip(ir.properties(op)) {
        let Some(value) = *value else {
            ensure!(!spec.is_required, "requires attribute '{}'", spec.name);
            continue;
        };
        let fits = spec.kind.accepts(ir, value);
        ensure!(fits, "attribute '{}' must be {}", spec.name, spec.kind.describe());
    }
    // No text gives such a constant, but a pass may build one, and nothing could run it.
    let literal = def.traits.contains(Traits::CONSTANT).then(|| ir.as_dense(ir.properties(op)[0]?));
    if let Some((ty, words)) = literal.flatten().filter(|(_, words)| words.len() != 1) {
        let count = words.len() as u64;
        ensure!(ir.element_count(ty) == Some(count), "has {count} elements, unlike its type");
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
    if regions.is_empty() && def.regions.is_empty() {
        return Ok(());
    }
    let least = def.regions.iter().filter(|spec| !spec.is_repeated).count();
    ensure!(regions.len() >= least, "requires {least} regions, but has {}", regions.len());
    for (index, &region) in regions.iter().enumerate() {
        let spec = def.region_spec(index).ok_or_else(|| format!("requires {least} regions"))?;
        verify_region(ir, region, spec)?;
    }
    Ok(())
}

#[inline(always)]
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
            let fits = match port.rule {
                Rule::Is(constraint) => (constraint.test)(ir, ty),
                rule => implied(rule) == Some(ty),
            };
            ensure!(fits, "{role} #{index} {}", misfit(ir, port.rule, implied(port.rule), ty));
            index += 1;
        }
    }
    Ok(())
}

#[cold]
fn misfit(ir: &Ir, rule: Rule, implied: Option<Type>, found: Type) -> String {
    let wanted = match (rule, implied) {
        (Rule::Is(constraint), _) => constraint.what.to_owned(),
        (_, Some(wanted)) => format!("'{}'", ir.show_type(wanted)),
        (_, None) => "of a type that the rest of the op determines".to_owned(),
    };
    format!("must be {wanted}, but got '{}'", ir.show_type(found))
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

/// Checks the uses inside `owner`, short of those inside isolated ops.
fn verify_dominance(ir: &Ir, owner: Op, dominance: &mut Dominance) -> Result<(), Diagnostic> {
    for &region in ir.regions(owner) {
        dominance.add_region(ir, region);
        for block in ir.blocks(region) {
            for op in ir.ops(block) {
                for (index, &value) in ir.operands(op).iter().enumerate() {
                    let is_above = |maker| ir.is_before(maker, op);
                    let is_local = ir.defining_block(value) == Some(block);
                    if !(is_local && ir.defining_op(value).is_none_or(is_above)) {
                        verify_use(ir, dominance, block, op, index)?;
                    }
                }
                if !ir.regions(op).is_empty() && !ir.has_trait(op, Traits::ISOLATED) {
                    verify_dominance(ir, op, dominance)?;
                }
            }
        }
    }
    Ok(())
}

fn verify_use(
    ir: &Ir,
    dominance: &Dominance,
    block: Block,
    op: Op,
    index: usize,
) -> Result<(), Diagnostic> {
    let value = ir.operand(op, index);
    if dominance.dominates(ir, value, op) {
        return Ok(());
    }
    let in_scope = dominance.visible_ancestor(ir, value, op).is_some();
    // As in MLIR, code that cannot be reached may use any value in scope.
    if in_scope && !dominance.is_reachable(block) {
        return Ok(());
    }
    let home = ir.defining_block(value).and_then(|block| ir.parent_region(block));
    let (violation, problem) = match home.map(|region| ir.region_kind(region)) {
        Some(RegionKind::SortedGraph) if in_scope => {
            (Violation::Order, "is defined below this use, in a graph that must be sorted")
        }
        _ => (Violation::Dominance, "does not dominate this use"),
    };
    Err(Diagnostic { violation, ..ir.error(op, format!("operand #{index} {problem}")) })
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

    /// Checks that `values` are of the types `wanted`.
    pub fn expect_value_types(
        &self,
        what: impl std::fmt::Display,
        values: impl Iterator<Item = Value> + Clone,
        wanted: impl Iterator<Item = Type> + Clone,
    ) -> Verified {
        let found = values.map(|value| self.type_of(value));
        if found.clone().eq(wanted.clone()) {
            return Ok(());
        }
        self.expect_types(what, &found.collect::<Vec<_>>(), &wanted.collect::<Vec<_>>())
    }

    /// Checks that `found` have the types of `wanted`.
    pub fn expect_same_types(
        &self,
        what: impl std::fmt::Display,
        found: &[Value],
        wanted: &[Value],
    ) -> Verified {
        self.expect_value_types(
            what,
            found.iter().copied(),
            wanted.iter().map(|&value| self.type_of(value)),
        )
    }

    /// Checks that `op` is directly inside one of `parents`.
    pub fn expect_parent(&self, op: Op, parents: &[&'static crate::define::OpDef]) -> Verified {
        let fits = self.parent_op(op).is_some_and(|parent| parents.contains(&self.def(parent)));
        ensure!(fits, "must be directly inside one of {parents:?}");
        Ok(())
    }
}
