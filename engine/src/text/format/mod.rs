//! Declarative custom syntax, after MLIR's `assemblyFormat`.

mod parse;
mod print;

use crate::define::OpDef;

/// The compiled form of an op's format string, whose words are separated by spaces:
///
/// | Word | Stands for |
/// |---|---|
/// | `` `to` ``, `` `,` `` | a keyword or punctuation |
/// | ` `` ` | no space before the next word when printing |
/// | `$name` | an operand or list of them, an attribute, or a region |
/// | `type($name)` | the type of an operand or result, or the types of a list |
/// | `functional-type` | `(OPERAND TYPES) -> RESULT TYPES` for all of both |
/// | `successor` | the next successor with its arguments |
/// | `attr-dict`, `attr-dict-with-keyword` | the attributes that the format does not mention |
/// | `(` ... `)?` | words that are there only if the first variable among them is |
///
/// A type that is left out must follow from the port's [`Rule`](crate::define::Rule).
pub struct Format {
    elements: Vec<Element>,
    /// The attributes that the format mentions.
    shown: Vec<&'static str>,
}

/// A number is a position in the lists of the op's definition, or among its successors.
enum Element {
    Literal(&'static str),
    Glue,
    Operand(usize),
    Attr(usize),
    Region(usize),
    OperandType(usize),
    ResultType(usize),
    FunctionalType,
    Successor(usize),
    AttrDict,
    KeywordAttrDict,
    Optional(Vec<Element>),
}

impl OpDef {
    /// The op's declarative syntax, if it has one. A mistake in it is a bug, and panics.
    #[inline]
    pub fn format_of(&self) -> Option<&Format> {
        let source = self.format?;
        Some(self.compiled_format.get_or_init(|| Format::compile(self, source)))
    }
}

impl Format {
    fn compile(def: &OpDef, source: &'static str) -> Self {
        let mut format = Self { elements: Vec::new(), shown: Vec::new() };
        let (mut group_starts, mut successors) = (Vec::new(), 0..);
        for word in source.split_whitespace() {
            let element = match word {
                "(" => {
                    group_starts.push(format.elements.len());
                    continue;
                }
                ")?" => group_starts
                    .pop()
                    .map(|start| Element::Optional(format.elements.split_off(start))),
                "``" => Some(Element::Glue),
                "functional-type" => Some(Element::FunctionalType),
                "successor" => successors.next().map(Element::Successor),
                "attr-dict" => Some(Element::AttrDict),
                "attr-dict-with-keyword" => Some(Element::KeywordAttrDict),
                _ => Self::named_element(def, word),
            };
            let element =
                element.unwrap_or_else(|| panic!("the format of {} cannot have {word}", def.name));
            if let Element::Attr(index) = element {
                format.shown.push(def.attrs[index].name);
            }
            format.elements.push(element);
        }
        assert!(group_starts.is_empty(), "the format of {} has an open group", def.name);
        format
    }

    fn named_element(def: &OpDef, word: &'static str) -> Option<Element> {
        let port =
            |ports: &[crate::define::Port], name| ports.iter().position(|port| port.name == name);
        if let Some(name) = word.strip_prefix("type($") {
            let name = name.strip_suffix(')')?;
            let operand = port(def.operands, name).map(Element::OperandType);
            operand.or(port(def.results, name).map(Element::ResultType))
        } else if let Some(name) = word.strip_prefix('$') {
            let region = def.regions.iter().position(|spec| spec.name == name).map(Element::Region);
            port(def.operands, name)
                .map(Element::Operand)
                .or(def.attr_index(name).map(Element::Attr))
                .or(region)
        } else {
            Some(Element::Literal(word.strip_prefix('`')?.strip_suffix('`')?))
        }
    }
}
