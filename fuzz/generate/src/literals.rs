//! Numbers that tend to show bugs.

use passfuzz_engine::ir::{Attr, Context, DYNAMIC, Shape, Type};
use passfuzz_engine::num::{Float, FloatKind, Int, ScalarType};

use crate::Choices;

/// Larger tensors get one value for all elements.
const MOST_DISTINCT_ELEMENTS: u64 = 1 << 16;

impl Choices {
    /// Near zero, near a limit of this or a narrower width, a mask, or any bits.
    pub fn int(&mut self, width: u32) -> Int {
        let int = |value: i64| Int::from_signed(width, value.into());
        let power = |exponent: u32| Int::new(width, 1 << exponent.min(127));
        match self.below(20) {
            0..=4 => int(self.pick(&[0, 0, 1, 1, -1, -1, 2])),
            5..=9 => int(self.between(-4, 16)),
            10..=12 => {
                Int::signed_min(width).wrapping_add(int(self.pick(&[0, 0, 0, -1, -1, 1, -2, 2])))
            }
            13 => int(i64::from(width) + self.between(-2, 1)),
            14 | 15 => {
                power(self.below(width as usize) as u32).wrapping_sub(int(self.between(0, 1)))
            }
            16 => power(self.pick(&[7, 8, 15, 16, 31, 32, 32, 63, 64]))
                .wrapping_add(int(self.between(-2, 4))),
            17 => power(self.below(width as usize) as u32).wrapping_neg(),
            18 => int(self.between(-130, 260)),
            _ => Int::new(width, u128::from(self.bits()) << 64 | u128::from(self.bits())),
        }
    }

    /// `value` itself, a neighbour, or a number that equals it only in some of its bits.
    pub fn int_near(&mut self, value: Int) -> Int {
        let width = value.width();
        let narrow = self.pick(&[8, 16, 32, 32]).min(width);
        match self.below(12) {
            0..=4 => value,
            5 | 6 => value.wrapping_add(Int::one(width)),
            7 | 8 => value.wrapping_sub(Int::one(width)),
            9 => value.wrapping_neg(),
            10 => value.resize_signed(narrow).resize_signed(width),
            _ => value ^ Int::new(width, 1 << narrow.min(width - 1)),
        }
    }

    /// A whole number near zero, which keeps sums exact.
    pub fn small_float(&mut self, kind: FloatKind) -> Float {
        Float::from_f64(kind, self.between(-8, 8) as f64)
    }

    /// Small, special, at the edge of a format or an integer type, or any bits.
    pub fn float(&mut self, kind: FloatKind) -> Float {
        let float = |value| Float::from_f64(kind, value);
        let nudged = |value: Float, steps: i64| {
            Float::from_bits(kind, value.bits().wrapping_add_signed(steps))
        };
        let magnitude = match self.below(20) {
            0..=4 => return self.small_float(kind),
            5..=7 => float(0.0),
            8 | 9 => float(1.0),
            10 | 11 => float(f64::INFINITY),
            12 | 13 => float(f64::NAN),
            14 => float(self.between(1, 40) as f64 / self.pick(&[2.0, 4.0, 10.0, 3.0])),
            15 => nudged(float(self.pick(&[0.0, 1.0, 0.5])), 1),
            16 => nudged(float(self.pick(&[f64::INFINITY, 1.0, 0.5])), self.pick(&[-1, -1, 1])),
            17 | 18 => {
                let exponent = self.pick(&[-24, -14, 7, 8, 11, 15, 16, 24, 31, 32, 53, 63, 64]);
                nudged(float(2f64.powi(exponent)), self.between(-1, 1))
            }
            _ => Float::from_bits(kind, self.bits()),
        };
        if self.chance(40) { magnitude.negated() } else { magnitude }
    }

    /// A literal of a scalar or tensor type, with sizes chosen for what the type leaves open. If
    /// `is_small`, its numbers are whole and near zero.
    pub fn literal(&mut self, context: &Context, ty: Type, is_small: bool) -> Option<Attr> {
        match ty.as_scalar() {
            Some(ScalarType::Float(kind)) => {
                Some(context.float_attr(self.element_float(kind, is_small)))
            }
            Some(scalar) => Some(context.int_attr(ty, self.element_int(scalar.width(), is_small))),
            None => self.dense(context, ty, is_small),
        }
    }

    fn element_float(&mut self, kind: FloatKind, is_small: bool) -> Float {
        if is_small { self.small_float(kind) } else { self.float(kind) }
    }

    fn element_int(&mut self, width: u32, is_small: bool) -> Int {
        if is_small {
            Int::from_signed(width, (self.between(-2, 7) + self.between(-1, 1)).into())
        } else {
            self.int(width)
        }
    }

    fn dense(&mut self, context: &Context, ty: Type, is_small: bool) -> Option<Attr> {
        let element = context.element_type(ty);
        let scalar =
            element.as_scalar().filter(|scalar| scalar.width() <= 64 && context.is_tensor(ty))?;
        let written =
            context.shape(ty).map_or_else(|| Shape::from_elem(DYNAMIC, self.below(3)), Shape::from);
        // One size for all open dimensions is the likeliest to fit the ops that use them.
        let open = self.between(1, 3);
        let shape: Shape =
            written.iter().map(|&size| if size == DYNAMIC { open } else { size }).collect();
        let ty = context.tensor_type(&shape, element);
        let count =
            context.element_count(ty).filter(|&count| count <= MOST_DISTINCT_ELEMENTS).unwrap_or(1);
        let word = |_| match scalar {
            ScalarType::Float(kind) => self.element_float(kind, is_small).bits(),
            _ => self.element_int(scalar.width(), is_small).unsigned() as u64,
        };
        Some(context.dense_attr(ty, &(0..count).map(word).collect::<Vec<_>>()))
    }
}
