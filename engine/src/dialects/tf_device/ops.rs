//! The definitions of the `tf_device` ops.

use std::ops::Range;

use super::syntax;
use crate::prelude::*;

/// Results are made from the number of replicas alone, so a huge one would exhaust memory.
pub const MAX_REPLICA_RESULTS: usize = 1 << 20;

const BODY: RegionSpec = RegionSpec::block("body", &RETURN);
const SEGMENTS: &str = "operandSegmentSizes";

const fn wrapper(name: &'static str, about: &'static str) -> OpDef {
    OpDef::new(name, about)
        .results(const { &[many("results", ANY)] })
        .regions(const { &[BODY] })
        .effects(Effects::Recursive)
        .links(joined_links)
        .verify(verify_joined)
}

ops! {
    RETURN = OpDef::new("tf_device.return", "gives the results of a device region")
        .operands(&[many("results", ANY)])
        .terminator()
        .format("attr-dict ( $results `:` type($results) )?");
    CLUSTER = wrapper("tf_device.cluster", "groups ops that are compiled together")
        .attrs(&[optional("policy", AttrKind::String)]);
    LAUNCH = wrapper("tf_device.launch", "runs its body on a device")
        .attrs(&[required("device", AttrKind::String)]);
    PARALLEL_EXECUTE = wrapper("tf_device.parallel_execute", "runs its regions concurrently")
        .regions(&[BODY, BODY.repeated()]);
    /// Its operands are `n` for each replicated input, then one for each packed input.
    REPLICATE = wrapper("tf_device.replicate", "runs its body once for each replica, concurrently")
        .operands(&[many("inputs", ANY)])
        .attrs(&[
            optional("devices", AttrKind::Is("a dictionary", |context, attr| context.as_dict(attr).is_some())),
            required("n", AttrKind::Int(Type::I32)),
        ])
        .links(replicate_links)
        .verify(verify_replicate)
        .generic_form(GenericForm { absorb: absorb_segments, derive: derive_segments })
        .syntax(syntax::parse_replicate, syntax::print_replicate);
}

/// How the operands of a `tf_device.replicate` divide among the arguments of its body.
#[derive(Clone, Copy, Debug)]
pub struct Replication {
    pub replicas: usize,
    /// How many of the arguments, the first ones, have an operand for each replica.
    pub replicated: usize,
}

impl Replication {
    pub fn of(ir: &Ir, op: Op) -> Self {
        let arguments = ir.child_blocks(op).next().map_or(0, |body| ir.arguments(body).len());
        Self::from_counts(ir, ir.attr(op, "n"), ir.operands(op).len(), arguments)
    }

    fn from_counts(ir: &Ir, n: Option<Attr>, operands: usize, arguments: usize) -> Self {
        let replicas = n.and_then(|n| ir.as_i64(n)).unwrap_or(0).max(0) as usize;
        let spare = operands.saturating_sub(arguments);
        Self { replicas, replicated: (spare / (replicas.max(2) - 1)).min(arguments) }
    }

    /// The positions of the operands for an argument.
    pub fn operands(self, argument: usize) -> Range<usize> {
        let start = self.replicated.min(argument) * self.replicas;
        match argument.checked_sub(self.replicated) {
            None => start..start + self.replicas,
            Some(packed) => start + packed..start + packed + 1,
        }
    }

    fn segments(self, operands: usize) -> [i64; 2] {
        let replicated = (self.replicated * self.replicas) as i64;
        [replicated, operands as i64 - replicated]
    }
}

fn absorb_segments(ir: &Ir, state: &mut OpState) -> Verified {
    let given = state.take_attr(SEGMENTS).or(state.take_attr("operand_segment_sizes"));
    let body = state.regions.first().and_then(|&region| ir.entry_block(region));
    let (operands, arguments) = (state.operands.len(), body.map_or(0, |b| ir.arguments(b).len()));
    let n = REPLICATE.attr_index("n").and_then(|index| state.properties[index]);
    let segments = Replication::from_counts(ir, n, operands, arguments).segments(operands);
    ensure!(
        given.is_none_or(|given| ir.as_dense_array(given) == Some(&segments)),
        "has '{SEGMENTS}' that do not fit its operands and block arguments"
    );
    Ok(())
}

fn derive_segments(ir: &Ir, op: Op) -> Vec<(&'static str, Attr)> {
    let segments = Replication::of(ir, op).segments(ir.operands(op).len());
    vec![(SEGMENTS, ir.dense_array_attr(Type::I32, &segments))]
}

/// The operands of the terminators of all regions, in order.
fn returned(ir: &Ir, op: Op) -> impl Iterator<Item = Use> {
    let exits = ir.child_blocks(op).map(|block| ir.terminator(block));
    exits.flat_map(|op| (0..ir.operands(op).len()).map(move |index| Use { op, index }))
}

fn joined_links(ir: &Ir, op: Op) -> Vec<Link> {
    let link = |(source, result)| Link { sources: [source][..].into(), sinks: [result][..].into() };
    returned(ir, op).zip(ir.results(op)).map(link).collect()
}

fn replicate_links(ir: &Ir, op: Op) -> Vec<Link> {
    let replication = Replication::of(ir, op);
    let inputs = ir.arguments(ir.body(op, 0)).iter().enumerate().map(|(slot, &argument)| Link {
        sources: replication.operands(slot).map(|index| Use { op, index }).collect(),
        sinks: [argument][..].into(),
    });
    let outputs = returned(ir, op).map(|source| {
        let results = ir.results(op).skip(source.index * replication.replicas);
        Link { sources: [source][..].into(), sinks: results.take(replication.replicas).collect() }
    });
    inputs.chain(outputs).collect()
}

fn verify_joined(ir: &Ir, op: Op) -> Verified {
    let has_arguments = ir.child_blocks(op).any(|block| !ir.arguments(block).is_empty());
    ensure!(!has_arguments, "takes no block arguments");
    let values: List<_> = returned(ir, op).map(|usage| ir.operand(usage.op, usage.index)).collect();
    ir.expect_types("results", &ir.result_types(op), &ir.types_of(&values))
}

fn verify_replicate(ir: &Ir, op: Op) -> Verified {
    let (replication, body) = (Replication::of(ir, op), ir.body(op, 0));
    let n = replication.replicas;
    ensure!(n >= 2, "needs at least 2 replicas");
    let devices = ir.attr(op, "devices").and_then(|devices| ir.as_dict(devices));
    for &(_, names) in devices.unwrap_or_default() {
        let names = ir.as_array(names).unwrap_or_default();
        let is_complete = names.len() == n && names.iter().all(|&name| ir.as_bytes(name).is_some());
        ensure!(is_complete, "needs {n} device names for each alias in 'devices'");
    }
    ensure!(
        replication.operands(ir.arguments(body).len()).start == ir.operands(op).len(),
        "needs {n} operands for each replicated block argument, and one for each packed one"
    );
    let results = n.saturating_mul(returned(ir, op).count());
    ensure!(ir.results(op).len() == results, "needs {n} results for each returned value");
    for link in replicate_links(ir, op) {
        let sources = link.sources.iter().map(|source| ir.operand(source.op, source.index));
        let types: List<_> = sources.chain(link.sinks).map(|value| ir.type_of(value)).collect();
        ir.expect_types("the values of the replicas", &types, &vec![types[0]; types.len()])?;
    }
    Ok(())
}
