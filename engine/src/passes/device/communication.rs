//! Lowers host transfers to `mhlo.send` and `mhlo.recv`, and threads a token through them.
//!
//! It is one step: while some transfers are ordered by tokens and others by their place, nothing
//! orders the two kinds against each other.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Diagnostic;
use crate::analysis::referenced_symbols;
use crate::dialects::stablehlo::{self, Flavor};
use crate::dialects::tpu::{self, Direction};
use crate::dialects::{builtin, func, tf};
use crate::prelude::*;

pub(super) static PASS: Pass = Pass {
    anchor: Some(&builtin::MODULE),
    groups: &["communication"],
    ..Pass::new("xla-legalize-tf-communication", "lowers host transfers to sends and receives", run)
};

/// Serialized `OpSharding` messages: all on device 0, and left to the user.
const FIRST_DEVICE: &[u8] = b"\x08\x01\x1A\x01\x01\x22\x01\x00";
const MANUAL: &[u8] = b"\x08\x04";

fn run(rewriter: &mut Rewriter, module: Op, _: &PassOptions) -> PassResult {
    let functions = transferring_functions(rewriter, module)?;
    let channels =
        rewriter.descendants(module).filter_map(|op| stablehlo::channel(rewriter, op).ok());
    let last_channel = channels.map(|(handle, _)| handle).fold(0, i64::max);
    let mut threading =
        Threading { callees: FxHashMap::default(), last_channel, carriers: FxHashSet::default() };
    let mut symbols = SymbolTable::of(rewriter, module);
    let mut rewrites = Vec::new();
    for (function, is_called) in functions {
        let is_public = rewriter.is_public(function);
        rewrites.push((function, is_called && !is_public));
        if let Some(name) = rewriter.symbol_name(function).filter(|_| is_called) {
            let mut callee = name;
            if is_public {
                callee = symbols.fresh_name(rewriter, rewriter.as_str(name).unwrap_or_default());
                let copy =
                    rewriter.clone_op(function, Position::After(function), &mut Mapping::default());
                rewriter.set_attr(copy, "sym_name", Some(callee));
                rewriter.set_attr(copy, "sym_visibility", Some(rewriter.string_attr("private")));
                symbols.insert(rewriter, copy);
                rewrites.push((copy, true));
            }
            threading.callees.insert(name, callee);
        }
    }
    for (function, takes_token) in rewrites {
        threading.function(rewriter, function, takes_token);
    }
    rewriter.commit_if_edited(step!("communication.lower", "lowers all host transfers of a module"))
}

/// The functions that transfer or call one that does, in order, and whether each is called.
fn transferring_functions(rewriter: &Rewriter, module: Op) -> Result<Vec<(Op, bool)>, Diagnostic> {
    let functions =
        rewriter.ops(rewriter.body(module, 0)).filter(|&op| rewriter.is(op, &func::FUNC));
    let functions: Vec<_> = functions.collect();
    let (mut references, mut pending) = (FxHashMap::<Attr, List<(Op, Op)>>::default(), Vec::new());
    for &function in &functions {
        for op in rewriter.descendants(function) {
            pending.extend(tpu::transfer_keys(rewriter, op).map(|_| (function, op)));
            for name in referenced_symbols(rewriter, op) {
                references.entry(name).or_default().push((function, op));
            }
        }
    }
    let mut is_called = FxHashMap::default();
    while let Some((function, op)) = pending.pop() {
        check_place(rewriter, function, op)?;
        if is_called.contains_key(&function) {
            continue;
        }
        let users = rewriter
            .symbol_name(function)
            .and_then(|name| references.remove(&name))
            .unwrap_or_default();
        is_called.insert(function, !users.is_empty());
        for (caller, user) in users {
            guard!(
                rewriter,
                "communication.other-call",
                "only func.call leads to a transfer",
                rewriter.is(user, &func::CALL)
            )
            .ok_or_else(|| {
                rewriter.error(user, "leads to a host transfer, but cannot pass a token to it")
            })?;
            pending.push((caller, user));
        }
    }
    Ok(functions
        .into_iter()
        .filter_map(|function| Some((function, *is_called.get(&function)?)))
        .collect())
}

/// Checks that a token can get from the start of `function` to `op`, and from there to its end.
fn check_place(rewriter: &Rewriter, function: Op, op: Op) -> Result<(), Diagnostic> {
    let refusal =
        |place: &str| rewriter.error(op, format!("transfers to or from the host in {place}"));
    for (inner, outer) in rewriter.ancestors(op).zip(rewriter.ancestors(op).skip(1)) {
        if outer == function {
            break;
        }
        let is_loop = rewriter.is(outer, &stablehlo::WHILE);
        guard!(
            rewriter,
            "communication.other-region",
            "each op around it can return a token",
            is_loop || rewriter.is(outer, &stablehlo::IF)
        )
        .ok_or_else(|| refusal(&format!("a '{}', which takes no token", rewriter.name(outer))))?;
        let is_in_condition =
            is_loop && rewriter.parent_block(inner) == Some(rewriter.body(outer, 0));
        guard!(
            rewriter,
            "communication.loop-condition",
            "it is not in the condition of a loop",
            !is_in_condition
        )
        .ok_or_else(|| refusal("a loop condition, which cannot return a token"))?;
    }
    let has_one_block = rewriter.single_block(rewriter.region(function, 0)).is_some();
    guard!(rewriter, "communication.several-blocks", "its function has one block", has_one_block)
        .ok_or_else(|| refusal("a function of several blocks"))
}

struct Threading {
    /// For the name of each called function that transfers, that of the one which takes a token.
    callees: FxHashMap<Attr, Attr>,
    last_channel: i64,
    /// The ops that have a transfer or such a call inside.
    carriers: FxHashSet<Op>,
}

impl Threading {
    fn new_callee(&self, ir: &Ir, op: Op) -> Option<Attr> {
        let callee = ir.attr(op, "callee").filter(|_| ir.is(op, &func::CALL))?;
        self.callees.get(&ir.as_symbol(callee)?).copied()
    }

    fn function(&mut self, rewriter: &mut Rewriter, function: Op, takes_token: bool) {
        for op in rewriter.descendants(function) {
            if tpu::transfer_keys(rewriter, op).is_some() || self.new_callee(rewriter, op).is_some()
            {
                rewriter.ancestors(op).skip(1).all(|around| self.carriers.insert(around));
            }
        }
        let (entry, ty) = (rewriter.body(function, 0), Flavor::Mhlo.token_type(rewriter));
        let token = match takes_token {
            true => rewriter.add_argument(entry, ty),
            false => rewriter.create_value(
                Position::Start(entry),
                Flavor::Mhlo.op(rewriter, &stablehlo::CREATE_TOKEN).result(ty),
            ),
        };
        for block in rewriter.child_blocks(function).collect::<List<_>>() {
            let last = self.block(rewriter, block, token);
            if takes_token && rewriter.is(rewriter.terminator(block), &func::RETURN) {
                append_operand(rewriter, rewriter.terminator(block), last);
            }
        }
        if let Some((inputs, results)) = rewriter.signature(function).filter(|_| takes_token) {
            let signature =
                rewriter.function_type(&[inputs, &[ty]].concat(), &[results, &[ty]].concat());
            rewriter.set_attr(function, "function_type", Some(rewriter.type_attr(signature)));
            extend_slot_attrs(rewriter, function);
        }
    }

    /// Threads `token` through the ops of `block`, and gives the one that follows them all.
    fn block(&mut self, rewriter: &mut Rewriter, block: Block, mut token: Value) -> Value {
        for op in rewriter.ops(block).collect::<Vec<_>>() {
            if let Some(keys) = tpu::transfer_keys(rewriter, op) {
                token = self.transfer(rewriter, op, keys.map(<[u8]>::to_vec), token);
            } else if let Some(callee) = self.new_callee(rewriter, op) {
                rewriter.set_attr(op, "callee", Some(rewriter.symbol_attr(callee)));
                append_operand(rewriter, op, token);
                extend_slot_attrs(rewriter, op);
                token = append_result(rewriter, op, token);
            } else if self.carriers.contains(&op) {
                token = self.carrier(rewriter, op, token);
            }
        }
        token
    }

    fn carrier(&mut self, rewriter: &mut Rewriter, op: Op, token: Value) -> Value {
        let is_loop = rewriter.is(op, &stablehlo::WHILE);
        let has_result = is_loop || rewriter.is(op, &stablehlo::IF);
        if is_loop {
            append_operand(rewriter, op, token);
        }
        for (index, block) in rewriter.child_blocks(op).collect::<List<_>>().into_iter().enumerate()
        {
            let first =
                if is_loop { rewriter.add_argument(block, rewriter.type_of(token)) } else { token };
            let last = self.block(rewriter, block, first);
            if has_result && !(is_loop && index == 0) {
                append_operand(rewriter, rewriter.terminator(block), last);
            }
        }
        if has_result { append_result(rewriter, op, token) } else { token }
    }

    fn transfer(
        &mut self,
        rewriter: &mut Rewriter,
        op: Op,
        [send_key, recv_key]: [Vec<u8>; 2],
        token: Value,
    ) -> Value {
        let (position, ty) = (Position::Before(op), rewriter.type_of(token));
        let mut tokens = List::new();
        for (index, value) in List::from(rewriter.operands(op)).into_iter().enumerate() {
            let send = self.describe(rewriter, op, Direction::ToHost, &send_key, index);
            tokens.push(rewriter.create_value(position, send.operands(&[value, token]).result(ty)));
        }
        let sent = join(rewriter, position, &tokens).unwrap_or(token);
        tokens.clear();
        for (index, result) in rewriter.results(op).enumerate() {
            let recv = self.describe(rewriter, op, Direction::FromHost, &recv_key, index);
            let recv = rewriter
                .create(position, recv.operands(&[sent]).results(&[rewriter.type_of(result), ty]));
            rewriter.replace_uses(result, rewriter.result(recv, 0));
            tokens.push(rewriter.result(recv, 1));
        }
        let received = join(rewriter, position, &tokens).unwrap_or(sent);
        rewriter.erase(op);
        received
    }

    /// A send or receive for one value of `op`, still without operands and results.
    fn describe(
        &mut self,
        ir: &Ir,
        op: Op,
        direction: Direction,
        key: &[u8],
        index: usize,
    ) -> OpState {
        let (def, kind) = match direction {
            Direction::ToHost => (&stablehlo::SEND, 2),
            Direction::FromHost => (&stablehlo::RECV, 3),
        };
        self.last_channel = self.last_channel.wrapping_add(1);
        let frontend = [
            ("_xla_host_transfer_handler_name", b"tf_rendezvous".to_vec()),
            (tpu::RENDEZVOUS, direction.rendezvous(key, index)),
        ];
        let frontend = frontend.map(|(name, text)| (ir.string_attr(name), ir.string_attr(text)));
        let sharding = if tf::flag(ir, op, "manual_sharding") { MANUAL } else { FIRST_DEVICE };
        OpState { offset: ir.offset(op), ..Flavor::Mhlo.op(ir, def) }
            .attr("channel_handle", Flavor::Mhlo.channel(ir, self.last_channel, kind))
            .attr("is_host_transfer", ir.bool_attr(true))
            .attr(tpu::FRONTEND_ATTRIBUTES, ir.dict_attr(frontend.into()))
            .attr("mhlo.sharding", ir.string_attr(sharding))
    }
}

/// A token that follows all of `tokens`, if there are any.
fn join(rewriter: &mut Rewriter, position: Position, tokens: &[Value]) -> Option<Value> {
    match *tokens {
        [] | [_] => tokens.first().copied(),
        [first, ..] => {
            let state = Flavor::Mhlo.op(rewriter, &stablehlo::AFTER_ALL).operands(tokens);
            Some(rewriter.create_value(position, state.result(rewriter.type_of(first))))
        }
    }
}

fn append_operand(rewriter: &mut Rewriter, op: Op, value: Value) {
    rewriter.set_operands(op, &[rewriter.operands(op), &[value]].concat());
}

fn append_result(rewriter: &mut Rewriter, op: Op, like: Value) -> Value {
    let mut results = rewriter.change_results(op, |_| true, &[rewriter.type_of(like)]);
    results.next_back().expect("a result was added")
}

/// Gives the new argument and result of a function or call their empty attributes.
fn extend_slot_attrs(rewriter: &mut Rewriter, op: Op) {
    for name in ["arg_attrs", "res_attrs"] {
        if let Some(items) = rewriter.attr(op, name).and_then(|attr| rewriter.as_array(attr)) {
            let items = [items, &[rewriter.dict_attr(Vec::new())]].concat();
            rewriter.set_attr(op, name, Some(rewriter.array_attr(&items)));
        }
    }
}
