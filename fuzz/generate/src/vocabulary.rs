//! What a program may contain, for a subject that does not read everything.

use std::fmt;

use passfuzz_engine::define::OpDef;
use passfuzz_engine::ir::{AffineExpr, AffineOperator, Ir, List, Op, Type};
use rustc_hash::FxHashSet;

/// Something that a tool may or may not accept. A type stands for its element, and `i7` for all
/// integers whose width is no power of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Feature {
    Type(Type),
    Op(&'static OpDef),
    Attr(&'static OpDef, &'static str),
    /// An affine map that multiplies or divides by more than a number.
    SemiAffine,
    FirstOperand(&'static OpDef, Type),
    FirstResult(&'static OpDef, Type),
}

const ODD_WIDTH: Type = Type::int(7);

fn class_of(ir: &Ir, ty: Type) -> Option<Type> {
    let element = ir.element_type(ty);
    let width = element.as_scalar()?.width();
    Some(if width == 1 || width >= 8 && width.is_power_of_two() { element } else { ODD_WIDTH })
}

fn is_semi_affine(expression: &AffineExpr) -> bool {
    let AffineExpr::Binary(operator, sides) = expression else { return false };
    let is_sum = matches!(operator, AffineOperator::Add | AffineOperator::Sub);
    !(is_sum || matches!(sides.1, AffineExpr::Constant(_)))
        || is_semi_affine(&sides.0)
        || is_semi_affine(&sides.1)
}

impl Feature {
    /// The features of `op` itself, the more general first.
    pub fn of(ir: &Ir, op: Op) -> impl Iterator<Item = Self> {
        let def = ir.def(op);
        let class = move |value| class_of(ir, ir.type_of(value));
        let operand = ir.operands(op).first().copied().and_then(class);
        let result = ir.results(op).get(0).and_then(class);
        let attrs = def
            .attrs
            .iter()
            .zip(ir.properties(op))
            .filter(|(spec, value)| value.is_some() && !spec.is_required);
        let mut maps =
            ir.properties(op).iter().flatten().filter_map(|&attr| ir.as_affine_map(attr));
        let types: List<_> = operand.into_iter().chain(result).collect();
        (types.into_iter().map(Self::Type))
            .chain([Self::Op(def)])
            .chain(attrs.map(move |(spec, _)| Self::Attr(def, spec.name)))
            .chain(
                maps.any(|map| map.results.iter().any(is_semi_affine)).then_some(Self::SemiAffine),
            )
            .chain(operand.map(|ty| Self::FirstOperand(def, ty)))
            .chain(result.map(|ty| Self::FirstResult(def, ty)))
    }
}

impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |ty: Type| match ty.as_scalar() {
            Some(scalar) if ty != ODD_WIDTH => scalar.to_string(),
            _ => "odd widths".to_owned(),
        };
        match *self {
            Self::Type(ty) => f.write_str(&name(ty)),
            Self::Op(def) => f.write_str(def.name),
            Self::SemiAffine => f.write_str("semi-affine maps"),
            Self::Attr(def, attr) => write!(f, "{} with {attr}", def.name),
            Self::FirstOperand(def, ty) => write!(f, "{} on {}", def.name, name(ty)),
            Self::FirstResult(def, ty) => write!(f, "{} to {}", def.name, name(ty)),
        }
    }
}

/// Everything, less the features that are left out.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    pub left_out: FxHashSet<Feature>,
}

impl Vocabulary {
    #[inline]
    pub fn allows(&self, feature: Feature) -> bool {
        self.left_out.is_empty() || !self.left_out.contains(&feature)
    }

    pub fn allows_type(&self, ir: &Ir, ty: Type) -> bool {
        class_of(ir, ty).is_none_or(|class| self.allows(Feature::Type(class)))
    }

    #[inline]
    pub fn allows_op(&self, ir: &Ir, op: Op) -> bool {
        self.left_out.is_empty() || Feature::of(ir, op).all(|feature| self.allows(feature))
    }
}
