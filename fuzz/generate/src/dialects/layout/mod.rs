//! Convolutions and transposes.

use crate::Catalog;

pub(super) fn register(_catalog: &mut Catalog) {}
