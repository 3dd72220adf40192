//! How a dialect describes its ops, types and attributes. The parser, the printer and the
//! structural verifier all follow from these descriptions.

mod attribute;
mod op;
mod port;
mod slot;

pub use attribute::{AttrKind, AttrSpec, EnumDef, Syntax, optional, required};
pub use op::{
    Effect, Effects, GenericForm, Link, OpDef, OpMap, RegionKind, RegionSpec, Traits, Verified,
};
pub(crate) use port::variable_length;
pub use port::{ANY, Arity, Constraint, Port, Rule, many, maybe, one, port_range};
pub(crate) use slot::Slot;

/// Makes a type that only lives in statics compare and hash by address, and debug-print by name.
macro_rules! identified_by_address {
    ($($type:ty),*) => {$(
        impl PartialEq for $type {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                std::ptr::eq(self, other)
            }
        }

        impl Eq for $type {}

        impl std::hash::Hash for $type {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                std::ptr::hash(self, state);
            }
        }

        impl std::fmt::Debug for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.name)
            }
        }
    )*};
}

identified_by_address!(OpDef, EnumDef, Syntax, crate::rewrite::Site, crate::pass::Pass);

/// Declares ops as statics, and `OPS` as the list of them for the [`Dialect`](crate::Dialect).
///
/// ```
/// use passfuzz_engine::prelude::*;
///
/// ops! {
///     TWICE = OpDef::new("toy.twice", "doubles an integer")
///         .operands(&[one("input", Rule::Exactly(Type::I32))])
///         .results(&[one("output", Rule::Exactly(Type::I32))])
///         .pure()
///         .format("$input attr-dict");
/// }
/// assert_eq!(OPS[0], &TWICE);
/// ```
#[macro_export]
macro_rules! ops {
    ($($(#[$doc:meta])* $name:ident = $def:expr;)*) => {
        $($(#[$doc])* pub static $name: $crate::define::OpDef = $def;)*
        pub static OPS: &[&$crate::define::OpDef] = &[$(&$name),*];
    };
}
