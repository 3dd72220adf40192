//! A dialect of two ops on `i32`, and a pass that lowers them to `arith` with a bug in it.

use passfuzz::Toolkit;
use passfuzz::engine::dialects::arith;
use passfuzz::engine::prelude::*;
use passfuzz::generate::dialects::scalar::SCALAR;
use passfuzz::generate::{Profile, productions};

const fn binary(name: &'static str, about: &'static str) -> OpDef {
    const I32: Rule = Rule::Exactly(Type::I32);
    OpDef::new(name, about)
        .operands(const { &[one("lhs", I32), one("rhs", I32)] })
        .results(const { &[one("result", I32)] })
        .pure()
        .format("$lhs `,` $rhs attr-dict")
}

ops! {
    MEAN = binary("toy.mean", "the signed mean, rounded down");
    DISTANCE = binary("toy.distance", "the unsigned distance between two signed numbers");
}

static DIALECT: Dialect = Dialect::new("toy", &[OPS]);

static LOWER: Pass =
    Pass { groups: &["toy"], ..Pass::new("toy-lower", "lowers toy to arith", lower) };

fn lower(rewriter: &mut Rewriter, root: Op, _: &PassOptions) -> PassResult {
    for op in
        rewriter.descendants(root).filter(|&op| OPS.contains(&rewriter.def(op))).collect::<Vec<_>>()
    {
        let (lhs, rhs, is_mean) =
            (rewriter.operand(op, 0), rewriter.operand(op, 1), rewriter.is(op, &MEAN));
        let one = rewriter.create_value(
            Position::Before(op),
            arith::constant(rewriter, rewriter.signed_attr(Type::I32, 1)),
        );
        let mut emit = |def, a, b| {
            rewriter.create_value(
                Position::Before(op),
                OpState::new(def).operands(&[a, b]).result(Type::I32),
            )
        };
        let (result, step) = if is_mean {
            // The bug: this sum can overflow.
            let sum = emit(&arith::ADDI, lhs, rhs);
            (emit(&arith::SHRSI, sum, one), step!("toy.lower-mean", "a mean is half the sum"))
        } else {
            let (high, low) = (emit(&arith::MAXSI, lhs, rhs), emit(&arith::MINSI, lhs, rhs));
            (
                emit(&arith::SUBI, high, low),
                step!("toy.lower-distance", "a distance is the greater less the lesser"),
            )
        };
        rewriter.replace_op(op, &[result]);
        rewriter.commit(step)?;
    }
    Ok(())
}

/// Scalar programs with our ops mixed in.
static PROFILE: Profile = Profile {
    name: "toy",
    about: "scalar programs with toy ops",
    focus: productions! { 1, [MEAN, DISTANCE] => |g, def| g.emit_declared(def); },
    ..SCALAR
};

/// The built-in toolkit with the toy dialect and its pass.
pub fn toolkit() -> Toolkit {
    let mut toolkit = Toolkit::builtin();
    toolkit.registry.add_dialect(&DIALECT);
    toolkit.registry.add_pass(&LOWER);
    toolkit.semantics.op(&MEAN, |m, op| {
        m.on_ints(op, |[a, b]| Int::fit_signed(32, (a.signed() + b.signed()) >> 1))
    });
    toolkit.semantics.op(&DISTANCE, |m, op| {
        m.on_ints(op, |[a, b]| Int::fit_unsigned(32, a.signed().abs_diff(b.signed())))
    });
    toolkit.catalog.add_family(&[LOWER.name], &PROFILE);
    toolkit
}
