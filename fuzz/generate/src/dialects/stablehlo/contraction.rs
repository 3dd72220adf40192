//! Matrix products and convolutions.

use passfuzz_engine::dialects::stablehlo::*;
use passfuzz_engine::tensor::{ConvAxes, Convolution, DotAxes, WindowAxis, shape};

use super::values::*;
use crate::prelude::*;

pub(super) const PRODUCTIONS: &[Production] = productions! {
    2, [DOT] => dot;
    7, [DOT_GENERAL] => dot_general;
    5, [CONVOLUTION] => convolve;
};

/// Adds a contraction, which now and then accumulates in a wider type.
fn contract(
    g: &mut Generator,
    state: OpState,
    x: &Operand,
    rhs: &[usize],
    result: &[usize],
) -> Option<()> {
    let element = match x.element {
        _ if g.choices.chance(85) => x.element,
        ScalarType::Int(width, sign) => ScalarType::Int(width.max(32), sign),
        ScalarType::Float(FloatKind::F16 | FloatKind::BF16) => ScalarType::Float(FloatKind::F32),
        other => other,
    };
    let rhs = value_of(g, rhs, x.element)?;
    add(g, state.operands(&[x.value, rhs]).result(tensor_type(g, result, element))).map(drop)
}

fn dot(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let x =
        operand(g, |shape, element| matches!(shape.len(), 1 | 2) && element != ScalarType::BOOL)?;
    let mut rhs = Sizes::from_slice(&x.shape[x.rank() - 1..]);
    rhs.extend(g.choices.chance(70).then(|| random_length(&mut g.choices)));
    let result = DotAxes::single(x.rank() as i64 - 1, 0).result_shape(&x.shape, &rhs).ok()?;
    contract(g, op(g, def), &x, &rhs, &result)
}

fn dot_general(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let x = operand(g, |_, element| element != ScalarType::BOOL)?;
    let mut shared = permutation(&mut g.choices, x.rank());
    let contracting = g.choices.pick(&[0, 1, 1, 1, 1, 2]).min(x.rank());
    shared.truncate(contracting + g.choices.pick(&[0, 0, 1, 2]));
    let rank = (shared.len() + g.choices.pick(&[0, 1, 1, 2])).min(shared.len().max(4));
    let mut rhs: Sizes = (0..rank).map(|_| random_length(&mut g.choices)).collect();
    let mut partners = permutation(&mut g.choices, rank);
    partners.truncate(shared.len());
    partners.iter().zip(&shared).for_each(|(&partner, &axis)| rhs[partner] = x.shape[axis]);
    let axes = DotAxes {
        contracting: [signed(&shared[..contracting]), signed(&partners[..contracting])],
        batch: [signed(&shared[contracting..]), signed(&partners[contracting..])],
    };
    let result = axes.result_shape(&x.shape, &rhs).ok().filter(|result| result.len() <= 4)?;
    contract(
        g,
        op(g, def).attr("dot_dimension_numbers", FLAVOR.dot_axes(&g.ir, &axes)),
        &x,
        &rhs,
        &result,
    )
}

/// A window that fits an input of this length once it is padded, nearly always.
pub(super) fn random_window(choices: &mut Choices, length: usize) -> WindowAxis {
    let mut draw = || WindowAxis {
        low: choices.pick(&[0, 0, 0, 1, 1, 2]),
        high: choices.pick(&[0, 0, 0, 1, 1, 2]),
        base_dilation: 1 + i64::from(choices.chance(15)),
        window_dilation: 1 + i64::from(choices.chance(15)),
        ..WindowAxis::new(choices.pick(&[1, 2, 2, 3]), choices.pick(&[1, 1, 2]))
    };
    let fitting =
        (0..3).map(|_| draw()).find(|axis| axis.count(length).is_ok_and(|count| count > 0));
    fitting.unwrap_or_else(draw)
}

fn convolve(g: &mut Generator, _: &'static OpDef) -> Option<()> {
    let x = operand(g, |shape, element| {
        shape.len() >= 2 && !shape.contains(&0) && element != ScalarType::BOOL
    })?;
    let [input, kernel, output] = [(); 3].map(|()| permutation(&mut g.choices, x.rank()));
    let lengths = shape::pick(&x.shape, &input);
    let mut groups = [1, 1];
    if g.choices.chance(35) {
        let role = g.choices.below(2);
        groups[role] = g
            .choices
            .pick_from((2..=lengths[role]).filter(|count| lengths[role].is_multiple_of(*count)))
            .unwrap_or(1);
    }
    let mut window: Vec<_> =
        lengths[2..].iter().map(|&length| random_window(&mut g.choices, length)).collect();
    window.iter_mut().for_each(|axis| axis.low -= i64::from(g.choices.chance(5)));
    let features = [groups[0] * groups[1] * g.choices.pick(&[1, 1, 2]), lengths[1] / groups[1]];
    let mut kernel_shape = Sizes::from_elem(0, x.rank());
    for (&axis, length) in
        kernel.iter().zip(features.into_iter().chain(window.iter().map(|axis| axis.size as usize)))
    {
        kernel_shape[axis] = length;
    }
    let roles = |axes: Sizes| ConvAxes {
        batch: axes[0] as i64,
        feature: axes[1] as i64,
        spatial: signed(&axes[2..]),
    };
    let conv = Convolution {
        input: roles(input),
        kernel: roles(kernel),
        output: roles(output),
        reversed: (0..window.len()).filter(|_| g.choices.chance(12)).collect(),
        window,
        batch_groups: groups[0] as i64,
        feature_groups: groups[1] as i64,
    };
    let result = conv.result_shape(&x.shape, &kernel_shape).ok()?;
    contract(g, FLAVOR.convolution(&g.ir, &conv), &x, &kernel_shape, &result)
}
