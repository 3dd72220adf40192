//! The scalar dialects and their passes.
