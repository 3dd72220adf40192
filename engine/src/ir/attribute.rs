//! Attributes: the constant data of ops.

pub use super::handle::Attr;
use super::{AffineMap, Context, EntityRef, List, Type};
use crate::define::{EnumDef, Syntax};
use crate::num::{Float, Int};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AttrData {
    Unit,
    /// Also `true` and `false`, which are of type `i1`.
    Int(Type, Int),
    Float(Float),
    /// Bytes, because MLIR strings need not be text.
    String(Box<[u8]>),
    /// `@a::@b`: the string attribute of each name.
    Symbol(List<Attr>),
    Type(Type),
    Array(List<Attr>),
    /// Names, as string attributes, with their values; sorted by name.
    Dict(Box<[(Attr, Attr)]>),
    /// `dense<...>`: the bits of each element in row-major order, or just one word if all are equal.
    Dense(Type, Box<[u64]>),
    /// `array<i64: ...>`: the element type, and the values; floats as their bits.
    DenseArray(Type, Box<[i64]>),
    AffineMap(Box<AffineMap>),
    Enum(&'static EnumDef, u32),
    /// A dialect's own attribute, with its parameters.
    Custom(&'static Syntax, List<Attr>),
    /// An attribute that we only carry along, as its text and the type after the colon.
    Opaque(Box<str>, Option<Type>),
}

/// Defines `Context::as_x(attr)` accessors that give `None` for an attribute of another kind.
macro_rules! accessors {
    ($($(#[$doc:meta])* $name:ident -> $output:ty: $pattern:pat => $value:expr;)*) => {$(
        $(#[$doc])*
        #[inline]
        pub fn $name(&self, attr: Attr) -> Option<$output> {
            match self.attr_data(attr) {
                $pattern => Some($value),
                _ => None,
            }
        }
    )*};
}

impl Context {
    pub fn intern_attr(&self, data: AttrData) -> Attr {
        match data {
            AttrData::String(bytes) => self.string_attr(bytes),
            _ => Attr::new(self.0.attrs.intern(data)),
        }
    }

    #[inline]
    pub fn attr_data(&self, attr: Attr) -> &AttrData {
        self.0.attrs.get(attr.index())
    }

    pub fn unit_attr(&self) -> Attr {
        self.intern_attr(AttrData::Unit)
    }

    /// `value` must have the width of `ty`.
    pub fn int_attr(&self, ty: Type, value: Int) -> Attr {
        debug_assert_eq!(ty.int_width(), Some(value.width()));
        self.intern_attr(AttrData::Int(ty, value))
    }

    /// `value`, wrapped to the integer or index type `ty`.
    pub fn signed_attr(&self, ty: Type, value: i64) -> Attr {
        let width = ty.int_width().expect("an integer attribute has an integer type");
        self.int_attr(ty, Int::from_signed(width, value.into()))
    }

    pub fn i64_attr(&self, value: i64) -> Attr {
        self.signed_attr(Type::I64, value)
    }

    pub fn bool_attr(&self, value: bool) -> Attr {
        self.int_attr(Type::I1, Int::from_bool(value))
    }

    pub fn float_attr(&self, value: Float) -> Attr {
        self.intern_attr(AttrData::Float(value))
    }

    pub fn string_attr(&self, text: impl AsRef<[u8]>) -> Attr {
        Attr::new(self.0.attrs.intern_by(
            text.as_ref(),
            |&bytes, data| matches!(data, AttrData::String(known) if **known == *bytes),
            |bytes| AttrData::String(bytes.into()),
        ))
    }

    /// A reference to the symbol whose `sym_name` is the string attribute `name`.
    pub fn symbol_attr(&self, name: Attr) -> Attr {
        self.intern_attr(AttrData::Symbol([name][..].into()))
    }

    pub fn type_attr(&self, ty: Type) -> Attr {
        self.intern_attr(AttrData::Type(ty))
    }

    pub fn array_attr(&self, items: &[Attr]) -> Attr {
        self.intern_attr(AttrData::Array(items.into()))
    }

    /// The names are string attributes, and distinct.
    pub fn dict_attr(&self, mut entries: Vec<(Attr, Attr)>) -> Attr {
        entries.sort_by_key(|&(name, _)| self.as_bytes(name));
        self.intern_attr(AttrData::Dict(entries.into()))
    }

    /// `words` holds the bits of every element, zero-extended, or one word for all of them.
    pub fn dense_attr(&self, ty: Type, words: &[u64]) -> Attr {
        let kept = match self.element_count(ty) {
            Some(0) => 0,
            _ if words.iter().all(|word| *word == words[0]) => words.len().min(1),
            _ => words.len(),
        };
        self.intern_attr(AttrData::Dense(ty, words[..kept].into()))
    }

    pub fn dense_array_attr(&self, element: Type, values: &[i64]) -> Attr {
        self.intern_attr(AttrData::DenseArray(element, values.into()))
    }

    pub fn affine_map_attr(&self, map: AffineMap) -> Attr {
        self.intern_attr(AttrData::AffineMap(Box::new(map)))
    }

    /// The attribute for a case, or a set of flags, of `def`.
    pub fn enum_attr(&self, def: &'static EnumDef, value: u32) -> Attr {
        match def.stored_as {
            Some(ty) => self.signed_attr(ty, value.into()),
            None => self.intern_attr(AttrData::Enum(def, value)),
        }
    }

    pub fn custom_attr(&self, syntax: &'static Syntax, parameters: &[Attr]) -> Attr {
        self.intern_attr(AttrData::Custom(syntax, parameters.into()))
    }

    accessors! {
        as_int -> Int: AttrData::Int(_, value) => *value;
        as_float -> Float: AttrData::Float(value) => *value;
        as_bytes -> &[u8]: AttrData::String(bytes) => bytes;
        /// The first name of a symbol reference, as a string attribute.
        as_symbol -> Attr: AttrData::Symbol(path) => path[0];
        as_type -> Type: AttrData::Type(ty) => *ty;
        as_array -> &[Attr]: AttrData::Array(items) => items;
        as_dict -> &[(Attr, Attr)]: AttrData::Dict(entries) => entries;
        /// The type and the words of a `dense<...>` attribute; see [`AttrData::Dense`].
        as_dense -> (Type, &[u64]): AttrData::Dense(ty, words) => (*ty, words);
        as_dense_array -> &[i64]: AttrData::DenseArray(_, values) => values;
        as_affine_map -> &AffineMap: AttrData::AffineMap(map) => map;
    }

    pub fn as_str(&self, attr: Attr) -> Option<&str> {
        str::from_utf8(self.as_bytes(attr)?).ok()
    }

    /// An integer attribute read as signed, if it fits.
    pub fn as_i64(&self, attr: Attr) -> Option<i64> {
        self.as_int(attr)?.signed().try_into().ok()
    }

    pub fn as_bool(&self, attr: Attr) -> Option<bool> {
        self.as_int(attr).filter(|int| int.width() == 1).map(Int::is_one)
    }

    /// The value of an enum attribute, however it is stored.
    #[inline]
    pub fn as_enum(&self, attr: Attr) -> Option<u32> {
        match self.attr_data(attr) {
            AttrData::Enum(_, value) => Some(*value),
            AttrData::Int(_, value) => value.unsigned().try_into().ok(),
            _ => None,
        }
    }

    /// The parameters of `attr`, if it is of the given dialect attribute.
    pub fn as_custom_attr(&self, attr: Attr, syntax: &'static Syntax) -> Option<&[Attr]> {
        match self.attr_data(attr) {
            AttrData::Custom(found, parameters) if *found == syntax => Some(parameters),
            _ => None,
        }
    }

    pub fn dict_get(&self, dict: Attr, name: &str) -> Option<Attr> {
        let mut entries = self.as_dict(dict)?.iter();
        entries.find(|entry| self.as_bytes(entry.0) == Some(name.as_bytes())).map(|entry| entry.1)
    }

    /// The type of a number, a dense attribute or a typed opaque one.
    #[inline]
    pub fn attr_type(&self, attr: Attr) -> Option<Type> {
        match self.attr_data(attr) {
            AttrData::Int(ty, _) | AttrData::Dense(ty, _) => Some(*ty),
            AttrData::Float(value) => Some(Type::float(value.kind())),
            AttrData::Opaque(_, ty) => *ty,
            _ => None,
        }
    }
}
