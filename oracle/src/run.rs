//! One whole run: from an entry point and its arguments to what can be observed.

use passfuzz_engine::define::{RegionKind, Traits};
use passfuzz_engine::ir::{Attr, Ir, List, Op, Type};

use crate::{Comparison, Event, Machine, Step, StopKind, Val};

/// A function to run and a literal for each of its arguments, all in the module's context.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Input {
    /// The function's name, as a string attribute.
    pub entry: Attr,
    pub arguments: List<Attr>,
}

/// What a run that ends shows.
#[derive(Clone, Debug, Default)]
pub struct Observations {
    pub results: List<Val>,
    pub result_types: List<Type>,
    pub trace: Vec<Event>,
    /// Such as the final contents of variables; sorted by name.
    pub named: Vec<(String, Val)>,
}

pub type Outcome = Step<Observations>;

/// Whether `op` is a whole program by itself: a graph with no name, operands or results. It goes by
/// the name `main`, and is observed by the names of its nodes.
pub fn is_whole_program(ir: &Ir, op: Op) -> bool {
    let def = ir.def(op);
    matches!(def.regions, [only] if only.kind == RegionKind::Graph)
        && def.operands.is_empty()
        && def.results.is_empty()
        && !def.traits.contains(Traits::SYMBOL_TABLE)
        && ir.symbol_name(op).is_none()
}

fn entry_name(ir: &Ir, op: Op) -> Option<Attr> {
    ir.symbol_name(op).or_else(|| is_whole_program(ir, op).then(|| ir.string_attr("main")))
}

fn argument_types(ir: &Ir, entry: Op) -> &[Type] {
    ir.signature(entry).map(|signature| signature.0).unwrap_or_default()
}

/// The names of what can be run from outside, with the types of their arguments.
pub fn entry_points(ir: &Ir) -> impl Iterator<Item = (Attr, &[Type])> {
    let is_entry = |&op: &Op| {
        ir.has_trait(op, Traits::FUNCTION)
            && ir.is_public(op)
            && ir.child_blocks(op).next().is_some()
            || is_whole_program(ir, op)
    };
    ir.top_level_ops()
        .filter(is_entry)
        .filter_map(|op| Some((entry_name(ir, op)?, argument_types(ir, op))))
}

/// The top-level op called `name`, public or not, with the types of its arguments.
pub fn find_entry(ir: &Ir, name: Attr) -> Option<(Op, &[Type])> {
    let op = ir.top_level_ops().find(|&op| entry_name(ir, op) == Some(name))?;
    Some((op, argument_types(ir, op)))
}

impl Machine<'_> {
    /// Runs `entry` on literals. The state must have been reset.
    pub fn run(&mut self, entry: Op, literals: &[Attr]) -> Outcome {
        let ir = self.ir;
        if is_whole_program(ir, entry) {
            self.state.concurrency.terms.observes_nodes = true;
            return self.execute(entry).map(|()| self.observe(List::new(), &[]));
        }
        let Some((inputs, results)) =
            ir.signature(entry).filter(|_| ir.has_trait(entry, Traits::FUNCTION))
        else {
            return StopKind::Unsupported.at(entry, "");
        };
        let arguments: Option<List<Val>> =
            literals.iter().zip(inputs).map(|(&literal, &ty)| self.literal(literal, ty)).collect();
        let Some(arguments) = arguments.filter(|_| literals.len() == inputs.len()) else {
            return StopKind::Unsupported.at(entry, "the arguments do not fit its type");
        };
        let values = self.call(entry, entry, arguments)?;
        Ok(self.observe(values, results))
    }

    fn observe(&mut self, results: List<Val>, types: &[Type]) -> Observations {
        let mut named: Vec<_> =
            self.semantics.final_states.iter().flat_map(|observe| observe(self)).collect();
        named.sort_by(|a, b| a.0.cmp(&b.0));
        let trace = std::mem::take(&mut self.state.trace);
        Observations { results, result_types: types.into(), trace, named }
    }
}

impl Observations {
    /// Compares these observations of the old program with those of the new: the worst of all parts.
    /// Only the names of the old one count.
    pub fn compare(&self, new: &Self) -> Comparison {
        let values = |old: &[Val], new: &[Val]| match old.len() == new.len() {
            true => old.iter().zip(new).map(|(old, new)| old.compare(new)).max(),
            false => Some(Comparison::Differs),
        };
        let is_same_trace =
            self.trace.iter().map(|event| event.name).eq(new.trace.iter().map(|event| event.name));
        let events = self.trace.iter().zip(&new.trace).map(|(old, new)| match is_same_trace {
            true => values(&old.values, &new.values).max(Some(Comparison::Agrees)),
            false => None,
        });
        let named = self.named.iter().map(|(name, old)| {
            let found = new.named.binary_search_by(|entry| entry.0.cmp(name));
            Some(found.map_or(Comparison::Differs, |index| old.compare(&new.named[index].1)))
        });
        let whole =
            [values(&self.results, &new.results), (!is_same_trace).then_some(Comparison::Differs)];
        whole
            .into_iter()
            .chain(events)
            .chain(named)
            .flatten()
            .max()
            .unwrap_or(Comparison::Unconstrained)
    }

    /// Each result as a literal.
    pub fn show_results(&self, ir: &Ir) -> Vec<String> {
        self.results
            .iter()
            .zip(&self.result_types)
            .map(|(val, &ty)| val.show(ir, Some(ty)))
            .collect()
    }

    /// Each event, then each named observation, on a line of its own.
    pub fn show_effects(&self, ir: &Ir) -> Vec<String> {
        let events = self.trace.iter().map(|event| {
            let values: Vec<_> = event.values.iter().map(|val| val.show(ir, None)).collect();
            format!(
                "{}({})",
                ir.as_str(event.name).unwrap_or_default().escape_debug(),
                values.join(", ")
            )
        });
        let named = self
            .named
            .iter()
            .map(|(name, val)| format!("{} = {}", name.escape_debug(), val.show(ir, None)));
        events.chain(named).collect()
    }

    /// One line: the results, and the effects from the first that `other` does not have too.
    pub fn summary(&self, other: Option<&Self>, ir: &Ir) -> String {
        const SHOWN_EFFECTS: usize = 4;
        let (effects, others) = (self.show_effects(ir), other.map(|other| other.show_effects(ir)));
        let shared =
            effects.iter().zip(others.iter().flatten()).take_while(|(a, b)| a == b).count();
        let mut parts = self.show_results(ir);
        if shared > 0 {
            parts.push(format!("the same first {shared} effects"));
        }
        parts.extend(effects.iter().skip(shared).take(SHOWN_EFFECTS).cloned());
        if effects.len() > shared + SHOWN_EFFECTS {
            parts.push(format!("{} more effects", effects.len() - shared - SHOWN_EFFECTS));
        }
        if parts.is_empty() { "no results or effects".to_owned() } else { parts.join(", ") }
    }
}
