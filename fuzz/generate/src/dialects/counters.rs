//! The bounds of loops, and what their bodies do with the counters.

use passfuzz_engine::dialects::affine;
use passfuzz_engine::dialects::arith::{ADDI, ANDI, MULI, is_int_or_index};

use super::arith::{binary, int_constant, small_constant};
use crate::Feature;
use crate::prelude::*;

/// The most iterations that a loop is made to have on the program's own inputs.
const MOST_TRIPS: u128 = 9;

/// The counter of a loop: it goes from `lower` by `step` while it is below `upper`.
#[derive(Clone, Copy)]
pub(super) struct Range {
    pub lower: Value,
    pub upper: Value,
    pub step: Value,
    pub is_unsigned: bool,
}

impl Range {
    /// The number of iterations on an input, if the loop is defined there.
    pub fn trips(self, g: &Generator, lane: usize) -> Option<u128> {
        let [lower, upper, step] =
            [self.lower, self.upper, self.step].map(|value| g.known_int(value, lane));
        let (lower, upper, step) = (lower?, upper?, step.filter(|step| step.signed() > 0)?);
        let is_empty = if self.is_unsigned {
            upper.unsigned() <= lower.unsigned()
        } else {
            upper.signed() <= lower.signed()
        };
        Some(if is_empty {
            0
        } else {
            upper.wrapping_sub(lower).unsigned().div_ceil(step.unsigned())
        })
    }

    pub fn is_short(self, g: &Generator) -> bool {
        g.lanes().all(|lane| self.trips(g, lane).is_some_and(|trips| trips <= MOST_TRIPS))
    }
}

/// Bounds for a short loop: empty ones, steps that do not divide the range, and ranges that span most
/// of a narrow type all occur, from constants and from values that are only known at run time.
pub(super) fn range(g: &mut Generator, def: &'static OpDef, is_unsigned: bool) -> Option<Range> {
    let fits = |ty: Type| is_int_or_index(ty) && ty.int_width() > Some(3);
    let ty = Some(g.any_type())
        .filter(|&ty| fits(ty) && g.settings.vocabulary.allows(Feature::FirstOperand(def, ty)));
    let ty = ty.filter(|_| g.choices.chance(75)).unwrap_or(Type::INDEX);
    let width = ty.int_width()?;
    let int = |value: i64| Int::from_signed(width, value.into());
    let trips = g.choices.pick(&[0, 1, 1, 2, 2, 3, 3, 4, 5]);
    let (start, stride) = match g.choices.below(8) {
        0 => (g.choices.int(width), int(g.choices.between(1, 3))),
        1 => {
            let stride =
                Int::new(width, Int::all_ones(width).unsigned() / (trips.max(2) as u128 + 1));
            (
                if is_unsigned {
                    int(1)
                } else {
                    Int::signed_min(width).wrapping_add(int(g.choices.between(0, 3)))
                },
                stride,
            )
        }
        _ => (int(g.choices.pick(&[0, 0, 0, 1, 2, -3])), int(g.choices.pick(&[1, 1, 1, 2, 3, 4]))),
    };
    let slack =
        int(g.choices.below(stride.unsigned().min(3) as usize + usize::from(trips == 0)) as i64);
    let constants =
        [start, start.wrapping_add(stride.wrapping_mul(int(trips))).wrapping_sub(slack), stride];
    let [lower, upper, step] = constants.map(|value| int_constant(g, ty, value));
    let mut range = Range { lower: lower?, upper: upper?, step: step?, is_unsigned };

    // Where no input gets, nothing is known, and a value from the scope could make a very long loop.
    let changes: [fn(Range, Value) -> Range; 3] = [
        |range, upper| Range { upper, ..range },
        |range, lower| Range { lower, ..range },
        |range, step| Range { step, ..range },
    ];
    for (change, percent) in changes.into_iter().zip([55, 25, 15]) {
        if g.active != 0 && g.choices.chance(percent) {
            let fitting = g.existing(|g, v| {
                g.ir.type_of(v) == ty && g.ir.constant(v).is_none() && change(range, v).is_short(g)
            });
            range = fitting.map_or(range, |value| change(range, value));
        }
    }
    if g.choices.chance(12) {
        // One tile of a longer loop: a fixed length, from a start that may be anywhere.
        range.lower = g.value(ty)?;
        let length = g.choices.between(0, 4);
        let length = small_constant(g, ty, length)?;
        range.upper = binary(g, &ADDI, range.lower, length)?;
    } else if g.ir.constant(range.upper).is_some() && g.choices.chance(25) {
        let (any, mask) = (g.value(ty)?, small_constant(g, ty, 3)?);
        let few = binary(g, &ANDI, any, mask)?;
        range.upper = if g.choices.chance(50) { binary(g, &ADDI, range.lower, few)? } else { few };
    }
    range.is_short(g).then_some(range)
}

/// A range from zero for a loop directly inside one over `outer`, often over one of its tiles.
pub(super) fn inner_range(g: &mut Generator, outer: Range) -> Option<Range> {
    let ty = g.ir.type_of(outer.lower);
    let numbers = [0, g.choices.between(0, 4), g.choices.pick(&[1, 1, 2])];
    let [lower, upper, step] = numbers.map(|number| small_constant(g, ty, number));
    let plain = Range { lower: lower?, upper: upper?, step: step?, ..outer };
    let tile = Range { upper: outer.step, ..plain };
    Some(if g.active != 0 && g.choices.chance(40) && tile.is_short(g) { tile } else { plain })
}

/// A stride or an offset, or both, to apply to a counter of this type. They are made before the loop.
pub(super) fn subscript(g: &mut Generator, ty: Type) -> Option<List<(&'static OpDef, Value)>> {
    static DEFS: [&[&OpDef]; 3] = [&[&ADDI], &[&MULI], &[&MULI, &ADDI]];
    let defs = g.choices.pick(&DEFS);
    let with_operand = |&def: &&'static OpDef| {
        let small = g.choices.between(1, 4);
        Some((def, if g.choices.chance(40) { small_constant(g, ty, small) } else { g.value(ty) }?))
    };
    defs.iter().map(with_operand).collect()
}

/// Adds the length of the tile that starts at `counter`: the step, or what is left of the range.
pub(super) fn tile_length(g: &mut Generator, range: Range, counter: Value) -> Option<Value> {
    (g.ir.type_of(counter) == Type::INDEX
        && g.settings.vocabulary.allows(Feature::Op(&affine::MIN)))
    .then_some(())?;
    let left = AffineExpr::binary(AffineOperator::Sub, AffineExpr::Symbol(0), AffineExpr::Dim(0));
    let results = vec![AffineExpr::Symbol(1), left];
    let map = g.ir.affine_map_attr(AffineMap { dims: 1, symbols: 2, results });
    let state = OpState::new(&affine::MIN).operands(&[counter, range.upper, range.step]);
    g.emit_value(state.result(Type::INDEX).attr("map", map))
}
