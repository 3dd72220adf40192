//! The text of branches. Their generic form counts the operands of each successor in attributes,
//! where the IR keeps those counts with the successors.

use super::{case_values, case_values_attr};
use crate::prelude::*;

const SEGMENTS: &str = "operandSegmentSizes";
/// The spelling up to MLIR 16.
const OLD_SEGMENTS: &str = "operand_segment_sizes";
const CASE_SEGMENTS: &str = "case_operand_segments";

pub(super) const GENERIC_BR: GenericForm = GenericForm {
    absorb: |_, state| share_operands(state, 0, &[state.operands.len() as i64]),
    derive: |_, _| Vec::new(),
};

pub(super) const GENERIC_COND_BR: GenericForm = GenericForm {
    absorb: |ir, state| {
        let [_, if_true, if_false] = take_segments(ir, state)?;
        share_operands(state, 1, &[if_true, if_false])
    },
    derive: |ir, op| {
        vec![(SEGMENTS, ir.dense_array_attr(Type::I32, &[&[1], &counts(ir, op)[..]].concat()))]
    },
};

pub(super) const GENERIC_SWITCH: GenericForm = GenericForm {
    absorb: |ir, state| {
        let [_, default, _] = take_segments(ir, state)?;
        let cases = state.take_attr(CASE_SEGMENTS).and_then(|attr| ir.as_dense_array(attr));
        share_operands(state, 1, &[&[default], cases.unwrap_or_default()].concat())
    },
    derive: |ir, op| {
        let counts = counts(ir, op);
        let (default, cases) = counts.split_first().unwrap_or((&0, &[]));
        vec![
            (SEGMENTS, ir.dense_array_attr(Type::I32, &[1, *default, cases.iter().sum()])),
            (CASE_SEGMENTS, ir.dense_array_attr(Type::I32, cases)),
        ]
    },
};

fn counts(ir: &Ir, op: Op) -> Vec<i64> {
    ir.successor_ranges(op).map(|(_, range)| range.len() as i64).collect()
}

fn take_segments(ir: &Ir, state: &mut OpState) -> Result<[i64; 3], String> {
    let attr = state.take_attr(SEGMENTS).or_else(|| state.take_attr(OLD_SEGMENTS));
    let sizes = attr.and_then(|attr| ir.as_dense_array(attr)?.try_into().ok());
    sizes.ok_or_else(|| format!("needs three sizes in '{SEGMENTS}'"))
}

/// Gives each successor its count of the operands after the op's `own`.
fn share_operands(state: &mut OpState, own: usize, counts: &[i64]) -> Verified {
    let total = counts.iter().try_fold(own, |sum, &count| sum.checked_add(count.try_into().ok()?));
    let fits = total == Some(state.operands.len()) && counts.len() == state.successors.len();
    ensure!(fits, "has segment sizes that do not match its operands and successors");
    for (successor, &count) in state.successors.iter_mut().zip(counts) {
        successor.1 = count as usize;
    }
    Ok(())
}

pub(super) fn parse_switch(parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
    let (flag, ty) = parser.argument()?;
    parser.add_operands(state, &[flag], &[ty])?;
    for token in [",", "[", "default", ":"] {
        parser.expect(token)?;
    }
    parser.successor(state)?;
    let mut values = Vec::new();
    while parser.eat(",") {
        values.push(parser.int_of_type(ty)?);
        parser.expect(":")?;
        parser.successor(state)?;
    }
    parser.expect("]")?;
    if !values.is_empty() && ty.int_width() > Some(64) {
        return Err(
            parser.error("the switch before this has a flag wider than the limit of 64 bits")
        );
    }
    state.set_attr("case_values", case_values_attr(&parser.ir, ty, &values));
    parser.attr_dict(state)
}

/// MLIR's custom syntax cannot pass a value such as `%x#1` to the default successor.
pub(super) fn has_plain_default(ir: &Ir, op: Op) -> bool {
    let makers = ir.successor(op, 0).1.iter().map(|&value| ir.defining_op(value));
    makers.flatten().all(|maker| ir.results(maker).len() == 1)
}

pub(super) fn print_switch(printer: &mut Printer, op: Op) {
    let ir = printer.ir();
    printer.text(" ").typed_values(ir.own_operands(op)).text(", [");
    let labels = std::iter::once(None).chain(case_values(ir, op).map(Some));
    for (label, (block, range)) in labels.zip(ir.successor_ranges(op)) {
        match label {
            None => printer.newline().text("  default"),
            Some(value)
                if value.width() == 1
                    || ir
                        .type_of(ir.operand(op, 0))
                        .as_scalar()
                        .is_some_and(ScalarType::is_unsigned) =>
            {
                printer.text(",").newline().text("  ").number(value.unsigned())
            }
            Some(value) => printer.text(",").newline().text("  ").number(value.signed()),
        };
        printer.text(": ").successor(block, &ir.operands(op)[range]);
    }
    printer.newline().text("]").attr_dict(op, &["case_values"]);
}
