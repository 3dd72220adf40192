//! Ops that apply a region to single elements.

use super::attributes::{BOOL, I64, INTS};
use super::typing::*;
use super::{RETURN, index_axes, int, ints, syntax, window};
use crate::prelude::*;
use crate::tensor::{TensorError, WindowAxis, shape};

const INPUTS: &[Port] = &[many("inputs", TENSOR)];
const INPUTS_AND_INITS: &[Port] = &[many("inputs", TENSOR), many("init_values", TENSOR)];

const fn applying(name: &'static str, about: &'static str) -> OpDef {
    OpDef::new(name, about)
        .results(const { &[many("results", TENSOR)] })
        .regions(const { &[RegionSpec::block("body", &RETURN)] })
        .effects(Effects::Recursive)
        .speculatable(|_, _| true)
}

ops! {
    REDUCE = applying("stablehlo.reduce", "combines the elements along some dimensions")
        .operands(INPUTS_AND_INITS)
        .attrs(&[required("dimensions", INTS)])
        .verify(verify_reduce)
        .syntax(syntax::reduce::parse, syntax::reduce::print);
    REDUCE_WINDOW = applying("stablehlo.reduce_window", "combines the elements under a sliding window")
        .operands(INPUTS_AND_INITS)
        .attrs(&[
            required("window_dimensions", INTS),
            optional("window_strides", INTS),
            optional("base_dilations", INTS),
            optional("window_dilations", INTS),
            optional("padding", INTS),
        ])
        .verify(verify_reduce_window);
    SELECT_AND_SCATTER = applying("stablehlo.select_and_scatter", "adds a value at the chosen element of each window")
        .operands(&[one("operand", TENSOR), one("source", TENSOR), one("init_value", TENSOR)])
        .results(RESULT)
        .attrs(&[optional("window_dimensions", INTS), optional("window_strides", INTS), optional("padding", INTS)])
        .regions(&[RegionSpec::block("select", &RETURN), RegionSpec::block("scatter", &RETURN)])
        .verify(verify_select_and_scatter);
    SCATTER = applying("stablehlo.scatter", "combines updates into blocks at computed starts")
        .operands(&[many("inputs", TENSOR), one("scatter_indices", INDICES), many("updates", TENSOR)])
        .attrs(&[
            required("scatter_dimension_numbers", AttrKind::Any),
            optional("indices_are_sorted", BOOL),
            optional("unique_indices", BOOL),
        ])
        .verify(verify_scatter);
    SORT = applying("stablehlo.sort", "sorts tensors together along a dimension")
        .operands(INPUTS)
        .attrs(&[optional("dimension", I64), optional("is_stable", BOOL)])
        .verify(verify_sort);
    MAP = applying("stablehlo.map", "applies a region to matching elements")
        .operands(INPUTS)
        .results(RESULT)
        .attrs(&[required("dimensions", INTS)])
        .verify(verify_map);
}

/// The op that a region consists of, if it only combines its two arguments in either order.
pub fn sole_combiner(ir: &Ir, body: Block) -> Option<Op> {
    let (op, end) = (ir.first_op(body)?, ir.last_op(body)?);
    let &[a, b] = ir.arguments(body) else { return None };
    let is_all = ir.next_op(op) == Some(end) && ir.results(op).eq(ir.operands(end).iter().copied());
    (is_all && (ir.operands(op) == [a, b] || ir.operands(op) == [b, a])).then_some(op)
}

/// The dimension that a `sort` works along, which may count from the end.
pub fn sort_dimension(ir: &Ir, op: Op) -> i64 {
    int(ir, op, "dimension").unwrap_or(-1)
}

fn elements(ir: &Ir, values: impl IntoIterator<Item = Value>) -> List<Type> {
    values.into_iter().map(|value| element_of(ir, value)).collect()
}

/// Checks that a region takes and gives tensors of rank 0 with these elements.
fn expect_signature(ir: &Ir, body: Block, inputs: &[Type], results: &[Type]) -> Verified {
    let scalars = |elements: &[Type]| -> List<Type> {
        elements.iter().map(|&ty| ir.tensor_type(&[], ty)).collect()
    };
    ir.expect_types("the region's arguments", &ir.types_of(ir.arguments(body)), &scalars(inputs))?;
    ir.expect_types(
        "the region's results",
        &ir.operand_types(ir.terminator(body)),
        &scalars(results),
    )
}

/// Checks a region that combines two elements of each input into one of each result. It may work
/// in a wider type of the same kind.
fn verify_combiner(ir: &Ir, op: Op, region: usize, inputs: &[Value], others: &[Value]) -> Verified {
    let results = elements(ir, ir.results(op));
    ensure!(
        !inputs.is_empty() && inputs.len() == results.len(),
        "needs at least one input, and a result for each"
    );
    for ((&input, &other), &result) in inputs.iter().zip(others).zip(&results) {
        for element in elements(ir, [input, other]) {
            let widens = match (element.as_scalar(), result.as_scalar()) {
                (Some(from), Some(to)) => {
                    element.float_kind().is_some() == result.float_kind().is_some()
                        && from.width() <= to.width()
                }
                _ => true,
            };
            ensure!(
                widens,
                "cannot combine '{}' as '{}'",
                ir.show_type(element),
                ir.show_type(result)
            );
        }
    }
    expect_same_shape(ir, inputs.iter().copied())?;
    expect_signature(ir, ir.body(op, region), &results.repeat(2), &results)
}

fn verify_inputs_and_inits(ir: &Ir, op: Op) -> Verified {
    let (inputs, inits) = ir.operands(op).split_at(ir.operands(op).len() / 2);
    ensure!(inits.iter().all(|&init| is_scalar(ir, init)), "needs initial values of rank 0");
    verify_combiner(ir, op, 0, inputs, inits)
}

fn verify_reduce(ir: &Ir, op: Op) -> Verified {
    verify_inputs_and_inits(ir, op)?;
    expect_shape(ir, op, |shapes| shape::reduce(&shapes[0], &ints(ir, op, "dimensions")?))
}

fn verify_reduce_window(ir: &Ir, op: Op) -> Verified {
    verify_inputs_and_inits(ir, op)?;
    expect_shape(ir, op, |shapes| {
        WindowAxis::result_shape(&window(ir, op, shapes[0].len())?, &shapes[0])
    })
}

fn verify_select_and_scatter(ir: &Ir, op: Op) -> Verified {
    let operands = ir.operands(op);
    ensure!(is_scalar(ir, operands[2]), "needs an initial value of rank 0");
    expect_signature(ir, ir.body(op, 0), &elements(ir, [operands[0]; 2]), &[Type::I1])?;
    verify_combiner(ir, op, 1, &operands[1..2], &operands[2..])?;
    expect_shape(ir, op, |shapes| {
        let windows = WindowAxis::result_shape(&window(ir, op, shapes[0].len())?, &shapes[0])?;
        match windows == shapes[1] {
            true => Ok(shapes[0].clone()),
            false => Err(TensorError::Invalid(format!("the source needs the shape {windows:?}"))),
        }
    })
}

fn verify_scatter(ir: &Ir, op: Op) -> Verified {
    let count = ir.operands(op).len() / 2;
    let (inputs, updates) = (&ir.operands(op)[..count], &ir.operands(op)[count + 1..]);
    verify_combiner(ir, op, 0, inputs, updates)?;
    expect_same_shape(ir, updates.iter().copied())?;
    expect_shape(ir, op, |shapes| {
        index_axes(ir, op)?.check_scatter(&shapes[0], &shapes[count], &shapes[count + 1])?;
        Ok(shapes[0].clone())
    })
}

fn verify_sort(ir: &Ir, op: Op) -> Verified {
    let inputs = elements(ir, ir.operands(op).iter().copied());
    ensure!(!inputs.is_empty(), "needs at least one input");
    ir.expect_types("the results' elements", &elements(ir, ir.results(op)), &inputs)?;
    expect_same_shape(ir, ir.operands(op).iter().copied())?;
    let pairs: List<Type> = inputs.iter().flat_map(|&element| [element; 2]).collect();
    expect_signature(ir, ir.body(op, 0), &pairs, &[Type::I1])?;
    expect_shape(ir, op, |shapes| {
        shape::wrapped_axis(sort_dimension(ir, op), shapes[0].len()).map(|_| shapes[0].clone())
    })
}

fn verify_map(ir: &Ir, op: Op) -> Verified {
    let inputs = elements(ir, ir.operands(op).iter().copied());
    ensure!(!inputs.is_empty(), "needs at least one input");
    expect_same_shape(ir, with_results(ir, op, inputs.len()))?;
    if let Some(shape) = ir.shape(ir.type_of(ir.operand(op, 0))) {
        ensure!(
            ints(ir, op, "dimensions")?.into_iter().eq(0..shape.len() as i64),
            "must list every dimension, in order"
        );
    }
    expect_signature(ir, ir.body(op, 0), &inputs, &elements(ir, ir.results(op)))
}
