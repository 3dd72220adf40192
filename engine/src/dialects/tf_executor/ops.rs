//! The definitions of the `tf_executor` ops.

use super::{TOKEN, is_control_type, syntax, verify};
use crate::dialects::tf::{BOOL_ATTR, I64_ATTR, PREDICATE, SCALAR_I32, TENSOR};
use crate::prelude::*;

const CONTROL_RULE: Rule = Rule::is("a control token", is_control_type);
const DATA_RULE: Rule = Rule::is("data", |context, ty| {
    !is_control_type(context, ty) && context.as_custom_type(ty, &TOKEN).is_none()
});
const CONTROLS: Port = many("controls", CONTROL_RULE);
const DONE: Port = one("control", CONTROL_RULE);
const DATA: Port = one("data", DATA_RULE);
const OUTPUT: Port = one("output", DATA_RULE);
const OUTPUTS: Port = many("outputs", DATA_RULE);
const PAIRING: Port =
    one("token", Rule::is("a token", |context, ty| context.as_custom_type(ty, &TOKEN).is_some()));

/// A node that passes its first operand on.
const fn relay(name: &'static str, about: &'static str) -> OpDef {
    OpDef::new(name, about)
        .operands(&[DATA, CONTROLS])
        .results(&[OUTPUT, DONE])
        .effects(Effects::None)
        .verify(verify::relay)
}

ops! {
    GRAPH = OpDef::new("tf_executor.graph", "runs the nodes that its fetch needs, concurrently")
        .results(&[OUTPUTS])
        .regions(&[RegionSpec::block("body", &FETCH).kind(RegionKind::SortedGraph)])
        .effects(Effects::Recursive)
        .verify(verify::graph)
        .custom_if(syntax::has_fetched_types)
        .syntax(syntax::parse_graph, syntax::print_body);
    FETCH = OpDef::new("tf_executor.fetch", "names a graph's results, and the nodes that must run")
        .operands(&[many("fetches", ANY)])
        .terminator()
        .verify(verify::node)
        .format("( $fetches `:` type($fetches) )? attr-dict");
    ISLAND = OpDef::new("tf_executor.island", "runs its body once all that it uses is live")
        .operands(&[CONTROLS])
        .results(&[OUTPUTS, DONE])
        .regions(&[RegionSpec::block("body", &YIELD)])
        .effects(Effects::Recursive)
        .verify(verify::island)
        .syntax(syntax::parse_island, syntax::print_island);
    YIELD = OpDef::new("tf_executor.yield", "gives the data results of an island")
        .operands(&[many("fetches", DATA_RULE)])
        .terminator()
        .verify(|ir, op| ir.expect_parent(op, &[&ISLAND]))
        .format("( $fetches `:` type($fetches) )? attr-dict");

    SWITCH = relay("tf_executor.Switch", "sends a value to its false or its true output")
        .operands(&[DATA, one("predicate", PREDICATE), CONTROLS])
        .results(&[one("falseOutput", DATA_RULE), one("trueOutput", DATA_RULE), DONE])
        .syntax(syntax::parse_switch, syntax::print_switch);
    SWITCH_N = relay("tf_executor._SwitchN", "sends a value to the output of an index, or the last")
        .operands(&[DATA, one("index", SCALAR_I32), CONTROLS])
        .results(&[OUTPUTS, DONE])
        .attrs(&[required("num_outs", I64_ATTR)])
        .verify(verify::switch_n)
        .custom_if(syntax::has_plain_switch_n_types)
        .syntax(syntax::parse_switch_n, syntax::print_switch_n);
    MERGE = relay("tf_executor.Merge", "gives its live operand, and the position of that")
        .operands(&[many("inputs", ANY)])
        .results(&[one("output", TENSOR), one("value_index", SCALAR_I32), DONE])
        .verify(verify::merge)
        .syntax(syntax::parse_merge, syntax::print_merge);
    CONTROL_TRIGGER = OpDef::new("tf_executor.ControlTrigger", "waits, and is live in any case")
        .operands(&[CONTROLS])
        .results(&[DONE])
        .effects(Effects::None)
        .verify(verify::node)
        .custom_if(syntax::has_operands)
        .syntax(syntax::parse_trigger, syntax::print_trigger);

    ENTER = relay("tf_executor.Enter", "passes a value into the frame of a loop")
        .attrs(&[
            required("frame_name", AttrKind::String),
            optional("is_constant", BOOL_ATTR),
            optional("parallel_iterations", I64_ATTR),
        ])
        .syntax(syntax::parse_enter, syntax::print_enter);
    EXIT = relay("tf_executor.Exit", "passes a value out of the frame of a loop")
        .custom_if(syntax::keeps_type)
        .syntax(syntax::parse_relay, syntax::print_relay);
    LOOP_COND = relay("tf_executor.LoopCond", "marks the condition of a loop")
        .operands(&[one("input", PREDICATE), CONTROLS])
        .syntax(syntax::parse_relay, syntax::print_relay);
    /// It allocates the channel that its Sink writes, so that neither is merged or erased.
    SOURCE = OpDef::new("tf_executor.NextIteration.Source", "what the iteration before has sent")
        .results(&[OUTPUT, PAIRING, DONE])
        .effects(Effects::Listed(&[Effect::Allocate]))
        .verify(verify::source)
        .syntax(syntax::parse_source, syntax::print_source);
    SINK = OpDef::new("tf_executor.NextIteration.Sink", "sends a value to the next iteration")
        .operands(&[PAIRING, DATA, CONTROLS])
        .effects(Effects::Listed(&[Effect::Write(0)]))
        .verify(verify::sink)
        .syntax(syntax::parse_sink, syntax::print_sink);
}
