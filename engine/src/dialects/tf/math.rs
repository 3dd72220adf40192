//! Elementwise ops, which broadcast as NumPy does, and reductions.

use super::*;

const ONE_TENSOR: &[Port] = &[one("x", TENSOR)];
const TWO_TENSORS: &[Port] = &[one("x", TENSOR), one("y", TENSOR)];
const CHOICE: &[Port] = &[one("condition", BOOLS), one("then", TENSOR), one("else", TENSOR)];
const SHAPE_ERROR: &[AttrSpec] = &[optional("incompatible_shape_error", BOOL_ATTR)];

/// An op whose result has the type of its operand.
pub const fn unary(name: &'static str, about: &'static str) -> OpDef {
    value_op(name, about, ONE_TENSOR).verify(verify_same_types)
}

/// An op on two tensors of one element type, which its result has too.
pub const fn binary(name: &'static str, about: &'static str) -> OpDef {
    value_op(name, about, TWO_TENSORS).verify(|ir, op| {
        verify_elements(ir, op, 0..2)?;
        verify_broadcast(ir, op)
    })
}

/// An op on two tensors of one element type, whose result is of `i1`.
pub const fn comparison(name: &'static str, about: &'static str) -> OpDef {
    value_op(name, about, TWO_TENSORS).results(const { &[one("z", BOOLS)] }).verify(|ir, op| {
        let types = ir.operand_types(op);
        ensure!(are_compatible_elements(ir, types[0], types[1]), "needs one element type");
        let may_mismatch = ir.attr(op, "incompatible_shape_error") == Some(ir.bool_attr(false));
        if may_mismatch { Ok(()) } else { verify_broadcast(ir, op) }
    })
}

const fn logical(name: &'static str, about: &'static str) -> OpDef {
    comparison(name, about).operands(const { &[one("x", BOOLS), one("y", BOOLS)] })
}

const fn reduction(name: &'static str, about: &'static str) -> OpDef {
    value_op(name, about, const { &[one("input", TENSOR), one("axes", INDICES)] })
        .attrs(const { &[optional("keep_dims", BOOL_ATTR)] })
        .verify(verify_first_element)
}

ops! {
    ABS = unary("tf.Abs", "the magnitude");
    NEG = unary("tf.Neg", "the negation");
    SIGN = unary("tf.Sign", "-1, 0 or 1");
    SQUARE = unary("tf.Square", "a number times itself");
    ROUND = unary("tf.Round", "the nearest whole number, ties to even");
    FLOOR = unary("tf.Floor", "the whole number below");
    CEIL = unary("tf.Ceil", "the whole number above");
    RELU = unary("tf.Relu", "the larger of a number and 0");
    RELU6 = unary("tf.Relu6", "a number clamped between 0 and 6");
    TANH = unary("tf.Tanh", "the hyperbolic tangent");
    SIGMOID = unary("tf.Sigmoid", "the logistic function");
    EXP = unary("tf.Exp", "the exponential");
    LOG = unary("tf.Log", "the natural logarithm");
    SQRT = unary("tf.Sqrt", "the square root");
    RSQRT = unary("tf.Rsqrt", "one over the square root");
    LOGICAL_NOT = unary("tf.LogicalNot", "the opposite truth value").operands(&[one("x", BOOLS)]);
    ZEROS_LIKE = unary("tf.ZerosLike", "zeros in the shape of a tensor");
    ONES_LIKE = unary("tf.OnesLike", "ones in the shape of a tensor");

    ADD = binary("tf.Add", "the sum");
    ADD_V2 = binary("tf.AddV2", "the sum of numbers");
    SUB = binary("tf.Sub", "the difference");
    MUL = binary("tf.Mul", "the product");
    DIV = binary("tf.Div", "the quotient, truncated for integers");
    REAL_DIV = binary("tf.RealDiv", "the quotient of floats");
    FLOOR_DIV = binary("tf.FloorDiv", "the quotient, rounded down");
    FLOOR_MOD = binary("tf.FloorMod", "the remainder, with the sign of the divisor");
    MAXIMUM = binary("tf.Maximum", "the larger number, or NaN");
    MINIMUM = binary("tf.Minimum", "the smaller number, or NaN");
    SQUARED_DIFFERENCE = binary("tf.SquaredDifference", "the square of the difference");
    ADD_N = unary("tf.AddN", "the sum of tensors of one shape")
        .operands(&[one("first", TENSOR), many("rest", TENSOR)]);

    LESS = comparison("tf.Less", "x < y");
    LESS_EQUAL = comparison("tf.LessEqual", "x <= y");
    GREATER = comparison("tf.Greater", "x > y");
    GREATER_EQUAL = comparison("tf.GreaterEqual", "x >= y");
    EQUAL = comparison("tf.Equal", "x == y").attrs(SHAPE_ERROR);
    NOT_EQUAL = comparison("tf.NotEqual", "x != y").attrs(SHAPE_ERROR);
    LOGICAL_AND = logical("tf.LogicalAnd", "whether both hold");
    LOGICAL_OR = logical("tf.LogicalOr", "whether either holds");
    SELECT = value_op("tf.Select", "chooses elements, rows or a whole tensor", CHOICE)
        .verify(|ir, op| verify_elements(ir, op, 1..3));
    SELECT_V2 = value_op("tf.SelectV2", "chooses elements, with broadcasting", CHOICE)
        .verify(|ir, op| verify_elements(ir, op, 1..3).and_then(|()| verify_broadcast(ir, op)));
    CAST = value_op("tf.Cast", "converts the elements, or changes the static shape", ONE_TENSOR)
        .attrs(&[optional("Truncate", BOOL_ATTR)])
        .verify(verify_broadcast);
    TO_BOOL = value_op("tf.ToBool", "whether a scalar is not zero, or another tensor not empty", ONE_TENSOR)
        .results(&[one("output", PREDICATE)]);

    SUM = reduction("tf.Sum", "the sum along axes");
    PROD = reduction("tf.Prod", "the product along axes");
    MEAN = reduction("tf.Mean", "the mean along axes");
    MAX = reduction("tf.Max", "the largest element along axes");
    MIN = reduction("tf.Min", "the smallest element along axes");
    ALL = reduction("tf.All", "whether all hold along axes");
    ANY_OF = reduction("tf.Any", "whether any holds along axes");
}

fn verify_same_types(ir: &Ir, op: Op) -> Verified {
    let result = ir.result_types(op);
    ir.operand_types(op)
        .iter()
        .try_for_each(|&ty| expect_compatible(ir, "a result", &result, &[ty]))
}

/// Checks that these operands have the element type of the first result.
pub(super) fn verify_elements(ir: &Ir, op: Op, operands: std::ops::Range<usize>) -> Verified {
    let result = ir.type_of(ir.result(op, 0));
    for index in operands {
        let fits = are_compatible_elements(ir, ir.type_of(ir.operand(op, index)), result);
        ensure!(fits, "operand #{index} must have the element type of the result");
    }
    Ok(())
}

pub(super) fn verify_first_element(ir: &Ir, op: Op) -> Verified {
    verify_elements(ir, op, 0..1)
}

/// The shape that two shapes broadcast to, as far as it is known; `None` if they cannot.
pub fn broadcast_shapes(first: &[i64], second: &[i64]) -> Option<Shape> {
    let size = |shape: &[i64], back: usize| shape.len().checked_sub(back).map_or(1, |i| shape[i]);
    let joined = |back| match (size(first, back), size(second, back)) {
        (1, other) | (other, 1) => Some(other),
        (DYNAMIC, other) | (other, DYNAMIC) => Some(other),
        (first, second) => (first == second).then_some(first),
    };
    (1..=first.len().max(second.len())).rev().map(joined).collect()
}

fn verify_broadcast(ir: &Ir, op: Op) -> Verified {
    if ir.operands(op).iter().all(|&operand| ir.type_of(operand) == ir.type_of(ir.result(op, 0))) {
        return Ok(());
    }
    let (mut joined, mut is_ranked) = (Shape::new(), true);
    for &operand in ir.operands(op) {
        match ir.shape(ir.type_of(operand)) {
            Some(shape) => {
                joined = broadcast_shapes(&joined, shape).ok_or("cannot broadcast its operands")?;
            }
            None => is_ranked = false,
        }
    }
    let result = ir.shape(ir.type_of(ir.result(op, 0)));
    let fits = are_compatible_shapes(is_ranked.then_some(&joined), result);
    ensure!(fits, "needs a result of the shape that its operands give");
    Ok(())
}
