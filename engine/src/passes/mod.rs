//! The built-in passes, by the kind of program that they work on.

use crate::Registry;

pub(crate) fn register(_registry: &mut Registry) {}
