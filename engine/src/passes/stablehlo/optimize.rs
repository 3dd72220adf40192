//! LiteRT's rewrites of slices that are joined again, and of broadcasts that are reshaped.

use crate::dialects::func;
use crate::dialects::stablehlo::*;
use crate::prelude::*;
use crate::rewrite::Greedy;

pub(super) static PASS: Pass = Pass {
    anchor: Some(&func::FUNC),
    groups: &["mhlo-optimize", "dce"],
    is_local: true,
    ..Pass::new(
        "mhlo-optimize",
        "fuses concatenated slices, and moves reshapes above broadcasts",
        |rewriter, function, _| Greedy::new(&[PATTERNS]).run(rewriter, function),
    )
};

patterns! {
    "mhlo-optimize.fuse-slices", "joins the adjacent slices that a concatenation starts with", [CONCATENATE] => fuse_slices;
    "mhlo-optimize.reshape-first", "reshapes the operand of a broadcast in place of its result", [RESHAPE] => reshape_first;
}

/// A block of a tensor of static shape.
struct Piece {
    source: Value,
    starts: Vec<i64>,
    limits: Vec<i64>,
    strides: Vec<i64>,
}

impl Piece {
    /// A slice with other uses would have to stay, so fusing it gains nothing.
    fn of(ir: &Ir, value: Value) -> Option<Self> {
        let slice = ir.defined_by(value, &SLICE).filter(|_| ir.has_one_use(value))?;
        let (source, [starts, limits, strides]) =
            (ir.operand(slice, 0), slice_bounds(ir, slice).ok()?);
        ir.sizes(ir.type_of(source)).and(ir.sizes(ir.type_of(value)))?;
        Some(Self { source, starts, limits, strides })
    }

    /// Grows along `axis` by the piece that follows it.
    fn extend(&mut self, rewriter: &Rewriter, next: &Self, axis: usize) -> Option<()> {
        guard!(
            rewriter,
            "mhlo-optimize.same-source",
            "both slices are of one value",
            self.source == next.source
        )?;
        let is_dense = self.strides.iter().chain(&next.strides).all(|&stride| stride == 1);
        guard!(rewriter, "mhlo-optimize.unit-strides", "neither slice skips elements", is_dense)?;
        let meets = self.limits[axis] == next.starts[axis];
        guard!(
            rewriter,
            "mhlo-optimize.adjacent",
            "the second slice starts where the first ends",
            meets
        )?;
        let lines_up = (0..self.starts.len())
            .all(|other| other == axis || self.starts[other] == next.starts[other]);
        guard!(
            rewriter,
            "mhlo-optimize.aligned",
            "the slices have the same bounds in the other dimensions",
            lines_up
        )?;
        self.limits[axis] = next.limits[axis];
        Some(())
    }
}

fn fuse_slices(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let inputs = rewriter.operands(op);
    // The verifier checks the dimension only if every shape is static.
    inputs.iter().try_for_each(|&input| rewriter.sizes(rewriter.type_of(input)).map(drop))?;
    let (axis, mut fused) =
        (int(rewriter, op, "dimension").ok()? as usize, Piece::of(rewriter, inputs[0])?);
    let joins = |&&next: &&Value| {
        Piece::of(rewriter, next).and_then(|next| fused.extend(rewriter, &next, axis)).is_some()
    };
    let count = 1 + inputs[1..].iter().take_while(joins).count();
    (count > 1).then_some(())?;

    let mut shape = rewriter.sizes(rewriter.type_of(inputs[0]))?;
    shape[axis] = inputs[..count]
        .iter()
        .filter_map(|&input| Some(rewriter.sizes(rewriter.type_of(input))?[axis]))
        .sum();
    let ty = rewriter.sized_tensor_type(&shape, rewriter.element_type(rewriter.type_of(inputs[0])));
    let mut operands = List::from(&inputs[count - 1..]);
    operands[0] = if ty == rewriter.type_of(fused.source) {
        fused.source
    } else {
        let slice = Flavor::of(rewriter, op).with_lists(
            rewriter,
            &SLICE,
            &[&fused.starts, &fused.limits, &fused.strides],
        );
        rewriter.create_value(Position::Before(op), slice.operands(&[fused.source]).result(ty))
    };
    if rewriter.types_of(&operands) == rewriter.result_types(op) {
        rewriter.replace_op(op, &operands);
    } else {
        rewriter.set_operands(op, &operands);
    }
    Some(())
}

/// The dimensions whose size is not 1.
fn wide_axes(shape: &[usize]) -> List<usize> {
    (0..shape.len()).filter(|&axis| shape[axis] != 1).collect()
}

/// Lowers the rank of a broadcast whose result only loses or moves dimensions of size 1.
fn reshape_first(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let spread = Some(rewriter.operand(op, 0)).filter(|&spread| rewriter.has_one_use(spread))?;
    let broadcast = rewriter.defined_by(spread, &BROADCAST_IN_DIM)?;
    let (source, axes) =
        (rewriter.operand(broadcast, 0), ints(rewriter, broadcast, "broadcast_dimensions").ok()?);
    let (from, middle, to) = (
        shape_of(rewriter, source)?,
        shape_of(rewriter, spread)?,
        shape_of(rewriter, rewriter.result(op, 0))?,
    );
    let (kept, middle_wide, to_wide) = (wide_axes(&from), wide_axes(&middle), wide_axes(&to));
    (to.len() <= middle.len() && middle_wide.len() == to_wide.len()).then_some(())?;
    let same_sizes = middle_wide.iter().zip(&to_wide).all(|(&a, &b)| middle[a] == to[b]);
    guard!(
        rewriter,
        "mhlo-optimize.regrouping-reshape",
        "the reshape only touches dimensions of size 1",
        same_sizes
    )?;

    let moved = |&axis: &usize| {
        middle_wide.iter().position(|&wide| wide as i64 == axes[axis]).map(|at| to_wide[at] as i64)
    };
    let new_axes: Vec<i64> = kept.iter().map(moved).collect::<Option<_>>()?;
    let (flavor, element) =
        (Flavor::of(rewriter, op), rewriter.element_type(rewriter.type_of(source)));
    let mut squeezed = source;
    if kept.len() < from.len() {
        let ty = rewriter.sized_tensor_type(&crate::tensor::shape::pick(&from, &kept), element);
        squeezed = rewriter.create_value(
            Position::Before(op),
            flavor.op(rewriter, &RESHAPE).operands(&[source]).result(ty),
        );
    }
    let state = flavor.with_lists(rewriter, &BROADCAST_IN_DIM, &[&new_axes]).operands(&[squeezed]);
    rewriter.replace_with_new(op, state.results(&rewriter.result_types(op)));
    Some(())
}
