//! StableHLO and its passes.
