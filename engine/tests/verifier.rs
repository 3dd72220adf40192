//! Faults that only a pass can make, as no text has them.

use passfuzz_engine::dialects::tf;
use passfuzz_engine::prelude::*;

#[test]
fn a_constant_must_fill_its_type() {
    for (values, is_valid) in [(&[][..], false), (&[7], true), (&[1, 2], false), (&[1, 2, 3], true)]
    {
        let mut ir = Ir::new();
        let constant = tf::int_constant(&ir, &[3], Type::I32, values);
        ir.create(Position::End(ir.body(ir.root(), 0)), constant);
        assert_eq!(passfuzz_engine::verify(&ir).is_ok(), is_valid, "{values:?}");
    }
}
