//! Identities of the elementwise ops.

use super::super::*;
use super::fold::operator;
use super::{inner_twin, is_float, number_type, replace, replace_with, replace_with_splat, splat};
use crate::prelude::*;
use crate::tensor::{Binary, Comparison, Tensor};

patterns! {
    "stablehlo.constant-to-the-right", "puts a constant operand second",
        [ADD, MULTIPLY, MAXIMUM, MINIMUM, AND, OR, XOR, COMPARE] => constant_to_the_right;
    "stablehlo.neutral-operand", "drops an operand that changes nothing, as in x + 0",
        [ADD, SUBTRACT, MULTIPLY, DIVIDE, POWER, MAXIMUM, MINIMUM, AND, OR, XOR, SHIFT_LEFT, SHIFT_RIGHT_ARITHMETIC, SHIFT_RIGHT_LOGICAL]
        => neutral_operand;
    "stablehlo.absorbing-operand", "replaces an op that one operand decides, as in x * 0",
        [MULTIPLY, MAXIMUM, MINIMUM, AND, OR] => absorbing_operand;
    "stablehlo.same-operands", "simplifies an op on a value and itself",
        [SUBTRACT, XOR, AND, OR, MAXIMUM, MINIMUM, COMPARE] => same_operands;
    "stablehlo.merge-constants", "turns (x + a) + b into x + (a + b), and the like",
        [ADD, MULTIPLY, MAXIMUM, MINIMUM, AND, OR, XOR] => merge_constants;
    "stablehlo.involution", "drops two negations", [NEGATE, NOT] => |rewriter, op| {
        replace(rewriter, op, rewriter.operand(inner_twin(rewriter, op)?, 0))
    };
    "stablehlo.idempotent", "drops the second of two ops where once is enough",
        [ABS, SIGN, CEIL, FLOOR, ROUND_NEAREST_EVEN, ROUND_NEAREST_AFZ] => |rewriter, op| {
        replace(rewriter, op, rewriter.result(inner_twin(rewriter, op)?, 0))
    };
    "stablehlo.not-of-compare", "inverts a comparison in place of its result", [NOT] => not_of_compare;
    "stablehlo.decided-select", "replaces a select that has only one outcome", [SELECT] => decided_select;
    "stablehlo.select-of-not", "exchanges the arms of a select on a negation", [SELECT] => select_of_not;
}

/// The operands of a binary op, and their element type.
fn parts(ir: &Ir, op: Op) -> Option<(Value, Value, ScalarType)> {
    Some((ir.operand(op, 0), ir.operand(op, 1), number_type(ir, ir.operand(op, 0))?))
}

/// Describes `compare` with another direction and other operands.
fn recompared(ir: &Ir, compare: Op, direction: Comparison, lhs: Value, rhs: Value) -> OpState {
    Flavor::of(ir, compare)
        .compare(ir, direction, lhs, rhs)
        .attr("compare_type", ir.attr(compare, "compare_type"))
}

fn constant_to_the_right(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let (lhs, rhs, _) = parts(rewriter, op)?;
    (rewriter.constant(lhs).is_some() && rewriter.constant(rhs).is_none()).then_some(())?;
    if rewriter.is(op, &COMPARE) {
        return replace_with(
            rewriter,
            op,
            recompared(rewriter, op, comparison(rewriter, op).0.swapped(), rhs, lhs),
        );
    }
    rewriter.set_operands(op, &[rhs, lhs]);
    Some(())
}

fn neutral_operand(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let ((lhs, rhs, element), def) = (parts(rewriter, op)?, rewriter.def(op));
    let bits = splat(rewriter, rhs)?;
    let neutral = match operator(def) {
        Some(Binary::Divide) | None => Binary::Multiply.identity(element)?,
        Some(operator) => operator.identity(element).unwrap_or(0),
    };
    if let (ScalarType::Float(kind), true) = (element, def == &ADD || def == &SUBTRACT) {
        Float::from_bits(kind, bits).is_zero().then_some(())?;
        guard!(
            rewriter,
            "stablehlo.signed-zero",
            "the zero that is added keeps the sign of -0",
            bits == neutral
        )?;
    } else if bits != neutral {
        return None;
    }
    replace(rewriter, op, lhs)
}

fn absorbing_operand(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let (_, rhs, element) = parts(rewriter, op)?;
    let absorbing = match operator(rewriter.def(op))? {
        Binary::Maximum => Binary::Minimum.identity(element)?,
        Binary::Minimum => Binary::Maximum.identity(element)?,
        Binary::Or => Binary::And.identity(element)?,
        _ => 0,
    };
    (splat(rewriter, rhs)? == absorbing).then_some(())?;
    guard!(
        rewriter,
        "stablehlo.absorbed-nan",
        "the other operand cannot be NaN or infinite",
        !is_float(element)
    )?;
    replace(rewriter, op, rhs)
}

fn same_operands(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let ((lhs, _, element), def) =
        (parts(rewriter, op).filter(|(lhs, rhs, _)| lhs == rhs)?, rewriter.def(op));
    if def == &COMPARE {
        let (direction, is_total) = comparison(rewriter, op);
        let answer = direction.holds(Some(std::cmp::Ordering::Equal));
        let covers_nan = !is_float(element) || is_total || direction.holds(None) == answer;
        guard!(
            rewriter,
            "stablehlo.nan-equals-itself",
            "a NaN would give the same answer",
            covers_nan
        )?;
        replace_with_splat(rewriter, op, answer.into())
    } else if def == &SUBTRACT || def == &XOR {
        guard!(
            rewriter,
            "stablehlo.infinite-difference",
            "x - x is zero for every x",
            !is_float(element)
        )?;
        replace_with_splat(rewriter, op, 0)
    } else {
        replace(rewriter, op, lhs)
    }
}

fn merge_constants(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let (inner, operator) = (inner_twin(rewriter, op)?, operator(rewriter.def(op))?);
    let ((x, first, element), second) = (parts(rewriter, inner)?, rewriter.operand(op, 1));
    let merged = match (splat(rewriter, first), splat(rewriter, second)) {
        (Some(a), Some(b)) => {
            rewriter.dense_attr(rewriter.type_of(second), &[operator.apply(element, a, b)])
        }
        _ => {
            let tensor =
                |value| -> Option<Tensor> { rewriter.to_tensor(rewriter.constant(value)?).ok() };
            rewriter.tensor_attr(&tensor(first)?.binary(operator, &tensor(second)?).ok()?)
        }
    };
    let rounds = is_float(element) && matches!(operator, Binary::Add | Binary::Multiply);
    guard!(rewriter, "stablehlo.reassociates-floats", "the op is associative", !rounds)?;
    let constant = Flavor::of(rewriter, op)
        .op(rewriter, &CONSTANT)
        .attr("value", merged)
        .result(rewriter.type_of(second));
    let constant = rewriter.create_value(Position::Before(op), constant);
    rewriter.set_operands(op, &[x, constant]);
    Some(())
}

fn not_of_compare(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let compare = rewriter.defined_by(rewriter.operand(op, 0), &COMPARE)?;
    let ((lhs, rhs, element), (direction, is_total)) =
        (parts(rewriter, compare)?, comparison(rewriter, compare));
    let inverse = match direction {
        Comparison::Equal => Comparison::NotEqual,
        Comparison::NotEqual => Comparison::Equal,
        Comparison::Less => Comparison::GreaterOrEqual,
        Comparison::LessOrEqual => Comparison::Greater,
        Comparison::Greater => Comparison::LessOrEqual,
        Comparison::GreaterOrEqual => Comparison::Less,
    };
    let covers_nan = !is_float(element) || is_total || inverse.holds(None) != direction.holds(None);
    guard!(
        rewriter,
        "stablehlo.unordered-inverse",
        "the inverse comparison also inverts for a NaN",
        covers_nan
    )?;
    replace_with(rewriter, op, recompared(rewriter, compare, inverse, lhs, rhs))
}

fn decided_select(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let &[choice, on_true, on_false] = rewriter.operands(op) else { return None };
    let is_true = on_true == on_false || splat(rewriter, choice)? != 0;
    replace(rewriter, op, if is_true { on_true } else { on_false })
}

fn select_of_not(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let &[choice, on_true, on_false] = rewriter.operands(op) else { return None };
    let inverse = rewriter.operand(rewriter.defined_by(choice, &NOT)?, 0);
    rewriter.set_operands(op, &[inverse, on_false, on_true]);
    Some(())
}
