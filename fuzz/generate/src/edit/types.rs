//! Changing a type or a size throughout a program.

use passfuzz_engine::ir::{Attr, AttrData, Context, List, Type, TypeData};
use passfuzz_engine::num::{Float, Int};

use crate::Program;

#[derive(Clone, Copy)]
pub(super) enum Substitution {
    /// Integers for integers, or floats for floats.
    Element(Type, Type),
    Size(i64, i64),
}

impl Substitution {
    pub fn apply(self, program: &mut Program) {
        let ir = &mut program.ir;
        for value in super::all_values(ir).collect::<Vec<_>>() {
            ir.set_type(value, self.ty(ir, ir.type_of(value)));
        }
        for op in ir.all_ops().collect::<Vec<_>>() {
            // Numbers that are no constant's value, such as a predicate, keep their type.
            let is_constant = ir.has_trait(op, passfuzz_engine::define::Traits::CONSTANT);
            let changed =
                ir.attrs(op).filter(|(_, attr)| is_constant || ir.as_int(*attr).is_none());
            let changed: Vec<_> =
                changed.map(|(name, attr)| (name.to_owned(), self.attr(ir, attr))).collect();
            changed.into_iter().for_each(|(name, attr)| ir.set_attr(op, &name, Some(attr)));
        }
        for literal in program.inputs.iter_mut().flat_map(|input| &mut input.arguments) {
            *literal = self.attr(ir, *literal);
        }
    }

    fn ty(self, context: &Context, ty: Type) -> Type {
        let all =
            |types: &[Type]| types.iter().map(|&ty| self.ty(context, ty)).collect::<List<_>>();
        let data = match (context.type_data(ty), self) {
            (None, Self::Element(from, to)) if ty == from => return to,
            (Some(TypeData::Tensor { shape, element, encoding }), _) => {
                let shape =
                    shape.as_ref().map(|shape| shape.iter().map(|&size| self.size(size)).collect());
                TypeData::Tensor { shape, element: self.ty(context, *element), encoding: *encoding }
            }
            (Some(TypeData::Vector { element, .. }), _) => {
                return context.with_element_type(ty, self.ty(context, *element));
            }
            (Some(TypeData::Function { inputs, results }), _) => {
                TypeData::Function { inputs: all(inputs), results: all(results) }
            }
            (Some(TypeData::Tuple(items)), _) => TypeData::Tuple(all(items)),
            (Some(TypeData::Custom(syntax, parameters)), _) => {
                let inner = |&attr| {
                    context.as_type(attr).map_or(attr, |ty| context.type_attr(self.ty(context, ty)))
                };
                TypeData::Custom(syntax, parameters.iter().map(inner).collect())
            }
            _ => return ty,
        };
        context.intern_type(data)
    }

    fn size(self, size: i64) -> i64 {
        match self {
            Self::Size(from, to) if size == from => to,
            _ => size,
        }
    }

    fn attr(self, context: &Context, attr: Attr) -> Attr {
        match context.attr_data(attr) {
            AttrData::Type(ty) => context.type_attr(self.ty(context, *ty)),
            AttrData::Int(ty, value) => {
                context.int_attr(self.ty(context, *ty), self.int(*ty, *value))
            }
            AttrData::Float(value) => context.float_attr(self.float(*value)),
            AttrData::Dense(ty, words) => {
                let (element, new) = (context.element_type(*ty), self.ty(context, *ty));
                let word = |&word: &u64| match (element.float_kind(), element.int_width()) {
                    (Some(kind), _) => self.float(Float::from_bits(kind, word)).bits(),
                    (_, width) => self
                        .int(element, Int::new(width.unwrap_or(64), word.into()))
                        .unsigned() as u64,
                };
                let count = context.element_count(new).unwrap_or(0) as usize;
                context.dense_attr(new, &words.iter().take(count).map(word).collect::<Vec<_>>())
            }
            // Limits and sizes of slices follow the dimensions that they are about.
            AttrData::DenseArray(Type::I64, values) if matches!(self, Self::Size(3.., _)) => {
                context.dense_array_attr(
                    Type::I64,
                    &values.iter().map(|&size| self.size(size)).collect::<List<_>>(),
                )
            }
            _ => attr,
        }
    }

    /// A number near a limit of the old type becomes the one as near that limit of the new.
    fn int(self, ty: Type, value: Int) -> Int {
        let Some(width) = self.scalar(ty).int_width() else { return value };
        let from_limit = value.wrapping_sub(Int::signed_min(value.width())).signed();
        if from_limit.unsigned_abs() < 4 && value.width() > 4 {
            Int::signed_min(width).wrapping_add(Int::from_signed(width, from_limit))
        } else {
            value.resize_signed(width)
        }
    }

    fn float(self, value: Float) -> Float {
        let kind = self
            .scalar(Type::float(value.kind()))
            .float_kind()
            .filter(|&kind| kind != value.kind());
        kind.map_or(value, |kind| Float::from_f64(kind, value.to_f64()))
    }

    fn scalar(self, ty: Type) -> Type {
        match self {
            Self::Element(from, to) if ty == from => to,
            _ => ty,
        }
    }
}
