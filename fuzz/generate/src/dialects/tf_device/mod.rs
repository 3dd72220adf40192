//! Programs for devices: TensorFlow or StableHLO code around clusters, replicas and host transfers.

mod conditionals;
mod embedding;
mod mixing;
mod regions;
mod replication;
mod transfers;

use passfuzz_engine::dialects::tf::*;
use passfuzz_engine::dialects::tf_device::*;
use passfuzz_engine::dialects::{func, stablehlo, tpu};

use super::stablehlo::STABLEHLO;
use super::tf::TF;
use crate::prelude::*;

pub static DEVICE: Profile = Profile {
    name: "device",
    about: "TensorFlow with clusters, launches, replicas, embedding ops and host transfers",
    focus: productions! {
        6, [CLUSTER] => regions::marked_cluster;
        3, [LAUNCH] => regions::launch;
        2, [PARALLEL_EXECUTE] => regions::parallel_execute;
        3, [REPLICATE] => regions::replicate;
        4, [IF_REGION] => conditionals::conditional;
        1, [tpu::REPLICATE_METADATA, tpu::REPLICATED_INPUT, tpu::REPLICATED_OUTPUT] => replication::tagged_cluster;
        1, [tpu::PARTITIONED_INPUT, tpu::PARTITIONED_OUTPUT] => replication::one_part;
        1, [tpu::PARTITIONED_CALL] => replication::partitioned_call;
        1, [tpu::COMPILATION_RESULT] => embedding::compilation_result;
        1, [tpu::COMPILE_MLIR] => embedding::compilation;
        2, [tpu::APPLY_MOMENTUM] => mixing::apply_momentum;
        1, [tpu::SEND_TO_HOST, tpu::RECV_FROM_HOST, tpu::HOST_COMPUTE] => transfers::transfer;
    },
    build: |g| regions::main_with_devices(g, |g| g.statements(usize::MAX)),
    ..TF
};

static CONDITIONALS: Profile = Profile {
    name: "device-conditionals",
    about: "a cluster of conditionals on a few values, with data and effects between them",
    focus: productions! {
        4, [IF_REGION] => conditionals::conditional;
        2, [READ_VARIABLE, ASSIGN_VARIABLE] => |g, _| mixing::busy_access(g);
    },
    build: conditionals::build,
    ..TF
};

static REPLICAS: Profile = Profile {
    name: "device-replicas",
    about: "ops that are tagged for TPU clusters, among host ops",
    focus: productions! {
        2, [tpu::REPLICATE_METADATA] => replication::tagged_cluster;
        3, [READ_VARIABLE, ASSIGN_VARIABLE] => |g, _| mixing::busy_access(g);
    },
    ..DEVICE
};

static OUTSIDE_COMPILATION: Profile = Profile {
    name: "device-outside-compilation",
    about: "clusters in which some ops are marked to run on the host",
    focus: productions! {
        16, [CLUSTER] => regions::marked_cluster;
        2, [REPLICATE] => regions::replicate;
        1, [tpu::REPLICATE_METADATA] => replication::tagged_cluster;
        8, [READ_VARIABLE, ASSIGN_VARIABLE] => |g, _| mixing::busy_access(g);
        2, [tpu::APPLY_MOMENTUM] => mixing::apply_momentum;
    },
    ..DEVICE
};

static EMBEDDINGS: Profile = Profile {
    name: "device-embeddings",
    about: "embedding ops above and below a compile op, in launches and outside them",
    focus: productions! {
        1, [LAUNCH] => regions::launch;
        2, [READ_VARIABLE, ASSIGN_VARIABLE] => |g, _| mixing::busy_access(g);
    },
    build: embedding::build,
    ..TF
};

static ARITHMETIC: Profile = Profile {
    name: "device-arithmetic",
    about: "runs of pure arithmetic on a few devices, among other ops",
    focus: productions! {
        6, [NEG, ADD_V2, SUB, MUL] => mixing::on_some_device;
        2, [SHAPE, RESHAPE, TRANSPOSE, SUM] => mixing::on_some_device;
        6, [IF_REGION] => conditionals::conditional;
        3, [READ_VARIABLE, ASSIGN_VARIABLE] => |g, _| mixing::busy_access(g);
        3, [tpu::REPLICATE_METADATA] => replication::tagged_cluster;
    },
    ..TF
};

static TRANSFERS: Profile = Profile {
    name: "device-transfers",
    about: "StableHLO with host transfers in branches, loops and callees",
    focus: productions! {
        8, [tpu::SEND_TO_HOST, tpu::RECV_FROM_HOST, tpu::HOST_COMPUTE] => transfers::transfer;
        5, [stablehlo::IF, func::CALL] => mixing::ordinary;
        4, [stablehlo::WHILE] => transfers::counted_loop;
    },
    build: transfers::build,
    ..STABLEHLO
};

static TOKENS: Profile = Profile {
    name: "stablehlo-tokens",
    about: "StableHLO with a chain of sends and receives",
    build: transfers::build_with_tokens,
    ..STABLEHLO
};

pub(super) fn register(catalog: &mut Catalog) {
    catalog.add_profile(&DEVICE);
    catalog.add_family(&["tf-merge-control-flow"], &CONDITIONALS);
    catalog.add_family(&["tf-tpu-cluster-formation"], &REPLICAS);
    catalog.add_family(&["tf-extract-head-tail-outside-compilation"], &OUTSIDE_COMPILATION);
    catalog.add_family(&["tf-embedding-program-key"], &EMBEDDINGS);
    catalog.add_family(&["cluster-ops-by-policy"], &ARITHMETIC);
    catalog.add_family(&["xla-legalize-tf-communication"], &TRANSFERS);
    catalog.add_profile(&TOKENS);
}
