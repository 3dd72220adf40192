//! The TensorFlow dialect and its passes.
