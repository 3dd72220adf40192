//! Tests of the whole product, in one binary so that it is linked once.

mod bad_input;
mod campaigns;
mod cases;
mod check;
mod command_line;
mod corpus;
mod device;
mod executor;
mod foreign;
mod limits;
mod manual;
mod pieces;
mod properties;
mod quant;
mod reduction;
mod reports;
mod scalar;
mod seeds;
mod stablehlo;
mod support;
mod tf;
mod tools;
