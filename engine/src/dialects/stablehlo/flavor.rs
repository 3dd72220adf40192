//! The two spellings of the dialect, and the descriptions of new ops in each.

use super::*;
use crate::prelude::*;
use crate::tensor::{Comparison, Convolution, DotAxes, IndexAxes, Tensor, WindowAxis};

/// MHLO has StableHLO's ops under another prefix, with its own names for types and attributes, and
/// `dense<...>` where StableHLO has `array<...>`. Either spelling is accepted on either op.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavor {
    Stablehlo,
    Mhlo,
}

impl Flavor {
    pub fn of(ir: &Ir, op: Op) -> Self {
        if ir.name(op).starts_with("mhlo.") { Self::Mhlo } else { Self::Stablehlo }
    }

    pub(super) fn of_state(state: &OpState) -> Self {
        if state.name.is_some() { Self::Mhlo } else { Self::Stablehlo }
    }

    /// Starts the description of an op under this prefix.
    pub fn op(self, context: &Context, def: &'static OpDef) -> OpState {
        let alias = || context.string_attr(def.name.replacen("stablehlo", "mhlo", 1));
        OpState { name: (self == Self::Mhlo).then(alias), ..OpState::new(def) }
    }

    pub fn token_type(self, context: &Context) -> Type {
        context.custom_type(&TOKEN[self as usize], &[])
    }

    /// A list of dimensions, sizes or indices.
    pub fn ints(self, context: &Context, values: &[i64]) -> Attr {
        self.list(context, Type::I64, values)
    }

    pub(super) fn list(self, context: &Context, element: Type, values: &[i64]) -> Attr {
        match self {
            Self::Stablehlo => context.dense_array_attr(element, values),
            Self::Mhlo => dense_ints(context, &[values.len() as i64], element, values),
        }
    }

    /// The `channel_handle` of a send (`kind` 2 is to the host) or a receive (3 is from the host).
    pub fn channel(self, context: &Context, handle: i64, kind: i64) -> Attr {
        let fields = [handle, kind].map(|field| context.i64_attr(field));
        context.custom_attr(&CHANNEL_HANDLE[self as usize], &fields)
    }

    pub fn constant(self, context: &Context, value: &Tensor) -> OpState {
        let ty = context.type_of_tensor(value);
        self.op(context, &CONSTANT).attr("value", context.tensor_attr(value)).result(ty)
    }

    /// The terminator of a region.
    pub fn returning(self, context: &Context, values: &[Value]) -> OpState {
        self.op(context, &RETURN).operands(values)
    }

    /// An op whose attributes are lists, in the order that its definition declares them.
    pub fn with_lists(self, context: &Context, def: &'static OpDef, lists: &[&[i64]]) -> OpState {
        let mut state = self.op(context, def);
        for (property, list) in state.properties.iter_mut().zip(lists) {
            *property = Some(self.ints(context, list));
        }
        state
    }

    pub fn compare(self, ir: &Ir, comparison: Comparison, lhs: Value, rhs: Value) -> OpState {
        let direction = DIRECTIONS.iter().position(|&direction| direction == comparison);
        let direction =
            direction.map(|at| ir.enum_attr(&COMPARISON_DIRECTION[self as usize], at as u32));
        let ty = ir.with_element_type(ir.type_of(lhs), Type::I1);
        self.op(ir, &COMPARE)
            .attr("comparison_direction", direction)
            .operands(&[lhs, rhs])
            .result(ty)
    }

    /// The `compare_type` that orders all floats.
    pub fn total_order(self, context: &Context) -> Attr {
        context.enum_attr(&COMPARISON_TYPE[self as usize], TOTAL_ORDER)
    }

    pub fn dot_axes(self, context: &Context, axes: &DotAxes) -> Attr {
        let lists = axes.batch.iter().chain(&axes.contracting);
        let fields: List<_> = lists.map(|list| context.dense_array_attr(Type::I64, list)).collect();
        context.custom_attr(&DOT_AXES[self as usize], &fields)
    }

    /// `syntax` is [`GATHER_AXES`] or [`SCATTER_AXES`].
    pub fn index_axes(
        self,
        context: &Context,
        syntax: &'static [Syntax; 2],
        axes: &IndexAxes,
    ) -> Attr {
        let lists = [
            &axes.window,
            &axes.collapsed,
            &axes.operand_batching,
            &axes.indices_batching,
            &axes.start_map,
        ];
        let mut fields =
            List::from_slice(&lists.map(|list| context.dense_array_attr(Type::I64, list)));
        fields.push(context.i64_attr(axes.index_vector));
        context.custom_attr(&syntax[self as usize], &fields)
    }

    /// Gives an op the attributes of a window, those among them that it declares.
    pub fn with_window(
        self,
        context: &Context,
        mut state: OpState,
        window: &[WindowAxis],
    ) -> OpState {
        let column = |field: fn(&WindowAxis) -> i64| {
            self.ints(context, &window.iter().map(field).collect::<Vec<_>>())
        };
        let edges: Vec<i64> = window.iter().flat_map(|axis| [axis.low, axis.high]).collect();
        let [base, inner] = dilation_names(state.def);
        for (name, value) in [
            ("window_dimensions", column(|axis| axis.size)),
            ("window_strides", column(|axis| axis.stride)),
            ("padding", dense_ints(context, &[window.len() as i64, 2], Type::I64, &edges)),
            (base, column(|axis| axis.base_dilation)),
            (inner, column(|axis| axis.window_dilation)),
        ] {
            if state.def.attr_index(name).is_some() {
                state.set_attr(name, Some(value));
            }
        }
        state
    }

    /// `ty` with this flavor's tokens, at any depth.
    pub fn translate_type(self, context: &Context, ty: Type) -> Type {
        let all =
            |types: &[Type]| types.iter().map(|&ty| self.translate_type(context, ty)).collect();
        match context.type_data(ty) {
            Some(TypeData::Tuple(members)) => context.intern_type(TypeData::Tuple(all(members))),
            Some(TypeData::Function { inputs, results }) => context
                .intern_type(TypeData::Function { inputs: all(inputs), results: all(results) }),
            _ if is_token(context, ty) => self.token_type(context),
            _ => ty,
        }
    }

    /// An attribute of a StableHLO op, as MHLO spells it.
    pub fn mhlo_attr(context: &Context, attr: Attr) -> Attr {
        // Both lists hold each StableHLO definition followed by its MHLO twin.
        fn twin<T: PartialEq>(pairs: &[&'static T], def: &'static T) -> &'static T {
            pairs.chunks(2).find(|pair| pair[0] == def).map_or(def, |pair| pair[1])
        }
        match context.attr_data(attr) {
            AttrData::DenseArray(element, values) => Self::Mhlo.list(context, *element, values),
            AttrData::Enum(def, case) => context.enum_attr(twin(attributes::ENUMS, def), *case),
            AttrData::Custom(syntax, fields) => {
                context.custom_attr(twin(attributes::SYNTAXES, syntax), fields)
            }
            AttrData::Array(items) => context.array_attr(
                &items.iter().map(|&item| Self::mhlo_attr(context, item)).collect::<List<_>>(),
            ),
            _ => attr,
        }
    }

    /// A convolution that still lacks its operands and its result.
    pub fn convolution(self, context: &Context, conv: &Convolution) -> OpState {
        let axes = conv_fields(context, [&conv.input, &conv.kernel, &conv.output]);
        let flips: Vec<i64> =
            (0..conv.window.len()).map(|axis| conv.reversed.contains(&axis).into()).collect();
        self.with_window(context, self.op(context, &CONVOLUTION), &conv.window)
            .attr("dimension_numbers", context.custom_attr(&CONV_AXES[self as usize], &axes))
            .attr("window_reversal", self.list(context, Type::I1, &flips))
            .attr("feature_group_count", context.i64_attr(conv.feature_groups))
            .attr("batch_group_count", context.i64_attr(conv.batch_groups))
    }
}

pub(super) fn dense_ints(context: &Context, shape: &[i64], element: Type, values: &[i64]) -> Attr {
    let words: Vec<u64> = values.iter().map(|&value| value as u64).collect();
    context.dense_attr(context.tensor_type(shape, element), &words)
}

/// For the ops that MHLO only writes in generic form.
pub(super) fn is_stablehlo(ir: &Ir, op: Op) -> bool {
    Flavor::of(ir, op) == Flavor::Stablehlo
}
