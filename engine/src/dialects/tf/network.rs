//! The layers of neural networks. `data_format` is `"NHWC"` unless it is given.

use super::*;

const DATA_FORMAT: AttrSpec = optional("data_format", AttrKind::String);
const STRIDES: AttrSpec = required("strides", INT_LIST_ATTR);
const PADDING: AttrSpec = required("padding", AttrKind::String);
const EXPLICIT_PADDINGS: AttrSpec = optional("explicit_paddings", INT_LIST_ATTR);
const WINDOW: AttrSpec = required("ksize", INT_LIST_ATTR);
const CONVOLUTION: &[AttrSpec] =
    &[DATA_FORMAT, optional("dilations", INT_LIST_ATTR), EXPLICIT_PADDINGS, PADDING, STRIDES];
const EPSILON: AttrSpec = optional("epsilon", FLOAT_ATTR);
const IS_TRAINING: AttrSpec = optional("is_training", BOOL_ATTR);

const fn layer(name: &'static str, about: &'static str) -> OpDef {
    value_op(name, about, const { &[one("input", TENSOR), one("weights", TENSOR)] })
        .verify(|ir, op| verify_elements(ir, op, 0..2))
}

const fn pool(name: &'static str, about: &'static str) -> OpDef {
    value_op(name, about, const { &[one("input", TENSOR)] }).verify(verify_first_element)
}

/// The operands are x, scale, offset, mean and variance. The results are y, the mean and variance
/// to keep, and space that is reserved for the gradient.
const fn batch_norm(name: &'static str, results: &'static [Port]) -> OpDef {
    value_op(name, "normalizes each channel", const { &[one("input", TENSOR); 5] })
        .results(results)
        .attrs(
            const {
                &[DATA_FORMAT, EPSILON, optional("exponential_avg_factor", FLOAT_ATTR), IS_TRAINING]
            },
        )
        .verify(verify_first_element)
}

ops! {
    MAT_MUL = layer("tf.MatMul", "the product of two matrices")
        .attrs(&[optional("transpose_a", BOOL_ATTR), optional("transpose_b", BOOL_ATTR)]);
    BATCH_MAT_MUL_V2 = layer("tf.BatchMatMulV2", "the products of two stacks of matrices")
        .attrs(&[optional("adj_x", BOOL_ATTR), optional("adj_y", BOOL_ATTR)]);
    BIAS_ADD = layer("tf.BiasAdd", "adds a number to each channel").attrs(&[DATA_FORMAT]);
    SOFTMAX = unary("tf.Softmax", "normalized exponentials along the last axis");
    CONV_2D = layer("tf.Conv2D", "a convolution of images").attrs(CONVOLUTION);
    CONV_2D_BACKPROP_INPUT = value_op(
        "tf.Conv2DBackpropInput",
        "the gradient of a convolution for its input",
        &[one("input_sizes", INDICES), one("filter", TENSOR), one("out_backprop", TENSOR)],
    )
    .attrs(CONVOLUTION)
    .verify(|ir, op| verify_elements(ir, op, 1..3));
    CONV_2D_BACKPROP_FILTER = value_op(
        "tf.Conv2DBackpropFilter",
        "the gradient of a convolution for its filter",
        &[one("input", TENSOR), one("filter_sizes", INDICES), one("out_backprop", TENSOR)],
    )
    .attrs(CONVOLUTION)
    .verify(verify_first_element);
    DATA_FORMAT_VEC_PERMUTE = unary("tf.DataFormatVecPermute", "reorders sizes for another data format")
        .attrs(&[optional("dst_format", AttrKind::String), optional("src_format", AttrKind::String)]);
    MAX_POOL = pool("tf.MaxPool", "the largest element of each window")
        .attrs(&[DATA_FORMAT, EXPLICIT_PADDINGS, WINDOW, PADDING, STRIDES]);
    AVG_POOL = pool("tf.AvgPool", "the mean of each window")
        .attrs(&[DATA_FORMAT, WINDOW, PADDING, STRIDES]);
    FUSED_BATCH_NORM_V2 = batch_norm("tf.FusedBatchNormV2", &[one("output", TENSOR); 5]);
    FUSED_BATCH_NORM_V3 = batch_norm("tf.FusedBatchNormV3", &[one("output", TENSOR); 6]);
    /// The operands are the gradient of y, x, scale and three reserved spaces. The results are the
    /// gradients of x, scale and offset, and two empty tensors.
    FUSED_BATCH_NORM_GRAD_V3 =
        value_op("tf.FusedBatchNormGradV3", "the gradients of a normalization", &[one("input", TENSOR); 6])
            .results(&[one("output", TENSOR); 5])
            .attrs(&[DATA_FORMAT, EPSILON, IS_TRAINING])
            .verify(verify_first_element);
}
