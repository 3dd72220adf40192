//! Layout-sensitive ops, in either data format.

use passfuzz_engine::dialects::tf::*;

use super::{emit_shaped, layout_of, tensor_of_rank};
use crate::dialects::tf::ints;
use crate::prelude::*;

pub(super) const LAYERS: &[Production] = productions! {
    3, [CONV_2D, MAX_POOL] => any_layer;
    1, [CONV_2D_BACKPROP_INPUT, CONV_2D_BACKPROP_FILTER, AVG_POOL] => any_layer;
    1, [FUSED_BATCH_NORM_V2, FUSED_BATCH_NORM_V3, FUSED_BATCH_NORM_GRAD_V3] => any_layer;
    3, [BIAS_ADD] => any_bias_add;
};

pub(super) fn is_image_element(element: Type) -> bool {
    element == Type::F32 || element == Type::F16
}

fn any_layer(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let (x, is_nchw) = (tensor_of_rank(g, 4, is_image_element)?, g.choices.chance(40));
    layer(g, def, x, is_nchw).map(drop)
}

/// Adds a convolution or its gradient, a pool or a normalization, for images in the shape of `x`.
pub(super) fn layer(
    g: &mut Generator,
    def: &'static OpDef,
    x: Value,
    is_nchw: bool,
) -> Option<Value> {
    let (shape, element) = layout_of(g, x).filter(|(shape, _)| shape.len() == 4)?;
    if def.attr_index("strides").is_none() {
        return normalize(g, def, x, is_nchw);
    }
    let window = Window::over(g, def, &shape, is_nchw);
    let [height, width] = window.sizes;
    if def.attr_index("ksize").is_some() {
        let sizes = int_list_attr(&g.ir, &in_format(is_nchw, [1, height, width, 1]));
        return emit_shaped(g, window.state.operands(&[x]).attr("ksize", sizes), element);
    }
    let filter = [height, width, shape[channel_axis(is_nchw, 4)], g.choices.between(1, 2)];
    let output = in_format(is_nchw, [shape[0], window.output[0], window.output[1], filter[3]]);
    let tensor = |g: &mut Generator, shape: &[i64]| g.value(g.ir.tensor_type(shape, element));
    let operands: List<_> = match () {
        () if def == &CONV_2D => [x, tensor(g, &filter)?][..].into(),
        () if def == &CONV_2D_BACKPROP_INPUT => {
            [ints(g, &[4], Type::I32, &shape)?, tensor(g, &filter)?, tensor(g, &output)?][..].into()
        }
        () => [x, ints(g, &[4], Type::I32, &filter)?, tensor(g, &output)?][..].into(),
    };
    emit_shaped(g, window.state.operands(&operands), element)
}

fn in_format<T>(is_nchw: bool, [batch, height, width, channels]: [T; 4]) -> [T; 4] {
    if is_nchw { [batch, channels, height, width] } else { [batch, height, width, channels] }
}

fn channel_axis(is_nchw: bool, rank: usize) -> usize {
    if is_nchw { 1 } else { rank - 1 }
}

/// NHWC is the default, and often left out.
fn formatted(g: &mut Generator, def: &'static OpDef, is_nchw: bool) -> OpState {
    let name = (is_nchw || g.choices.chance(80)).then_some(if is_nchw { "NCHW" } else { "NHWC" });
    OpState::new(def).attr("data_format", name.map(|name| g.ir.string_attr(name)))
}

/// How a window slides over images.
pub(crate) struct Window {
    /// The op with its format, strides, padding and dilations.
    pub state: OpState,
    /// The height and the width of the window, and those of the result.
    pub sizes: [i64; 2],
    output: [i64; 2],
}

impl Window {
    pub fn over(g: &mut Generator, def: &'static OpDef, images: &[i64], is_nchw: bool) -> Self {
        let paddings = &["VALID", "SAME", "EXPLICIT"][..2 + usize::from(def != &AVG_POOL)];
        let (padding, is_dilated) =
            (g.choices.pick(paddings), def.attr_index("dilations").is_some());
        let along = [0, 1].map(|axis| {
            let length = images[1 + usize::from(is_nchw) + axis];
            let (size, stride) = (g.choices.between(1, length.min(3)), g.choices.pick(&[1, 1, 2]));
            let dilation =
                1 + i64::from(is_dilated && 2 * size - 1 <= length && g.choices.chance(30));
            let edges = [0; 2]
                .map(|_| if padding == "EXPLICIT" { g.choices.between(0, size - 1) } else { 0 });
            let reach = if padding == "SAME" { 1 } else { (size - 1) * dilation + 1 };
            ([size, stride, dilation, (length + edges[0] + edges[1] - reach) / stride + 1], edges)
        });
        let [sizes, strides, dilations, output] = [0, 1, 2, 3].map(|i| along.map(|axis| axis.0[i]));
        let edges = in_format(is_nchw, [[0; 2], along[0].1, along[1].1, [0; 2]]).concat();
        let (mut state, ir) = (formatted(g, def, is_nchw), &g.ir);
        let list = |[height, width]: [i64; 2]| {
            int_list_attr(ir, &in_format(is_nchw, [1, height, width, 1]))
        };
        state = state
            .attr("strides", list(strides))
            .attr("padding", ir.string_attr(padding))
            .attr("dilations", is_dilated.then(|| list(dilations)))
            .attr("explicit_paddings", (padding == "EXPLICIT").then(|| int_list_attr(ir, &edges)));
        Self { state, sizes, output }
    }
}

/// A bias suits any rank from 2 on, and an input whose rank is not known.
fn any_bias_add(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let (rank, is_nchw) = (g.choices.pick(&[2, 3, 4, 4, 4, 4]), g.choices.chance(40));
    let mut x =
        tensor_of_rank(g, rank, |element| is_image_element(element) || element == Type::I32)?;
    let ((shape, element), is_nchw) = (layout_of(g, x)?, is_nchw && rank > 2);
    let bias = g.value(g.ir.tensor_type(&[shape[channel_axis(is_nchw, rank)]], element))?;
    if g.choices.chance(12) {
        x = g.emit_value(cast(&g.ir, x, g.ir.unranked_tensor_type(element)))?;
    }
    let state = formatted(g, def, is_nchw).operands(&[x, bias]).result(g.ir.type_of(x));
    g.emit(state).map(drop)
}

fn normalize(g: &mut Generator, def: &'static OpDef, x: Value, is_nchw: bool) -> Option<Value> {
    let images = g.ir.type_of(x);
    let channels = g.ir.tensor_type(&[g.ir.shape(images)?[channel_axis(is_nchw, 4)]], Type::F32);
    let spread = g.value(channels)?;
    let variance = g.emit_value(OpState::new(&SQUARE).operands(&[spread]).result(channels))?;
    let is_gradient = def == &FUSED_BATCH_NORM_GRAD_V3;
    let middle = g.values(&[if is_gradient { images } else { channels }, channels, channels])?;
    let (is_training, offered) = (g.choices.chance(50), g.scope.len());
    let mut state = formatted(g, def, is_nchw)
        .operands(&[x])
        .operands(&middle)
        .attr("is_training", g.ir.bool_attr(is_training))
        .attr("epsilon", g.ir.float_attr(Float::from_f64(FloatKind::F32, 1.0)))
        .results(&[images, channels, channels]);
    state.operands.resize(def.operands.len(), variance);
    state.results.resize(def.results.len(), g.ir.unranked_tensor_type(Type::F32));
    let result = g.emit_value(state)?;
    g.scope.truncate(offered + g.choices.pick(&[1, 1, 3]));
    Some(result)
}
