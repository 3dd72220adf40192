//! Types. A scalar type is encoded in its handle; all others are interned.

use std::num::NonZeroU32;

use super::{Attr, Context, List};
use crate::define::Syntax;
use crate::num::{FloatKind, ScalarType, Signedness};

/// The size of a dimension written `?`.
pub const DYNAMIC: i64 = -1;

pub type Shape = List<i64>;

/// Equal handles of one context are equal types. Scalar types need no context.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Type(NonZeroU32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeData {
    /// `shape` is `None` for an unranked tensor.
    Tensor {
        shape: Option<Shape>,
        element: Type,
        encoding: Option<Attr>,
    },
    Vector {
        shape: Shape,
        element: Type,
    },
    Function {
        inputs: List<Type>,
        results: List<Type>,
    },
    Tuple(List<Type>),
    /// A dialect's own type, with its parameters.
    Custom(&'static Syntax, List<Attr>),
    /// A type that we only carry along, as its text.
    Opaque(Box<str>),
}

// A scalar handle is a class in its second byte and a width or float kind in its first.
const INDEX_CLASS: u32 = 3;
const FLOAT_CLASS: u32 = 4;
const FIRST_INTERNED: u32 = 5 << 8;

impl Type {
    pub const I1: Self = Self::int(1);
    pub const I8: Self = Self::int(8);
    pub const I16: Self = Self::int(16);
    pub const I32: Self = Self::int(32);
    pub const I64: Self = Self::int(64);
    pub const INDEX: Self = Self::scalar(ScalarType::Index);
    pub const F16: Self = Self::float(FloatKind::F16);
    pub const BF16: Self = Self::float(FloatKind::BF16);
    pub const F32: Self = Self::float(FloatKind::F32);
    pub const F64: Self = Self::float(FloatKind::F64);

    #[inline]
    pub const fn scalar(scalar: ScalarType) -> Self {
        let code = match scalar {
            ScalarType::Int(width, sign) => (sign as u32) << 8 | width as u32,
            ScalarType::Index => INDEX_CLASS << 8 | ScalarType::INDEX_WIDTH,
            ScalarType::Float(kind) => FLOAT_CLASS << 8 | kind as u32,
        };
        Self(NonZeroU32::new(code).expect("an integer type has at least one bit"))
    }

    /// The signless integer type of 1 to 128 bits.
    #[inline]
    pub const fn int(width: u32) -> Self {
        Self::scalar(ScalarType::Int(width as u8, Signedness::Signless))
    }

    #[inline]
    pub const fn float(kind: FloatKind) -> Self {
        Self::scalar(ScalarType::Float(kind))
    }

    #[inline]
    pub fn as_scalar(self) -> Option<ScalarType> {
        let low = self.0.get() as u8;
        Some(match self.0.get() >> 8 {
            0 => ScalarType::Int(low, Signedness::Signless),
            1 => ScalarType::Int(low, Signedness::Signed),
            2 => ScalarType::Int(low, Signedness::Unsigned),
            INDEX_CLASS => ScalarType::Index,
            FLOAT_CLASS => ScalarType::Float(FloatKind::ALL[usize::from(low & 3)]),
            _ => return None,
        })
    }

    /// The width of an integer type of any signedness, or of `index`.
    #[inline]
    pub fn int_width(self) -> Option<u32> {
        (self.0.get() >> 8 <= INDEX_CLASS).then_some(self.0.get() & 0xFF)
    }

    #[inline]
    pub fn float_kind(self) -> Option<FloatKind> {
        match self.as_scalar()? {
            ScalarType::Float(kind) => Some(kind),
            _ => None,
        }
    }

    /// Whether this is `iN`, as opposed to `siN`, `uiN` and `index`.
    #[inline]
    pub fn is_signless_int(self) -> bool {
        self.0.get() >> 8 == 0
    }
}

impl Context {
    pub fn intern_type(&self, data: TypeData) -> Type {
        let index = self.0.types.intern(data) as u32;
        Type(NonZeroU32::MIN.saturating_add(FIRST_INTERNED - 1 + index))
    }

    /// `None` for a scalar type.
    #[inline]
    pub fn type_data(&self, ty: Type) -> Option<&TypeData> {
        ty.0.get().checked_sub(FIRST_INTERNED).map(|index| self.0.types.get(index as usize))
    }

    pub fn tensor_type(&self, shape: &[i64], element: Type) -> Type {
        self.intern_type(TypeData::Tensor {
            shape: Some(Shape::from_slice(shape)),
            element,
            encoding: None,
        })
    }

    pub fn unranked_tensor_type(&self, element: Type) -> Type {
        self.intern_type(TypeData::Tensor { shape: None, element, encoding: None })
    }

    pub fn function_type(&self, inputs: &[Type], results: &[Type]) -> Type {
        self.intern_type(TypeData::Function { inputs: inputs.into(), results: results.into() })
    }

    pub fn custom_type(&self, syntax: &'static Syntax, parameters: &[Attr]) -> Type {
        self.intern_type(TypeData::Custom(syntax, List::from_slice(parameters)))
    }

    /// The parameters of `ty`, if it is of the given dialect type.
    pub fn as_custom_type(&self, ty: Type, syntax: &'static Syntax) -> Option<&[Attr]> {
        match self.type_data(ty)? {
            TypeData::Custom(found, parameters) if *found == syntax => Some(parameters),
            _ => None,
        }
    }

    /// The inputs and results of a function type.
    pub fn as_function_type(&self, ty: Type) -> Option<(&[Type], &[Type])> {
        match self.type_data(ty)? {
            TypeData::Function { inputs, results } => Some((inputs, results)),
            _ => None,
        }
    }

    pub fn is_tensor(&self, ty: Type) -> bool {
        matches!(self.type_data(ty), Some(TypeData::Tensor { .. }))
    }

    /// The element of a tensor or vector; any other type is its own element.
    #[inline]
    pub fn element_type(&self, ty: Type) -> Type {
        match self.type_data(ty) {
            Some(TypeData::Tensor { element, .. } | TypeData::Vector { element, .. }) => *element,
            _ => ty,
        }
    }

    /// The type of the same shape as `ty` with another element.
    #[inline]
    pub fn with_element_type(&self, ty: Type, element: Type) -> Type {
        match self.type_data(ty) {
            Some(TypeData::Tensor { shape, encoding, .. }) => self.intern_type(TypeData::Tensor {
                shape: shape.clone(),
                element,
                encoding: *encoding,
            }),
            Some(TypeData::Vector { shape, .. }) => {
                self.intern_type(TypeData::Vector { shape: shape.clone(), element })
            }
            _ => element,
        }
    }

    /// The dimensions of a ranked tensor or a vector, which may be [`DYNAMIC`].
    pub fn shape(&self, ty: Type) -> Option<&[i64]> {
        match self.type_data(ty)? {
            TypeData::Tensor { shape, .. } => shape.as_deref(),
            TypeData::Vector { shape, .. } => Some(shape),
            _ => None,
        }
    }

    /// The dimensions, if all are known.
    pub fn static_shape(&self, ty: Type) -> Option<&[i64]> {
        self.shape(ty).filter(|shape| !shape.contains(&DYNAMIC))
    }

    /// The number of elements of a static shape, saturating.
    pub fn element_count(&self, ty: Type) -> Option<u64> {
        Some(
            self.static_shape(ty)?.iter().fold(1, |count, &size| count.saturating_mul(size as u64)),
        )
    }
}
