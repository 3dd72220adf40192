//! The dialect's types and attributes, and how to read them off an op. Each has two definitions,
//! in the order of [`Flavor`](super::Flavor).

use super::record::{self, Field};
use super::{CONVOLUTION, syntax};
use crate::prelude::*;
use crate::tensor::{
    self, Comparison, ConvAxes, Convolution, DotAxes, IndexAxes, Padding, TensorError, WindowAxis,
};

macro_rules! enums {
    ($($name:ident = $mnemonic:literal $cases:expr;)*) => {
        $(pub static $name: [EnumDef; 2] = [
            EnumDef::new(concat!("stablehlo ", $mnemonic), &$cases),
            EnumDef::new(concat!("mhlo ", $mnemonic), &$cases),
        ];)*
        pub(super) static ENUMS: &[&EnumDef] = &[$(&$name[0], &$name[1]),*];
    };
}

macro_rules! syntaxes {
    ($($name:ident = $mnemonic:literal, $parse:expr, $print:expr;)*) => {
        $(pub static $name: [Syntax; 2] = [
            Syntax { name: concat!("stablehlo.", $mnemonic), parse: $parse, print: $print },
            Syntax { name: concat!("mhlo.", $mnemonic), parse: $parse, print: $print },
        ];)*
        pub(super) static SYNTAXES: &[&Syntax] = &[$(&$name[0], &$name[1]),*];
    };
}

pub static TOKEN: [Syntax; 2] = [Syntax::bare("stablehlo.token"), Syntax::bare("mhlo.token")];

enums! {
    COMPARISON_DIRECTION = "comparison_direction" ["EQ", "NE", "GE", "GT", "LE", "LT"];
    COMPARISON_TYPE = "comparison_type" ["NOTYPE", "FLOAT", "TOTALORDER", "SIGNED", "UNSIGNED"];
    PRECISION = "precision" ["DEFAULT", "HIGH", "HIGHEST"];
}

/// What each case of [`COMPARISON_DIRECTION`] stands for.
pub const DIRECTIONS: [Comparison; 6] = {
    use Comparison::*;
    [Equal, NotEqual, GreaterOrEqual, Greater, LessOrEqual, Less]
};
pub(super) const TOTAL_ORDER: u32 = 2;

syntaxes! {
    CHANNEL_HANDLE = "channel_handle", |p| record::parse(p, CHANNEL), |p, v| record::print(p, CHANNEL, v);
    DOT_AXES = "dot", |p| record::parse(p, DOT), |p, v| record::print(p, DOT, v);
    DOT_ALGORITHM = "dot_algorithm", |p| record::parse(p, ALGORITHM), |p, v| record::print(p, ALGORITHM, v);
    GATHER_AXES = "gather", |p| record::parse(p, GATHER), |p, v| record::print(p, GATHER, v);
    SCATTER_AXES = "scatter", |p| record::parse(p, SCATTER), |p, v| record::print(p, SCATTER, v);
    CONV_AXES = "conv", syntax::convolution::parse_attr, syntax::convolution::print_attr;
}

const CHANNEL: &[Field] = &[Field::Int("handle"), Field::Int("type")];
const DOT: &[Field] = &[
    Field::Ints("lhs_batching_dimensions"),
    Field::Ints("rhs_batching_dimensions"),
    Field::Ints("lhs_contracting_dimensions"),
    Field::Ints("rhs_contracting_dimensions"),
];
const ALGORITHM: &[Field] = &[
    Field::Any("lhs_precision_type"),
    Field::Any("rhs_precision_type"),
    Field::Any("accumulation_type"),
    Field::Int("lhs_component_count"),
    Field::Int("rhs_component_count"),
    Field::Int("num_primitive_operations"),
    Field::Any("allow_imprecise_accumulation"),
];
const GATHER: &[Field] = &[
    Field::Ints("offset_dims"),
    Field::Ints("collapsed_slice_dims"),
    Field::Ints("operand_batching_dims"),
    Field::Ints("start_indices_batching_dims"),
    Field::Ints("start_index_map"),
    Field::Int("index_vector_dim"),
];
const SCATTER: &[Field] = &[
    Field::Ints("update_window_dims"),
    Field::Ints("inserted_window_dims"),
    Field::Ints("input_batching_dims"),
    Field::Ints("scatter_indices_batching_dims"),
    Field::Ints("scatter_dims_to_operand_dims"),
    Field::Int("index_vector_dim"),
];
/// The kernel's output features take the place of the batch, as in [`ConvAxes`].
pub(super) const CONV: &[Field] = &[
    Field::Int("input_batch_dimension"),
    Field::Int("input_feature_dimension"),
    Field::Ints("input_spatial_dimensions"),
    Field::Int("kernel_output_feature_dimension"),
    Field::Int("kernel_input_feature_dimension"),
    Field::Ints("kernel_spatial_dimensions"),
    Field::Int("output_batch_dimension"),
    Field::Int("output_feature_dimension"),
    Field::Ints("output_spatial_dimensions"),
];

pub(super) const I64: AttrKind = AttrKind::Int(Type::I64);
pub(super) const BOOL: AttrKind = AttrKind::Int(Type::I1);

/// `array<i64: 1, 2>` or `dense<[1, 2]>`, spelled `[1, 2]`.
pub(super) const INTS: AttrKind = AttrKind::Spelled(
    |parser| parser.attr_of_kind(AttrKind::DenseArray(Type::I64)),
    |printer, attr| {
        syntax::print_ints(printer, &as_ints(printer.context, attr).unwrap_or_default())
    },
);

pub fn is_token(context: &Context, ty: Type) -> bool {
    TOKEN.iter().any(|syntax| context.as_custom_type(ty, syntax).is_some())
}

fn as_ints(context: &Context, attr: Attr) -> Option<Vec<i64>> {
    match context.as_dense_array(attr) {
        Some(values) => Some(values.to_vec()),
        None => context.to_tensor(attr).ok()?.to_ints().ok(),
    }
}

fn malformed(name: &str) -> TensorError {
    TensorError::Invalid(format!("'{name}' is missing or malformed"))
}

/// A list of integers in either flavor. A matrix gives its rows one after the other.
pub fn ints(ir: &Ir, op: Op, name: &str) -> tensor::Result<Vec<i64>> {
    ir.attr(op, name).and_then(|attr| as_ints(ir, attr)).ok_or_else(|| malformed(name))
}

pub fn int(ir: &Ir, op: Op, name: &str) -> tensor::Result<i64> {
    ir.attr(op, name).and_then(|attr| ir.as_i64(attr)).ok_or_else(|| malformed(name))
}

/// Whether a boolean attribute is there and true.
pub fn flag(ir: &Ir, op: Op, name: &str) -> bool {
    ir.attr(op, name).and_then(|attr| ir.as_bool(attr)) == Some(true)
}

/// A list of `count` integers, which are all `default` if the op does not have it.
fn ints_or(ir: &Ir, op: Op, name: &str, count: usize, default: i64) -> tensor::Result<Vec<i64>> {
    let values =
        if ir.attr(op, name).is_some() { ints(ir, op, name)? } else { vec![default; count] };
    if values.len() == count { Ok(values) } else { Err(malformed(name)) }
}

pub(super) fn case_of(context: &Context, attr: Attr, defs: &[EnumDef; 2]) -> Option<u32> {
    match context.attr_data(attr) {
        AttrData::Enum(def, case) if defs.contains(def) => Some(*case),
        _ => None,
    }
}

pub(super) fn fields<'a>(
    ir: &'a Ir,
    op: Op,
    name: &str,
    syntaxes: &[Syntax; 2],
) -> tensor::Result<&'a [Attr]> {
    match ir.attr(op, name).map(|attr| ir.attr_data(attr)) {
        Some(AttrData::Custom(syntax, fields)) if syntaxes.contains(syntax) => Ok(fields),
        _ => Err(malformed(name)),
    }
}

fn list_field(context: &Context, field: Attr) -> Vec<i64> {
    context.as_dense_array(field).unwrap_or_default().to_vec()
}

fn int_field(context: &Context, field: Attr) -> i64 {
    context.as_i64(field).unwrap_or_default()
}

/// What a valid `compare` tests, and whether it orders floats totally.
pub fn comparison(ir: &Ir, op: Op) -> (Comparison, bool) {
    let direction = DIRECTIONS[ir.enum_value(op, "comparison_direction") as usize];
    (direction, ir.enum_value(op, "compare_type") == TOTAL_ORDER)
}

/// The number and the kind of a send's or a receive's channel.
pub fn channel(ir: &Ir, op: Op) -> tensor::Result<(i64, i64)> {
    let fields = fields(ir, op, "channel_handle", &CHANNEL_HANDLE)?;
    Ok((int_field(ir, fields[0]), int_field(ir, fields[1])))
}

/// The starts, limits and strides of a `slice`.
pub fn slice_bounds(ir: &Ir, op: Op) -> tensor::Result<[Vec<i64>; 3]> {
    Ok([ints(ir, op, "start_indices")?, ints(ir, op, "limit_indices")?, ints(ir, op, "strides")?])
}

pub fn padding(ir: &Ir, op: Op) -> tensor::Result<Vec<Padding>> {
    let low = ints(ir, op, "edge_padding_low")?;
    let high = ints_or(ir, op, "edge_padding_high", low.len(), 0)?;
    let interior = ints_or(ir, op, "interior_padding", low.len(), 0)?;
    Ok((0..low.len())
        .map(|at| Padding { low: low[at], high: high[at], interior: interior[at] })
        .collect())
}

/// The axes of a `dot_general`, or those that a `dot` implies for a left operand of this rank.
pub fn dot_axes(ir: &Ir, op: Op, lhs_rank: usize) -> tensor::Result<DotAxes> {
    if ir.is(op, &super::DOT) {
        return Ok(DotAxes::single(lhs_rank as i64 - 1, 0));
    }
    let fields = fields(ir, op, "dot_dimension_numbers", &DOT_AXES)?;
    let pair = |first: usize| [first, first + 1].map(|at| list_field(ir, fields[at]));
    Ok(DotAxes { batch: pair(0), contracting: pair(2) })
}

/// The axes of a `gather` or a `scatter`.
pub fn index_axes(ir: &Ir, op: Op) -> tensor::Result<IndexAxes> {
    let fields = match ir.is(op, &super::GATHER) {
        true => fields(ir, op, "dimension_numbers", &GATHER_AXES)?,
        false => fields(ir, op, "scatter_dimension_numbers", &SCATTER_AXES)?,
    };
    let [window, collapsed, operand_batching, indices_batching, start_map] =
        std::array::from_fn(|at| list_field(ir, fields[at]));
    let index_vector = int_field(ir, fields[5]);
    Ok(IndexAxes { window, collapsed, operand_batching, indices_batching, start_map, index_vector })
}

/// The attributes that dilate an op's input and its window.
pub(super) fn dilation_names(def: &'static OpDef) -> [&'static str; 2] {
    if def == &CONVOLUTION {
        ["lhs_dilation", "rhs_dilation"]
    } else {
        ["base_dilations", "window_dilations"]
    }
}

fn window_of_sizes(ir: &Ir, op: Op, sizes: &[i64]) -> tensor::Result<Vec<WindowAxis>> {
    let (rank, [base, inner]) = (sizes.len(), dilation_names(ir.def(op)));
    let (strides, edges) =
        (ints_or(ir, op, "window_strides", rank, 1)?, ints_or(ir, op, "padding", 2 * rank, 0)?);
    let (base, inner) = (ints_or(ir, op, base, rank, 1)?, ints_or(ir, op, inner, rank, 1)?);
    let axis = |at: usize| WindowAxis {
        low: edges[2 * at],
        high: edges[2 * at + 1],
        base_dilation: base[at],
        window_dilation: inner[at],
        ..WindowAxis::new(sizes[at], strides[at])
    };
    Ok((0..rank).map(axis).collect())
}

/// The window of a `reduce_window` or a `select_and_scatter` over an input of this rank.
pub fn window(ir: &Ir, op: Op, rank: usize) -> tensor::Result<Vec<WindowAxis>> {
    let sizes = ints_or(ir, op, "window_dimensions", rank, 1)?;
    if sizes.contains(&0) {
        Err(malformed("window_dimensions"))
    } else {
        window_of_sizes(ir, op, &sizes)
    }
}

/// The axes of the input, the kernel and the output, from the fields of [`CONV_AXES`].
pub(super) fn conv_axes(context: &Context, fields: &[Attr]) -> [ConvAxes; 3] {
    [0, 3, 6].map(|first| ConvAxes {
        batch: int_field(context, fields[first]),
        feature: int_field(context, fields[first + 1]),
        spatial: list_field(context, fields[first + 2]),
    })
}

pub(super) fn conv_fields(context: &Context, axes: [&ConvAxes; 3]) -> List<Attr> {
    let fields = |axes: &ConvAxes| {
        [
            context.i64_attr(axes.batch),
            context.i64_attr(axes.feature),
            context.dense_array_attr(Type::I64, &axes.spatial),
        ]
    };
    axes.into_iter().flat_map(fields).collect()
}

/// What a `convolution` computes with a kernel of this shape.
pub fn convolution(ir: &Ir, op: Op, kernel_shape: &[usize]) -> tensor::Result<Convolution> {
    let [input, kernel, output] = conv_axes(ir, fields(ir, op, "dimension_numbers", &CONV_AXES)?);
    let spatial = tensor::shape::distinct_axes(&kernel.spatial, kernel_shape.len())?;
    let sizes: Vec<i64> = spatial.iter().map(|&axis| kernel_shape[axis] as i64).collect();
    let flips = ints_or(ir, op, "window_reversal", sizes.len(), 0)?;
    Ok(Convolution {
        input,
        kernel,
        output,
        window: window_of_sizes(ir, op, &sizes)?,
        reversed: (0..flips.len()).filter(|&axis| flips[axis] != 0).collect(),
        feature_groups: int(ir, op, "feature_group_count")?,
        batch_groups: int(ir, op, "batch_group_count")?,
    })
}
