//! Types.

use super::Printer;
use crate::ir::{DYNAMIC, Type, TypeData};

impl Printer<'_> {
    pub fn ty(&mut self, ty: Type) -> &mut Self {
        let Some(data) = self.context.type_data(ty) else {
            return match ty.int_width().filter(|_| ty.is_signless_int()) {
                Some(width) => self.text("i").number(width),
                None => self.display(ty.as_scalar().expect("a type with no data is a scalar")),
            };
        };
        match data {
            TypeData::Tensor { shape, element, encoding } => {
                if let Some(text) = self.tensor_texts.get(&ty) {
                    self.out.push_str(text);
                    return self;
                }
                let start = self.out.len();
                match shape {
                    Some(shape) => self.text("tensor<").dimensions(shape),
                    None => self.text("tensor<*x"),
                };
                self.ty(*element);
                if let Some(encoding) = encoding {
                    self.text(", ").attr(*encoding);
                }
                self.text(">");
                // The text of a nested type would be kept once for each level.
                if element.as_scalar().is_some() && encoding.is_none() {
                    self.tensor_texts.insert(ty, self.out[start..].into());
                }
                self
            }
            TypeData::Vector { shape, element } => {
                self.text("vector<").dimensions(shape).ty(*element).text(">")
            }
            TypeData::Function { inputs, results } => self.function_type(inputs, results),
            TypeData::Tuple(items) => self.text("tuple<").types(items).text(">"),
            TypeData::Custom(syntax, parameters) => {
                (syntax.print)(self.text("!").text(syntax.name), parameters);
                self
            }
            TypeData::Opaque(text) => self.text(text),
        }
    }

    /// A size, or `?`.
    pub fn dimension(&mut self, size: i64) -> &mut Self {
        if size == DYNAMIC { self.text("?") } else { self.number(size) }
    }

    fn dimensions(&mut self, shape: &[i64]) -> &mut Self {
        shape.iter().fold(self, |printer, &size| printer.dimension(size).text("x"))
    }

    pub fn types(&mut self, types: &[Type]) -> &mut Self {
        self.separated(types, |printer, &ty| printer.ty(ty))
    }

    /// One type, or any number in parentheses.
    pub fn result_types(&mut self, types: &[Type]) -> &mut Self {
        match types {
            &[only] if self.context.as_function_type(only).is_none() => self.ty(only),
            _ => self.text("(").types(types).text(")"),
        }
    }

    /// ` -> TYPES`, unless there are none.
    pub fn arrow_types(&mut self, types: &[Type]) -> &mut Self {
        if types.is_empty() { self } else { self.text(" -> ").result_types(types) }
    }

    pub fn function_type(&mut self, inputs: &[Type], results: &[Type]) -> &mut Self {
        self.text("(").types(inputs).text(") -> ").result_types(results)
    }
}
