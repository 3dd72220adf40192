//! The buffer of each array, or the reason why it cannot have one.

use rustc_hash::FxHashMap;

use super::buffer::Buffer;
use super::flow::{Flow, array_of, returns};
use crate::Diagnostic;
use crate::dialects::tf;
use crate::prelude::*;

/// What the arrays of one class of handles turn into.
#[derive(Clone)]
pub(super) struct Array {
    pub buffer: Buffer,
    /// The sources of its gradients. Wherever its handle goes, one for each of these goes too.
    pub sources: List<Attr>,
}

pub(super) struct Plan {
    pub flow: Flow,
    /// By class.
    arrays: FxHashMap<Value, Array>,
}

impl Plan {
    pub fn new(rewriter: &Rewriter, flow: Flow) -> Result<Self, Diagnostic> {
        let ir: &Ir = rewriter;
        // An array and its gradients have one layout, which any of them may tell.
        let mut families = flow.classes.clone();
        let gradients =
            || flow.accesses.iter().copied().filter(|&op| ir.is(op, &tf::TENSOR_ARRAY_GRAD));
        gradients().for_each(|op| families.join(ir.operand(op, 0), ir.result(op, 0)));
        let mut members = FxHashMap::<Value, Vec<Op>>::default();
        flow.accesses
            .iter()
            .for_each(|&op| members.entry(families.find(array_of(ir, op))).or_default().push(op));

        let (mut buffers, mut arrays) =
            (FxHashMap::<Value, Buffer>::default(), FxHashMap::default());
        for &op in &flow.accesses {
            let (handle, family) = (array_of(ir, op), families.find(array_of(ir, op)));
            if let Some(ops) = members.remove(&family) {
                buffers.insert(family, buffer_for(rewriter, &ops)?);
            }
            let new = || Array { buffer: buffers[&family].clone(), sources: List::new() };
            let sources = &mut arrays.entry(flow.classes.find(handle)).or_insert_with(new).sources;
            if ir.is(op, &tf::TENSOR_ARRAY_GRAD) {
                sources.extend(ir.attr(op, "source").filter(|source| !sources.contains(source)));
                arrays.entry(flow.classes.find(ir.result(op, 0))).or_insert_with(new);
            }
            buffers[&family].check(ir, op).map_err(|problem| ir.error(op, problem))?;
        }
        for op in gradients() {
            let array =
                arrays.get_mut(&flow.classes.find(ir.result(op, 0))).expect("it was added above");
            array.buffer.accumulates = true;
        }
        let plan = Self { flow, arrays };
        plan.check_classes(rewriter).map(|()| plan)
    }

    fn check_classes(&self, rewriter: &Rewriter) -> Result<(), Diagnostic> {
        for &op in &self.flow.accesses {
            let is_gradient =
                self.array(array_of(rewriter, op)).is_some_and(|array| array.buffer.accumulates);
            if is_gradient
                && (rewriter.is(op, &tf::TENSOR_ARRAY) || rewriter.is(op, &tf::TENSOR_ARRAY_GRAD))
            {
                return Err(
                    rewriter.error(op, "has a handle that may also be that of a gradient array")
                );
            }
        }
        for &(handle, op) in &self.flow.escapes {
            guard!(
                rewriter,
                "tensor-array.no-escape",
                "only array ops, copies and control flow see the handle of an array",
                self.array(handle).is_none()
            )
            .ok_or_else(|| {
                rewriter
                    .error(op, "takes or gives a TensorArray, which cannot be followed through it")
            })?;
        }
        Ok(())
    }

    /// What `handle` turns into, if it is the handle of an array.
    pub fn array(&self, handle: Value) -> Option<&Array> {
        self.arrays.get(&self.flow.classes.find(handle))
    }

    /// The functions that take or give an array.
    pub fn retyped_functions<'a>(&'a self, ir: &'a Ir) -> impl Iterator<Item = Op> + 'a {
        self.flow.functions.iter().copied().filter(|&function| {
            let results = returns(ir, function).flat_map(|exit| ir.operands(exit));
            ir.arguments(ir.body(function, 0))
                .iter()
                .chain(results)
                .any(|&value| self.array(value).is_some())
        })
    }
}

/// The buffer for the arrays that `ops` make and access.
fn buffer_for(rewriter: &Rewriter, ops: &[Op]) -> Result<Buffer, Diagnostic> {
    let creations: List<_> =
        ops.iter().copied().filter(|&op| rewriter.is(op, &tf::TENSOR_ARRAY)).collect();
    let &first = creations
        .first()
        .ok_or_else(|| rewriter.error(ops[0], "uses an array that @main did not create"))?;
    let (size, element) = dimensions(rewriter, first)?;
    for &op in &creations {
        guard!(
            rewriter,
            "tensor-array.fixed-size",
            "the array cannot grow",
            !tf::flag(rewriter, op, "dynamic_size")
        )
        .ok_or_else(|| rewriter.error(op, "has a dynamic size"))?;
        let is_alike = dimensions(rewriter, op)? == (size, element);
        guard!(
            rewriter,
            "tensor-array.same-size",
            "arrays that share a handle have one size and type",
            is_alike
        )
        .ok_or_else(|| {
            rewriter.error(op, "shares its handle with an array of another size or type")
        })?;
    }
    // Only a declared shape makes writes of any other fail. Without one, slots may differ.
    let is_declared = creations.iter().all(|&op| declared_shape(rewriter, op).is_some());
    let telling = if is_declared { &creations[..] } else { ops };
    let shapes: Vec<_> = telling.iter().flat_map(|&op| slot_shapes(rewriter, op)).collect();
    let slot = shapes
        .iter()
        .flatten()
        .next()
        .ok_or_else(|| rewriter.error(first, "has no known element shape"))?;
    guard!(
        rewriter,
        "tensor-array.same-shape",
        "all slots are known to have one shape",
        shapes.iter().all(|shape| shape.as_ref() == Some(slot))
    )
    .ok_or_else(|| rewriter.error(first, "may have elements of different shapes"))?;
    Buffer::new(size, slot, element)
        .ok_or_else(|| rewriter.error(first, "is too large for a buffer"))
}

/// The size and the element type of a new array.
fn dimensions(ir: &Ir, creation: Op) -> Result<(i64, Type), Diagnostic> {
    let Some(&[size @ 0..=i64::MAX]) = tf::constant_ints(ir, ir.operand(creation, 0)).as_deref()
    else {
        return Err(ir.error(creation, "needs a constant size"));
    };
    let element = ir.attr(creation, "dtype").and_then(|attr| ir.as_type(attr));
    let element =
        element.filter(|element| element.as_scalar().is_some_and(|scalar| scalar.width() <= 64));
    Ok((size, element.ok_or_else(|| ir.error(creation, "needs elements that are numbers"))?))
}

fn declared_shape(ir: &Ir, op: Op) -> Option<Shape> {
    let shape = tf::as_shape(ir, ir.attr(op, "element_shape")?)?;
    (!shape.contains(&DYNAMIC)).then(|| shape.into())
}

/// The shapes that `op` declares for slots or writes to them; `None` for one that is not static.
fn slot_shapes(ir: &Ir, op: Op) -> Vec<Option<Shape>> {
    let row_shape = |operand| {
        let rest = ir.shape(ir.type_of(ir.operand(op, operand)))?.get(1..)?;
        (!rest.contains(&DYNAMIC)).then(|| Shape::from(rest))
    };
    match ir.def(op) {
        def if def == &tf::TENSOR_ARRAY_WRITE => {
            vec![ir.static_shape(ir.type_of(ir.operand(op, 2))).map(Shape::from)]
        }
        def if def == &tf::TENSOR_ARRAY_SCATTER => vec![row_shape(2)],
        def if def == &tf::TENSOR_ARRAY_SPLIT => {
            match tf::constant_ints(ir, ir.operand(op, 2)).zip(row_shape(1)) {
                Some((lengths, rest)) => lengths
                    .iter()
                    .map(|&length| (length >= 0).then(|| [&[length], &rest[..]].concat().into()))
                    .collect(),
                None => vec![None],
            }
        }
        _ => declared_shape(ir, op).map(Some).into_iter().collect(),
    }
}
