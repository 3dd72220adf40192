//! The host: one model for the `tf` transfers, and for sends and receives with tokens.
//!
//! Any two transfers conflict, but for those of a *batch*: the sends of one host compute, or its
//! receives, whose names differ only in the index. So a run is a sequence of batches, and each
//! transfer must be ordered after the whole batch before its own. The `tf` transfers hand each other
//! a hidden token, which gives them program order.

use std::hash::BuildHasher;

use passfuzz_engine::define::Traits;
use passfuzz_engine::dialects::stablehlo::{self, AFTER_ALL, CREATE_TOKEN, RECV, SEND};
use passfuzz_engine::dialects::tf;
use passfuzz_engine::dialects::tpu::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::prelude::*;
use crate::{Access, Event};

/// The resource that transfers write, for the order between concurrent tasks.
const HOST: u64 = u64::MAX;

/// The latest transfers that something is ordered after.
#[derive(Clone, Debug, Default)]
pub struct Token {
    /// Counted from 1.
    batch: u64,
    /// Indices in that batch.
    members: List<usize>,
}

impl Token {
    fn join<'a>(tokens: impl Iterator<Item = &'a Self> + Clone) -> Self {
        let batch = tokens.clone().map(|token| token.batch).max().unwrap_or(0);
        let latest = tokens.filter(|token| token.batch == batch);
        let mut members: List<_> = latest.flat_map(|token| &token.members).copied().collect();
        members.sort_unstable();
        members.dedup();
        Self { batch, members }
    }
}

impl Object for Token {
    fn compare(&self, _: &Val) -> Comparison {
        Comparison::Unconstrained
    }

    fn digest(&self) -> Option<u64> {
        Some(0)
    }

    fn show(&self, _: &Context, _: Option<Type>) -> String {
        "token".to_owned()
    }
}

#[derive(Default)]
struct Host {
    batch: u64,
    /// What the names of the current batch start with.
    stem: Vec<u8>,
    /// The index and the op of each transfer, sorted.
    current: Vec<(usize, Op)>,
    previous: Vec<(usize, Op)>,
    /// A sum of hashes, so that the order within a batch does not count.
    sent: u64,
    has_sent_undecided: bool,
    /// The hidden token of the `tf` transfers.
    program_order: Token,
    channels: FxHashMap<i64, Op>,
}

pub(super) fn register(semantics: &mut Semantics) {
    semantics.value_kind(ValueKind {
        // A token holds no data, so any literal will do.
        literal_type: |context, ty| stablehlo::is_token(context, ty).then_some(Type::I1),
        value: |_, _, _| Some(Val::object(Token::default())),
    });
    semantics.op(&AFTER_ALL, |machine, op| {
        let tokens =
            machine.ir.operands(op).iter().filter_map(|&value| machine.get(value).as_object());
        machine.give(op, Val::object(Token::join(tokens)))
    });
    semantics.same_as(&CREATE_TOKEN, &AFTER_ALL);
    semantics.op(&SEND, transfer_with_token);
    semantics.same_as(&RECV, &SEND);
    for def in [&SEND_TO_HOST, &RECV_FROM_HOST, &HOST_COMPUTE] {
        semantics.op(def, transfer_in_program_order);
    }
}

fn transfer_in_program_order(machine: &mut Machine, op: Op) -> Step {
    let ir = machine.ir;
    let [send_key, recv_key] = transfer_keys(ir, op).expect("a valid transfer has keys");
    let mut tokens = vec![machine.extension::<Host>().program_order.clone()];
    for (index, &value) in ir.operands(op).iter().enumerate() {
        tokens.push(send(
            machine,
            op,
            &Direction::ToHost.rendezvous(send_key, index),
            &[value],
            &tokens[0],
        )?);
    }
    tokens = vec![Token::join(tokens.iter())];
    for (index, result) in ir.results(op).enumerate() {
        tokens.push(receive(
            machine,
            op,
            &Direction::FromHost.rendezvous(recv_key, index),
            &[result],
            &tokens[0],
        )?);
    }
    machine.extension::<Host>().program_order = Token::join(tokens.iter());
    Ok(())
}

fn transfer_with_token(machine: &mut Machine, op: Op) -> Step {
    let ir = machine.ir;
    let name = ir
        .attr(op, FRONTEND_ATTRIBUTES)
        .and_then(|dict| ir.as_bytes(ir.dict_get(dict, RENDEZVOUS)?));
    if !tf::flag(ir, op, "is_host_transfer") {
        return StopKind::Unsupported.at(op, "between devices");
    }
    let (channel, _) = stablehlo::channel(ir, op).or_stop(op)?;
    if *machine.extension::<Host>().channels.entry(channel).or_insert(op) != op {
        return StopKind::Error.at(op, format!("another op also uses channel {channel}"));
    }
    let results = ir.results(op).to_list();
    let (Some((&incoming, sent)), Some((&outgoing, received))) =
        (ir.operands(op).split_last(), results.split_last())
    else {
        return machine.unsupported_types(op);
    };
    let Some(after) = machine.get(incoming).as_object::<Token>().cloned() else {
        return StopKind::Undecided.at(op, "its token");
    };
    if ir.is(op, &SEND) && !ir.is_used(outgoing) && is_in_condition_of_transfers(ir, op) {
        return StopKind::Race.at(op, "no token orders it before the transfers of its loop's body");
    }
    let token = match ir.is(op, &SEND) {
        true => send(machine, op, name.unwrap_or(b"send"), sent, &after)?,
        false => receive(machine, op, name.unwrap_or(b"recv"), received, &after)?,
    };
    machine.set(outgoing, Val::object(token));
    Ok(())
}

/// Whether `op` is in the condition of a loop whose body transfers too. A token cannot get from one to
/// the other, so a send there races on the first iteration, whether or not this run has one.
fn is_in_condition_of_transfers(ir: &Ir, op: Op) -> bool {
    let around = ir.parent_op(op).filter(|&parent| ir.is(parent, &stablehlo::WHILE));
    around.is_some_and(|around| {
        let mut body = ir.ops(ir.body(around, 1));
        ir.parent_block(op) == Some(ir.body(around, 0))
            && body.any(|op| ir.is(op, &SEND) || ir.is(op, &RECV))
    })
}

fn send(
    machine: &mut Machine,
    op: Op,
    name: &[u8],
    values: &[Value],
    after: &Token,
) -> Step<Token> {
    let values = machine.get_all(values);
    let digests: Option<List<u64>> = values.iter().map(Val::digest).collect();
    let host = machine.extension::<Host>();
    match digests {
        Some(digests) => {
            host.sent = host.sent.wrapping_add(FxBuildHasher.hash_one((name, &digests[..])))
        }
        None => host.has_sent_undecided = true,
    }
    record(machine, op, name, values, after)
}

/// The host answers with a fixed function of the name and of all that was sent so far.
fn receive(
    machine: &mut Machine,
    op: Op,
    name: &[u8],
    results: &[Value],
    after: &Token,
) -> Step<Token> {
    let host = machine.extension::<Host>();
    let (sent, is_undecided) = (host.sent, host.has_sent_undecided);
    for (index, &result) in results.iter().enumerate() {
        let ty = machine.ir.type_of(result);
        let ty = machine.semantics.literal_type(machine.ir, ty).unwrap_or(ty);
        let answer =
            machine.arbitrary_value(op, ty, FxBuildHasher.hash_one((name, index, sent)))?;
        machine.set(result, if is_undecided { Val::Undecided } else { answer });
    }
    record(machine, op, name, machine.get_all(results), after)
}

/// Checks the order of a transfer and adds it to the trace, where a batch is sorted by index.
fn record(
    machine: &mut Machine,
    op: Op,
    name: &[u8],
    values: List<Val>,
    after: &Token,
) -> Step<Token> {
    machine.access(op, Access::Write(HOST))?;
    let ir = machine.ir;
    let (stem, digits) =
        name.split_at(name.len() - name.iter().rev().take_while(|c| c.is_ascii_digit()).count());
    let index = str::from_utf8(digits).ok().and_then(|digits| digits.parse().ok()).unwrap_or(0);
    let host = machine.extension::<Host>();
    let is_indexed = stem.ends_with(b"_dtoh_") || stem.ends_with(b"_htod_");
    let free_place = host.current.binary_search_by_key(&index, |member| member.0).err();
    let place = free_place.filter(|_| is_indexed && host.stem == stem).unwrap_or_else(|| {
        (host.batch, host.stem) = (host.batch + 1, stem.to_vec());
        host.previous = std::mem::take(&mut host.current);
        0
    });
    let followers = host.current.len() - place;
    host.current.insert(place, (index, op));
    if after.batch < host.batch {
        let is_covered =
            |index| after.batch + 1 == host.batch && after.members.binary_search(index).is_ok();
        for (_, earlier) in host.previous.iter().filter(|member| !is_covered(&member.0)) {
            expect_data_edge(ir, *earlier, op)?;
        }
    }
    let own = Token { batch: host.batch, members: List::from_slice(&[index]) };
    let trace = &mut machine.state.trace;
    trace.insert(
        trace.len().saturating_sub(followers),
        Event { name: ir.string_attr(name), values },
    );
    Ok(Token::join([after, &own].into_iter()))
}

/// With no token between them, `later` follows `earlier` only if it needs what that received.
fn expect_data_edge(ir: &Ir, earlier: Op, later: Op) -> Step {
    let is_data = |&value: &Value| !stablehlo::is_token(ir, ir.type_of(value)) && ir.is_used(value);
    let mut pending: Vec<_> = ir.results(earlier).filter(is_data).collect();
    if !pending.is_empty() && ir.enclosing_function(earlier) != ir.enclosing_function(later) {
        return StopKind::Undecided
            .at(later, "whether data orders it after a receive of another function");
    }
    let mut seen = FxHashSet::default();
    while let Some(value) = pending.pop() {
        for user in ir.users(value) {
            let is_exit = ir.has_trait(user, Traits::TERMINATOR);
            let reached = ir.parent_op(user).filter(|_| is_exit).unwrap_or(user);
            if ir.has_trait(reached, Traits::FUNCTION) || !seen.insert(reached) {
                continue;
            } else if ir.encloses(reached, later) {
                return Ok(());
            }
            pending.extend(ir.results(reached));
        }
    }
    StopKind::Race.at(later, "no token orders it after the host transfer before it")
}
