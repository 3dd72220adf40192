//! Regions that run on a device.

use crate::Registry;

pub(super) fn register(_registry: &mut Registry) {}
