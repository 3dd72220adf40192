//! Tests of the whole product, in one binary so that it is linked once.

mod cases;
mod device;
mod executor;
mod quant;
mod scalar;
mod stablehlo;
mod support;
mod tf;
