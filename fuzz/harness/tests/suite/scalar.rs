//! The greedy driver, topological sorting, and the scalar passes on cases that MLIR gets wrong.

use passfuzz_engine::dialects::{arith, builtin};
use passfuzz_engine::pipeline::Pipeline;
use passfuzz_engine::prelude::*;
use passfuzz_engine::rewrite::{Coverage, Greedy, Observer, Site, Unobserved, sort_range};
use passfuzz_engine::{Diagnostic, text};
use passfuzz_generate::Choices;

use crate::support::{data, passfuzz};

#[derive(Default)]
struct Warnings(Vec<String>);

impl Observer for Warnings {
    fn warn(&mut self, warning: &Diagnostic) {
        self.0.push(warning.to_string());
    }
}

/// The module that `run` makes of `source`, and its warnings.
fn rewrite(source: &str, run: impl FnOnce(&mut Rewriter) -> PassResult) -> (Ir, Vec<String>) {
    let (registry, mut warnings) = (Registry::builtin(), Warnings::default());
    let mut ir = text::parse(&registry, source).unwrap();
    run(&mut Rewriter::new(&mut ir, &registry, &Coverage::default(), &mut warnings)).unwrap();
    passfuzz_engine::verify(&ir).unwrap();
    (ir, warnings.0)
}

fn swap(rewriter: &mut Rewriter, op: Op) {
    rewriter.set_operands(op, &[rewriter.operand(op, 1), rewriter.operand(op, 0)]);
}

fn drive(apply: fn(&mut Rewriter, Op) -> Option<()>) -> Vec<String> {
    static ROOTS: &[&OpDef] = &[&arith::ADDI];
    let step = Site::all(passfuzz_engine::rewrite::SiteKind::Step)[0];
    let source =
        "func.func @f(%a: i8, %b: i8) -> i8 { %c = arith.addi %a, %b : i8 return %c : i8 }";
    let patterns = [Pattern { step, roots: ROOTS, apply }];
    rewrite(source, |rewriter| Greedy::new(&[&patterns]).run(rewriter, rewriter.root())).1
}

#[test]
fn the_driver_warns_of_a_pattern_that_always_applies() {
    let warnings = drive(|rewriter, op| {
        swap(rewriter, op);
        Some(())
    });
    assert!(matches!(&warnings[..], [only] if only.contains("did not converge")), "{warnings:?}");
}

#[test]
#[should_panic(expected = "declined after an edit")]
fn the_driver_rejects_a_pattern_that_edits_and_declines() {
    drive(|rewriter, op| {
        swap(rewriter, op);
        None
    });
}

#[test]
fn long_rows_of_branches_that_decide_each_other_fold_away() {
    let link = |i: usize| {
        let next = i + 1;
        format!(
            "^b{i}(%x{i}: i32):
              %c{i} = arith.cmpi sge, %x{i}, %one : i32
              %y{i} = scf.if %c{i} -> i32 {{
                %sum = arith.addi %x{i}, %one : i32
                scf.yield %sum : i32
              }} else {{
                scf.yield %unknown : i32
              }}
              cf.cond_br %c{i}, ^b{next}(%y{i} : i32), ^other{i}
            ^other{i}:
              %z{i} = arith.muli %unknown, %y{i} : i32
              cf.br ^b{next}(%z{i} : i32)\n"
        )
    };
    let source = format!(
        "func.func @f(%unknown: i32) -> i32 {{
          %one = arith.constant 1 : i32
          cf.br ^b0(%one : i32)
          {}^b2000(%last: i32):
          return %last : i32
        }}",
        (0..2000).map(link).collect::<String>()
    );
    let (ir, warnings) = rewrite(&source, |rewriter| {
        Pipeline::parse(rewriter.registry(), "canonicalize").unwrap().run(rewriter)
    });
    assert_eq!((ir.all_ops().count(), warnings), (3, Vec::new()));
    assert!(ir.to_string().contains("arith.constant 2001 : i32"));
}

/// Scans the unplaced nodes until all are placed; `None` if a scan places nothing.
fn order_by_scanning(producers: &[Vec<usize>]) -> Option<Vec<usize>> {
    let mut order = Vec::new();
    while order.len() < producers.len() {
        let placed = order.len();
        for (node, needed) in producers.iter().enumerate() {
            if !order.contains(&node) && needed.iter().all(|p| *p == node || order.contains(p)) {
                order.push(node);
            }
        }
        (order.len() > placed).then_some(())?;
    }
    Some(order)
}

#[test]
fn sorting_a_range_gives_the_order_of_repeated_scans() {
    let (registry, coverage) = (Registry::builtin(), Coverage::default());
    for seed in 0..2000 {
        let mut choices = Choices::new(seed);
        let count = 1 + choices.below(9);
        let some_nodes = |_| (0..choices.below(3)).map(|_| choices.below(count)).collect();
        let producers: Vec<Vec<usize>> = (0..count).map(some_nodes).collect();
        let mut ir = Ir::new();
        let end = Position::End(ir.body(ir.root(), 0));
        let node = OpState::new(&builtin::UNREALIZED_CAST).result(Type::I1);
        let ops: Vec<Op> = (0..count).map(|_| ir.create(end, node.clone())).collect();
        for (&op, needed) in ops.iter().zip(&producers) {
            let operands: Vec<_> = needed.iter().map(|&node| ir.result(ops[node], 0)).collect();
            ir.set_operands(op, &operands);
        }
        let mut observer = Unobserved;
        let mut rewriter = Rewriter::new(&mut ir, &registry, &coverage, &mut observer);
        let is_sorted = sort_range(&mut rewriter, ops[0], ops[count - 1]).is_some();
        let expected = order_by_scanning(&producers);
        assert_eq!(is_sorted, expected.is_some(), "{producers:?}");
        let expected = expected.unwrap_or((0..count).collect()).into_iter().map(|node| ops[node]);
        assert!(ir.top_level_ops().eq(expected), "{producers:?}");
    }
}

#[test]
fn our_passes_are_right_where_mlir_is_wrong() {
    let pipelines = [
        "canonicalize,cse,sccp",
        "loop-invariant-code-motion,arith-expand,convert-scf-to-cf,inline,canonicalize",
    ];
    let cases: Vec<_> = std::fs::read_dir(data("cases/wrong")).unwrap().collect();
    assert!(!cases.is_empty());
    for case in cases {
        for pipeline in pipelines {
            let line = format!("check before.mlir --pipeline {pipeline}");
            passfuzz(case.as_ref().unwrap().path(), &line).exits(0);
        }
    }
}
