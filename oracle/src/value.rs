//! The values of a running program.

use std::any::Any;
use std::fmt::Debug;
use std::hash::BuildHasher;
use std::rc::Rc;

use passfuzz_engine::ir::{Attr, AttrData, Context, Type};
use passfuzz_engine::num::{Float, FloatKind, Int};
use rustc_hash::FxBuildHasher;

/// How a new observation relates to the old one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Comparison {
    /// Nothing was learnt: the old one allows anything.
    Unconstrained,
    Agrees,
    /// The new one is poison where the old one was defined.
    LessDefined,
    Differs,
}

/// A value of a dialect's own type, such as a tensor or a resource.
pub trait Object: Any + Debug {
    /// Compares this value of the old program with one of the new, which is not poison.
    fn compare(&self, new: &Val) -> Comparison;

    /// A hash that is the same for all that the value may be; `None` if there is no such hash.
    fn digest(&self) -> Option<u64>;

    /// The value as an MLIR literal with its type. `ty` is its static type, where that is known.
    fn show(&self, context: &Context, ty: Option<Type>) -> String;
}

#[derive(Clone, Debug, Default)]
pub enum Val {
    Int(Int),
    /// A NaN stands for every NaN.
    Float(Float),
    /// +0 or -0.
    EitherZero(FloatKind),
    Poison,
    /// Anything at all, poison included.
    #[default]
    Undecided,
    Object(Rc<dyn Object>),
}

impl Val {
    pub fn bool(value: bool) -> Self {
        Self::Int(Int::from_bool(value))
    }

    pub fn object(object: impl Object) -> Self {
        Self::Object(Rc::new(object))
    }

    /// The value of an integer or float attribute.
    #[inline]
    pub fn from_scalar(context: &Context, attr: Attr) -> Option<Self> {
        match context.attr_data(attr) {
            AttrData::Int(_, value) => Some(Self::Int(*value)),
            AttrData::Float(value) => Some(Self::Float(*value)),
            _ => None,
        }
    }

    /// The attribute for an exact integer or float of type `ty`.
    pub fn to_scalar(&self, context: &Context, ty: Type) -> Option<Attr> {
        match *self {
            Self::Int(value) if ty.int_width() == Some(value.width()) => {
                Some(context.int_attr(ty, value))
            }
            Self::Float(value) if ty.float_kind() == Some(value.kind()) => {
                Some(context.float_attr(value))
            }
            _ => None,
        }
    }

    #[inline]
    pub fn as_int(&self) -> Option<Int> {
        match self {
            Self::Int(value) => Some(*value),
            _ => None,
        }
    }

    #[inline]
    pub fn as_object<T: Object>(&self) -> Option<&T> {
        match self {
            Self::Object(object) => (&**object as &dyn Any).downcast_ref(),
            _ => None,
        }
    }

    /// Compares this value of the old program with one of the new.
    pub fn compare(&self, new: &Self) -> Comparison {
        let agrees = match (self, new) {
            (Self::Poison | Self::Undecided, _) | (_, Self::Undecided) => {
                return Comparison::Unconstrained;
            }
            (Self::Object(old), Self::Poison) if old.compare(self) == Comparison::Unconstrained => {
                return Comparison::Unconstrained;
            }
            (_, Self::Poison) => return Comparison::LessDefined,
            (Self::Object(old), new) => return old.compare(new),
            (Self::Int(old), Self::Int(new)) => old == new,
            (Self::Float(old), Self::Float(new)) => old == new || old.is_nan() && new.is_nan(),
            (Self::EitherZero(_), Self::Float(zero)) | (Self::Float(zero), Self::EitherZero(_)) => {
                zero.is_zero()
            }
            (Self::EitherZero(_), Self::EitherZero(_)) => true,
            _ => false,
        };
        if agrees { Comparison::Agrees } else { Comparison::Differs }
    }

    /// A hash that is the same for all that the value may be; `None` if there is no such hash.
    pub fn digest(&self) -> Option<u64> {
        match self {
            Self::Int(value) => Some(FxBuildHasher.hash_one(value.unsigned())),
            Self::Float(value) if value.is_nan() => Some(1),
            // Both zeros hash alike, so that a sign that is free does not make all results undecided.
            Self::Float(value) if !value.is_zero() => Some(FxBuildHasher.hash_one(value.bits())),
            Self::Float(_) | Self::EitherZero(_) => Some(0),
            Self::Poison | Self::Undecided => None,
            Self::Object(object) => object.digest(),
        }
    }

    /// The value as an MLIR literal in decimal, such as `-3 : i32`.
    pub fn show(&self, context: &Context, ty: Option<Type>) -> String {
        let typed = |text: &str| match ty {
            Some(ty) => format!("{text} : {}", context.show_type(ty)),
            None => text.to_owned(),
        };
        match self {
            Self::Int(value) => {
                let ty = ty.filter(|ty| ty.int_width() == Some(value.width()));
                context.show_attr(context.int_attr(ty.unwrap_or(Type::int(value.width())), *value))
            }
            Self::Float(value) => format!("{value} : {}", value.kind().name()),
            Self::EitherZero(kind) => format!("0.0 or -0.0 : {}", kind.name()),
            Self::Poison => typed("poison"),
            Self::Undecided => typed("undecided"),
            Self::Object(object) => object.show(context, ty),
        }
    }
}
