//! Unstructured control flow: random graphs of blocks, irreducible ones too.

use passfuzz_engine::dialects::arith::{IntPredicate, SUBI};
use passfuzz_engine::dialects::cf::*;
use passfuzz_engine::dialects::ub;

use super::arith::{binary, compare_ints, condition, favour_condition, small_constant};
use super::scf;
use crate::Feature;
use crate::prelude::*;

pub const PRODUCTIONS: &[Production] = productions! {
    5, [COND_BR] => |g, _| (g.is_in_function_body() && g.may_nest()).then(|| blocks(g));
    1, [ASSERT] => |g, def| {
        let condition = condition(g)?;
        g.emit(OpState::new(def).operands(&[condition]).attr("msg", g.ir.string_attr("holds"))).map(drop)
    };
    1, [ub::UNREACHABLE] => dead_end;
};

/// The type of the count of jumps back that are left, which every block of a loop passes on.
const BUDGET: Type = Type::I32;

struct Node {
    block: Block,
    /// Later nodes that it branches to.
    forward: List<usize>,
    /// An earlier node, or itself, that it goes to while the budget lasts.
    back: Option<usize>,
    /// A bit for each node that dominates it.
    dominators: u32,
    /// The inputs that get to it before any jump back.
    active: Lanes,
    values: Vec<Value>,
}

/// Ends the current block with a graph of new ones, and goes on in the last of them.
pub fn blocks(g: &mut Generator) {
    if ![&BR, &COND_BR].iter().all(|def| g.settings.vocabulary.allows(Feature::Op(def))) {
        return;
    }
    let has_loops = g.choices.chance(40);
    let mut nodes = plan(g, has_loops);
    let (outer, last) = (g.scope.len(), nodes.len() - 1);
    g.needs_rerun |= has_loops;
    g.deeper(|g| {
        for index in 0..=last {
            g.scope.truncate(outer);
            for above in (0..index).filter(|above| nodes[index].dominators >> above & 1 != 0) {
                g.scope.extend_from_slice(&nodes[above].values);
            }
            let own = g.scope.len();
            (g.block, g.active) = (nodes[index].block, nodes[index].active);
            let mut budget = None;
            if index > 0 {
                let arguments = g.ir.arguments(g.block);
                budget = arguments.first().copied().filter(|_| has_loops);
                g.scope.extend_from_slice(&arguments[usize::from(has_loops)..]);
            } else if has_loops {
                let jumps = g.choices.between(1, 3);
                budget = small_constant(g, BUDGET, jumps);
            }
            if index < last {
                if index > 0 {
                    g.some_statements();
                }
                // What the last block cannot see is lost unless the branch or an effect takes it.
                let is_seen = nodes[last].dominators >> index & 1 != 0;
                branch(g, &mut nodes, index, budget, if is_seen { g.scope.len() } else { own });
                nodes[index].values = g.scope[own..].to_vec();
            }
        }
    });
    // The order of blocks in the text need not be one in which they can run.
    if last > 1 && g.choices.chance(20) {
        g.ir.move_block_after(nodes[1].block, nodes[last].block);
    }
}

/// Node 0 is the current block. Each other has an edge from an earlier one.
fn plan(g: &mut Generator, has_loops: bool) -> Vec<Node> {
    let count = g.choices.between(2, 6) as usize;
    let may_switch = g.existing(is_flag).is_some();
    let most_edges = if may_switch { [1, 2, 2, 2, 3, 4] } else { [1, 1, 2, 2, 2, 2] };
    let mut nodes: Vec<Node> = Vec::with_capacity(count);
    for index in 0..count {
        let (mut block, mut forward, mut back) = (g.block, List::new(), None);
        if let Some(previous) = nodes.last().map(|node| node.block) {
            let mut types: List<_> = has_loops.then_some(BUDGET).into_iter().collect();
            types.extend((0..g.choices.pick(&[0, 1, 1, 2, 3])).map(|_| g.any_type()));
            block = g.ir.create_block(&types);
            g.ir.move_block_after(block, previous);
        }
        if index + 1 < count {
            back = (has_loops && index > 0 && g.choices.chance(50))
                .then(|| 1 + g.choices.below(index));
            let edges = if back.is_some() { 1 } else { g.choices.pick(&most_edges) };
            forward.extend((0..edges).map(|_| index + 1 + g.choices.below(count - index - 1)));
            if !nodes.iter().any(|node| node.forward.contains(&(index + 1))) {
                forward[g.choices.below(edges)] = index + 1;
            }
        }
        let (dominators, active) = if index == 0 { (1, g.active) } else { (!0, 0) };
        nodes.push(Node { block, forward, back, dominators, active, values: Vec::new() });
    }
    for _ in 0..count {
        for from in 0..count {
            for to in nodes[from].forward.clone().into_iter().chain(nodes[from].back) {
                nodes[to].dominators &= nodes[from].dominators | 1 << to;
            }
        }
    }
    nodes
}

/// Ends node `index` with a branch along its planned edges, and sends each input on its way. The
/// values from position `fleeting` of the scope on get their last chance of a use.
fn branch(
    g: &mut Generator,
    nodes: &mut [Node],
    index: usize,
    mut budget: Option<Value>,
    fleeting: usize,
) {
    let mut targets = nodes[index].forward.clone();
    let mut chosen = None;
    if let Some((back, left)) = nodes[index].back.zip(budget) {
        let (zero, one) = (small_constant(g, BUDGET, 0), small_constant(g, BUDGET, 1));
        budget = one.and_then(|one| binary(g, &SUBI, left, one)).or(zero);
        chosen = zero
            .and_then(|zero| compare_ints(g, IntPredicate::Sgt, left, zero))
            .map(|more| (&COND_BR, more, List::new()));
        targets.insert_many(0, chosen.is_some().then_some(back));
    } else if targets.len() > 2 || g.choices.chance(10) {
        let spare = g.choices.pick(&[0, 0, 0, 1, 2]);
        chosen = switch_on(g, targets.len() - 1 + spare);
    }
    if chosen.is_none() && targets.len() > 1 {
        chosen = condition(g).map(|condition| (&COND_BR, condition, List::new()));
    }
    let mut state = OpState::new(&BR);
    let mut count = 1;
    if let Some((def, selector, cases)) = &chosen {
        count = if *def == &SWITCH { cases.len() + 1 } else { 2 };
        state = OpState::new(def).operands(&[*selector]);
        if *def == &SWITCH {
            state.set_attr("case_values", case_values_attr(&g.ir, g.ir.type_of(*selector), cases));
        }
        favour_condition(g, *selector);
    }
    // With fewer edges than planned some blocks cannot be reached, which is worth testing too.
    let mut leftovers = g.scope[fleeting.min(g.scope.len())..].to_vec();
    leftovers.retain(|&value| !g.ir.is_used(value));
    let targets: List<_> = targets.into_iter().cycle().take(count).collect();
    for &target in &targets {
        let types =
            g.ir.types_of(&g.ir.arguments(nodes[target].block)[usize::from(budget.is_some())..]);
        let arguments: List<_> = budget
            .into_iter()
            .chain(g.values_from(leftovers.clone(), &types).unwrap_or_default())
            .collect();
        state = state.successor(nodes[target].block, &arguments);
    }
    leftovers.retain(|value| !state.operands.contains(value));
    super::func::observe_unused(g, &leftovers);
    let op = g.place(state);
    for lane in g.lanes() {
        let mut taken = match &chosen {
            Some((def, selector, cases)) if *def == &SWITCH => {
                scf::case_taken(g, *selector, cases, lane)
            }
            Some((_, condition, _)) => {
                g.known_int(*condition, lane).is_some_and(Int::is_zero).into()
            }
            None => 0,
        };
        // Only the first pass through a loop is followed here; the whole is run later.
        taken += usize::from(targets[taken] <= index);
        nodes[targets[taken]].active |= 1 << lane;
        let mut machine = g.machine(lane);
        let (block, passed) = machine.ir.successor(op, taken);
        machine.forward(passed, machine.ir.arguments(block).iter().copied());
    }
}

/// Whether a `cf.switch` may branch on `value`.
fn is_flag(g: &Generator, value: Value) -> bool {
    let ty = g.ir.type_of(value);
    let features = [Feature::Op(&SWITCH), Feature::FirstOperand(&SWITCH, ty)];
    ty.is_signless_int()
        && ty.int_width() <= Some(64)
        && g.is_always(value, |_| true)
        && features.into_iter().all(|feature| g.settings.vocabulary.allows(feature))
}

fn switch_on(g: &mut Generator, cases: usize) -> Option<(&'static OpDef, Value, List<Int>)> {
    let flag = g.existing(is_flag)?;
    let flag = if g.choices.chance(10) { g.leaf(g.ir.type_of(flag))? } else { flag };
    Some((&SWITCH, flag, scf::case_values(g, flag, cases)?))
}

/// A branch that no input takes, to code that must not be reached.
fn dead_end(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let condition = g.is_in_function_body().then(|| condition(g))??;
    let taken = [Int::is_one, Int::is_zero].iter().position(|test| g.is_always(condition, test))?;
    let mut blocks = [g.ir.create_block(&[]), g.ir.create_block(&[])];
    let [next, dead] = blocks;
    g.ir.move_block_after(next, g.block);
    g.ir.move_block_after(dead, g.block);
    g.ir.create(Position::End(dead), OpState::new(def));
    blocks.rotate_left(taken);
    g.place(
        OpState::new(&COND_BR)
            .operands(&[condition])
            .successor(blocks[0], &[])
            .successor(blocks[1], &[]),
    );
    g.block = next;
    Some(())
}
