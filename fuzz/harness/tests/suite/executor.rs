//! Dataflow graphs and their passes.
