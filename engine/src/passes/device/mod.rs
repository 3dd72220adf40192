//! Passes that form and change device clusters.

use crate::Registry;

pub(super) fn register(_registry: &mut Registry) {}
