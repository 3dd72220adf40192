//! Replaces calls of float composites with calls of integer functions from the module's library.

use rustc_hash::FxHashMap;

use super::instances::{has_signature, instantiate, stands_for};
use super::library::{DEQUANTIZE, QUANTIZE, function_name};
use super::operands::{self, Operand};
use super::ranges::Ranges;
use super::redundant_stats::{self, all_stats, bypass};
use super::symbols::{Symbols, ops_in_scope};
use crate::Diagnostic;
use crate::dialects::quant::Parameters;
use crate::dialects::{builtin, func, tf};
use crate::prelude::*;

pub(super) static PASS: Pass = Pass {
    anchor: Some(&builtin::MODULE),
    options: &[PassOption { name: "target-opset", default: "TF", choices: &["TF", "XLA"] }],
    groups: &["quantize", "stats"],
    contract: super::BOUNDED,
    ..Pass::new(
        "quant-quantize-composite-functions",
        "computes marked composite calls in i8, with the ranges that stats ops give",
        run,
    )
};

/// A marked call, and the functions that may replace its callee.
struct Candidate {
    call: Op,
    composite: Op,
    integer_version: Op,
    /// The version that has the dequantization merged in, if the target wants that.
    float_version: Option<Op>,
}

struct Plan {
    candidate: Candidate,
    operands: List<Operand>,
    result: Parameters,
}

fn run(rewriter: &mut Rewriter, module: Op, options: &PassOptions) -> PassResult {
    let symbols = Symbols::of(rewriter, module);
    let merges_dequantize = options.get("target-opset") == "XLA";
    // A missing library function must show before anything changes.
    let mut candidates = FxHashMap::<_, Vec<_>>::default();
    for call in ops_in_scope(rewriter, module) {
        if let Some(candidate) = Candidate::of(rewriter, &symbols.table, call, merges_dequantize)? {
            candidates.entry(rewriter.enclosing_function(call)).or_default().push(candidate);
        }
    }
    let ops = rewriter.ops(rewriter.body(module, 0));
    let functions: Vec<_> = ops.filter(|&op| rewriter.is(op, &func::FUNC)).collect();
    let mut quantizer =
        Quantizer { symbols, wanted: FxHashMap::default(), stored: FxHashMap::default() };
    for function in functions {
        redundant_stats::remove(rewriter, function)?;
        let ranges = Ranges::of(rewriter, function);
        let plan = |candidate: Candidate| {
            let result = ranges.get(rewriter.result(candidate.call, 0))?;
            Some(Plan {
                operands: operands::plan(rewriter, &ranges, candidate.call)?,
                candidate,
                result,
            })
        };
        let calls = candidates.remove(&Some(function)).unwrap_or_default();
        let plans: Vec<_> = calls.into_iter().filter_map(plan).collect();
        all_stats(rewriter, function).into_iter().for_each(|stats| bypass(rewriter, stats));
        rewriter
            .commit_if_edited(step!("quantize.drop-stats", "removes the remaining stats ops"))?;
        quantizer.expect(&plans);
        for plan in &plans {
            quantizer.replace(rewriter, plan);
            rewriter.commit(step!("quantize.call", "calls the integer version of a composite"))?;
        }
    }
    Ok(())
}

impl Candidate {
    fn of(
        rewriter: &Rewriter,
        symbols: &SymbolTable,
        call: Op,
        merges_dequantize: bool,
    ) -> Result<Option<Self>, Diagnostic> {
        let Some((composite, name)) = marked_composite(rewriter, symbols, call) else {
            return Ok(None);
        };
        let find = |name: &str, elements: &[Type], result| {
            let found = symbols.get(rewriter.string_attr(name)).ok_or_else(|| {
                let advice = "which quant-insert-quantized-functions adds if it has one";
                rewriter.error(call, format!("needs the library function @{name}, {advice}"))
            })?;
            let unfit = || rewriter.error(found, format!("has the wrong type for @{name}"));
            has_signature(rewriter, found, elements, result).then_some(found).ok_or_else(unfit)
        };
        let count = rewriter.operands(call).len();
        let mut elements = [Type::I8, Type::I8, Type::I32][..count].to_vec();
        elements.extend([Type::F32, Type::I32].repeat(count + 1));
        let integer_version = find(&function_name(name, false), &elements, Type::I8)?;
        let float_version = || find(&function_name(name, true), &elements, Type::F32);
        let float_version = merges_dequantize.then(float_version).transpose()?;
        find(QUANTIZE, &[Type::F32, Type::F32, Type::I32], Type::I8)?;
        find(DEQUANTIZE, &[Type::I8, Type::F32, Type::I32], Type::F32)?;
        let candidate = Self { call, composite, integer_version, float_version };
        Ok(stands_for(rewriter, integer_version, composite).then_some(candidate))
    }
}

/// The callee `@composite_NAME_fn_K` of a call on `f32` that may be quantized, and its `NAME`.
fn marked_composite<'a>(
    rewriter: &'a Rewriter,
    symbols: &SymbolTable,
    call: Op,
) -> Option<(Op, &'a str)> {
    let callee = rewriter
        .is(call, &tf::PARTITIONED_CALL)
        .then(|| symbols.resolve(rewriter, call, "f"))??;
    let name = rewriter.string_value(callee, "sym_name")?.strip_prefix("composite_")?;
    let (operands, results) = (rewriter.operand_types(call), rewriter.result_types(call));
    let is_f32 = operands.iter().chain(&results).all(|&ty| rewriter.element_type(ty) == Type::F32);
    (is_f32 && (2..=3).contains(&operands.len()) && results.len() == 1).then_some(())?;
    guard!(
        rewriter,
        "quantize.marked",
        "the call is marked as one that may lose precision",
        rewriter.string_value(call, "_tfl_quant_trait") == Some("fully_quantizable")
    )?;
    Some((callee, name.rsplit_once("_fn")?.0))
}

struct Quantizer {
    symbols: Symbols,
    /// How each operand of the calls that are being replaced will be stored.
    wanted: FxHashMap<(Op, usize), Parameters>,
    /// For a float result of a replaced call, the integers that it stands for.
    stored: FxHashMap<Value, (Value, Parameters)>,
}

impl Quantizer {
    fn expect(&mut self, plans: &[Plan]) {
        for plan in plans {
            let operands = plan.operands.iter().enumerate();
            self.wanted
                .extend(operands.map(|(i, each)| ((plan.candidate.call, i), each.parameters)));
        }
    }

    fn replace(&mut self, rewriter: &mut Rewriter, plan: &Plan) {
        let Candidate { call, composite, integer_version, float_version } = plan.candidate;
        let (inputs, old) = (List::from_slice(rewriter.operands(call)), rewriter.result(call, 0));
        let store = |(&value, operand)| self.store(rewriter, call, value, operand);
        let mut arguments: Vec<_> = inputs.iter().zip(&plan.operands).map(store).collect();
        for parameters in plan.operands.iter().map(|each| each.parameters).chain([plan.result]) {
            arguments.extend(parameter_constants(rewriter, call, parameters));
        }
        let takes_integers =
            |used: Use| self.wanted.get(&(used.op, used.index)) == Some(&plan.result);
        let needs_integers = rewriter.uses(old).any(takes_integers);
        let float_version = float_version.filter(|_| !rewriter.uses(old).all(takes_integers));
        let mut call_version = |rewriter: &mut Rewriter, function, element| {
            let callee = instantiate(rewriter, &mut self.symbols, function, composite);
            emit_call(rewriter, call, callee, &arguments, (old, element))
        };
        let integers = (needs_integers || float_version.is_none())
            .then(|| call_version(rewriter, integer_version, Type::I8));
        let floats = match float_version {
            Some(function) => call_version(rewriter, function, Type::F32),
            None => {
                let operands: List<_> = integers
                    .into_iter()
                    .chain(arguments[arguments.len() - 2..].iter().copied())
                    .collect();
                emit_call(
                    rewriter,
                    call,
                    rewriter.string_attr(DEQUANTIZE),
                    &operands,
                    (old, Type::F32),
                )
            }
        };
        self.stored.extend(integers.map(|integers| (floats, (integers, plan.result))));
        rewriter.replace_op(call, &[floats]);
        for input in inputs {
            let is_ours = rewriter.constant(input).is_some() || self.stored.contains_key(&input);
            let producer = rewriter.defining_op(input).filter(|&op| rewriter.is_attached(op));
            if let Some(producer) = producer.filter(|_| is_ours && !rewriter.is_used(input)) {
                rewriter.erase(producer);
            }
        }
    }

    /// `value` as integers, just above `call`.
    fn store(&self, rewriter: &mut Rewriter, call: Op, value: Value, operand: &Operand) -> Value {
        if let Some(constant) = operand.constant {
            return rewriter.create_value(Position::Before(call), tf::constant(rewriter, constant));
        }
        let reusable = self.stored.get(&value).and_then(|&(integers, parameters)| {
            guard!(
                rewriter,
                "quantize.same-parameters",
                "integers pass from call to call only if both read them with one scale and zero point",
                parameters == operand.parameters
            )?;
            Some(integers)
        });
        reusable.unwrap_or_else(|| {
            let [scale, zero_point] = parameter_constants(rewriter, call, operand.parameters);
            let callee = rewriter.string_attr(QUANTIZE);
            emit_call(rewriter, call, callee, &[value, scale, zero_point], (value, Type::I8))
        })
    }
}

fn parameter_constants(rewriter: &mut Rewriter, below: Op, parameters: Parameters) -> [Value; 2] {
    let scale = Float::from_f64(FloatKind::F32, parameters.scale).bits();
    let scale = rewriter.dense_attr(rewriter.tensor_type(&[], Type::F32), &[scale]);
    let zero_point = tf::int_constant(rewriter, &[], Type::I32, &[parameters.zero_point]);
    [tf::constant(rewriter, scale), zero_point]
        .map(|state| rewriter.create_value(Position::Before(below), state))
}

/// Calls `callee` above `below`, for a result with the shape of `like` and this element.
fn emit_call(
    rewriter: &mut Rewriter,
    below: Op,
    callee: Attr,
    arguments: &[Value],
    (like, element): (Value, Type),
) -> Value {
    let mut state = OpState::new(&tf::PARTITIONED_CALL)
        .operands(arguments)
        .attr("f", rewriter.symbol_attr(callee))
        .result(rewriter.with_element_type(rewriter.type_of(like), element));
    for name in ["config", "config_proto", "executor_type"] {
        state.set_attr(name, Some(rewriter.string_attr("")));
    }
    rewriter.create_value(Position::Before(below), state)
}
