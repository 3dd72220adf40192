//! Choosing the host that belongs to the first core of a TPU cluster.

use crate::dialects::{tf, tf_device};
use crate::prelude::*;

/// What a `tf_device.replicate` resolves to the host of each replica.
const REPLICATED_HOST: &str = "TPU_REPLICATED_HOST_0";

/// A core has three coordinates for its chip, and its number on that chip.
const COORDINATES: usize = 4;

/// The name of the device for the outside compilation of `cluster`, or what is missing for that.
pub(super) fn host_device(ir: &Ir, module: Op, cluster: Op) -> Result<String, String> {
    if ir.ancestors(cluster).any(|op| ir.is(op, &tf_device::REPLICATE)) {
        return Ok(REPLICATED_HOST.to_owned());
    }
    let needs = |name| format!("needs a valid '{name}' to choose a host");
    let cores = ir.attr(cluster, "num_cores_per_replica").and_then(|cores| ir.as_i64(cores));
    cores.ok_or_else(|| needs("num_cores_per_replica"))?;
    let topology = ir.attr(cluster, "topology").and_then(|topology| ir.as_bytes(topology));
    let topology = topology.ok_or_else(|| needs("topology"))?;
    let assignment =
        tf::int_list(ir, cluster, "device_assignment").ok_or_else(|| needs("device_assignment"))?;
    let task = match assignment.first_chunk() {
        Some(core) => task_of_core(topology, core),
        None => (topology.is_empty() && assignment.is_empty()).then_some(0),
    };
    let task = task.ok_or("has a 'device_assignment' that its 'topology' does not contain")?;
    let tasks = tpu_tasks(ir, module);
    let task = tasks.get(task).ok_or("finds no TPU for it in the module's 'tf.devices'")?;
    Ok(format!("{task}/device:CPU:0"))
}

/// Each `/job:J/replica:R/task:T` that has a TPU, in the order of tasks.
fn tpu_tasks(ir: &Ir, module: Op) -> Vec<&str> {
    let names: Vec<Attr> = match ir.attr(module, "tf.devices").map(|devices| ir.attr_data(devices))
    {
        Some(AttrData::Array(names)) => names.to_vec(),
        Some(AttrData::Dict(entries)) => entries.iter().map(|entry| entry.0).collect(),
        _ => Vec::new(),
    };
    let task = |name| Some(ir.as_str(name)?.split_once("/device:TPU:")?.0);
    let mut tasks: Vec<_> = names.into_iter().filter_map(task).collect();
    // The names differ only in a number, so the shorter is the lower.
    tasks.sort_unstable_by_key(|&task| (task.len(), task));
    tasks.dedup();
    tasks
}

/// Looks a core up in a serialized `TopologyProto`, which lists the cores of each task in turn.
fn task_of_core(mut topology: &[u8], core: &[i64; COORDINATES]) -> Option<usize> {
    const CORES_PER_TASK: u64 = 3 << 3;
    const PACKED_COORDINATES: u64 = 4 << 3 | 2;
    let (mut cores_per_task, mut coordinates) = (0, Vec::new());
    while !topology.is_empty() {
        // A field is a tag, then a number or the length of its bytes.
        let (tag, number) = (varint(&mut topology)?, varint(&mut topology)? as usize);
        let mut bytes = if tag & 7 == 2 { topology.split_off(..number)? } else { &[] };
        if tag == CORES_PER_TASK {
            cores_per_task = number;
        }
        while tag == PACKED_COORDINATES && !bytes.is_empty() {
            coordinates.push(varint(&mut bytes)? as i64);
        }
    }
    coordinates.chunks(COORDINATES).position(|found| found == core)?.checked_div(cores_per_task)
}

fn varint(bytes: &mut &[u8]) -> Option<u64> {
    let length = bytes.iter().take(10).position(|byte| byte & 0x80 == 0)? + 1;
    let groups = bytes.split_off(..length)?.iter().rev();
    Some(groups.fold(0, |value, byte| value << 7 | u64::from(byte & 0x7F)))
}
