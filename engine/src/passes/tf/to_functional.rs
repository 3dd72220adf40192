//! Turns region control flow into `tf.If`, `tf.Case` and `tf.While`.
//!
//! Regions that only call a function give way to those functions. Others become new private
//! functions, which take what the regions captured, and have their own copies of constants.

use rustc_hash::FxHashSet;

use super::{FORMS, before_copies, functions, other_form, sees_symbols_of};
use crate::dialects::{builtin, func, tf};
use crate::prelude::*;

pub(super) static PASS: Pass = Pass {
    anchor: Some(&builtin::MODULE),
    groups: &["tf-to-functional"],
    ..Pass::new(
        "tf-region-control-flow-to-functional",
        "outlines the regions of TensorFlow's control flow",
        run,
    )
};

/// The functions that stand for the regions of an op, and the operands that they get.
struct Callees {
    names: List<Attr>,
    operands: List<Value>,
}

fn run(rewriter: &mut Rewriter, module: Op, _: &PassOptions) -> PassResult {
    let mut outliner = Outliner { symbols: SymbolTable::of(rewriter, module), count: 0 };
    for function in functions(rewriter, module) {
        for op in rewriter.post_order(function) {
            let form = FORMS.iter().find(|form| rewriter.is(op, form.1));
            let Some(&(def, _)) = form.filter(|_| sees_symbols_of(rewriter, op, module)) else {
                continue;
            };
            if let Some(callees) = existing_callees(rewriter, op) {
                replace(rewriter, op, def, callees);
                rewriter.commit(step!(
                    "tf-to-functional.reuse",
                    "replaces regions that only call by their callees"
                ))?;
            } else if let Some(callees) = outliner.outline(rewriter, op, function) {
                replace(rewriter, op, def, callees);
                rewriter.commit(step!(
                    "tf-to-functional.outline",
                    "makes a function of each region of an op"
                ))?;
            }
        }
    }
    Ok(())
}

fn replace(rewriter: &mut Rewriter, op: Op, def: &'static OpDef, callees: Callees) {
    let references: List<_> =
        callees.names.iter().map(|&name| rewriter.symbol_attr(name)).collect();
    let mut state = other_form(rewriter, op, def);
    let count = state.results.len();
    state = if def == &tf::WHILE {
        // What a loop captured becomes values that it passes through.
        let added = rewriter.types_of(&callees.operands[count..]);
        state.results(&added).attr("cond", references[0]).attr("body", references[1])
    } else if def == &tf::IF {
        state
            .operands(rewriter.operands(op))
            .attr("then_branch", references[0])
            .attr("else_branch", references[1])
    } else {
        state.operands(rewriter.operands(op)).attr("branches", rewriter.array_attr(&references))
    };
    state.offset = rewriter.offset(op);
    let new = rewriter.create(Position::Before(op), state.operands(&callees.operands));
    rewriter.replace_op(op, &rewriter.results(new).to_list()[..count]);
}

/// The call that is all that `block` does, apart from casts and taking the truth of a condition.
fn only_call(rewriter: &Rewriter, block: Block, is_condition: bool) -> Option<Op> {
    let call = rewriter.ops(block).find(|&op| rewriter.is(op, &func::CALL))?;
    let mut yielded = List::from(rewriter.operands(rewriter.terminator(block)));
    if is_condition {
        let truth = rewriter.defined_by(yielded[0], &tf::TO_BOOL);
        yielded = List::from_slice(&[truth.map_or(yielded[0], |op| rewriter.operand(op, 0))]);
    }
    let yielded: List<_> =
        yielded.iter().map(|&value| before_copies(rewriter, value, &[&tf::CAST])).collect();
    let results = rewriter.results(call).to_list();
    if yielded.len() != results.len() || !yielded.iter().all(|value| results.contains(value)) {
        return None;
    }
    let is_glue = |op| [&tf::CAST, &tf::TO_BOOL, &tf::YIELD].contains(&rewriter.def(op));
    let does_no_more = rewriter.ops(block).all(|op| op == call || is_glue(op));
    guard!(
        rewriter,
        "tf-to-functional.only-calls",
        "a region that is dropped does nothing but call",
        does_no_more
    )?;
    guard!(
        rewriter,
        "tf-to-functional.yields-results",
        "a region that is dropped yields the results of its call in order",
        yielded == results
    )?;
    Some(call)
}

fn existing_callees(rewriter: &Rewriter, op: Op) -> Option<Callees> {
    let is_loop = rewriter.is(op, &tf::WHILE_REGION);
    let (mut names, mut shared) = (List::new(), None);
    for (index, block) in rewriter.child_blocks(op).enumerate() {
        let call = only_call(rewriter, block, is_loop && index == 0)?;
        let passed = rewriter
            .operands(call)
            .iter()
            .map(|&value| before_copies(rewriter, value, &[&tf::CAST]));
        let passed: List<_> = passed.collect();
        let is_outside = |&value: &Value| {
            rewriter.is_tensor(rewriter.type_of(value)) && !rewriter.is_defined_inside(value, op)
        };
        let expected: &[Value] = match is_loop {
            true => rewriter.arguments(block),
            false => passed
                .iter()
                .all(is_outside)
                .then(|| shared.get_or_insert_with(|| passed.clone()))?,
        };
        guard!(
            rewriter,
            "tf-to-functional.same-arguments",
            "branches pass the same values, and the regions of a loop their own arguments",
            passed[..] == *expected
        )?;
        names.push(rewriter.as_symbol(rewriter.attr(call, "callee")?)?);
    }
    Some(Callees { names, operands: shared.unwrap_or_else(|| rewriter.operands(op).into()) })
}

struct Outliner {
    symbols: SymbolTable,
    count: usize,
}

impl Outliner {
    /// Moves the regions of `op` to new functions above `function`. Functional control flow passes
    /// only tensors, so there are none for an op that captures anything else.
    fn outline(&mut self, rewriter: &mut Rewriter, op: Op, function: Op) -> Option<Callees> {
        let (mut seen, is_loop) = (FxHashSet::default(), rewriter.is(op, &tf::WHILE_REGION));
        let captured = rewriter
            .inputs(op)
            .skip(rewriter.operands(op).len())
            .filter(|&value| seen.insert(value));
        let passed: List<_> =
            captured.filter(|&value| rewriter.constant(value).is_none()).collect();
        if !passed.iter().all(|&value| rewriter.is_tensor(rewriter.type_of(value))) {
            return None;
        }
        let mut names = List::new();
        for index in 0..rewriter.regions(op).len() {
            let block = rewriter.body(op, index);
            let added = isolate(rewriter, block, &passed, &seen);
            let terminator = rewriter.terminator(block);
            let mut results = List::from(rewriter.operands(terminator));
            match index {
                0 if is_loop => results.truncate(1),
                _ if is_loop => results.extend(added),
                _ => {}
            }
            rewriter.replace_with_new(terminator, OpState::new(&func::RETURN).operands(&results));
            let inputs = rewriter.types_of(rewriter.arguments(block));
            let ty = rewriter.function_type(&inputs, &rewriter.types_of(&results));
            let (name, body) =
                (self.name(rewriter, op, index), rewriter.take_region(rewriter.region(op, index)));
            let new = rewriter.create(
                Position::Before(function),
                func::function(rewriter, name, ty, false, body),
            );
            self.symbols.insert(rewriter, new);
            names.push(name);
        }
        self.count += 1;
        let initial = if is_loop { rewriter.operands(op) } else { &[] };
        Some(Callees { names, operands: initial.iter().chain(&passed).copied().collect() })
    }

    fn name(&self, ir: &Ir, op: Op, index: usize) -> Attr {
        let role = match ir.is(op, &tf::CASE_REGION) {
            true => format!("branch{index}"),
            false => ir.def(op).regions[index].name.to_owned(),
        };
        self.symbols.fresh_name(ir, &format!("{}{}_{role}", ir.name(op), self.count))
    }
}

/// Makes `block` take each of `passed` as an argument, and gives those. It gets its own copy of the
/// other values in `captured`, which are constants.
fn isolate(
    rewriter: &mut Rewriter,
    block: Block,
    passed: &[Value],
    captured: &FxHashSet<Value>,
) -> List<Value> {
    let added: List<_> =
        passed.iter().map(|&value| rewriter.add_argument(block, rewriter.type_of(value))).collect();
    let mut mapping = Mapping::default();
    mapping.values.extend(passed.iter().copied().zip(added.iter().copied()));
    let with_inner = |op| std::iter::once(op).chain(rewriter.descendants(op));
    for user in rewriter.ops(block).flat_map(with_inner).collect::<Vec<_>>() {
        for index in 0..rewriter.operands(user).len() {
            let value = rewriter.operand(user, index);
            if !captured.contains(&value) {
                continue;
            }
            if let Some(constant) =
                rewriter.defining_op(value).filter(|_| !mapping.values.contains_key(&value))
            {
                rewriter.clone_op(constant, Position::Start(block), &mut mapping);
            }
            rewriter.set_operand(user, index, mapping.value(value));
        }
    }
    added
}
