//! Holds the oracle's dominance and order checks, and the engine's, against their definitions.

use std::fmt::Write;

use passfuzz_engine::{Registry, Violation, text, verify};
use passfuzz_oracle::check_dominance;
use proptest::prelude::*;

/// The blocks that can be reached from the first without passing `avoided`.
fn reachable(edges: &[Vec<usize>], avoided: Option<usize>) -> Vec<bool> {
    let (mut seen, mut pending) = (vec![false; edges.len()], vec![0]);
    while let Some(block) = pending.pop() {
        if Some(block) != avoided && !std::mem::replace(&mut seen[block], true) {
            pending.extend(&edges[block]);
        }
    }
    seen
}

/// Each block defines one value. Block `user` uses that of block `definer`, above or below its own.
fn function(
    edges: &[Vec<usize>],
    definer: usize,
    user: usize,
    is_above: bool,
    is_nested: bool,
) -> String {
    let mut usage = format!("\"test.use\"(%v{definer}) : (i1) -> ()\n");
    if is_nested {
        usage = format!("scf.execute_region {{ {usage} scf.yield }}\n");
    }
    let mut text = "func.func @f() {\n".to_owned();
    for (block, targets) in edges.iter().enumerate() {
        let mut ops = [
            format!("%v{block} = arith.constant true\n"),
            if block == user { usage.clone() } else { String::new() },
        ];
        ops.rotate_left(is_above.into());
        let targets: Vec<_> = targets.iter().map(|target| format!("^b{target}")).collect();
        writeln!(
            text,
            "^b{block}:\n{}\"test.branch\"()[{}] : () -> ()",
            ops.concat(),
            targets.join(", ")
        )
        .unwrap();
    }
    text + "}"
}

fn verdicts(source: &str) -> [Option<Violation>; 2] {
    let ir = text::parse(&Registry::builtin(), source).unwrap();
    [check_dominance(&ir), verify(&ir)].map(|result| result.err().map(|error| error.violation))
}

/// Any edges at all, so many of these graphs are irreducible.
fn graphs() -> impl Strategy<Value = (Vec<Vec<usize>>, usize, usize)> {
    (2..12usize).prop_flat_map(|count| {
        (prop::collection::vec(prop::collection::vec(1..count, 0..4), count), 0..count, 0..count)
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_use_is_dominated_if_every_path_to_it_passes_the_definition((edges, definer, user) in graphs(), is_above: bool, is_nested: bool) {
        let is_reachable = reachable(&edges, None)[user];
        let is_valid = match definer == user {
            true => !is_above || !is_reachable && !is_nested,
            false => !reachable(&edges, Some(definer))[user],
        };
        let expected = (!is_valid).then_some(Violation::Dominance);
        prop_assert_eq!(verdicts(&function(&edges, definer, user, is_above, is_nested)), [expected; 2]);
    }

    #[test]
    fn a_graph_is_sorted_if_no_node_waits_for_itself_or_a_later_one(waits in prop::collection::vec(prop::option::of(0..6usize), 6)) {
        let islands = waits.iter().enumerate().map(|(node, waits)| {
            let control = waits.map(|other| format!("(%c{other})")).unwrap_or_default();
            format!("%c{node} = tf_executor.island{control} {{ tf_executor.yield }}\n")
        });
        let source = format!("func.func @f() {{ tf_executor.graph {{\n{} tf_executor.fetch }}\n return }}", islands.collect::<String>());
        let is_sorted = waits.iter().enumerate().all(|(node, waits)| waits.is_none_or(|other| other < node));
        prop_assert_eq!(verdicts(&source), [(!is_sorted).then_some(Violation::Order); 2]);
    }
}
