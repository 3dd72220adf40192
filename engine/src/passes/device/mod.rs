//! Passes that form and change device clusters.

mod cluster_formation;
mod cluster_sample;
mod communication;
mod head_tail;
mod host_device;
mod merge_control_flow;
pub mod outline;
pub mod policy;
mod program_key;

pub use program_key::PROGRAM_KEY_CONTRACT;

use crate::Registry;

pub(super) fn register(registry: &mut Registry) {
    registry.add_pass(&merge_control_flow::PASS);
    registry.add_pass(&cluster_formation::PASS);
    registry.add_pass(&head_tail::PASS);
    registry.add_pass(&program_key::PASS);
    registry.add_pass(&cluster_sample::PASS);
    registry.add_pass(&communication::PASS);
}
