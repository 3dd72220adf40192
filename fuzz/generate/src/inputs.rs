//! Inputs for a program that came without any.

use passfuzz_engine::analysis::SymbolTable;
use passfuzz_engine::ir::{Attr, AttrData, Ir, List, Op, Type};
use passfuzz_engine::num::{Float, Int};
use passfuzz_oracle::{Input, Semantics};
use rustc_hash::FxHashSet;

use crate::Choices;

/// The numbers that some modules mention: the likeliest places for their behaviour to change.
#[derive(Default)]
struct Mentioned {
    ints: Vec<i128>,
    floats: Vec<f64>,
}

impl Mentioned {
    const ENOUGH: usize = 512;

    fn add(&mut self, ir: &Ir, scope: Op) {
        let attrs = ir.descendants(scope).flat_map(|op| ir.properties(op)).flatten();
        for &attr in attrs.take(Self::ENOUGH) {
            match ir.attr_data(attr) {
                AttrData::Int(_, value) => self.ints.push(value.signed()),
                AttrData::Float(value) => self.floats.push(value.to_f64()),
                AttrData::DenseArray(_, values) => {
                    self.ints.extend(values.iter().take(16).map(|&v| i128::from(v)))
                }
                AttrData::Dense(ty, words) => {
                    let width = ir.element_type(*ty).int_width();
                    self.ints.extend(
                        words
                            .iter()
                            .take(16)
                            .filter_map(|&w| Some(Int::new(width?, w.into()).signed())),
                    );
                }
                _ => {}
            }
        }
    }

    fn arguments(
        &self,
        choices: &mut Choices,
        semantics: &Semantics,
        ir: &Ir,
        types: &[Type],
        small_percent: usize,
    ) -> Option<List<Attr>> {
        let mut arguments = List::new();
        for &ty in types {
            let (ty, is_small) = (semantics.literal_type(ir, ty)?, choices.chance(small_percent));
            let near =
                (!is_small && choices.chance(45)).then(|| self.near(choices, ir, ty, &arguments));
            arguments.push(near.flatten().or_else(|| choices.literal(ir, ty, is_small))?);
        }
        Some(arguments)
    }

    /// A scalar near a mentioned number or near one of the `earlier` arguments.
    fn near(&self, choices: &mut Choices, ir: &Ir, ty: Type, earlier: &[Attr]) -> Option<Attr> {
        if let Some(kind) = ty.float_kind() {
            let earlier = earlier.iter().filter_map(|&attr| Some(ir.as_float(attr)?.to_f64()));
            let value = Float::from_f64(
                kind,
                choices.pick_from(self.floats.iter().copied().chain(earlier))?,
            );
            let bits = value.bits().wrapping_add_signed(choices.pick(&[0, 0, 1, -1]));
            return Some(ir.float_attr(if choices.chance(20) {
                value.negated()
            } else {
                Float::from_bits(kind, bits)
            }));
        }
        let width = ty.int_width()?;
        let earlier = earlier.iter().filter_map(|&attr| Some(ir.as_int(attr)?.signed()));
        let all: Vec<_> = self.ints.iter().copied().chain(earlier).collect();
        let mut any =
            || choices.pick_from(all.iter().copied()).map(|value| Int::from_signed(width, value));
        let (first, second) = (any()?, any()?);
        let value = match choices.below(8) {
            0 => first.wrapping_sub(second),
            1 => first.wrapping_add(second),
            2 => Int::signed_min(width).wrapping_sub(first),
            _ => first,
        };
        Some(ir.int_attr(ty, choices.int_near(value)))
    }
}

/// Up to `count` distinct inputs for each of `entries`, which are names with argument types; none if
/// no literal fits an argument. `modules` share a context, and their constants guide the search.
pub fn search_inputs(
    semantics: &Semantics,
    modules: &[&Ir],
    entries: Vec<(Attr, &[Type])>,
    count: usize,
    choices: &mut Choices,
) -> Vec<Input> {
    let (ir, mut inputs) = (modules[0], Vec::new());
    // With several functions, each is most likely to care about its own constants.
    let scopes: Vec<_> = modules
        .iter()
        .map(|ir| (entries.len() > 1).then(|| SymbolTable::of(ir, ir.root())))
        .collect();
    for (entry, types) in entries {
        let mut mentioned = Mentioned::default();
        for (ir, symbols) in modules.iter().zip(&scopes) {
            mentioned.add(
                ir,
                symbols.as_ref().and_then(|symbols| symbols.get(entry)).unwrap_or(ir.root()),
            );
        }
        let mut seen = FxHashSet::default();
        for attempt in 0..if types.is_empty() { 1 } else { count } {
            // Small numbers come first: they make loops short, sums exact and reports readable.
            let small_percent = [100, 50, 0, 25][attempt % 4];
            let Some(arguments) = mentioned.arguments(choices, semantics, ir, types, small_percent)
            else {
                break;
            };
            if seen.insert(arguments.clone()) {
                inputs.push(Input { entry, arguments });
            }
        }
    }
    inputs
}
