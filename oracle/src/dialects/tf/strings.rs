//! Tensors of strings, which programs only pass around and test for emptiness.

use std::hash::BuildHasher;

use passfuzz_engine::dialects::tf;

use crate::prelude::*;

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Strings {
    pub shape: Shape,
    /// As in the program: `dense<"a">` or `dense<["a", "b"]>`.
    pub literal: Box<str>,
}

impl Strings {
    /// Whether all elements are the empty string.
    pub fn are_empty(&self) -> bool {
        self.literal.matches('"').count() == 2 * self.literal.matches("\"\"").count()
            && !self.literal.contains('\\')
    }

    /// Whether no other literal of this shape has the same elements.
    fn is_canonical(&self) -> bool {
        !self.literal.contains(['[', '\\', ' ']) && !self.literal.contains("0x")
    }
}

impl Object for Strings {
    fn compare(&self, new: &Val) -> Comparison {
        match new.as_object::<Self>() {
            Some(new) if new == self => Comparison::Agrees,
            Some(new)
                if new.shape == self.shape && !(self.is_canonical() && new.is_canonical()) =>
            {
                Comparison::Unconstrained
            }
            _ => Comparison::Differs,
        }
    }

    fn digest(&self) -> Option<u64> {
        self.is_canonical().then(|| rustc_hash::FxBuildHasher.hash_one(self))
    }

    fn show(&self, context: &Context, _: Option<Type>) -> String {
        let ty = context.tensor_type(&self.shape, tf::string_type(context));
        format!("{} : {}", self.literal, context.show_type(ty))
    }
}

pub(super) fn register(semantics: &mut Semantics) {
    semantics.value_kind(ValueKind {
        literal_type: |context, ty| {
            let holds_strings = context.as_custom_type(context.element_type(ty), &tf::STRING);
            (holds_strings.is_some() && context.is_tensor(ty)).then_some(ty)
        },
        value: |machine, literal, _| match machine.ir.attr_data(literal) {
            AttrData::Opaque(text, Some(ty)) => {
                let shape = machine.ir.static_shape(*ty)?.into();
                Some(Val::object(Strings { shape, literal: text.clone() }))
            }
            _ => None,
        },
    });
}
