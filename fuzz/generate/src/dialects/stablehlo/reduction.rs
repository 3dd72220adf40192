//! Ops that apply a region to single elements.

use passfuzz_engine::dialects::stablehlo::*;
use passfuzz_engine::tensor::{Binary, Comparison, Tensor, WindowAxis, shape};

use super::contraction::random_window;
use super::elementwise::combine;
use super::movement::iota_along;
use super::values::*;
use crate::prelude::*;

pub(super) const PRODUCTIONS: &[Production] = productions! {
    9, [REDUCE, REDUCE_WINDOW] => reduce;
    2, [REDUCE] => index_of_extreme;
    2, [SELECT_AND_SCATTER] => select_and_scatter;
    4, [SORT] => sort;
    2, [MAP] => map;
};

static REDUCTIONS: [(&OpDef, Binary); 9] = [
    (&ADD, Binary::Add),
    (&ADD, Binary::Add),
    (&ADD, Binary::Add),
    (&MULTIPLY, Binary::Multiply),
    (&MAXIMUM, Binary::Maximum),
    (&MINIMUM, Binary::Minimum),
    (&AND, Binary::And),
    (&OR, Binary::Or),
    (&XOR, Binary::Xor),
];

pub(super) fn random_reduction(
    choices: &mut Choices,
    element: ScalarType,
) -> (&'static OpDef, Binary) {
    choices
        .pick_from(REDUCTIONS.into_iter().filter(|entry| accepts(entry.0, element)))
        .unwrap_or(REDUCTIONS[0])
}

/// A region on tensors of rank 0 with these elements, which gives what `fill` does.
fn scalar_region(
    g: &mut Generator,
    elements: &[ScalarType],
    fill: impl FnOnce(&mut Generator, &[Value]) -> Option<List<Value>>,
) -> Option<Region> {
    let types: List<Type> = elements.iter().map(|&element| tensor_type(g, &[], element)).collect();
    let mut body = g.body_with(&types, 0);
    let arguments = body.arguments.clone();
    g.inside_isolated(&mut body, |g| {
        fill(g, &arguments).map(|results| g.place(FLAVOR.returning(&g.ir, &results)))
    })?;
    Some(body.region)
}

/// A region that combines each pair of elements by its op, or else takes the second.
pub(super) fn reducer(
    g: &mut Generator,
    columns: &[(Option<&'static OpDef>, ScalarType)],
) -> Option<Region> {
    let elements: Vec<ScalarType> = columns.iter().map(|column| column.1).collect();
    scalar_region(g, &elements.repeat(2), |g, arguments| {
        let (totals, updates) = arguments.split_at(columns.len());
        let result = |index: usize| match columns[index].0 {
            Some(def) => combine(g, def, totals[index], updates[index]),
            None => Some(updates[index]),
        };
        (0..columns.len()).map(result).collect()
    })
}

fn compare(g: &mut Generator, direction: Comparison, lhs: Value, rhs: Value) -> Option<Value> {
    add(g, FLAVOR.compare(&g.ir, direction, lhs, rhs))
}

/// The initial value of a reduction: nearly always its identity, as any other leaves sums open.
fn initial(g: &mut Generator, reduction: Binary, element: ScalarType) -> Option<Value> {
    if g.choices.chance(8) {
        return value_of(g, &[], element);
    }
    let bits = if reduction == Binary::Add && g.choices.chance(85) {
        0
    } else {
        reduction.identity(element)?
    };
    constant_of(g, &Tensor::splat(element, &[], bits).ok()?)
}

/// A window over `shape` that mostly slides along only some of its axes.
fn some_window(choices: &mut Choices, shape: &[usize]) -> Vec<WindowAxis> {
    let axis = |&length: &usize| {
        if choices.chance(60) { random_window(choices, length) } else { WindowAxis::new(1, 1) }
    };
    shape.iter().map(axis).collect()
}

/// `x`, and sometimes another tensor of its shape.
fn with_companion(g: &mut Generator, x: &Operand) -> Vec<Operand> {
    let mut inputs = vec![x.clone()];
    if g.choices.chance(25) {
        let sizes = signed(&x.shape);
        inputs.extend(operand(g, |shape, _| shape == sizes));
    }
    inputs
}

fn reduce(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let x = any_operand(g)?;
    let (mut state, shape) = if def == &REDUCE {
        let axes = signed(&some_axes(&mut g.choices, x.rank()));
        (FLAVOR.with_lists(&g.ir, def, &[&axes]), shape::reduce(&x.shape, &axes))
    } else {
        let window = some_window(&mut g.choices, &x.shape);
        (
            FLAVOR.with_window(&g.ir, op(g, def), &window),
            WindowAxis::result_shape(&window, &x.shape),
        )
    };
    let (shape, mut inits, mut columns) = (shape.ok()?, List::new(), Vec::new());
    for input in with_companion(g, &x) {
        let (combiner, reduction) = random_reduction(&mut g.choices, input.element);
        inits.push(initial(g, reduction, input.element)?);
        columns.push((Some(combiner), input.element));
        state = state.operands(&[input.value]).result(tensor_type(g, &shape, input.element));
    }
    let state = state.operands(&inits).region(reducer(g, &columns)?);
    add(g, state).map(drop)
}

/// The greatest or least element along an axis with its first index, as front ends write `argmax`.
fn index_of_extreme(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let x = filled_operand(g)?;
    let axis = g.choices.below(x.rank());
    let (wins, reduction) = g
        .choices
        .pick(&[(Comparison::Greater, Binary::Maximum), (Comparison::Less, Binary::Minimum)]);
    let operands = [
        x.value,
        iota_along(g, &x.shape, I32, axis)?,
        initial(g, reduction, x.element)?,
        int_constant(g, I32, &[], &[0])?,
    ];
    let region = scalar_region(g, &[x.element, I32].repeat(2), |g, arguments| {
        let &[a, a_index, b, b_index] = arguments else { return None };
        let (is_better, ties) = (compare(g, wins, a, b)?, compare(g, Comparison::Equal, a, b)?);
        let is_earlier = compare(g, Comparison::Less, a_index, b_index)?;
        let wins_tie = combine(g, &AND, ties, is_earlier)?;
        let keeps = combine(g, &OR, is_better, wins_tie)?;
        let choose =
            |(a, b)| add(g, op(g, &SELECT).operands(&[keeps, a, b]).result(g.ir.type_of(a)));
        [(a, b), (a_index, b_index)].into_iter().map(choose).collect()
    })?;
    let shape = shape::reduce(&x.shape, &[axis as i64]).ok()?;
    let types = [x.element, I32].map(|element| tensor_type(g, &shape, element));
    add(
        g,
        FLAVOR
            .with_lists(&g.ir, def, &[&[axis as i64]])
            .operands(&operands)
            .results(&types)
            .region(region),
    )
    .map(drop)
}

/// A region that compares the first two of its arguments.
fn comparator(
    g: &mut Generator,
    elements: &[ScalarType],
    directions: &[Comparison],
) -> Option<Region> {
    let direction = g.choices.pick(directions);
    let order = (is_float(elements[0]) && g.choices.chance(50)).then(|| FLAVOR.total_order(&g.ir));
    scalar_region(g, elements, |g, arguments| {
        let state = FLAVOR
            .compare(&g.ir, direction, arguments[0], arguments[1])
            .attr("compare_type", order);
        Some(List::from_slice(&[add(g, state)?]))
    })
}

fn select_and_scatter(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let x = filled_operand(g)?;
    // Each window must hold an element to choose.
    let plain = |axis: WindowAxis| WindowAxis {
        low: axis.low.min(axis.size - 1),
        high: axis.high.min(axis.size - 1),
        ..WindowAxis::new(axis.size, axis.stride)
    };
    let window: Vec<_> = some_window(&mut g.choices, &x.shape).into_iter().map(plain).collect();
    let source = value_of(g, &WindowAxis::result_shape(&window, &x.shape).ok()?, x.element)?;
    let operands = [x.value, source, initial(g, Binary::Add, x.element)?];
    let select =
        comparator(g, &[x.element; 2], &[Comparison::GreaterOrEqual, Comparison::LessOrEqual])?;
    let state = FLAVOR.with_window(&g.ir, op(g, def), &window).operands(&operands).region(select);
    let state = state.region(reducer(g, &[(Some(&ADD), x.element)])?);
    add_shaped(g, state, &x.shape, &x).map(drop)
}

fn sort(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let x = operand(g, |shape, _| !shape.is_empty())?;
    let inputs = with_companion(g, &x);
    let values: List<Value> = inputs.iter().map(|input| input.value).collect();
    let pairs: Vec<ScalarType> = inputs.iter().flat_map(|input| [input.element; 2]).collect();
    let axis = g.choices.between(-1, x.rank() as i64 - 1);
    let state = op(g, def)
        .attr("dimension", g.ir.i64_attr(axis))
        .attr("is_stable", g.ir.bool_attr(g.choices.chance(70)));
    let region = comparator(g, &pairs, &[Comparison::Less, Comparison::Greater])?;
    add(g, state.operands(&values).results(&g.ir.types_of(&values)).region(region)).map(drop)
}

fn map(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let x = any_operand(g)?;
    let operands = [x.value, g.value(g.ir.type_of(x.value))?];
    let region = scalar_region(g, &[x.element; 2], |g, arguments| {
        let mut result = arguments[0];
        for _ in 0..=g.choices.below(2) {
            let (def, other) =
                (random_reduction(&mut g.choices, x.element).0, g.choices.pick(arguments));
            result = combine(g, def, result, other)?;
        }
        Some(List::from_slice(&[result]))
    })?;
    let axes: Vec<i64> = (0..x.rank() as i64).collect();
    add_shaped(
        g,
        FLAVOR.with_lists(&g.ir, def, &[&axes]).operands(&operands).region(region),
        &x.shape,
        &x,
    )
    .map(drop)
}
