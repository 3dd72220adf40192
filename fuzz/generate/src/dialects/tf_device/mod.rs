//! Device clusters, replication and host transfers.

use crate::Catalog;

pub(super) fn register(_catalog: &mut Catalog) {}
