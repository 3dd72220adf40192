//! Ops that make tensors, or move their elements around.

use super::*;

const AXIS: &[AttrSpec] = &[optional("axis", I64_ATTR)];
const ELEMENTS: AttrKind = AttrKind::Is("a tensor", |context, attr| {
    context.attr_type(attr).is_some_and(|ty| context.is_tensor(ty))
});

/// An op whose result is made of the elements of its first operand.
const fn moving(name: &'static str, about: &'static str, operands: &'static [Port]) -> OpDef {
    value_op(name, about, operands).verify(verify_first_element)
}

/// An op that takes a tensor and a list of integers.
const fn indexed(name: &'static str, about: &'static str) -> OpDef {
    moving(name, about, const { &[one("input", TENSOR), one("indices", INDICES)] })
}

const fn measure(name: &'static str, about: &'static str) -> OpDef {
    value_op(name, about, const { &[one("input", TENSOR)] })
        .results(const { &[one("output", INDICES)] })
}

ops! {
    CONST = value_op("tf.Const", "a constant tensor", &[])
        .attrs(&[required("value", ELEMENTS)])
        .traits(Traits::CONSTANT)
        .pure()
        .verify(|ir, op| {
            let value = ir.attr(op, "value").and_then(|value| ir.attr_type(value));
            // TensorFlow lets the shapes differ by a broadcast. It folds a cast that would fail to this.
            let (result, shape) = (ir.result_types(op)[0], value.and_then(|ty| ir.shape(ty)));
            let value = value.map(|ty| match shape.zip(ir.shape(result)) {
                Some((a, b)) if broadcast_shapes(a, b).is_some() => ir.tensor_type(b, ir.element_type(ty)),
                _ => ty,
            });
            expect_compatible(ir, "its result", &[result], value.as_slice())
        });
    IDENTITY = unary("tf.Identity", "its operand");
    STOP_GRADIENT = unary("tf.StopGradient", "its operand, as a constant to differentiation");
    IDENTITY_N = value_op("tf.IdentityN", "its operands", &[many("inputs", TENSOR)])
        .results(&[many("outputs", TENSOR)])
        .verify(|ir, op| expect_compatible(ir, "results", &ir.result_types(op), &ir.operand_types(op)));
    NO_OP = OpDef::new("tf.NoOp", "does nothing, and so gathers control edges").pure();
    CUSTOM_AGGREGATOR = unary("tf.CustomAggregator", "its operand, with its range for calibration")
        .results(&[one("output", TENSOR), one("min", TENSOR), one("max", TENSOR), one("histogram", TENSOR)])
        .verify(verify_first_element);

    SHAPE = measure("tf.Shape", "the size of each dimension");
    SIZE = measure("tf.Size", "the number of elements");
    RANK = measure("tf.Rank", "the number of dimensions");
    FILL = value_op("tf.Fill", "a tensor of one value", &[one("dims", INDICES), one("value", TENSOR)])
        .verify(|ir, op| verify_elements(ir, op, 1..2));
    RANGE = value_op(
        "tf.Range",
        "evenly spaced numbers",
        &[one("start", TENSOR), one("limit", TENSOR), one("delta", TENSOR)],
    )
    .verify(|ir, op| verify_elements(ir, op, 0..3));

    RESHAPE = indexed("tf.Reshape", "the same elements in another shape");
    EXPAND_DIMS = indexed("tf.ExpandDims", "adds a dimension of size 1");
    SQUEEZE = moving("tf.Squeeze", "removes dimensions of size 1", &[one("input", TENSOR)])
        .attrs(&[optional("squeeze_dims", INT_LIST_ATTR)]);
    TRANSPOSE = indexed("tf.Transpose", "permutes the dimensions");
    BROADCAST_TO = indexed("tf.BroadcastTo", "repeats a tensor up to a shape");
    TILE = indexed("tf.Tile", "repeats a tensor along each axis");
    PAD = indexed("tf.Pad", "surrounds a tensor with zeros");
    PAD_V2 = moving(
        "tf.PadV2",
        "surrounds a tensor with a value",
        &[one("input", TENSOR), one("paddings", INDICES), one("value", TENSOR)],
    );
    CONCAT_V2 = value_op(
        "tf.ConcatV2",
        "joins tensors along an axis",
        &[one("first", TENSOR), many("rest", TENSOR), one("axis", INDICES)],
    )
    .verify(|ir, op| verify_elements(ir, op, 0..ir.operands(op).len() - 1));
    PACK = value_op("tf.Pack", "stacks tensors along a new axis", &[one("first", TENSOR), many("rest", TENSOR)])
        .attrs(AXIS)
        .verify(|ir, op| verify_elements(ir, op, 0..ir.operands(op).len()));
    UNPACK = value_op("tf.Unpack", "takes a tensor apart along an axis", &[one("input", TENSOR)])
        .results(&[many("outputs", TENSOR)])
        .attrs(AXIS);
    SLICE = moving(
        "tf.Slice",
        "a box of elements, which must be in range",
        &[one("input", TENSOR), one("begin", INDICES), one("size", INDICES)],
    );
    STRIDED_SLICE = moving(
        "tf.StridedSlice",
        "indexes as NumPy does",
        &[one("input", TENSOR), one("begin", INDICES), one("end", INDICES), one("strides", INDICES)],
    )
    .attrs(&[
        optional("begin_mask", I64_ATTR),
        optional("ellipsis_mask", I64_ATTR),
        optional("end_mask", I64_ATTR),
        optional("new_axis_mask", I64_ATTR),
        optional("shrink_axis_mask", I64_ATTR),
    ]);
    GATHER_V2 = moving(
        "tf.GatherV2",
        "the slices at some positions of an axis",
        &[one("params", TENSOR), one("indices", INDICES), one("axis", INDICES)],
    )
    .attrs(&[optional("batch_dims", I64_ATTR)]);
    XLA_DYNAMIC_UPDATE_SLICE = value_op(
        "tf.XlaDynamicUpdateSlice",
        "overwrites a box of elements, moved so that it fits",
        &[one("input", TENSOR), one("update", TENSOR), one("indices", INDICES)],
    )
    .verify(|ir, op| verify_elements(ir, op, 0..2));
}
