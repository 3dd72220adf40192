//! Descriptions of operands and results.

use std::ops::Range;

use crate::ir::{Context, Type};

/// A set of types, with the words that an error uses for it.
#[derive(Clone, Copy)]
pub struct Constraint {
    pub what: &'static str,
    pub test: fn(&Context, Type) -> bool,
}

pub const ANY: Rule = Rule::is("any type", |_, _| true);

/// The type that a port must have. All but `Is` also let the parser infer a type that the custom
/// syntax leaves out. A number is the position of another port, whose first value counts.
#[derive(Clone, Copy)]
pub enum Rule {
    Is(Constraint),
    Exactly(Type),
    LikeOperand(usize),
    LikeResult(usize),
    /// `i1`, in the shape of an operand.
    BoolLikeOperand(usize),
    /// The type of the op's first declared attribute.
    LikeAttr,
}

impl Rule {
    pub const fn is(what: &'static str, test: fn(&Context, Type) -> bool) -> Self {
        Self::Is(Constraint { what, test })
    }

    /// The one type that this rule allows, given the types of the other ports.
    #[inline]
    pub(crate) fn implied(
        self,
        context: &Context,
        operand: impl FnOnce(usize) -> Option<Type>,
        result: impl FnOnce(usize) -> Option<Type>,
        attr: impl FnOnce() -> Option<Type>,
    ) -> Option<Type> {
        match self {
            Self::Is(_) => None,
            Self::Exactly(ty) => Some(ty),
            Self::LikeOperand(port) => operand(port),
            Self::LikeResult(port) => result(port),
            Self::BoolLikeOperand(port) => {
                Some(context.with_element_type(operand(port)?, Type::I1))
            }
            Self::LikeAttr => attr(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arity {
    One,
    Optional,
    Many,
}

/// A named operand or result, or a list of them.
#[derive(Clone, Copy)]
pub struct Port {
    pub name: &'static str,
    pub arity: Arity,
    pub rule: Rule,
}

pub const fn one(name: &'static str, rule: Rule) -> Port {
    Port { name, arity: Arity::One, rule }
}

pub const fn maybe(name: &'static str, rule: Rule) -> Port {
    Port { name, arity: Arity::Optional, rule }
}

/// Any number of values. Several such ports of one op all have the same length.
pub const fn many(name: &'static str, rule: Rule) -> Port {
    Port { name, arity: Arity::Many, rule }
}

/// The length of each variable port when `ports` share `total` values, if that works out.
#[inline]
pub(crate) fn variable_length(ports: &[Port], total: usize) -> Option<usize> {
    let fixed = ports.iter().filter(|port| port.arity == Arity::One).count();
    let (spare, variable) = (total.checked_sub(fixed)?, ports.len() - fixed);
    if variable == 0 {
        return (spare == 0).then_some(0);
    }
    let length = if variable == 1 { spare } else { spare / variable };
    let fits = length <= 1 || ports.iter().all(|port| port.arity != Arity::Optional);
    (fits && length * variable == spare).then_some(length)
}

/// The positions, among `total` values, that belong to port `index`.
#[inline]
pub fn port_range(ports: &[Port], total: usize, index: usize) -> Range<usize> {
    let variable = variable_length(ports, total).unwrap_or(0);
    let length = |port: &Port| if port.arity == Arity::One { 1 } else { variable };
    let start = ports[..index].iter().map(length).sum();
    start..start + length(&ports[index])
}
