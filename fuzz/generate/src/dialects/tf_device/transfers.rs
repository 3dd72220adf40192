//! Host transfers, in program order or on a chain of tokens.

use passfuzz_engine::dialects::stablehlo::{AFTER_ALL, CREATE_TOKEN, Flavor, RECV, SEND};
use passfuzz_engine::dialects::tpu::*;
use passfuzz_engine::dialects::{cf, tf};

use super::mixing::{added_by, ordinary};
use crate::Feature;
use crate::dialects::tf::is_data;
use crate::prelude::*;

/// An ordinary program, which is rarely cut into two blocks.
pub(super) fn build(g: &mut Generator) {
    g.ordinary_main();
    let main = g.ir.top_level_ops().last().expect("there is a main function");
    let entry = g.ir.body(main, 0);
    let is_cut = g.choices.chance(4) && g.settings.vocabulary.allows(Feature::Op(&cf::BR));
    if let Some(op) = g.choices.pick_from(g.ir.ops(entry)).filter(|_| is_cut) {
        let rest = g.ir.split_block(op);
        g.ir.create(Position::End(entry), OpState::new(&cf::BR).successor(rest, &[]));
    }
}

/// Whether TensorFlow's ops take tensors of this type, and the host can make one up.
fn is_transferable(ir: &Ir, ty: Type) -> bool {
    let width = ir.element_type(ty).as_scalar().map(ScalarType::width);
    is_data(ir, ty) && ir.static_shape(ty).is_some() && matches!(width, Some(1 | 8 | 16 | 32 | 64))
}

/// A value to send. One that is undecided would make every later answer of the host so.
fn payload(g: &mut Generator) -> Option<Value> {
    g.existing(|g, value| {
        is_transferable(&g.ir, g.ir.type_of(value))
            && g.lanes().all(|lane| g.known(value, lane).and_then(Val::digest).is_some())
    })
}

fn answer_type(g: &mut Generator) -> Option<Type> {
    Some(g.any_type()).filter(|&ty| is_transferable(&g.ir, ty))
}

pub(super) fn transfer(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let (state, key) = (OpState::new(def), g.fresh_symbol("key"));
    let state = if def == &SEND_TO_HOST {
        state.attr("key", key).operands(&[payload(g)?])
    } else if def == &RECV_FROM_HOST {
        let ty = answer_type(g)?;
        state.attr("key", key).attr("shape", tf::shape_attr(&g.ir, g.ir.shape(ty))).result(ty)
    } else {
        let operands: List<_> = (0..g.choices.below(4)).filter_map(|_| payload(g)).collect();
        let results: List<_> = (0..g.choices.below(3)).filter_map(|_| answer_type(g)).collect();
        let state = state.attr("send_key", key).attr("recv_key", g.fresh_symbol("key"));
        state.attr("host_mlir_module", g.ir.string_attr("")).operands(&operands).results(&results)
    };
    g.emit(state).map(drop)
}

/// An ordinary loop, whose condition sometimes reports one of its values to the host.
pub(super) fn counted_loop(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let op = added_by(g, |g| ordinary(g, def)).pop().filter(|&op| g.ir.is(op, def))?;
    let condition = g.ir.body(op, 0);
    let arguments = g.ir.arguments(condition).iter().copied();
    let counters = arguments.filter(|&value| g.ir.element_type(g.ir.type_of(value)) == Type::I32);
    if let Some(value) = g.choices.pick_from(counters).filter(|_| g.choices.chance(8)) {
        let state =
            OpState::new(&SEND_TO_HOST).attr("key", g.fresh_symbol("key")).operands(&[value]);
        g.ir.create(Position::Start(condition), state);
    }
    Some(())
}

pub(super) fn build_with_tokens(g: &mut Generator) {
    let (types, flavor) = (g.main_types(), Flavor::Stablehlo);
    g.main(&types, |g| {
        let ty = flavor.token_type(&g.ir);
        let emit_token = |g: &mut Generator, state: OpState| {
            let op = g.emit(state.result(ty))?;
            g.scope.pop().and(g.ir.results(op).next_back())
        };
        let (mut tokens, mut channel) =
            (Vec::from_iter(emit_token(g, OpState::new(&CREATE_TOKEN))), 0);
        while let Some(&token) = tokens.last().filter(|_| g.has_room()) {
            g.statement();
            channel += 1;
            let on_channel = |g: &Generator, def, kind| {
                let state =
                    OpState::new(def).attr("channel_handle", flavor.channel(&g.ir, channel, kind));
                state.attr("is_host_transfer", g.ir.bool_attr(true))
            };
            let state = match g.choices.below(6) {
                0 | 1 => payload(g).map(|value| on_channel(g, &SEND, 2).operands(&[value, token])),
                2 => answer_type(g).map(|ty| on_channel(g, &RECV, 3).operands(&[token]).result(ty)),
                3 => Some(OpState::new(&AFTER_ALL).operands(&[g.choices.pick(&tokens), token])),
                _ => None,
            };
            tokens.extend(state.and_then(|state| emit_token(g, state)));
        }
        g.function_results()
    });
}
