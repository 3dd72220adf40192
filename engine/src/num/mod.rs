//! Machine numbers, shared by the folders and the interpreter that judges them.
//!
//! These types know arithmetic only. What an op means (when it is poison, when it traps) is stated
//! by each user separately.

mod float;
mod int;

pub use float::{Float, FloatKind, Rounding};
pub use int::Int;

use std::fmt;

/// How an integer type says its bits are read. Signless types leave that to each op.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signedness {
    Signless,
    Signed,
    Unsigned,
}

/// A type whose values are one [`Int`] or one [`Float`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScalarType {
    /// From 1 to [`Int::MAX_WIDTH`] bits.
    Int(u8, Signedness),
    Index,
    Float(FloatKind),
}

impl ScalarType {
    pub const BOOL: Self = Self::Int(1, Signedness::Signless);
    pub const INDEX_WIDTH: u32 = 64;

    pub const fn width(self) -> u32 {
        match self {
            Self::Int(width, _) => width as u32,
            Self::Index => Self::INDEX_WIDTH,
            Self::Float(kind) => kind.width(),
        }
    }

    /// Whether values are read without a sign: `uiN` and `i1`.
    pub fn is_unsigned(self) -> bool {
        self == Self::BOOL || matches!(self, Self::Int(_, Signedness::Unsigned))
    }
}

impl fmt::Display for ScalarType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(width, Signedness::Signless) => write!(f, "i{width}"),
            Self::Int(width, Signedness::Signed) => write!(f, "si{width}"),
            Self::Int(width, Signedness::Unsigned) => write!(f, "ui{width}"),
            Self::Index => f.write_str("index"),
            Self::Float(kind) => f.write_str(kind.name()),
        }
    }
}
