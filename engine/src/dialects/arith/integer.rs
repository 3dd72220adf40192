//! One view of the binary integer ops of `arith` and `index`.

use std::sync::LazyLock;

use super::ops::*;
use crate::dialects::index;
use crate::prelude::*;

macro_rules! operators {
    ($($operator:ident: $arith:ident, $index:ident;)*) => {
        /// What a binary integer op computes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Operator { $($operator),* }

        const OPERATORS: &[Operator] = &[$(Operator::$operator),*];

        /// For each operator, its `arith` op and then its `index` op.
        pub(crate) static BINARY_OPS: &[&OpDef] = &[$(&$arith, &index::$index),*];
    };
}

operators! {
    Add: ADDI, ADD;
    Sub: SUBI, SUB;
    Mul: MULI, MUL;
    DivS: DIVSI, DIVS;
    DivU: DIVUI, DIVU;
    CeilDivS: CEILDIVSI, CEILDIVS;
    CeilDivU: CEILDIVUI, CEILDIVU;
    FloorDivS: FLOORDIVSI, FLOORDIVS;
    RemS: REMSI, REMS;
    RemU: REMUI, REMU;
    MaxS: MAXSI, MAXS;
    MaxU: MAXUI, MAXU;
    MinS: MINSI, MINS;
    MinU: MINUI, MINU;
    Shl: SHLI, SHL;
    ShrS: SHRSI, SHRS;
    ShrU: SHRUI, SHRU;
    And: ANDI, AND;
    Or: ORI, OR;
    Xor: XORI, XOR;
}

use Operator::*;

impl Operator {
    #[inline]
    pub fn of(def: &'static OpDef) -> Option<Self> {
        static BY_DEF: LazyLock<OpMap<Operator>> = LazyLock::new(|| {
            let mut operators = OpMap::default();
            for (position, def) in BINARY_OPS.iter().enumerate() {
                *operators.entry(def) = Some(OPERATORS[position / 2]);
            }
            operators
        });
        BY_DEF.get(def).copied()
    }

    pub fn def(self, in_index_dialect: bool) -> &'static OpDef {
        BINARY_OPS[2 * self as usize + usize::from(in_index_dialect)]
    }

    /// The wrapped result; `None` for a division that traps and a shift that goes too far.
    pub fn evaluate(self, a: Int, b: Int) -> Option<Int> {
        match self {
            Add => Some(a.wrapping_add(b)),
            Sub => Some(a.wrapping_sub(b)),
            Mul => Some(a.wrapping_mul(b)),
            DivS => a.div_signed(b),
            DivU => a.div_unsigned(b),
            CeilDivS => a.div_ceil_signed(b),
            CeilDivU => a.div_ceil_unsigned(b),
            FloorDivS => a.div_floor_signed(b),
            RemS => a.rem_signed(b),
            RemU => a.rem_unsigned(b),
            MaxS => Some(a.max_signed(b)),
            MaxU => Some(a.max_unsigned(b)),
            MinS => Some(a.min_signed(b)),
            MinU => Some(a.min_unsigned(b)),
            Shl => a.shift_left(b),
            ShrS => a.shift_right_signed(b),
            ShrU => a.shift_right_unsigned(b),
            And => Some(a & b),
            Or => Some(a | b),
            Xor => Some(a ^ b),
        }
    }

    /// The right operand with which the result is the left one.
    pub fn identity(self, width: u32) -> Option<Int> {
        match self {
            Add | Sub | Shl | ShrS | ShrU | Or | Xor | MaxU => Some(Int::zero(width)),
            Mul | DivS | DivU | CeilDivS | CeilDivU | FloorDivS => Some(Int::one(width)),
            And | MinU => Some(Int::all_ones(width)),
            MaxS => Some(Int::signed_min(width)),
            MinS => Some(Int::signed_max(width)),
            RemS | RemU => None,
        }
    }

    /// The operator that picks the other operand: `min` for `max`, `or` for `and`.
    pub fn dual(self) -> Option<Self> {
        const PAIRS: [(Operator, Operator); 3] = [(And, Or), (MaxS, MinS), (MaxU, MinU)];
        PAIRS.into_iter().find_map(|(a, b)| (self == a).then_some(b).or((self == b).then_some(a)))
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Shl | ShrS | ShrU)
    }

    pub fn is_quotient(self) -> bool {
        matches!(self, DivS | DivU | CeilDivS | CeilDivU | FloorDivS)
    }

    pub fn is_extremum(self) -> bool {
        matches!(self, MaxS | MaxU | MinS | MinU)
    }

    /// Whether it reads its operands with a sign.
    pub fn is_signed(self) -> bool {
        matches!(self, DivS | CeilDivS | FloorDivS | RemS | MaxS | MinS | ShrS)
    }
}

/// A binary op on scalar integers.
#[derive(Clone, Copy)]
pub struct Binary {
    pub op: Op,
    pub operator: Operator,
    pub lhs: Value,
    pub rhs: Value,
    pub width: u32,
}

impl Binary {
    #[inline]
    pub fn of(ir: &Ir, op: Op) -> Option<Self> {
        let operator = Operator::of(ir.def(op))?;
        let &[lhs, rhs] = ir.operands(op) else { return None };
        Some(Self { op, operator, lhs, rhs, width: ir.type_of(lhs).int_width()? })
    }

    #[inline]
    pub fn defining(ir: &Ir, value: Value) -> Option<Self> {
        Self::of(ir, ir.defining_op(value)?)
    }

    /// The op that defines `value`, if it applies `operator`.
    #[inline]
    pub fn applying(ir: &Ir, operator: Operator, value: Value) -> Option<Self> {
        Self::defining(ir, value).filter(|binary| binary.operator == operator)
    }

    /// The operands, and the same the other way round.
    pub fn either_way(self) -> [(Value, Value); 2] {
        [(self.lhs, self.rhs), (self.rhs, self.lhs)]
    }

    /// If `value` is one operand, the other.
    pub fn beside(self, value: Value) -> Option<Value> {
        self.either_way().into_iter().find(|pair| pair.0 == value).map(|pair| pair.1)
    }

    /// Its [`NSW`] and [`NUW`] bits.
    pub fn overflow_flags(self, ir: &Ir) -> u32 {
        ir.enum_value(self.op, "overflowFlags")
    }

    /// Whether it gives poison where it would wrap, in the given reading of its operands.
    pub fn never_wraps(self, ir: &Ir, is_signed: bool) -> bool {
        self.overflow_flags(ir) & if is_signed { NSW } else { NUW } != 0
    }

    pub fn is_exact(self, ir: &Ir) -> bool {
        ir.attr(self.op, "isExact").is_some()
    }
}
