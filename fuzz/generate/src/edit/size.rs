//! What "smaller" means.

use passfuzz_engine::define::Traits;
use passfuzz_engine::ir::{Attr, AttrData, Ir, Type};

use crate::Program;

/// Compared field by field, so that shrinking always ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size {
    /// Every op inside the module, functions and terminators included.
    pub ops: usize,
    /// Operands, results, blocks and block arguments.
    wires: usize,
    /// How large or unusual the types are.
    types: u64,
    /// How many attributes there are, and how far their numbers and the input's are from zero.
    literals: u64,
}

impl Size {
    pub fn of(program: &Program) -> Self {
        let (ir, mut size) = (&program.ir, Self::default());
        for op in ir.all_ops() {
            size.ops += 1;
            // A constant is simpler than an op on one operand.
            size.wires += 2 * ir.operands(op).len()
                + ir.child_blocks(op).count()
                + usize::from(!ir.has_trait(op, Traits::CONSTANT));
            size.literals += ir.attrs(op).map(|(_, attr)| literal_cost(ir, attr)).sum::<u64>();
        }
        for value in super::all_values(ir) {
            size.wires += 1;
            size.types = size.types.saturating_add(type_cost(ir, ir.type_of(value)));
        }
        let literals = program.inputs.iter().flat_map(|input| &input.arguments).copied();
        size.literals += literals
            .chain(ir.other_attrs(ir.root()))
            .map(|attr| literal_cost(ir, attr))
            .sum::<u64>();
        size
    }
}

/// The types that a reader takes in most easily, in that order.
pub(super) const PLAIN_TYPES: [Type; 4] = [Type::I8, Type::I16, Type::I32, Type::F32];

fn type_cost(ir: &Ir, ty: Type) -> u64 {
    let element = ir.element_type(ty);
    let plainness =
        PLAIN_TYPES.iter().position(|&plain| plain == element).unwrap_or(PLAIN_TYPES.len());
    let sizes =
        ir.shape(ty).unwrap_or_default().iter().map(|size| size.unsigned_abs().min(1 << 32));
    sizes.sum::<u64>() + if element == Type::I1 { 0 } else { plainness as u64 }
}

fn literal_cost(ir: &Ir, attr: Attr) -> u64 {
    let bits = |magnitude: u128| u64::from(128 - magnitude.leading_zeros());
    1 + match ir.attr_data(attr) {
        AttrData::Int(_, value) => {
            2 * bits(value.signed().unsigned_abs()) + u64::from(value.is_negative())
        }
        AttrData::Float(value) => value.to_string().len() as u64 + u64::from(!value.is_zero()),
        AttrData::Dense(_, words) => words.iter().map(|&word| 1 + u64::from(word != 0)).sum(),
        AttrData::Array(items) => items.iter().map(|&item| literal_cost(ir, item)).sum(),
        AttrData::Dict(entries) => entries.iter().map(|entry| literal_cost(ir, entry.1)).sum(),
        AttrData::Enum(def, value) if def.is_flags => value.count_ones().into(),
        AttrData::AffineMap(map) => map.to_string().len() as u64,
        _ => 0,
    }
}
