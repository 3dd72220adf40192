//! The definitions of the TPU and host transfer ops, and the attributes that tag ops for them.

use crate::dialects::tf::{self, BOOL_ATTR, I64_ATTR, SHAPE_KIND, TENSOR};
use crate::prelude::*;

/// The name of the cluster that an op belongs to.
pub const REPLICATION_INFO: &str = "_replication_info";
pub const COMPILE_DEVICE_TYPE: &str = "_xla_compile_device_type";
/// Marks an op of a cluster that runs on the host.
pub const OUTSIDE_COMPILATION: &str = "_xla_outside_compilation";
/// Either marks an op whose first operand stands for the program key.
pub const MINI_BATCH_SPLITS: &str = "mini_batch_splits";
pub const MINI_BATCH_IN_CSR: &str = "mini_batch_in_csr";
/// The dictionary on a send or receive that holds its [`RENDEZVOUS`] name.
pub const FRONTEND_ATTRIBUTES: &str = "mhlo.frontend_attributes";
pub const RENDEZVOUS: &str = "_xla_host_transfer_rendezvous";

const TRANSFER: Effects = Effects::Listed(&[Effect::Transfer]);
const PARTITION: &[AttrSpec] =
    &[optional("_XlaSharding", AttrKind::String), optional("partition_dim", I64_ATTR)];

/// An op that joins one value of each replica or core. It is not pure: where it stands matters.
const fn joining(name: &'static str, about: &'static str) -> OpDef {
    OpDef::new(name, about)
        .operands(const { &[many("inputs", TENSOR)] })
        .results(const { &[one("output", TENSOR)] })
        .effects(Effects::None)
        .verify(verify_boundary)
}

const fn spreading(name: &'static str, about: &'static str) -> OpDef {
    joining(name, about)
        .operands(const { &[one("input", TENSOR)] })
        .results(const { &[many("outputs", TENSOR)] })
}

const fn variadic(name: &'static str, about: &'static str) -> OpDef {
    OpDef::new(name, about)
        .operands(const { &[many("inputs", TENSOR)] })
        .results(const { &[many("outputs", TENSOR)] })
}

ops! {
    /// It touches nothing, but erasing it would change what its cluster means.
    REPLICATE_METADATA = OpDef::new("tf.TPUReplicateMetadata", "describes a cluster of tagged ops")
        .attrs(&[
            optional("allow_soft_placement", BOOL_ATTR),
            optional("computation_shape", AttrKind::Any),
            optional("device_assignment", AttrKind::Any),
            optional("host_compute_core", AttrKind::Any),
            optional("num_cores_per_replica", I64_ATTR),
            required("num_replicas", I64_ATTR),
            optional("padding_map", AttrKind::Any),
            optional("step_marker_location", AttrKind::String),
            optional("topology", AttrKind::String),
            optional("tpu_compile_options_proto", AttrKind::String),
            optional("use_shardy_partitioner", BOOL_ATTR),
            optional("use_spmd_for_xla_partitioning", BOOL_ATTR),
            optional("use_tpu", BOOL_ATTR),
        ])
        .verify(|ir, op| {
            ensure!(replica_count(ir, op) > 0, "needs at least one replica");
            Ok(())
        });
    REPLICATED_INPUT = joining("tf.TPUReplicatedInput", "gives each replica its own operand")
        .attrs(&[optional("index", I64_ATTR), optional("is_mirrored_variable", BOOL_ATTR), optional("is_packed", BOOL_ATTR)]);
    REPLICATED_OUTPUT = spreading("tf.TPUReplicatedOutput", "gives the value of each replica");
    PARTITIONED_INPUT = joining("tf.TPUPartitionedInput", "joins the parts that the cores hold")
        .attrs(PARTITION);
    PARTITIONED_OUTPUT = spreading("tf.TPUPartitionedOutput", "gives the part of each core")
        .attrs(PARTITION);
    /// Its last operand picks the device.
    PARTITIONED_CALL = variadic("tf.TPUPartitionedCall", "calls a function on one TPU")
        .operands(&[many("args", TENSOR), one("device_ordinal", TENSOR)])
        .attrs(&[optional("autotuner_thresh", I64_ATTR), required("f", AttrKind::Symbol)])
        .verify_symbols(verify_partitioned_call);
    COMPILATION_RESULT = OpDef::new("tf.TPUCompilationResult", "the status of compiling a cluster")
        .results(&[one("output", TENSOR)])
        .effects(Effects::None);
    COMPILE_MLIR = variadic("tf._TPUCompileMlir", "compiles a program, and gives its key")
        .results(&[one("status", TENSOR), many("keys", TENSOR)])
        .attrs(&[required("metadata", AttrKind::String), optional("mlir_module", AttrKind::String)])
        .effects(Effects::None);
    APPLY_MOMENTUM = OpDef::new("tf.ResourceApplyMomentum", "updates a variable and its momentum")
        .operands(&[
            one("var", TENSOR),
            one("accum", TENSOR),
            one("lr", TENSOR),
            one("grad", TENSOR),
            one("momentum", TENSOR),
        ])
        .attrs(&[optional("use_locking", BOOL_ATTR), optional("use_nesterov", BOOL_ATTR)])
        .effects(Effects::Listed(&[Effect::Write(0), Effect::Write(1)]));
    SEND_TO_HOST = OpDef::new("tf.XlaSendToHost", "sends a tensor to the host")
        .operands(&[one("input", TENSOR)])
        .attrs(&[required("key", AttrKind::String)])
        .effects(TRANSFER);
    RECV_FROM_HOST = OpDef::new("tf.XlaRecvFromHost", "receives a tensor from the host")
        .results(&[one("output", TENSOR)])
        .attrs(&[required("key", AttrKind::String), required("shape", SHAPE_KIND)])
        .effects(TRANSFER);
    HOST_COMPUTE = variadic("tf._XlaHostComputeMlir", "sends its operands, then receives its results")
        .attrs(&[
            optional("host_mlir_module", AttrKind::String),
            optional("manual_sharding", BOOL_ATTR),
            required("recv_key", AttrKind::String),
            required("send_key", AttrKind::String),
        ])
        .effects(TRANSFER);
}

/// The `num_replicas` of a `tf.TPUReplicateMetadata`.
pub fn replica_count(ir: &Ir, metadata: Op) -> usize {
    let count = ir.attr(metadata, "num_replicas").and_then(|count| ir.as_i64(count));
    count.unwrap_or(0).max(0) as usize
}

/// Whether all replicas see the one operand of a `tf.TPUReplicatedInput`.
pub fn is_packed(ir: &Ir, input: Op) -> bool {
    tf::flag(ir, input, "is_packed")
}

/// The name of the cluster that `op` is tagged as a member of. Ops that describe a cluster or mark
/// its boundary are never members.
pub fn cluster_name(ir: &Ir, op: Op) -> Option<Attr> {
    let name = ir.attr(op, REPLICATION_INFO)?;
    let is_exempt = ir.has_trait(op, Traits::TERMINATOR)
        || [&REPLICATE_METADATA, &REPLICATED_INPUT, &REPLICATED_OUTPUT].contains(&ir.def(op));
    (!is_exempt).then_some(name)
}

/// Whether the first operand of `op` stands for the program key. The embedding ops that are tagged
/// so have no definitions here.
pub fn takes_program_key(ir: &Ir, op: Op) -> bool {
    (ir.has_trait(op, Traits::UNKNOWN) || ir.is(op, &tf::UNKNOWN_EFFECT))
        && !ir.operands(op).is_empty()
        && ir.regions(op).is_empty()
        && [MINI_BATCH_SPLITS, MINI_BATCH_IN_CSR].iter().any(|tag| ir.attr(op, tag).is_some())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    ToHost,
    FromHost,
}

impl Direction {
    /// The name under which value `index` of a transfer with this key meets the host.
    pub fn rendezvous(self, key: &[u8], index: usize) -> Vec<u8> {
        let way = if self == Self::ToHost { "dtoh" } else { "htod" };
        [key, format!("_{way}_{index}").as_bytes()].concat()
    }
}

/// The keys under which a `tf` host transfer sends its operands and receives its results.
pub fn transfer_keys(ir: &Ir, op: Op) -> Option<[&[u8]; 2]> {
    let key = |name| ir.as_bytes(ir.attr(op, name)?);
    match ir.def(op) {
        def if def == &HOST_COMPUTE => Some([key("send_key")?, key("recv_key")?]),
        def if def == &SEND_TO_HOST || def == &RECV_FROM_HOST => Some([key("key")?; 2]),
        _ => None,
    }
}

fn verify_boundary(ir: &Ir, op: Op) -> Verified {
    let (operands, results) = (ir.operand_types(op), ir.result_types(op));
    ensure!(!operands.is_empty() && !results.is_empty(), "needs an operand and a result");
    // Parts have other shapes than the whole.
    let is_partitioned = ir.is(op, &PARTITIONED_INPUT) || ir.is(op, &PARTITIONED_OUTPUT);
    let fits = if is_partitioned { tf::are_compatible_elements } else { tf::are_cast_compatible };
    let all_fit = operands.iter().all(|&from| results.iter().all(|&to| fits(ir, from, to)));
    ensure!(all_fit, "needs compatible types for its operands and results");
    Ok(())
}

fn verify_partitioned_call(ir: &Ir, op: Op, symbols: &SymbolTable) -> Verified {
    let signature = symbols.resolve(ir, op, "f").and_then(|callee| ir.signature(callee));
    let (inputs, results) = signature.ok_or("needs a function in 'f'")?;
    let passed = ir.operand_types(op);
    tf::expect_compatible(ir, "the callee's arguments", &passed[..passed.len() - 1], inputs)?;
    tf::expect_compatible(ir, "the callee's results", &ir.result_types(op), results)
}
