//! Tests of the whole product, in one binary so that it is linked once.

mod bad_input;
mod campaigns;
mod cases;
mod corpus;
mod device;
mod executor;
mod foreign;
mod manual;
mod properties;
mod quant;
mod reduction;
mod reports;
mod scalar;
mod stablehlo;
mod support;
mod tf;
mod tools;
