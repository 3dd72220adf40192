//! Ops that compute each element from the matching ones of their operands.

use std::rc::Rc;

use passfuzz_engine::define::OpDef;
use passfuzz_engine::dialects::stablehlo::*;
use passfuzz_engine::tensor::{Binary, Tensor, Unary};

use super::{compute, expect_same_shape, operands};
use crate::prelude::*;

macro_rules! kernels {
    (unary { $($unary:ident => $function:ident,)* } binary { $($binary:ident => $operator:ident,)* }) => {
        fn register_kernels(semantics: &mut Semantics) {
            $(semantics.op(&$unary, |machine, op| {
                compute(machine, op, |x| x.tensors[0].unary(Unary::$function, x.tracking))
            });)*
            $(semantics.op(&$binary, |machine, op| binary(machine, op, Binary::$operator));)*
        }

        /// What a unary op computes.
        pub(super) fn function(def: &'static OpDef) -> Option<Unary> {
            [$((&$unary, Unary::$function)),*].into_iter().find(|entry| entry.0 == def).map(|entry| entry.1)
        }

        /// What a binary op computes.
        pub(super) fn operator(def: &'static OpDef) -> Option<Binary> {
            [$((&$binary, Binary::$operator)),*].into_iter().find(|entry| entry.0 == def).map(|entry| entry.1)
        }
    };
}

kernels! {
    unary {
        ABS => Abs,
        NEGATE => Negate,
        SIGN => Sign,
        NOT => Not,
        POPCNT => Popcount,
        COUNT_LEADING_ZEROS => CountLeadingZeros,
        CEIL => Ceil,
        FLOOR => Floor,
        ROUND_NEAREST_EVEN => RoundEven,
        ROUND_NEAREST_AFZ => RoundAway,
        SQRT => Sqrt,
        RSQRT => Rsqrt,
        CBRT => Cbrt,
        EXPONENTIAL => Exp,
        EXPONENTIAL_MINUS_ONE => Expm1,
        EXP2 => Exp2,
        LOG2 => Log2,
        LOG => Log,
        LOG_PLUS_ONE => Log1p,
        LOGISTIC => Logistic,
        SINE => Sin,
        COSINE => Cos,
        TAN => Tan,
        TANH => Tanh,
    }
    binary {
        ADD => Add,
        SUBTRACT => Subtract,
        MULTIPLY => Multiply,
        DIVIDE => Divide,
        REMAINDER => Remainder,
        POWER => Power,
        ATAN2 => Atan2,
        MAXIMUM => Maximum,
        MINIMUM => Minimum,
        AND => And,
        OR => Or,
        XOR => Xor,
        SHIFT_LEFT => ShiftLeft,
        SHIFT_RIGHT_ARITHMETIC => ShiftRightArithmetic,
        SHIFT_RIGHT_LOGICAL => ShiftRightLogical,
    }
}

pub(super) fn register(semantics: &mut Semantics) {
    register_kernels(semantics);
    semantics
        .op(&IS_FINITE, |machine, op| compute(machine, op, |x| x.tensors[0].is_finite(x.tracking)));
    semantics
        .op(&REAL, |machine, op| compute(machine, op, |x| Ok(TensorValue::clone(&x.tensors[0]))));
    semantics.op(&IMAG, |machine, op| {
        compute(machine, op, |x| Ok(Tensor::splat(x.element, x.tensors[0].shape(), 0)?.into()))
    });
    semantics.op(&CONVERT, |machine, op| {
        compute(machine, op, |x| x.tensors[0].convert(x.element, x.tracking))
    });
    semantics.op(&BITCAST_CONVERT, |machine, op| {
        compute(machine, op, |x| x.tensors[0].bitcast(x.element, x.tracking))
    });
    semantics.op(&REDUCE_PRECISION, |machine, op| {
        compute(machine, op, |x| {
            let (exponent, mantissa) =
                (int(x.ir, op, "exponent_bits")?, int(x.ir, op, "mantissa_bits")?);
            x.tensors[0].reduce_precision(exponent as u32, mantissa as u32, x.tracking)
        })
    });
    semantics.op(&COMPARE, |machine, op| {
        let ((lhs, rhs), (direction, is_total)) =
            (same_shaped_pair(machine, op)?, comparison(machine.ir, op));
        machine.give_tensor(
            op,
            lhs.compare_by(direction, &rhs, is_total, machine.tracking(Tracking::Strict)),
        )
    });
    semantics.op(&SELECT, |machine, op| {
        compute(machine, op, |x| x.tensors[0].select(&x.tensors[1], &x.tensors[2]))
    });
    semantics.op(&FMA, |machine, op| {
        compute(machine, op, |x| x.tensors[0].multiply_add(&x.tensors[1], &x.tensors[2]))
    });
    semantics.op(&CLAMP, |machine, op| {
        compute(machine, op, |x| x.tensors[1].clamp(&x.tensors[0], &x.tensors[2], x.tracking))
    });
}

#[inline]
fn same_shaped_pair(machine: &Machine, op: Op) -> Step<(Rc<TensorValue>, Rc<TensorValue>)> {
    let tensors = operands(machine, op)?;
    expect_same_shape(op, &tensors).map(|()| (tensors[0].clone(), tensors[1].clone()))
}

fn binary(machine: &mut Machine, op: Op, operator: Binary) -> Step {
    let (lhs, rhs) = same_shaped_pair(machine, op)?;
    machine.give_tensor(op, lhs.binary(operator, &rhs, machine.tracking(Tracking::Strict)))
}
