//! Where the handles of the functions that `@main` reaches can go.
//!
//! Handles that meet, as an operand and the argument that receives it do, form a class. All calls of
//! a function count together.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::dialects::{func, tensor, tf, tfl};
use crate::prelude::*;

/// The ops that take an array first, or make one.
static ACCESSES: [&OpDef; 10] = [
    &tf::TENSOR_ARRAY,
    &tf::TENSOR_ARRAY_GRAD,
    &tf::TENSOR_ARRAY_READ,
    &tf::TENSOR_ARRAY_WRITE,
    &tf::TENSOR_ARRAY_GATHER,
    &tf::TENSOR_ARRAY_SCATTER,
    &tf::TENSOR_ARRAY_CONCAT,
    &tf::TENSOR_ARRAY_SPLIT,
    &tf::TENSOR_ARRAY_SIZE,
    &tf::TENSOR_ARRAY_CLOSE,
];
static COPIES: [&OpDef; 5] =
    [&tf::IDENTITY, &tf::IDENTITY_N, &tf::STOP_GRADIENT, &tf::CAST, &tensor::CAST];
static REGION_OPS: [&OpDef; 4] = [&tf::IF_REGION, &tf::CASE_REGION, &tf::WHILE_REGION, &tfl::WHILE];

/// Disjoint sets of values, each known by one of its members.
#[derive(Clone, Default)]
pub(super) struct Classes {
    /// Each member's parent, and for a root the size of its set.
    nodes: FxHashMap<Value, (Value, usize)>,
}

impl Classes {
    /// Sets are joined by size, so paths stay short.
    pub fn find(&self, mut value: Value) -> Value {
        while let Some(&(parent, _)) = self.nodes.get(&value).filter(|node| node.0 != value) {
            value = parent;
        }
        value
    }

    pub fn join(&mut self, first: Value, second: Value) {
        let sized = |value| {
            let root = self.find(value);
            (self.nodes.get(&root).map_or(1, |node| node.1), root)
        };
        let (small, large) = (sized(first).min(sized(second)), sized(first).max(sized(second)));
        if small != large {
            self.nodes.insert(small.1, (large.1, 0));
            self.nodes.insert(large.1, (large.1, small.0 + large.0));
        }
    }
}

#[derive(Default)]
pub(super) struct Flow {
    pub classes: Classes,
    /// `@main` and all that it reaches.
    pub functions: Vec<Op>,
    /// The ops through which those are reached.
    pub calls: FxHashSet<Op>,
    /// The calls, ops with regions, and terminators that pass values on.
    pub carriers: Vec<Op>,
    pub copies: Vec<Op>,
    pub accesses: Vec<Op>,
    /// Every handle that is defined in the functions.
    pub handles: Vec<Value>,
    /// The handles that come from or go to an op that is not followed, each with that op.
    pub escapes: Vec<(Value, Op)>,
}

/// The names of the functions that `op` runs on its operands.
pub(super) fn callee_names(ir: &Ir, op: Op) -> List<Attr> {
    match ir.is(op, &func::CALL) {
        true => ir.attr(op, "callee").and_then(|callee| ir.as_symbol(callee)).into_iter().collect(),
        false => tf::callee_names(ir, op),
    }
}

pub(super) fn returns(ir: &Ir, function: Op) -> impl Iterator<Item = Op> {
    let last_ops = ir.child_blocks(function).filter_map(|block| ir.last_op(block));
    last_ops.filter(|&op| ir.is(op, &func::RETURN))
}

/// Whether handles can be followed into `function` and out of it.
pub(super) fn is_followed(ir: &Ir, function: Op) -> bool {
    ir.is(function, &func::FUNC) && returns(ir, function).next().is_some()
}

/// The array that one of the `accesses` is about.
pub(super) fn array_of(ir: &Ir, op: Op) -> Value {
    if ir.is(op, &tf::TENSOR_ARRAY) { ir.result(op, 0) } else { ir.operand(op, 0) }
}

impl Flow {
    pub fn from_entry(ir: &Ir, main: Op, symbols: &SymbolTable) -> Self {
        let (mut flow, mut seen) = (Self::default(), FxHashSet::from_iter([main]));
        let mut pending = vec![main];
        flow.escape(ir, main, ir.arguments(ir.body(main, 0)).iter().copied());
        while let Some(function) = pending.pop() {
            flow.functions.push(function);
            flow.note_arguments(ir, function);
            for op in ir.descendants(function) {
                flow.note_arguments(ir, op);
                flow.handles
                    .extend(ir.results(op).filter(|&value| tf::is_handle(ir, ir.type_of(value))));
                let followed = |name| symbols.get(name).filter(|&callee| is_followed(ir, callee));
                match callee_names(ir, op).into_iter().map(followed).collect::<Option<List<_>>>() {
                    Some(callees) if !callees.is_empty() => {
                        flow.follow_call(ir, op, &callees);
                        pending.extend(callees.into_iter().filter(|&callee| seen.insert(callee)));
                    }
                    _ => flow.follow(ir, op, main),
                }
            }
        }
        flow
    }

    fn note_arguments(&mut self, ir: &Ir, op: Op) {
        for (index, block) in ir.child_blocks(op).enumerate() {
            let handles = ir
                .arguments(block)
                .iter()
                .copied()
                .filter(|&value| tf::is_handle(ir, ir.type_of(value)));
            self.handles.extend(handles.clone());
            if !(REGION_OPS.contains(&ir.def(op)) || index == 0 && ir.is(op, &func::FUNC)) {
                self.escape(ir, op, handles);
            }
        }
    }

    fn escape(&mut self, ir: &Ir, op: Op, values: impl IntoIterator<Item = Value>) {
        let handles = values.into_iter().filter(|&value| tf::is_handle(ir, ir.type_of(value)));
        self.escapes.extend(handles.map(|handle| (handle, op)));
    }

    fn join_all(&mut self, ir: &Ir, sources: &[Value], sinks: impl IntoIterator<Item = Value>) {
        for (&source, sink) in sources.iter().zip(sinks) {
            if tf::is_handle(ir, ir.type_of(source)) {
                self.classes.join(source, sink);
            }
        }
    }

    fn follow_call(&mut self, ir: &Ir, op: Op, callees: &[Op]) {
        self.calls.insert(op);
        self.carriers.push(op);
        let (arguments, is_loop) = (tf::call_arguments(ir, op), ir.is(op, &tf::WHILE));
        self.escape(
            ir,
            op,
            ir.operands(op)[..ir.operands(op).len() - arguments.len()].iter().copied(),
        );
        if is_loop {
            self.join_all(ir, arguments, ir.results(op));
        }
        for (index, &callee) in callees.iter().enumerate() {
            self.join_all(ir, arguments, ir.arguments(ir.body(callee, 0)).iter().copied());
            for exit in returns(ir, callee) {
                match is_loop && index == 0 {
                    true => self.escape(ir, op, ir.operands(exit).iter().copied()),
                    false => self.join_all(ir, ir.operands(exit), ir.results(op)),
                }
            }
        }
    }

    fn follow(&mut self, ir: &Ir, op: Op, main: Op) {
        let (def, operands, parent) = (ir.def(op), ir.operands(op), ir.parent_op(op));
        let leaves_region = ir.has_trait(op, Traits::TERMINATOR)
            && parent.is_some_and(|parent| REGION_OPS.contains(&ir.def(parent)));
        if ACCESSES.contains(&def) {
            self.accesses.push(op);
            self.escape(ir, op, operands.iter().skip(1).copied());
            let makes_array = def == &tf::TENSOR_ARRAY || def == &tf::TENSOR_ARRAY_GRAD;
            self.escape(ir, op, ir.results(op).skip(makes_array.into()));
        } else if COPIES.contains(&def) && keeps_elements(ir, op) {
            self.copies.push(op);
            self.join_all(ir, operands, ir.results(op));
        } else if REGION_OPS.contains(&def) {
            self.carriers.push(op);
            let links =
                if def == &tf::WHILE_REGION { tf::loop_links(ir, op) } else { ir.links(op) };
            for link in links {
                let sources = link.sources.iter().map(|source| ir.operand(source.op, source.index));
                let members: List<_> = sources.chain(link.sinks).collect();
                self.join_all(ir, &members[1..], std::iter::repeat(members[0]));
            }
        } else if leaves_region || def == &func::RETURN && parent != Some(main) {
            self.carriers.push(op);
        } else {
            self.escape(ir, op, operands.iter().copied().chain(ir.results(op)));
        }
    }
}

fn keeps_elements(ir: &Ir, op: Op) -> bool {
    let mut pairs = ir.operands(op).iter().zip(ir.results(op));
    pairs.all(|(&operand, result)| {
        tf::are_compatible_elements(ir, ir.type_of(operand), ir.type_of(result))
    })
}
