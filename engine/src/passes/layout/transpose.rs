//! Permutations, and transposes by constant ones.

use crate::dialects::tf;
use crate::prelude::*;

/// Dimension `i` of a transposed tensor is dimension `self[i]` of the original.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Permutation(Shape);

impl Permutation {
    /// `None` unless `axes` holds each of `0..axes.len()` once.
    pub fn new(axes: Shape) -> Option<Self> {
        let mut is_seen = smallvec::SmallVec::<[bool; 8]>::from_elem(false, axes.len());
        for &axis in &axes {
            let seen = is_seen.get_mut(usize::try_from(axis).ok()?)?;
            (!std::mem::replace(seen, true)).then_some(())?;
        }
        Some(Self(axes))
    }

    pub fn axes(&self) -> &[i64] {
        &self.0
    }

    pub fn rank(&self) -> usize {
        self.0.len()
    }

    pub fn is_identity(&self) -> bool {
        self.0.iter().copied().eq(0..self.rank() as i64)
    }

    pub fn inverse(&self) -> Self {
        let mut axes = Shape::from_slice(&self.0);
        for (position, &axis) in self.0.iter().enumerate() {
            axes[axis as usize] = position as i64;
        }
        Self(axes)
    }

    /// Reorders a list that has the same number of entries for each dimension. Any other list, such
    /// as an empty one, stays as it is.
    pub fn apply(&self, list: &[i64]) -> Shape {
        if list.len() == self.rank() {
            return short_list(self.0.iter().map(|&axis| list[axis as usize]));
        } else if self.0.is_empty() || !list.len().is_multiple_of(self.rank()) {
            return list.into();
        }
        let each = list.len() / self.rank();
        short_list(self.0.iter().flat_map(|&axis| &list[axis as usize * each..][..each]).copied())
    }

    /// The type of a transposed tensor of type `ty`.
    pub fn apply_to_type(&self, context: &Context, ty: Type) -> Type {
        match context.shape(ty) {
            Some(shape) => context.tensor_type(&self.apply(shape), context.element_type(ty)),
            None => ty,
        }
    }

    /// What it does to the dimensions that are left when the `removed` ones of its result go.
    pub(super) fn without(&self, removed: &[i64]) -> Self {
        let is_kept = |&(position, _): &(i64, &i64)| !removed.contains(&position);
        let kept: Shape = (0..).zip(&self.0).filter(is_kept).map(|(_, &axis)| axis).collect();
        Self(
            kept.iter()
                .map(|axis| kept.iter().filter(|&other| other < axis).count() as i64)
                .collect(),
        )
    }

    /// Describes it as a `tf.Const` of the integer type `element`.
    pub fn constant(&self, ir: &Ir, element: Type) -> OpState {
        tf::int_constant(ir, &[self.rank() as i64], element, &self.0)
    }
}

/// A `tf.Transpose` by a constant that suits its types.
pub(super) struct Transpose {
    pub op: Op,
    pub input: Value,
    /// The operand that holds the permutation.
    pub axes: Value,
    pub permutation: Permutation,
}

impl Transpose {
    pub fn of(ir: &Ir, op: Op) -> Option<Self> {
        let &[input, axes] = ir.is(op, &tf::TRANSPOSE).then(|| ir.operands(op))? else {
            return None;
        };
        let permutation = Permutation::new(tf::constant_ints(ir, axes)?)?;
        let [from, to] = [input, ir.result(op, 0)].map(|value| ir.type_of(value));
        let shapes = [ir.shape(from), ir.shape(to)];
        let fits = shapes.iter().flatten().all(|shape| shape.len() == permutation.rank())
            && tf::are_compatible_elements(ir, from, to)
            && tf::are_compatible_shapes(
                shapes[0].map(|shape| permutation.apply(shape)).as_deref(),
                shapes[1],
            );
        fits.then_some(Self { op, input, axes, permutation })
    }

    /// The transpose that gives `value`.
    pub fn giving(ir: &Ir, value: Value) -> Option<Self> {
        Self::of(ir, ir.defining_op(value)?)
    }

    pub fn index_type(&self, ir: &Ir) -> Type {
        ir.element_type(ir.type_of(self.axes))
    }

    /// Erases it, and its constant, as far as nothing uses them.
    pub fn erase_if_unused(&self, rewriter: &mut Rewriter) {
        for op in std::iter::once(self.op).chain(rewriter.defining_op(self.axes)) {
            if rewriter.is_attached(op) && !rewriter.has_used_results(op) {
                rewriter.erase(op);
            }
        }
    }
}

/// The transpose that gives `value`, if transposing by `permutation` undoes it.
pub(super) fn undone_by(
    rewriter: &Rewriter,
    value: Value,
    permutation: &Permutation,
) -> Option<Transpose> {
    let inner = Transpose::giving(rewriter, value)?;
    guard!(
        rewriter,
        "transposes.inverse",
        "two transposes cancel only if one permutation is the inverse of the other",
        inner.permutation == permutation.inverse()
    )?;
    Some(inner)
}

pub(super) fn rank(ir: &Ir, value: Value) -> Option<usize> {
    ir.shape(ir.type_of(value)).map(<[i64]>::len)
}

pub(super) fn may_have_rank(ir: &Ir, value: Value, wanted: usize) -> bool {
    rank(ir, value).is_none_or(|rank| rank == wanted)
}

/// Transposes `value` just above `op`. `axes` is a constant that holds `permutation`.
pub(super) fn transpose_above(
    rewriter: &mut Rewriter,
    op: Op,
    value: Value,
    (permutation, axes): (&Permutation, Value),
) -> Value {
    let ty = permutation.apply_to_type(rewriter, rewriter.type_of(value));
    let state = OpState::new(&tf::TRANSPOSE).operands(&[value, axes]).result(ty);
    rewriter.create_value(Position::Before(op), state)
}

/// Makes the first result of `op` that which `permutation` turns into the old one, and gives its
/// users a transpose of it. `axes` is a constant above `op` that holds `permutation`.
pub(super) fn transpose_result(
    rewriter: &mut Rewriter,
    op: Op,
    (permutation, axes): (&Permutation, Value),
) {
    let result = rewriter.result(op, 0);
    let ty = rewriter.type_of(result);
    let state = OpState::new(&tf::TRANSPOSE).operands(&[result, axes]).result(ty);
    let transpose = rewriter.create(Position::After(op), state);
    rewriter.replace_uses_if(result, rewriter.result(transpose, 0), |_, used| used.op != transpose);
    rewriter.set_type(result, permutation.inverse().apply_to_type(rewriter, ty));
}

/// Gives the users of `transpose` an equal `value` instead, in the static type that they had.
pub(super) fn bypass(rewriter: &mut Rewriter, transpose: Op, value: Value) {
    let old = rewriter.result(transpose, 0);
    let new = tf::cast_to(rewriter, Position::Before(transpose), value, rewriter.type_of(old));
    rewriter.replace_uses(old, new);
}

/// Whether the op works on each element alone, so that it means the same in any layout.
pub(super) fn is_layout_agnostic(ir: &Ir, op: Op) -> bool {
    [&tf::ADD, &tf::ADD_V2, &tf::RELU, &tf::TANH].contains(&ir.def(op))
}
