//! Random edits that keep a program valid, for growing new programs out of real ones.

use passfuzz_engine::analysis::{SymbolTable, referenced_symbols};
use passfuzz_engine::define::{AttrKind, OpDef, Traits};
use passfuzz_engine::ir::{Attr, AttrData, Ir, List, Mapping, Op, OpState, Position, Value};
use passfuzz_oracle::find_entry;
use rustc_hash::FxHashSet;

use super::size::PLAIN_TYPES;
use super::values::values_above;
use super::{Change, Edit, Editor};
use crate::{Choices, Program};

/// Most random edits do not verify, so several are tried.
const ATTEMPTS: usize = 24;

impl Editor<'_> {
    /// A valid neighbour of `base`. Some take in the code of `donor`, which shares its context.
    pub fn mutate(
        &self,
        base: &Program,
        donor: &Program,
        choices: &mut Choices,
    ) -> Option<Program> {
        let ops = ops_in_use(&base.ir);
        let text = base.ir.to_string();
        (0..ATTEMPTS).find_map(|_| {
            let op = *ops.get(choices.below(ops.len()))?;
            if choices.chance(20) {
                let mut program = base.clone();
                self.graft(&mut program.ir, op, donor, choices)?;
                return self.checked(program);
            }
            let edit = Edit {
                change: self.random_change(&base.ir, op, choices)?,
                sweeps: choices.chance(50),
            };
            self.apply(base, &edit).filter(|mutant| mutant.ir.to_string() != text)
        })
    }

    fn random_change(&self, ir: &Ir, op: Op, choices: &mut Choices) -> Option<Change> {
        let def = ir.def(op);
        Some(match choices.below(10) {
            0 | 1 => {
                let mut shrinking = Vec::new();
                self.structural(ir, op, &mut shrinking);
                choices.pick_from(shrinking)?
            }
            2..=4 => {
                let (index, &operand) = choices.pick_from(ir.operands(op).iter().enumerate())?;
                let others = values_above(ir, op)
                    .filter(|&other| other != operand && ir.type_of(other) == ir.type_of(operand));
                Change::Rewire(op, index, choices.pick_from(others)?)
            }
            5..=7 => {
                let (spec, &old) = choices.pick_from(def.attrs.iter().zip(ir.properties(op)))?;
                let new = match (spec.kind, old) {
                    (AttrKind::Enum(cases), _) => {
                        let value = choices.below(cases.limit() as usize) as u32;
                        (value != 0 || !cases.is_flags).then(|| ir.enum_attr(cases, value))
                    }
                    (AttrKind::Unit, None) => Some(ir.unit_attr()),
                    (AttrKind::Unit, Some(_)) => None,
                    (_, old) => Some(other_literal(ir, old?, choices)?),
                };
                Change::SetAttr(op, spec.name.to_owned(), new)
            }
            8 => {
                let is_alike = |other: &&'static OpDef| {
                    let shape = |def: &OpDef| {
                        (
                            def.dialect(),
                            def.operands.len(),
                            def.results.len(),
                            def.regions.len(),
                            def.effects,
                        )
                    };
                    *other != def && shape(other) == shape(def) && self.semantics.covers(other)
                };
                Change::Become(op, choices.pick_from(self.registry.ops().filter(is_alike))?)
            }
            _ => {
                let from = ir.element_type(ir.type_of(ir.results(op).next()?));
                let alike = PLAIN_TYPES
                    .into_iter()
                    .filter(|to| to.is_signless_int() == from.is_signless_int() && *to != from);
                Change::Retype(
                    from,
                    choices
                        .pick_from(alike)
                        .filter(|_| from.is_signless_int() || from.float_kind().is_some())?,
                )
            }
        })
    }

    /// Copies the body of the donor's entry above `place`, on values from there, and lets `place` use
    /// what it returns.
    fn graft(&self, ir: &mut Ir, place: Op, donor: &Program, choices: &mut Choices) -> Option<()> {
        let (source, mapping) = (&donor.ir, &mut Mapping::default());
        let (function, _) = find_entry(source, donor.inputs.first()?.entry)?;
        let body = source.single_block(*source.regions(function).first()?)?;
        let returned = source.operands(source.last_op(body)?);
        let fits = |&(_, operand): &(usize, &Value)| {
            source.types_of(returned).contains(&ir.type_of(*operand))
        };
        let (index, ty) = choices
            .pick_from(ir.operands(place).iter().enumerate().filter(fits))
            .map(|(index, &v)| (index, ir.type_of(v)))?;
        let symbols = SymbolTable::of(ir, ir.root());
        for callee in source.top_level_ops().filter(|&op| op != function) {
            symbols
                .get(
                    source
                        .symbol_name(callee)
                        .filter(|_| source.has_trait(callee, Traits::ISOLATED))?,
                )
                .is_none()
                .then_some(())?;
            ir.import_op(source, callee, Position::End(ir.body(ir.root(), 0)), mapping);
        }
        for &argument in source.arguments(body) {
            let wanted = source.type_of(argument);
            let own = std::iter::once(ir.operand(place, index))
                .chain(values_above(ir, place))
                .filter(|&v| ir.type_of(v) == wanted);
            let value = choices.pick_from(own.take(3)).or_else(|| {
                let state = self.registry.constant(
                    ir,
                    ir.def(place),
                    choices.literal(ir, wanted, true)?,
                    wanted,
                )?;
                Some(ir.create_value(Position::Before(place), state))
            });
            mapping.values.insert(argument, value?);
        }
        for op in source.ops(body).filter(|&op| source.next_op(op).is_some()) {
            // In a graph, a use may be above its definition.
            has_all_inputs(source, op, mapping).then_some(())?;
            ir.import_op(source, op, Position::Before(place), mapping);
        }
        let result = returned.iter().rfind(|&&value| source.type_of(value) == ty)?;
        ir.set_operand(place, index, mapping.value(*result));
        Some(())
    }
}

/// Whether `mapping` covers every value that `op` takes from outside itself.
fn has_all_inputs(ir: &Ir, op: Op, mapping: &Mapping) -> bool {
    let ops = || std::iter::once(op).chain(ir.descendants(op));
    let blocks = ops().flat_map(|op| ir.regions(op)).flat_map(|&region| ir.blocks(region));
    let arguments = blocks.flat_map(|block| ir.arguments(block)).copied();
    let own: FxHashSet<Value> = ops().flat_map(|op| ir.results(op)).chain(arguments).collect();
    ops()
        .flat_map(|op| ir.operands(op))
        .all(|value| own.contains(value) || mapping.values.contains_key(value))
}

/// All ops, or where there is a `@main` those of the functions that it reaches. The others may be a
/// library that a pass trusts to do what its names say.
fn ops_in_use(ir: &Ir) -> Vec<Op> {
    let symbols = SymbolTable::of(ir, ir.root());
    let Some(main) = symbols.get(ir.string_attr("main")) else { return ir.all_ops().collect() };
    let (mut ops, mut seen, mut next) = (vec![main], FxHashSet::from_iter([main]), 0);
    ops.extend(ir.descendants(main));
    while let Some(&op) = ops.get(next) {
        for callee in referenced_symbols(ir, op)
            .into_iter()
            .filter_map(|name| symbols.get(name))
            .filter(|&callee| seen.insert(callee))
        {
            ops.extend(std::iter::once(callee).chain(ir.descendants(callee)));
        }
        next += 1;
    }
    ops
}

fn other_literal(ir: &Ir, old: Attr, choices: &mut Choices) -> Option<Attr> {
    match ir.attr_data(old) {
        AttrData::Int(ty, value) if choices.chance(50) => {
            Some(ir.int_attr(*ty, choices.int_near(*value)))
        }
        AttrData::DenseArray(ty, values) if !values.is_empty() && ty.int_width() > Some(1) => {
            let mut values = List::from(&values[..]);
            let index = choices.below(values.len());
            values[index] = values[index].wrapping_add(choices.pick(&[-1, 1]));
            Some(ir.dense_array_attr(*ty, &values))
        }
        _ => {
            let is_small = choices.chance(30);
            choices.literal(ir, ir.attr_type(old)?, is_small)
        }
    }
}

/// Replaces `op` by one of another kind, with those of its attributes that the other has too.
pub(super) fn become_other(ir: &mut Ir, op: Op, def: &'static OpDef) -> Option<()> {
    (ir.regions(op).is_empty() && ir.successors(op).len() == 0).then_some(())?;
    let mut state = OpState::new(def).operands(ir.operands(op)).results(&ir.result_types(op));
    def.attrs.iter().for_each(|spec| state.set_attr(spec.name, ir.attr(op, spec.name)));
    ir.replace_with_new(op, state);
    Some(())
}
