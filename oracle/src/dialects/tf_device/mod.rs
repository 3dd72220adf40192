//! Regions that run on a device.

use crate::Semantics;

pub(super) fn register(_semantics: &mut Semantics) {}
