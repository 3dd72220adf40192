//! The integer functions that stand in for float composites, in ordinary `tf` ops.
//!
//! `quantized_NAME_fn` takes the stored operands, then a scale and a zero point for each operand,
//! then those of the result. `NAME` is an operation, and optionally `_with_bias`, `_with_relu`,
//! `_with_relu6`, `_with_bias_and_relu` or `_with_bias_and_relu6`. `quantized_NAME_float_output_fn`
//! takes the same, and gives floats that are clamped to the result's range but not rounded.

use super::symbols::Symbols;
use crate::dialects::{builtin, func, tf};
use crate::prelude::*;

pub const QUANTIZE: &str = "quantize_i8";
pub const DEQUANTIZE: &str = "dequantize_i8";

/// On a library function: the float ops that it stands for, without their `tf.`.
pub(super) const QUANTIZED_OPS: &str = "tf_quant.quantized_ops";

pub(super) static PASS: Pass = Pass {
    anchor: Some(&builtin::MODULE),
    groups: &["quant-library"],
    ..Pass::new(
        "quant-insert-quantized-functions",
        "adds those of the integer functions for quantized composites that the module lacks",
        run,
    )
};

fn run(rewriter: &mut Rewriter, module: Op, _: &PassOptions) -> PassResult {
    let mut library = Ir::with_context(rewriter.context().clone(), 0);
    add_conversions(&mut library);
    Composite::all().for_each(|composite| composite.add_to(&mut library));
    let mut symbols = Symbols::of(rewriter, module);
    for function in library.top_level_ops() {
        let name = library.symbol_name(function).expect("a function has a name");
        let is_free = symbols.table.get(name).is_none();
        if guard!(rewriter, "quant-library.free-name", "the module lacks the function", is_free)
            .is_some()
        {
            symbols.add_copy(rewriter, Some(&library), function, name);
        }
    }
    rewriter.commit_if_edited(step!("quant-library.insert", "adds the integer functions"))
}

/// An op that multiplies activations by weights, and sums.
pub struct Operation {
    pub name: &'static str,
    pub op: &'static OpDef,
    /// The attributes that carry over from the float op. Each is known by its position.
    pub attrs: &'static [&'static str],
}

pub static OPERATIONS: [Operation; 3] = [
    Operation { name: "matmul", op: &tf::MAT_MUL, attrs: &["transpose_a", "transpose_b"] },
    Operation { name: "batch_matmul", op: &tf::BATCH_MAT_MUL_V2, attrs: &["adj_x", "adj_y"] },
    Operation {
        name: "conv2d",
        op: &tf::CONV_2D,
        attrs: &["strides", "use_cudnn_on_gpu", "padding", "explicit_paddings", "dilations"],
    },
];

/// A float function that the library has integer versions of.
#[derive(Clone, Copy)]
pub struct Composite {
    pub operation: &'static Operation,
    pub has_bias: bool,
    /// `tf.Relu` or `tf.Relu6`.
    pub activation: Option<&'static OpDef>,
}

impl Composite {
    pub fn all() -> impl Iterator<Item = Self> {
        let variants = |operation| {
            [None, Some(&tf::RELU), Some(&tf::RELU6)].into_iter().flat_map(move |activation| {
                [false, true].map(|has_bias| Self { operation, has_bias, activation })
            })
        };
        OPERATIONS.iter().flat_map(variants)
    }

    /// Such as `matmul_with_bias_and_relu`.
    pub fn name(self) -> String {
        let activation = self.activation.map(|def| short_name(def).to_lowercase());
        let extras: Vec<_> =
            self.has_bias.then_some("bias").into_iter().chain(activation.as_deref()).collect();
        let with = if extras.is_empty() { "" } else { "_with_" };
        format!("{}{with}{}", self.operation.name, extras.join("_and_"))
    }

    /// Adds its two integer versions to a module.
    pub fn add_to(self, ir: &mut Ir) {
        let mut elements = vec![Type::I8, Type::I8];
        elements.extend(self.has_bias.then_some(Type::I32));
        let count = elements.len();
        elements.extend([Type::F32, Type::I32].repeat(count + 1));
        let ops =
            [Some(self.operation.op), self.has_bias.then_some(&tf::BIAS_ADD), self.activation];
        let ops: List<_> =
            ops.iter().flatten().map(|def| ir.string_attr(short_name(def))).collect();
        for gives_floats in [false, true] {
            let name = function_name(&self.name(), gives_floats);
            let function = Builder::function(ir, &name, &elements, |builder, arguments| {
                self.build(builder, arguments.split_at(count), gives_floats)
            });
            ir.set_attr(function, QUANTIZED_OPS, Some(ir.array_attr(&ops)));
        }
    }

    fn build(
        self,
        b: &mut Builder,
        (stored, rest): (&[Value], &[Value]),
        gives_floats: bool,
    ) -> Value {
        let (scale, zero_point) = (rest[rest.len() - 2], rest[rest.len() - 1]);
        let factors = [b.centred(stored[0], rest[1]), b.centred(stored[1], rest[3])];
        let mut sum = b.product(self.operation, &factors);
        if self.has_bias {
            sum = b.op(&tf::ADD_V2, &[sum, stored[2]]);
        }
        let (mut sum, unit) = (b.cast(sum, Type::F32), b.op(&tf::MUL, &[rest[0], rest[2]]));
        if self.activation.is_some() {
            sum = b.op(&tf::RELU, &[sum]);
        }
        let ceiling = (self.activation == Some(&tf::RELU6)).then(|| b.number(6.0));
        if gives_floats {
            let real = b.op(&tf::MUL, &[sum, unit]);
            let real = ceiling.map_or(real, |ceiling| b.op(&tf::MINIMUM, &[real, ceiling]));
            let zero_point = b.cast(zero_point, Type::F32);
            let ends = I8_ENDS.map(|end| {
                let end = b.number(end);
                let steps = b.op(&tf::SUB, &[end, zero_point]);
                b.op(&tf::MUL, &[steps, scale])
            });
            return b.clamped(real, ends);
        }
        let factor = b.op(&tf::DIV, &[unit, scale]);
        let mut steps = b.op(&tf::MUL, &[sum, factor]);
        if let Some(ceiling) = ceiling {
            let most = b.op(&tf::DIV, &[ceiling, scale]);
            steps = b.op(&tf::MINIMUM, &[steps, most]);
        }
        b.stored(steps, zero_point)
    }
}

/// The name of an integer version of the composite called `name`.
pub(super) fn function_name(name: &str, gives_floats: bool) -> String {
    format!("quantized_{name}{}_fn", if gives_floats { "_float_output" } else { "" })
}

fn short_name(def: &OpDef) -> &'static str {
    def.name.trim_start_matches("tf.")
}

/// Adds [`QUANTIZE`] and [`DEQUANTIZE`], which take a tensor, a scale and a zero point.
pub fn add_conversions(ir: &mut Ir) {
    Builder::function(ir, QUANTIZE, &[Type::F32, Type::F32, Type::I32], |b, arguments| {
        let steps = b.op(&tf::DIV, &arguments[..2]);
        b.stored(steps, arguments[2])
    });
    Builder::function(ir, DEQUANTIZE, &[Type::I8, Type::F32, Type::I32], |b, arguments| {
        let steps = b.centred(arguments[0], arguments[2]);
        let steps = b.cast(steps, Type::F32);
        b.op(&tf::MUL, &[steps, arguments[1]])
    });
}

const I8_ENDS: [f64; 2] = [-128.0, 127.0];

/// Appends ops on unranked tensors to a function.
struct Builder<'a> {
    ir: &'a mut Ir,
    end: Position,
}

impl Builder<'_> {
    fn function(
        ir: &mut Ir,
        name: &str,
        elements: &[Type],
        build: impl FnOnce(&mut Builder, &[Value]) -> Value,
    ) -> Op {
        let inputs: Vec<_> = elements.iter().map(|&ty| ir.unranked_tensor_type(ty)).collect();
        let (region, block) = ir.create_region_with_block(&inputs);
        let (arguments, end) = (ir.arguments(block).to_vec(), Position::End(block));
        let result = build(&mut Builder { ir, end }, &arguments);
        ir.create(end, OpState::new(&func::RETURN).operands(&[result]));
        let ty = ir.function_type(&inputs, &[ir.type_of(result)]);
        let function = func::function(ir, ir.string_attr(name), ty, false, region);
        ir.create(Position::End(ir.body(ir.root(), 0)), function)
    }

    fn state(&self, def: &'static OpDef, operands: &[Value]) -> OpState {
        OpState::new(def).operands(operands).result(self.ir.type_of(operands[0]))
    }

    fn op(&mut self, def: &'static OpDef, operands: &[Value]) -> Value {
        self.ir.create_value(self.end, self.state(def, operands))
    }

    /// The operation, with placeholders for the attributes that it requires.
    fn product(&mut self, operation: &Operation, factors: &[Value]) -> Value {
        let entries = operation.attrs.iter().enumerate().map(|(id, name)| format!("{name}:{id}"));
        let map = self.ir.string_attr(entries.collect::<Vec<_>>().join(","));
        let mut state = self.state(operation.op, factors).attr("attr_map", map);
        if operation.op == &tf::CONV_2D {
            state.set_attr("strides", Some(tf::int_list_attr(self.ir, &[1; 4])));
            state.set_attr("padding", Some(self.ir.string_attr("VALID")));
        }
        self.ir.create_value(self.end, state)
    }

    fn cast(&mut self, value: Value, element: Type) -> Value {
        let ty = self.ir.unranked_tensor_type(element);
        self.ir.create_value(self.end, tf::cast(self.ir, value, ty))
    }

    fn number(&mut self, number: f64) -> Value {
        let bits = Float::from_f64(FloatKind::F32, number).bits();
        let value = self.ir.dense_attr(self.ir.tensor_type(&[], Type::F32), &[bits]);
        let ty = self.ir.unranked_tensor_type(Type::F32);
        self.ir.create_value(self.end, OpState::new(&tf::CONST).attr("value", value).result(ty))
    }

    fn clamped(&mut self, value: Value, [least, most]: [Value; 2]) -> Value {
        let raised = self.op(&tf::MAXIMUM, &[value, least]);
        self.op(&tf::MINIMUM, &[raised, most])
    }

    /// How many steps a stored value is from zero, in `i32`.
    fn centred(&mut self, stored: Value, zero_point: Value) -> Value {
        let wide = self.cast(stored, Type::I32);
        self.op(&tf::SUB, &[wide, zero_point])
    }

    /// The `i8` nearest to a float number of steps from zero, with ties to even.
    fn stored(&mut self, steps: Value, zero_point: Value) -> Value {
        let zero_point = self.cast(zero_point, Type::F32);
        let (shifted, ends) =
            (self.op(&tf::ADD_V2, &[steps, zero_point]), I8_ENDS.map(|end| self.number(end)));
        let clamped = self.clamped(shifted, ends);
        let rounded = self.op(&tf::ROUND, &[clamped]);
        self.cast(rounded, Type::I8)
    }
}
