//! `tf.XlaCallModule`, with a small StableHLO program inside.

use arbitrary::Unstructured;
use passfuzz_engine::dialects::func;
use passfuzz_engine::dialects::quant::call_module::*;
use passfuzz_engine::dialects::stablehlo::CUSTOM_CALL;

use crate::dialects::stablehlo::STABLEHLO;
use crate::prelude::*;
use crate::{Settings, Workspace, bytes_for};

const PAYLOAD_OPS: usize = 6;

/// Unpacking follows serialization, so an op that still names its function is a rare near miss.
pub(super) const CALLS: &[Production] = productions! {
    1, [XLA_CALL_MODULE] => |g, _| call_payload(g, 1);
};

/// TensorFlow's serialization refuses a module with an op that is serialized already.
pub(super) const UNSERIALIZED_CALLS: &[Production] = productions! {
    1, [XLA_CALL_MODULE] => |g, _| call_payload(g, 100);
};

static PAYLOAD: Profile = Profile {
    random_type,
    build: |g| {
        let mut types = g.main_types();
        types.insert_many(0, g.choices.chance(35).then(|| platform_index_type(&g.ir)));
        g.main(&types, |g| {
            g.statements(usize::MAX);
            let mut results = g.function_results();
            results.retain(|&value| is_tensorflow_type(&g.ir, g.ir.type_of(value)));
            results.into_iter().map(|value| sharded(g, value).unwrap_or(value)).collect()
        });
    },
    ..STABLEHLO
};

/// One of a few types, so that a program often has what its payloads take.
pub(super) fn random_type(g: &mut Generator) -> Type {
    let shape = g.choices.pick(&[&[][..], &[2], &[3], &[2, 2]]);
    g.ir.tensor_type(shape, g.choices.pick(&[Type::F32, Type::I32]))
}

fn platform_index_type(ir: &Ir) -> Type {
    ir.tensor_type(&[], Type::I32)
}

fn is_tensorflow_type(ir: &Ir, ty: Type) -> bool {
    let width = ir.element_type(ty).as_scalar().map(ScalarType::width);
    ir.is_tensor(ty) && matches!(width, Some(1 | 8..))
}

/// `ty`, with its first dimension left open in `percent` of all cases.
fn loosened(g: &mut Generator, ty: Type, percent: usize) -> Type {
    match g.ir.shape(ty) {
        Some([_, rest @ ..]) if g.choices.chance(percent) => {
            g.ir.tensor_type(&[&[DYNAMIC], rest].concat(), g.ir.element_type(ty))
        }
        _ => ty,
    }
}

/// Now and then, `value` with a sharding annotation.
fn sharded(g: &mut Generator, value: Value) -> Option<Value> {
    let ty = g.choices.chance(25).then(|| loosened(g, g.ir.type_of(value), 25))?;
    let sharding = g.choices.chance(85).then(|| g.ir.string_attr("{replicated}"));
    let state = OpState::new(&CUSTOM_CALL).attr("call_target_name", g.ir.string_attr("Sharding"));
    g.emit_value(state.attr("mhlo.sharding", sharding).operands(&[value]).result(ty))
}

fn payload(g: &mut Generator) -> Option<Payload> {
    let mut bytes = vec![0; bytes_for(PAYLOAD_OPS)];
    g.choices.fill(&mut bytes);
    let settings = Settings { profile: &PAYLOAD, ops: PAYLOAD_OPS, ..g.settings };
    let program = Workspace::default().generate(
        settings,
        g.ir.context().clone(),
        &mut Unstructured::new(&bytes),
    );
    Some(Payload {
        main: program.ir.last_op(program.ir.body(program.ir.root(), 0))?,
        ir: program.ir,
    })
}

fn call_payload(g: &mut Generator, unserialized_percent: usize) -> Option<()> {
    let is_unserialized = g.choices.chance(unserialized_percent);
    // The other functions of a payload would need new names in the outer module.
    let payload = payload(g).filter(|it| !is_unserialized || it.ir.top_level_ops().count() == 1)?;
    let (inputs, outputs) =
        payload.ir.signature(payload.main).filter(|types| !types.1.is_empty())?;
    let has_index = inputs.first() == Some(&platform_index_type(&g.ir)) && g.choices.chance(70);
    let platforms = if has_index {
        &["CPU", "TPU"][..]
    } else {
        g.choices.pick(&[&["CPU"][..], &["CPU"], &[]])
    };
    let results: List<_> = outputs.iter().map(|&ty| loosened(g, ty, 15)).collect();
    let mut state = call_module(&g.ir, &payload.ir.to_string(), platforms, &results);
    for &ty in &inputs[usize::from(has_index)..] {
        let ty = loosened(g, ty, 15);
        state.operands.push(g.value(ty)?);
    }
    if is_unserialized {
        state = unserialized(g, state, &payload)?;
    }
    // An operand too few fails only when the op runs, so this goes where no input gets to.
    if g.active == 0 && g.choices.chance(50) {
        state.operands.pop();
    }
    g.emit(state).map(drop)
}

/// Puts the payload's `main` into the module itself, where ordinary calls may use it too.
fn unserialized(g: &mut Generator, state: OpState, payload: &Payload) -> Option<OpState> {
    let (name, end) = (g.fresh_symbol("payload"), Position::End(g.ir.body(g.ir.root(), 0)));
    let function = g.ir.import_op(&payload.ir, payload.main, end, &mut Mapping::default());
    g.ir.set_attr(function, "sym_name", Some(name));
    g.ir.set_attr(function, "sym_visibility", Some(g.ir.string_attr("private")));
    g.ir.set_attr(function, PAYLOAD_MARK, Some(g.ir.unit_attr()));
    g.states.iter_mut().for_each(|state| state.forget_symbols());
    if g.choices.chance(10) {
        let arguments = g.values(payload.ir.signature(payload.main)?.0)?;
        g.emit(func::call(&g.ir, function, &arguments));
    }
    let state = state.attr("module", g.ir.string_attr("")).attr(ENTRY_ATTR, g.ir.symbol_attr(name));
    Some(state.attr("_stablehlo_version", g.ir.string_attr("1.1.0")))
}
