//! Device clusters and their passes.
