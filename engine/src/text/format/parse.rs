//! Reading an op by its format.

use smallvec::SmallVec;

use super::{Element, Format};
use crate::define::{Arity, AttrKind, Port};
use crate::ir::{List, OpState, Type};
use crate::text::{Name, ParseResult, Parser};

/// What the text has said so far, each item with the port that it belongs to.
#[derive(Default)]
struct Written {
    operands: List<(usize, Name)>,
    operand_types: List<(usize, Type)>,
    result_types: List<(usize, Type)>,
    functional_type: Option<(List<Type>, List<Type>)>,
}

fn of_port<T: Copy>(items: &[(usize, T)], port: usize) -> impl Iterator<Item = T> {
    items.iter().filter(move |item| item.0 == port).map(|item| item.1)
}

impl Format {
    pub(crate) fn parse(&self, parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
        let mut written = Written::default();
        written.read(&self.elements, parser, state)?;
        if state.operands.is_empty() {
            return written.resolve(parser, state);
        }
        // Successors came with their types and are resolved already, but belong last.
        let passed = std::mem::take(&mut state.operands);
        written.resolve(parser, state)?;
        state.operands.extend(passed);
        Ok(())
    }
}

impl Written {
    fn read(
        &mut self,
        elements: &[Element],
        parser: &mut Parser,
        state: &mut OpState,
    ) -> ParseResult<()> {
        let def = state.def;
        for element in elements {
            match *element {
                Element::Literal(token) => parser.expect(token)?,
                Element::Glue => {}
                Element::Operand(port) if def.operands[port].arity == Arity::One => {
                    self.operands.push((port, parser.operand()?));
                }
                Element::Operand(port) => {
                    self.operands.extend(parser.operands()?.into_iter().map(|name| (port, name)));
                }
                Element::Attr(index) => {
                    state.properties[index] = Some(parser.attr_of_kind(def.attrs[index].kind)?);
                }
                Element::Region(index) => {
                    parser.region(state, &[])?;
                    while def.regions[index].is_repeated && parser.eat(",") {
                        parser.region(state, &[])?;
                    }
                }
                Element::OperandType(port) => {
                    read_types(parser, def.operands, port, &mut self.operand_types)?
                }
                Element::ResultType(port) => {
                    read_types(parser, def.results, port, &mut self.result_types)?
                }
                Element::FunctionalType => self.functional_type = Some(parser.function_type()?),
                Element::Successor(_) => parser.successor(state)?,
                Element::AttrDict => parser.attr_dict(state)?,
                Element::KeywordAttrDict => parser.keyword_attr_dict(state)?,
                Element::Optional(ref group) if starts_here(group, parser, state) => {
                    self.read(group, parser, state)?;
                }
                Element::Optional(_) => {}
            }
        }
        Ok(())
    }

    fn resolve(mut self, parser: &mut Parser, state: &mut OpState) -> ParseResult<()> {
        let def = state.def;
        if !self.operands.is_sorted_by_key(|item| item.0) {
            self.operands.sort_by_key(|item| item.0);
        }
        let inputs = match self.functional_type.take() {
            Some((inputs, results)) => {
                state.results = results;
                inputs
            }
            None => {
                for (index, port) in def.results.iter().enumerate() {
                    let before = state.results.len();
                    state.results.extend(of_port(&self.result_types, index));
                    if state.results.len() == before && port.arity == Arity::One {
                        state.results.push(self.infer(parser, state, port)?);
                    }
                }
                let mut inputs = List::new();
                for (index, port) in def.operands.iter().enumerate() {
                    let before = inputs.len();
                    inputs.extend(of_port(&self.operand_types, index));
                    if inputs.len() == before {
                        for _ in of_port(&self.operands, index) {
                            inputs.push(self.infer(parser, state, port)?);
                        }
                    }
                }
                inputs
            }
        };
        let names: SmallVec<[Name; 4]> = self.operands.iter().map(|item| item.1).collect();
        parser.add_operands(state, &names, &inputs)
    }

    #[inline]
    fn infer(&self, parser: &Parser, state: &OpState, port: &Port) -> ParseResult<Type> {
        let implied = port.rule.implied(
            &parser.ir,
            |port| of_port(&self.operand_types, port).next(),
            |port| of_port(&self.result_types, port).next(),
            || parser.ir.attr_type(state.properties[0]?),
        );
        implied.ok_or_else(|| {
            let message = format!("'{}' op gives no type for its {}", state.def.name, port.name);
            parser.error_at(state.offset.unwrap_or(0) as usize, message)
        })
    }
}

#[inline]
fn read_types(
    parser: &mut Parser,
    ports: &[Port],
    port: usize,
    types: &mut List<(usize, Type)>,
) -> ParseResult<()> {
    if ports[port].arity == Arity::One {
        types.push((port, parser.ty()?));
    } else if parser.at_type() {
        types.extend(parser.types()?.into_iter().map(|ty| (port, ty)));
    }
    Ok(())
}

#[inline]
fn starts_here(group: &[Element], parser: &Parser, state: &OpState) -> bool {
    match group[0] {
        Element::Literal(token) => parser.peek(token),
        Element::Operand(_) => parser.peek("%"),
        Element::Region(_) => parser.peek("{"),
        Element::Attr(index) => match state.def.attrs[index].kind {
            AttrKind::Enum(def) => def.cases.contains(&parser.peek_word()),
            AttrKind::Symbol => parser.peek("@"),
            AttrKind::String => parser.peek("\""),
            _ => panic!(
                "an optional group of {} starts with an attribute that cannot be told",
                state.def.name
            ),
        },
        _ => parser.at_type(),
    }
}
