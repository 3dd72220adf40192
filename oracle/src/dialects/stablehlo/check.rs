//! The assertions of StableHLO's tests, and the custom calls that have a meaning.

use std::ops::RangeInclusive;
use std::rc::Rc;

use passfuzz_engine::dialects::stablehlo::CUSTOM_CALL;
use passfuzz_engine::dialects::stablehlo::check::*;
use passfuzz_engine::tensor::Tensor;

use super::operands;
use crate::freedom::Freedom;
use crate::prelude::*;

/// How near two floats must be. Integers must always be equal.
enum Closeness {
    Equal,
    Absolute(f64),
    Ulps(RangeInclusive<u64>),
}

const DEFAULT_TOLERANCE: f64 = 1e-4;

pub(super) fn register(semantics: &mut Semantics) {
    semantics.op(&EXPECT_EQ, |machine, op| expect(machine, op, &Closeness::Equal));
    semantics.same_as(&EXPECT_EQ_CONST, &EXPECT_EQ);
    semantics.op(&EXPECT_ALMOST_EQ, |machine, op| {
        let tolerance = machine.ir.attr(op, "tolerance").and_then(|attr| machine.ir.as_float(attr));
        expect(
            machine,
            op,
            &Closeness::Absolute(tolerance.map_or(DEFAULT_TOLERANCE, Float::to_f64)),
        )
    });
    semantics.same_as(&EXPECT_ALMOST_EQ_CONST, &EXPECT_ALMOST_EQ);
    semantics.op(&EXPECT_CLOSE, |machine, op| {
        let ir = machine.ir;
        let ulps = |name, default| {
            ir.attr(op, name)
                .and_then(|attr| ir.as_int(attr))
                .map_or(default, |int| int.unsigned() as u64)
        };
        expect(
            machine,
            op,
            &Closeness::Ulps(ulps("min_ulp_difference", 0)..=ulps("max_ulp_difference", 1)),
        )
    });
    semantics.op(&CUSTOM_CALL, custom_call);
}

/// The bounds are those of `stablehlo-translate --interpret`.
fn custom_call(machine: &mut Machine, op: Op) -> Step {
    let target = machine.ir.string_value(op, "call_target_name").unwrap_or_default();
    let closeness = match (target, machine.ir.operands(op).len()) {
        ("check.expect_eq", 2) => Closeness::Equal,
        ("check.expect_almost_eq", 2) => Closeness::Absolute(1e-3),
        ("check.expect_close", 2) => Closeness::Ulps(0..=3),
        ("check.eq", 2) => Closeness::Absolute(DEFAULT_TOLERANCE),
        // It only says where the data lives.
        ("Sharding", 1) => return machine.give_all(op, [machine.operand(op, 0).clone()]),
        _ => return StopKind::Unsupported.at(op, format!("the target @{target}")),
    };
    expect(machine, op, &closeness)?;
    let passed = TensorValue::exact(Tensor::splat(ScalarType::BOOL, &[], 1).or_stop(op)?);
    machine.give_tensors(op, std::iter::repeat(passed))
}

impl Closeness {
    fn holds(&self, kind: FloatKind, a: f64, b: f64) -> bool {
        let are_nans = a.is_nan() && b.is_nan();
        match self {
            Self::Equal => a == b,
            Self::Absolute(tolerance) => a == b || are_nans || (a - b).abs() <= *tolerance,
            Self::Ulps(range) if a == b || are_nans => range.contains(&0),
            Self::Ulps(range) if !(a.is_finite() && b.is_finite()) => range.contains(&u64::MAX),
            Self::Ulps(range) => {
                let place = |x: f64| {
                    Float::from_f64(kind, x.abs()).ordinal() * if x < 0.0 { -1 } else { 1 }
                };
                range.contains(&place(a).abs_diff(place(b)))
            }
        }
    }

    /// Whether it holds at `position`, of the nominal values and of all possible ones.
    fn holds_at(
        &self,
        actual: &TensorValue,
        expected: &TensorValue,
        position: usize,
    ) -> (bool, bool) {
        let is_exact =
            [actual, expected].iter().all(|side| side.freedom(position) == Freedom::Exact);
        let (a, b) = (actual.nominal(), expected.nominal());
        let ScalarType::Float(kind) = a.element() else {
            return (a.bits()[position] == b.bits()[position], is_exact);
        };
        let holds_for =
            |a| expected.values(position).corners().into_iter().all(|b| self.holds(kind, a, b));
        let always = is_exact || actual.values(position).corners().into_iter().all(holds_for);
        (self.holds(kind, a.number(position), b.number(position)), always)
    }
}

fn expect(machine: &mut Machine, op: Op, closeness: &Closeness) -> Step {
    let mut tensors = operands(machine, op)?;
    if let Some(value) = machine.ir.attr(op, "value") {
        tensors.push(Rc::new(machine.ir.to_tensor(value).or_stop(op)?.into()));
    }
    let (actual, expected) = (&tensors[0], &tensors[1]);
    if actual.shape() != expected.shape() || actual.element() != expected.element() {
        return StopKind::Error.at(op, "the tensors differ in shape or type");
    }
    machine.spend_elements(op, actual.nominal().len())?;
    for position in 0..actual.nominal().len() {
        match closeness.holds_at(actual, expected, position) {
            (true, true) => {}
            (true, false) => return StopKind::Undecided.at(op, "whether the check passes"),
            (false, _) => {
                let (found, wanted) = (
                    actual.scalar_at(position).or_stop(op)?,
                    expected.scalar_at(position).or_stop(op)?,
                );
                return StopKind::Error
                    .at(op, format!("element {position} is {found}, but {wanted} was expected"));
            }
        }
    }
    Ok(())
}
