//! Reading and building the nodes of valid graphs.

use super::*;
use crate::dialects::{builtin, tf, tf_executor};

pub fn control_type(context: &Context) -> Type {
    context.custom_type(&CONTROL, &[])
}

pub fn is_control_type(context: &Context, ty: Type) -> bool {
    context.as_custom_type(ty, &CONTROL).is_some()
}

/// The data operands and the control operands of a node or a return.
pub fn split_operands(ir: &Ir, node: Op) -> (&[Value], &[Value]) {
    let data = ir.operands(node).iter().take_while(|&&v| !is_control_type(ir, ir.type_of(v)));
    ir.operands(node).split_at(data.count())
}

/// The name of the kernel or function that a node runs.
pub fn kernel_name(ir: &Ir, node: Op) -> &str {
    ir.name(node).strip_prefix("tfg.").unwrap_or_default()
}

/// Describes a node, which still lacks its operands and results.
pub fn node(context: &Context, kernel: &str) -> OpState {
    OpState { name: Some(context.string_attr(format!("tfg.{kernel}"))), ..OpState::new(&NODE) }
}

pub fn version_attr(context: &Context, producer: i64, min_consumer: i64, bad: &[Attr]) -> Attr {
    let [producer, least] = [producer, min_consumer].map(|n| context.signed_attr(Type::I32, n));
    context.custom_attr(&VERSION, &[producer, least, context.array_attr(bad)])
}

/// The executor's op for a node that is a primitive of control flow. A NextIteration gives
/// [`tf_executor::SOURCE`], and stands for its Sink too.
pub fn executor_op(ir: &Ir, node: Op) -> Option<&'static OpDef> {
    let name = kernel_name(ir, node);
    Some(match name.strip_prefix("Ref").unwrap_or(name) {
        "Switch" => &tf_executor::SWITCH,
        "_SwitchN" => &tf_executor::SWITCH_N,
        "Merge" => &tf_executor::MERGE,
        "Enter" => &tf_executor::ENTER,
        "Exit" => &tf_executor::EXIT,
        "LoopCond" => &tf_executor::LOOP_COND,
        "ControlTrigger" => &tf_executor::CONTROL_TRIGGER,
        "NextIteration" => &tf_executor::SOURCE,
        _ => return None,
    })
}

/// Describes a `def` with the data operands, data results and attributes of `node`, the last as the
/// `tf` dialect spells them.
pub fn restate(ir: &Ir, node: Op, def: &'static OpDef) -> OpState {
    fn respell(ir: &Ir, attr: Attr) -> Attr {
        match ir.as_array(attr) {
            Some(items) => {
                ir.array_attr(&items.iter().map(|&a| respell(ir, a)).collect::<List<_>>())
            }
            None => ir.as_custom_attr(attr, &tf::FUNC_ATTR).map_or(attr, |parts| parts[0]),
        }
    }
    let mut state = OpState::new(def).operands(split_operands(ir, node).0);
    state.results.extend(tf_executor::outputs_of(ir, node).map(|output| ir.type_of(output)));
    state.offset = ir.offset(node);
    for (name, value) in ir.attrs(node) {
        let name = if name == DEVICE { "device" } else { name };
        state.set_attr(name.to_owned(), Some(respell(ir, value)));
    }
    state
}

/// Describes the `tf` op that computes what an ordinary node does.
pub fn kernel(ir: &Ir, registry: &Registry, symbols: &SymbolTable, node: Op) -> OpState {
    let name = kernel_name(ir, node);
    let function = symbols.get(ir.string_attr(name));
    if function.is_some_and(|function| ir.has_trait(function, Traits::FUNCTION)) {
        return restate(ir, node, &tf::LEGACY_CALL).attr("f", ir.symbol_attr(ir.string_attr(name)));
    }
    // The `tf` dialect folds the stateless forms of control flow into an attribute.
    let control = name.strip_prefix("Stateless").unwrap_or(name);
    let is_control = matches!(control, "If" | "While" | "Case");
    let full = format!("tf.{}", if is_control { control } else { name });
    let def = registry.op(&full).unwrap_or(&builtin::UNKNOWN);
    let mut state = restate(ir, node, def);
    state.name = (def.name != full).then(|| ir.string_attr(&full));
    if is_control {
        state.set_attr("is_stateless", Some(ir.bool_attr(control != name)));
    }
    state
}
