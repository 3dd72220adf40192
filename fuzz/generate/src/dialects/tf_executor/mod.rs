//! Dataflow graphs: islands with control edges, conditionals and loops of nodes, variables, calls.
//!
//! These are right by construction, as a node cannot run before its graph is whole. Ops work on
//! integers and never fail, loops count, every conflict is ordered, every effect is fetched, and a
//! Merge has one live operand.

mod builder;
mod clusters;
mod flow;
mod functions;
mod islands;
mod raise;

use passfuzz_engine::dialects::tf;
use passfuzz_engine::rewrite::TopologicalOrder;

use self::builder::Builder;
use crate::prelude::*;

/// What the graphs of a profile are made of. A number is a weight among statements, where an
/// ordinary island has 40.
#[derive(Clone, Copy)]
struct Style {
    /// Whether each function is one graph, and each island wraps one op that has no regions.
    is_exportable: bool,
    /// Islands with several ops.
    blocks: usize,
    /// Islands with no ops, and triggers.
    trivia: usize,
    calls: usize,
    /// `tf.While` ops.
    function_loops: usize,
    /// The ops around a TPU cluster.
    boundary: usize,
}

const MIXED: Style =
    Style { is_exportable: false, blocks: 8, trivia: 4, calls: 3, function_loops: 2, boundary: 0 };
const EXPORTABLE: Style = Style { is_exportable: true, blocks: 0, trivia: 1, ..MIXED };

pub static EXECUTOR: Profile = Profile {
    name: "executor",
    about: "graphs of islands with control edges, Switch and Merge, loops, variables and calls",
    productions: &[],
    focus: &[],
    random_type,
    leaf: |_, _| None,
    build: |g| {
        let style = g.choices.pick(&[MIXED, MIXED, EXPORTABLE]);
        main(g, style, true);
    },
};

static ISLANDS: Profile = Profile {
    name: "executor-islands",
    about: "graphs whose islands have several ops",
    build: |g| _ = main(g, Style { blocks: 60, ..MIXED }, true),
    ..EXECUTOR
};

static TRIVIA: Profile = Profile {
    name: "executor-trivia",
    about: "small graphs with empty islands and triggers",
    build: |g| {
        if g.choices.chance(30) {
            g.remaining = g.choices.between(0, 6) as isize;
        }
        main(g, Style { trivia: 40, calls: 8, ..MIXED }, true);
    },
    ..EXECUTOR
};

static LOOPS: Profile = Profile {
    name: "executor-while",
    about: "graphs of single ops with tf.While loops over variables",
    build: |g| _ = main(g, Style { function_loops: 50, ..EXPORTABLE }, true),
    ..EXECUTOR
};

static CLUSTERS: Profile = Profile {
    name: "executor-tpu",
    about: "graphs in which some islands are tagged as TPU clusters",
    build: |g| {
        main(g, Style { boundary: 20, blocks: 3, ..EXPORTABLE }, true);
        clusters::tag(g);
    },
    ..EXECUTOR
};

static TFG: Profile = Profile {
    name: "tfg",
    about: "tfg graphs and functions, with their nodes in any order",
    build: |g| {
        let has_arguments = g.choices.chance(50);
        let main = main(g, EXPORTABLE, has_arguments);
        raise::to_tfg(g, (!has_arguments).then_some(main));
    },
    ..EXECUTOR
};

pub(super) fn register(catalog: &mut Catalog) {
    let general = ["tf-executor-island-coarsening", "tf-executor-graph-pruning"];
    catalog.add_family(&general, &EXECUTOR);
    catalog
        .add_family(&["tf-executor-island-coarsening", "tf-executor-break-up-islands"], &ISLANDS);
    catalog.add_family(&["canonicalize"], &TRIVIA);
    catalog.add_family(&["tf-executor-convert-control-to-data-outputs"], &LOOPS);
    catalog.add_family(&["tf-executor-tpu-v1-island-coarsening"], &CLUSTERS);
    catalog.add_family(&["tfe-legalize-tfg", "topological-sort"], &TFG);
}

fn random_type(g: &mut Generator) -> Type {
    let (shape, element): (&[i64], _) = g.choices.pick(&[
        (&[][..], Type::I32),
        (&[], Type::I32),
        (&[2], Type::I32),
        (&[], Type::I64),
    ]);
    g.ir.tensor_type(shape, element)
}

fn main(g: &mut Generator, style: Style, has_arguments: bool) -> Op {
    let mut types = List::new();
    if has_arguments {
        types.extend([Type::I32, Type::I1].map(|element| g.ir.tensor_type(&[], element)));
        types.extend(g.main_types().into_iter().take(3));
        for _ in 0..g.choices.below(4) {
            let content = g.any_type();
            types.push(tf::handle_type(&g.ir, content));
        }
    }
    g.main(&types, |g| {
        let mut builder = Builder::new(g, style);
        builder.is_entry = true;
        builder.statements(usize::MAX);
        let results = builder.leftovers();
        builder.finish(&results).0
    })
}

/// Puts the nodes of a graph in another topological order, so that branches and loops interleave.
fn interleave(g: &mut Generator, block: Block) {
    let mut nodes: Vec<_> = g.ir.ops(block).collect();
    g.choices.shuffle(&mut nodes);
    for node in TopologicalOrder::of(&g.ir, &nodes, |_, _| false).ops {
        g.ir.move_op(node, Position::End(block));
    }
}
