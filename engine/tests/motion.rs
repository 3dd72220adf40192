//! Side effects and op motion, on a small dialect of their own and against brute force.

use passfuzz_engine::analysis::{Dependences, Gathering, Role, SideEffects};
use passfuzz_engine::prelude::*;
use passfuzz_engine::rewrite::{Coverage, Unobserved};
use proptest::prelude::*;

const fn toy(name: &'static str, effects: Effects) -> OpDef {
    OpDef::new(name, "")
        .operands(const { &[many("inputs", ANY)] })
        .results(const { &[many("outputs", ANY)] })
        .effects(effects)
}

ops! {
    PURE = toy("toy.pure", Effects::None);
    COPY = toy("toy.copy", Effects::None);
    NAMED = toy("toy.named", Effects::None);
    NEW = toy("toy.new", Effects::Listed(&[Effect::Allocate]));
    READ = toy("toy.read", Effects::Listed(&[Effect::Read(0)]));
    WRITE = toy("toy.write", Effects::Listed(&[Effect::Write(0)]));
    SEND = toy("toy.send", Effects::Listed(&[Effect::Transfer]));
    LOOP = toy("toy.loop", Effects::Unknown);
    OTHER = toy("toy.other", Effects::Unknown);
}

fn role(ir: &Ir, op: Op) -> Role {
    match ir.name(op) {
        "toy.copy" => Role::Forwards,
        "toy.named" => Role::Names(ir.attr(op, "name").unwrap()),
        "toy.loop" => Role::Loops { body: ir.attr(op, "body") },
        "func.call" => Role::Calls(0),
        _ => Role::Plain,
    }
}

/// A module whose first function has the handles `%a` and `%b`, the flag `%p`, and `body`.
fn module(body: &str, callees: &str) -> (Registry, Ir, Block) {
    static TOY: Dialect = Dialect::new("toy", &[OPS]);
    let mut registry = Registry::builtin();
    registry.add_dialect(&TOY);
    let source = format!("func.func @main(%a: i8, %b: i8, %p: i1) {{ {body} return }} {callees}");
    let ir = passfuzz_engine::text::parse(&registry, &source).unwrap();
    passfuzz_engine::verify(&ir).unwrap();
    let block = ir.body(ir.top_level_ops().next().unwrap(), 0);
    (registry, ir, block)
}

/// Whether the last two ops of `body` conflict.
fn conflict(body: &str, callees: &str) -> bool {
    let (_, ir, block) = module(body, callees);
    let second = ir.previous_op(ir.terminator(block)).unwrap();
    SideEffects::new(role).conflict(&ir, ir.previous_op(second).unwrap(), second)
}

fn on(action: &str, handle: &str) -> String {
    format!("\"toy.{action}\"({handle}) : (i8) -> ()\n")
}

#[test]
fn declared_effects_decide_conflicts() {
    for (first, second, handle, expected) in [
        ("read", "read", "%a", false),
        ("read", "write", "%a", true),
        ("write", "write", "%a", true),
        ("write", "write", "%b", false),
        ("send", "send", "%b", true),
        ("send", "write", "%a", false),
        ("other", "read", "%b", true),
        ("other", "send", "%b", true),
        ("other", "pure", "%a", false),
        ("other", "new", "%a", false),
    ] {
        let body = on(first, "%a") + &on(second, handle);
        assert_eq!(conflict(&body, ""), expected, "{body}");
    }
}

#[test]
fn handles_are_followed_to_where_they_were_made() {
    let swap = "func.func private @swap(%x: i8, %y: i8) -> (i8, i8) { return %y, %x : i8, i8 }";
    let chosen = "scf.if %p -> i8 { scf.yield %a : i8 } else { scf.yield %n : i8 }";
    for (definition, aliases) in [
        (r#""toy.copy"(%a) : (i8) -> i8"#, [true, false, false]),
        (r#""toy.new"() : () -> i8"#, [false, false, false]),
        (r#""toy.named"() {name = "n", device = "other"} : () -> i8"#, [false, false, true]),
        (r#""toy.named"() {name = "m"} : () -> i8"#, [false, false, false]),
        (r#""toy.pure"() : () -> i8"#, [true, true, true]),
        (chosen, [true, false, true]),
        ("func.call @swap(%a, %b) : (i8, i8) -> (i8, i8)", [false, true, false]),
        (r#""toy.loop"(%a, %b) {body = @swap} : (i8, i8) -> (i8, i8)"#, [true, true, false]),
    ] {
        let results = if definition.contains("@swap") { "%h, %unused" } else { "%h" };
        let start =
            format!("%n = \"toy.named\"() {{name = \"n\"}} : () -> i8 {results} = {definition}");
        let body = |other| format!("{start} {}{}", on("write", "%h"), on("read", other));
        assert_eq!(
            ["%a", "%b", "%n"].map(|other| conflict(&body(other), swap)),
            aliases,
            "{start}"
        );
    }
}

#[test]
fn regions_and_callees_lend_their_effects() {
    let callees = format!(
        "func.func private @set(%x: i8) {{ {} return }}
         func.func private @again(%x: i8) {{ func.call @again(%x) : (i8) -> () return }}
         func.func private @outside(i8)",
        on("write", "%x")
    );
    for (first, expected) in [
        (format!("scf.if %p {{ {} }}", on("write", "%a")), [true, false]),
        ("func.call @set(%a) : (i8) -> ()".to_owned(), [true, false]),
        ("func.call @again(%a) : (i8) -> ()".to_owned(), [true, true]),
        ("func.call @outside(%a) : (i8) -> ()".to_owned(), [true, true]),
    ] {
        let found =
            ["%a", "%b"].map(|read| conflict(&(first.clone() + &on("read", read)), &callees));
        assert_eq!(found, expected, "{first}");
    }
}

#[test]
fn parameters_alias_if_a_caller_passes_one_handle_twice() {
    let callee = format!(
        "func.func private @f(%x: i8, %y: i8) {{ {}{} return }}",
        on("write", "%x"),
        on("read", "%y")
    );
    for (second, expected) in [("%a", true), ("%b", false)] {
        let (_, ir, _) = module(&format!("func.call @f(%a, {second}) : (i8, i8) -> ()"), &callee);
        let ops: Vec<_> = ir.ops(ir.body(ir.top_level_ops().last().unwrap(), 0)).collect();
        assert_eq!(SideEffects::new(role).conflict(&ir, ops[0], ops[1]), expected);
    }
}

/// Each op as its kind, whether it acts on `%a`, whose result it uses, and whether it is nested.
type Sketch = Vec<(&'static str, bool, usize, bool)>;

fn sketches() -> impl Strategy<Value = Sketch> {
    let kind =
        prop::sample::select(&["pure", "pure", "read", "read", "write", "send", "other"][..]);
    prop::collection::vec((kind, any::<bool>(), 0..24usize, any::<bool>()), 2..12)
}

fn spell(sketch: &Sketch) -> String {
    let line =
        |(index, &(kind, is_first, used, is_nested)): (usize, &(&str, bool, usize, bool))| {
            let input = if used < index { format!("%v{used}") } else { "%a".to_owned() };
            let op = format!(
                "\"toy.{kind}\"({}, {input}) : (i8, i8) -> i8",
                if is_first { "%a" } else { "%b" }
            );
            match is_nested {
                true => format!(
                    "%v{index} = scf.execute_region -> i8 {{ %x = {op} scf.yield %x : i8 }}\n"
                ),
                false => format!("%v{index} = {op}\n"),
            }
        };
    sketch.iter().enumerate().map(line).collect()
}

/// The ops of the block but its terminator, and every pair of them that must keep its order.
fn ordered_pairs(ir: &Ir, block: Block) -> (Vec<Op>, Vec<(Op, Op)>) {
    let ops: Vec<_> = ir.ops(block).filter(|&op| op != ir.terminator(block)).collect();
    let pairs = ops.iter().flat_map(|&first| ops.iter().map(move |&second| (first, second)));
    let is_ordered = |&(first, second): &(Op, Op)| {
        ir.is_before(first, second)
            && (ir.inputs(second).any(|value| ir.defining_op(value) == Some(first))
                || SideEffects::new(role).conflict(ir, first, second))
    };
    let pairs = pairs.filter(is_ordered).collect();
    (ops, pairs)
}

fn keeps(ir: &Ir, pairs: &[(Op, Op)]) -> bool {
    pairs.iter().all(|&(first, second)| ir.is_before(first, second))
}

proptest! {
    #[test]
    fn a_move_is_allowed_exactly_if_it_keeps_every_order(sketch in sketches()) {
        let (_, mut ir, block) = module(&spell(&sketch), "");
        let (ops, pairs) = ordered_pairs(&ir, block);
        // Legal moves are kept, so this also shows that the dependences outlive them.
        let dependences = Dependences::of(&ir, &mut SideEffects::new(role), block);
        for (&op, &anchor) in ops.iter().flat_map(|op| ops.iter().map(move |anchor| (op, anchor))) {
            let is_allowed = dependences.to_move_before(&ir, op, anchor) == Default::default();
            let home = Position::Before(ir.next_op(op).unwrap());
            ir.move_op(op, Position::Before(anchor));
            prop_assert_eq!(is_allowed, keeps(&ir, &pairs));
            if !is_allowed {
                ir.move_op(op, home);
            }
        }
    }

    #[test]
    fn gathering_keeps_every_order_and_refuses_only_cycles(sketch in sketches(), chosen: u16) {
        let (registry, mut ir, block) = module(&spell(&sketch), "");
        let (ops, pairs) = ordered_pairs(&ir, block);
        let (coverage, mut observer) = (Coverage::default(), Unobserved);
        let mut rewriter = Rewriter::new(&mut ir, &registry, &coverage, &mut observer);
        let dependences = Dependences::of(&rewriter, &mut SideEffects::new(role), block);
        let mut gathering = Gathering::new(&rewriter, &dependences);
        let (mut members, mut dependents) = (Vec::new(), Vec::new());
        for (index, &op) in ops.iter().enumerate() {
            let follows = |earlier: &[Op]| earlier.iter().any(|&first| pairs.contains(&(first, op)));
            let is_chosen = chosen >> index & 1 == 1;
            if is_chosen {
                prop_assert_eq!(gathering.obstacles(op) != Default::default(), follows(&dependents));
            }
            if is_chosen && !follows(&dependents) {
                gathering.add(op);
                members.push(op);
            } else if follows(&members) || follows(&dependents) {
                dependents.push(op);
            }
        }
        gathering.finish().apply(&mut rewriter);
        prop_assert!(keeps(&ir, &pairs));
        prop_assert!(members.windows(2).all(|pair| ir.next_op(pair[0]) == Some(pair[1])));
    }
}
