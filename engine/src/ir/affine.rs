//! Affine maps, kept as they were written.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AffineOperator {
    Add,
    Sub,
    Mul,
    FloorDiv,
    CeilDiv,
    Mod,
}

impl AffineOperator {
    pub const fn symbol(self) -> &'static str {
        ["+", "-", "*", "floordiv", "ceildiv", "mod"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AffineExpr {
    Constant(i64),
    Dim(u32),
    Symbol(u32),
    Binary(AffineOperator, Box<(AffineExpr, AffineExpr)>),
}

impl AffineExpr {
    pub fn binary(operator: AffineOperator, lhs: Self, rhs: Self) -> Self {
        Self::Binary(operator, Box::new((lhs, rhs)))
    }

    /// Whether no dimension occurs in it.
    pub fn is_symbolic(&self) -> bool {
        match self {
            Self::Dim(_) => false,
            Self::Binary(_, sides) => sides.0.is_symbolic() && sides.1.is_symbolic(),
            _ => true,
        }
    }

    fn precedence(&self) -> u8 {
        match self {
            Self::Binary(AffineOperator::Add | AffineOperator::Sub, _) => 0,
            Self::Binary(..) => 1,
            _ => 2,
        }
    }
}

impl fmt::Display for AffineExpr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = |f: &mut fmt::Formatter<'_>, side: &Self, bare| {
            if bare { write!(f, "{side}") } else { write!(f, "({side})") }
        };
        match self {
            Self::Constant(value) => write!(f, "{value}"),
            Self::Dim(index) => write!(f, "d{index}"),
            Self::Symbol(index) => write!(f, "s{index}"),
            Self::Binary(operator, sides) => {
                side(f, &sides.0, sides.0.precedence() >= self.precedence())?;
                write!(f, " {} ", operator.symbol())?;
                side(f, &sides.1, sides.1.precedence() > self.precedence())
            }
        }
    }
}

/// `(d0, ...)[s0, ...] -> (results)`. Its operands are the dimensions, then the symbols.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AffineMap {
    pub dims: u32,
    pub symbols: u32,
    pub results: Vec<AffineExpr>,
}

impl fmt::Display for AffineMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fn join(items: impl Iterator<Item = impl ToString>) -> String {
            items.map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
        }
        write!(f, "({})", join((0..self.dims).map(AffineExpr::Dim)))?;
        if self.symbols > 0 {
            write!(f, "[{}]", join((0..self.symbols).map(AffineExpr::Symbol)))?;
        }
        write!(f, " -> ({})", join(self.results.iter()))
    }
}
