//! Ops that address a tensor by computed indices, which often lie outside it.

use passfuzz_engine::dialects::stablehlo::*;
use passfuzz_engine::num::Signedness;
use passfuzz_engine::tensor::IndexAxes;

use super::reduction::{random_reduction, reducer};
use super::values::*;
use crate::prelude::*;

pub(super) const PRODUCTIONS: &[Production] = productions! {
    5, [DYNAMIC_SLICE] => dynamic_slice;
    4, [DYNAMIC_UPDATE_SLICE] => dynamic_update_slice;
    5, [GATHER] => gather;
    4, [SCATTER] => scatter;
};

fn index_type(choices: &mut Choices) -> ScalarType {
    let sign = if choices.chance(15) { Signedness::Unsigned } else { Signedness::Signless };
    ScalarType::Int(choices.pick(&[32, 32, 32, 64, 8]), sign)
}

fn indices(g: &mut Generator, shape: &[usize], element: ScalarType) -> Option<Value> {
    let ty = tensor_type(g, shape, element);
    if let Some(computed) =
        g.existing(|g, value| g.ir.type_of(value) == ty).filter(|_| g.choices.chance(50))
    {
        return Some(computed);
    }
    let count = shape.iter().product();
    let values: Vec<i64> =
        (0..count).map(|_| g.choices.pick(&[0, 0, 0, 1, 1, 1, 2, 2, 3, 7, -1])).collect();
    int_constant(g, element, shape, &values)
}

fn starts(g: &mut Generator, rank: usize) -> Option<List<Value>> {
    let element = index_type(&mut g.choices);
    (0..rank).map(|_| indices(g, &[], element)).collect()
}

fn block_within(choices: &mut Choices, shape: &[usize]) -> Sizes {
    let part = |&length: &usize| {
        if choices.chance(2) { 0 } else { (1 + choices.below(length)).min(length) }
    };
    shape.iter().map(part).collect()
}

fn dynamic_slice(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let x = any_operand(g)?;
    let (sizes, starts) = (block_within(&mut g.choices, &x.shape), starts(g, x.rank())?);
    let state =
        FLAVOR.with_lists(&g.ir, def, &[&signed(&sizes)]).operands(&[x.value]).operands(&starts);
    add_shaped(g, state, &sizes, &x).map(drop)
}

fn dynamic_update_slice(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let x = any_operand(g)?;
    let sizes = block_within(&mut g.choices, &x.shape);
    let (update, starts) = (value_of(g, &sizes, x.element)?, starts(g, x.rank())?);
    add_shaped(g, op(g, def).operands(&[x.value, update]).operands(&starts), &x.shape, &x).map(drop)
}

/// A way to address windows of a tensor.
struct Addressing {
    axes: IndexAxes,
    indices: Value,
    /// The size of a window along each axis of the tensor.
    sizes: Sizes,
    /// The shape of all windows together.
    windows: Sizes,
}

fn addressing(g: &mut Generator, x: &Operand) -> Option<Addressing> {
    let (mut axes, mut sizes) = (IndexAxes::default(), block_within(&mut g.choices, &x.shape));
    // Each batch axis of the indices: its length, and the axis of `x` that it is tied to.
    let mut batch: Vec<_> =
        (0..g.choices.pick(&[0, 1, 1, 1, 2])).map(|_| (1 + g.choices.below(3), None)).collect();
    for axis in 0..x.rank() {
        match g.choices.below(10) {
            0 => {
                axes.operand_batching.push(axis as i64);
                batch.push((x.shape[axis], Some(axis as i64)));
            }
            1..=4 => axes.collapsed.push(axis as i64),
            _ => continue,
        }
        sizes[axis] = 1;
    }
    g.choices.shuffle(&mut batch);
    axes.start_map = signed(&permutation(&mut g.choices, x.rank()));
    axes.start_map.retain(|axis| !axes.operand_batching.contains(axis));
    axes.start_map.truncate(1 + g.choices.below(x.rank()));

    let window_rank = x.rank() - axes.collapsed.len() - axes.operand_batching.len();
    axes.window = signed(&permutation(&mut g.choices, batch.len() + window_rank)[..window_rank]);
    axes.window.sort_unstable();
    let vector = if g.choices.chance(70) { batch.len() } else { g.choices.below(batch.len()) };
    axes.index_vector = vector as i64;
    if axes.start_map.len() != 1 || vector < batch.len() || g.choices.chance(70) {
        batch.insert(vector, (axes.start_map.len(), None));
    }
    let tied_to =
        |&axis: &i64| batch.iter().position(|entry| entry.1 == Some(axis)).map(|at| at as i64);
    axes.indices_batching = axes.operand_batching.iter().filter_map(tied_to).collect();

    let (shape, element): (Sizes, _) =
        (batch.iter().map(|entry| entry.0).collect(), index_type(&mut g.choices));
    let windows =
        axes.result_shape(&x.shape, &shape, &sizes).ok().filter(|windows| windows.len() <= 4)?;
    Some(Addressing { indices: indices(g, &shape, element)?, axes, sizes, windows })
}

fn gather(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let x = filled_operand(g)?;
    let Addressing { axes, indices, sizes, windows } = addressing(g, &x)?;
    let state = op(g, def)
        .attr("dimension_numbers", FLAVOR.index_axes(&g.ir, &GATHER_AXES, &axes))
        .attr("slice_sizes", FLAVOR.ints(&g.ir, &signed(&sizes)));
    add_shaped(g, state.operands(&[x.value, indices]), &windows, &x).map(drop)
}

fn scatter(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let x = filled_operand(g)?;
    let Addressing { axes, indices, windows, .. } = addressing(g, &x)?;
    let updates = value_of(g, &windows, x.element)?;
    // Without a reduction the update replaces the element.
    let reduction = g.choices.chance(70).then(|| random_reduction(&mut g.choices, x.element).0);
    let state = op(g, def)
        .attr("scatter_dimension_numbers", FLAVOR.index_axes(&g.ir, &SCATTER_AXES, &axes));
    let state =
        state.operands(&[x.value, indices, updates]).region(reducer(g, &[(reduction, x.element)])?);
    add_shaped(g, state, &x.shape, &x).map(drop)
}
