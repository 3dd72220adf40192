//! Quantization and layout.
