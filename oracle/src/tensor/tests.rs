//! Soundness: whatever a correct implementation computes from possible operands is admitted.

use passfuzz_engine::num::{Float, FloatKind, ScalarType, Signedness};
use passfuzz_engine::tensor::{Binary, Comparison, Contraction, DotAxes, Grouping, Tensor, Unary};
use proptest::prelude::*;
use proptest::sample::select;

use super::TensorValue;
use crate::freedom::{FloatSet, Freedom, Tracking};

const F32: ScalarType = ScalarType::Float(FloatKind::F32);
const I8: ScalarType = ScalarType::Int(8, Signedness::Signless);

fn floats(element: ScalarType, values: &[f64]) -> TensorValue {
    Tensor::from_floats(element, &[values.len()], values).unwrap().into()
}

fn sum(value: &TensorValue, op: Binary, tracking: Tracking) -> TensorValue {
    value.reduce(op, &Grouping::along(value.shape(), &[0]).unwrap(), tracking).unwrap()
}

fn dot(a: &TensorValue, b: &TensorValue, element: ScalarType, tracking: Tracking) -> TensorValue {
    let plan = Contraction::dot(a.shape(), b.shape(), &DotAxes::single(0, 0)).unwrap();
    a.contract(b, &plan, element, tracking).unwrap()
}

fn number() -> impl Strategy<Value = f64> {
    let special =
        [0.0, 1.0, 0.5, 6e-8, 1e-40, 1e-20, 250.0, 65504.0, 3e38, 1e308, f64::INFINITY, f64::NAN];
    let magnitude = prop_oneof![select(special.to_vec()), 0.0..4.0, (0..40).prop_map(f64::from)];
    (magnitude, any::<bool>()).prop_map(|(x, negative)| if negative { -x } else { x })
}

fn element() -> impl Strategy<Value = ScalarType> {
    select(FloatKind::ALL.map(ScalarType::Float).to_vec())
}

fn tracking() -> impl Strategy<Value = Tracking> {
    select(vec![Tracking::Strict, Tracking::Relaxed])
}

/// A value that may be anywhere among three numbers, and one of those, which is often not an end.
fn loose(element: ScalarType, numbers: [f64; 3]) -> (TensorValue, TensorValue) {
    let [a, b, member] = numbers.map(|x| floats(element, &[x]));
    (a.or(&b).or(&member), member)
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(4000))]

    #[test]
    fn elementwise_bounds_hold_inside_the_interval(
        element in element(), tracking in tracking(), x in [number(), number(), number()], y in [number(), number(), number()],
    ) {
        use {Binary::*, Comparison::*, Unary::*};
        let ((a, a_member), (b, b_member)) = (loose(element, x), loose(element, y));
        let check = |name: &dyn std::fmt::Debug, op: &dyn Fn(&TensorValue, &TensorValue, Tracking) -> _| {
            let [old, new]: [Result<TensorValue, _>; 2] = [op(&a, &b, tracking), op(&a_member, &b_member, Tracking::Off)];
            assert!(old.unwrap().admits(&new.unwrap()), "{name:?}");
        };
        for op in [Abs, Negate, Sign, Ceil, Floor, RoundEven, RoundAway, Sqrt, Rsqrt, Cbrt, Exp, Expm1, Log, Log1p, Logistic, Sin, Cos, Tan, Tanh] {
            check(&op, &|a, _, tracking| a.unary(op, tracking));
        }
        for op in [Add, Subtract, Multiply, Divide, Remainder, FloorDivide, FloorModulo, Power, Atan2, Maximum, Minimum] {
            check(&op, &|a, b, tracking| a.binary(op, b, tracking));
        }
        for op in [Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual] {
            check(&op, &|a, b, tracking| a.compare(op, b, tracking)?.select(a, b));
            check(&op, &|a, b, tracking| a.compare_by(op, b, true, tracking));
        }
        for to in [ScalarType::BOOL, I8, F32, ScalarType::Float(FloatKind::F16)] {
            check(&to, &|a, _, tracking| a.convert(to, tracking));
            check(&to, &|a, _, tracking| a.bitcast(I8, tracking));
        }
        check(&"reduce_precision", &|a, _, tracking| a.reduce_precision(4, 2, tracking));
    }

    #[test]
    fn any_order_and_any_extra_precision_is_admitted(
        element in element(), tracking in tracking(),
        (terms, shuffled) in prop::collection::vec((number(), number()), 0..6)
            .prop_flat_map(|terms| (Just(terms.clone()), Just(terms).prop_shuffle())),
    ) {
        let operands = |terms: Vec<(f64, f64)>| {
            let (a, b): (Vec<_>, Vec<_>) = terms.into_iter().unzip();
            (floats(element, &a), floats(element, &b))
        };
        let ((a, b), (c, d)) = (operands(terms), operands(shuffled));
        for wide in [element, ScalarType::Float(FloatKind::F64)] {
            let narrow = |value: TensorValue| value.convert(element, Tracking::Off).unwrap();
            prop_assert!(dot(&a, &b, element, tracking).admits(&narrow(dot(&c, &d, wide, Tracking::Off))));
            for op in [Binary::Add, Binary::Multiply, Binary::Maximum] {
                let other = sum(&c.convert(wide, Tracking::Off).unwrap(), op, Tracking::Off);
                prop_assert!(sum(&a, op, tracking).admits(&narrow(other)), "{op:?}");
            }
        }
    }
}

#[test]
fn sums_of_small_integers_are_exact_and_others_are_close() {
    let small = floats(F32, &[3.0, -7.0, 0.5, 1000.0]);
    assert!(dot(&small, &small, F32, Tracking::Relaxed).is_exact());
    assert!(sum(&small, Binary::Multiply, Tracking::Strict).is_exact());
    let total = sum(&floats(F32, &[0.1, 0.2, 0.7]), Binary::Add, Tracking::Strict);
    assert!(total.values(0).contains(1.0000001) && !total.values(0).contains(1.000001));
}

#[test]
fn only_relaxed_tracking_frees_zeros_subnormals_and_division() {
    let admitted = |op, a, b, new| {
        [Tracking::Strict, Tracking::Relaxed].map(|tracking| {
            let old = floats(F32, &[a]).binary(op, &floats(F32, &[b]), tracking).unwrap();
            old.admits(&floats(F32, &[new]))
        })
    };
    assert_eq!(admitted(Binary::Add, -0.0, 0.0, -0.0), [false, true]);
    assert_eq!(admitted(Binary::Multiply, 1e-40, 2.0, 0.0), [false, true]);
    assert_eq!(admitted(Binary::Divide, 5.0, 3.0, f64::from(5.0f32 * (1.0 / 3.0))), [false, true]);
    assert_eq!(admitted(Binary::Add, 1.0, 1.0, 2.0000002), [false, false]);
}

#[test]
fn a_transcendental_is_free_up_to_its_bound() {
    let old = floats(F32, &[1.0]).unary(Unary::Exp, Tracking::Strict).unwrap();
    let off_by = |ulps| {
        floats(F32, &[Float::from_bits(FloatKind::F32, old.nominal().bits()[0] + ulps).to_f64()])
    };
    assert!(old.admits(&off_by(8)) && !old.admits(&off_by(9)));
}

#[test]
fn open_results_constrain_nothing() {
    let quotient = floats(I8, &[1.0, -128.0]).binary(
        Binary::Divide,
        &floats(I8, &[0.0, -1.0]),
        Tracking::Strict,
    );
    assert!(!quotient.unwrap().is_constrained());
    assert!(
        !floats(F32, &[f64::NAN, 128.0]).convert(I8, Tracking::Strict).unwrap().is_constrained()
    );
    assert!(!floats(F32, &[f64::NAN]).bitcast(I8, Tracking::Strict).unwrap().is_constrained());
}

#[test]
fn the_canonical_form_ignores_the_sign_of_zero() {
    let zero = TensorValue::within(floats(F32, &[-0.0]).nominal().clone(), |_| FloatSet::ZEROS);
    assert_eq!(zero.canonical().as_ref(), Some(floats(F32, &[0.0]).nominal()));
    assert_eq!(zero.or(&floats(F32, &[1.0])).canonical(), None);
}

#[test]
fn a_bound_is_as_tight_towards_zero_as_away_from_it() {
    for x in [0.75, -0.75] {
        let set = FloatSet::only(x).widened(FloatKind::F32, 8);
        let reach = 8.0 * f64::from(f32::EPSILON) / 2.0;
        assert_eq!((set.low, set.high), (x - reach, x + reach));
    }
}

#[test]
fn functions_of_exact_operands_are_bounded() {
    for (op, x, y, result) in [
        (Binary::Power, -2.0, 3.0, -8.0),
        (Binary::Atan2, 1.0, 0.0, std::f64::consts::FRAC_PI_2),
        (Binary::Remainder, 7.0, 4.0, 3.0),
    ] {
        let old = floats(F32, &[x]).binary(op, &floats(F32, &[y]), Tracking::Relaxed).unwrap();
        let admits = |new| old.admits(&floats(F32, &[new]));
        assert!(admits(result) && !admits(result * 1.001), "{op:?}");
    }
}

#[test]
fn freedom_goes_on_through_exact_ops() {
    let one_or_two = floats(F32, &[1.0]).or(&floats(F32, &[2.0]));
    let negated = one_or_two.unary(Unary::Negate, Tracking::Strict).unwrap();
    assert!(negated.admits(&floats(F32, &[-2.0])) && !negated.admits(&floats(F32, &[-3.0])));
    let one_or_nan = floats(F32, &[1.0, 1.0]).or(&floats(F32, &[f64::NAN, 1.0]));
    assert!(sum(&one_or_nan, Binary::Add, Tracking::Strict).values(0).nan);
}

#[test]
fn a_bitcast_opens_only_the_bytes_of_a_nan() {
    let bytes = floats(F32, &[1.0, f64::NAN, 2.0]).bitcast(I8, Tracking::Strict).unwrap();
    let open: Vec<_> = (0..12).filter(|&at| bytes.freedom(at) == Freedom::Undecided).collect();
    assert_eq!(open, [4, 5, 6, 7]);
    let halves = floats(ScalarType::Float(FloatKind::F16), &[1.0, 1.0, f64::NAN, 1.0]);
    let words = halves.reshaped(&[2, 2]).unwrap().bitcast(F32, Tracking::Strict).unwrap();
    assert_eq!([0, 1].map(|at| words.freedom(at)), [Freedom::Exact, Freedom::Undecided]);
}
