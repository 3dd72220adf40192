//! Counted loops in all three forms, whose values are updated, passed through, swapped or ignored.

use passfuzz_engine::dialects::tf::*;
use passfuzz_engine::dialects::{func, tfl};

use super::arrays::is_array;
use super::control::{
    arguments, attempt, body_of, fill, isolated_if, outline, rewinding, with_statelessness,
};
use super::math::binary;
use super::values::{ANY, NUMBERS, i32_scalar, is_data, known_scalar, loosened, shaped, small_i32};
use super::{is_variable, predicate};
use crate::prelude::*;

pub const LOOPS: &[Production] = productions! {
    5, [WHILE, WHILE_REGION] => any_loop;
};

pub const LITE: &[Production] = productions! {
    1, [tfl::WHILE] => any_loop;
};

/// The roles of a loop's values, by position.
struct Plan {
    def: &'static OpDef,
    initial: List<Value>,
    counter: usize,
    /// The bound of the counter: a value of the loop, or one from outside.
    limit: Result<usize, Value>,
    /// A value that gets longer in each iteration.
    growing: Option<usize>,
    /// Whether the regions use nothing from outside, as functions cannot.
    is_isolated: bool,
}

impl Plan {
    fn new(g: &mut Generator, def: &'static OpDef) -> Option<Self> {
        let is_isolated =
            def == &WHILE || g.choices.chance(if def == &tfl::WHILE { 75 } else { 15 });
        let start = if g.choices.chance(70) { i32_scalar(g, 0)? } else { small_i32(g, 0, 2)? };
        let limit = small_i32(g, 0, 3)?;
        let mut initial = arguments(g, 4);
        // Regions mostly capture arrays, as those that TensorFlow makes do.
        if !is_isolated && g.choices.chance(75) {
            initial.retain(|value| !is_array(&g.ir, g.ir.type_of(*value)));
        }
        let mut insert = |g: &mut Generator, value| {
            initial.push(value);
            let (last, place) = (initial.len() - 1, g.choices.below(initial.len()));
            initial.swap(place, last);
            (place, last)
        };
        let is_carried = is_isolated && g.ir.constant(limit).is_none() || g.choices.chance(40);
        let (mut counter, _) = insert(g, start);
        let limit = if is_carried {
            let (place, last) = insert(g, limit);
            counter = if counter == place { last } else { counter };
            Ok(place)
        } else {
            Err(limit)
        };
        let may_grow = def != &tfl::WHILE && g.choices.chance(10);
        let growing =
            may_grow.then(|| shaped(g, ANY, |shape| shape.len() == 1)).flatten().map(|(x, ..)| {
                initial.push(x);
                initial.len() - 1
            });
        Some(Self { def, initial, counter, limit, growing, is_isolated })
    }

    /// `tf`, or its twin in a TensorFlow Lite loop.
    fn either(&self, tf: &'static OpDef, lite: &'static OpDef) -> &'static OpDef {
        if self.def == &tfl::WHILE { lite } else { tf }
    }

    fn terminator(&self, values: &[Value]) -> OpState {
        let def = if self.def == &WHILE { &func::RETURN } else { self.either(&YIELD, &tfl::YIELD) };
        OpState::new(def).operands(values)
    }

    /// Types for the loop's values in one of the places where they occur.
    fn types(&self, g: &mut Generator, blurred_percent: usize) -> List<Type> {
        let mut types = loosened(g, &g.ir.types_of(&self.initial), blurred_percent);
        for slot in self.limit.into_iter().chain([self.counter]) {
            types[slot] = g.ir.type_of(self.initial[slot]);
        }
        if let Some(slot) = self.growing {
            types[slot] = g.ir.tensor_type(&[DYNAMIC], g.ir.element_type(types[slot]));
        }
        types
    }

    /// Fills a region. A variable has one handle there, so that no callee gets it twice.
    fn region(
        &self,
        g: &mut Generator,
        types: &[Type],
        active: Lanes,
        build: impl FnOnce(&mut Generator, &[Value]) -> Option<List<Value>>,
    ) -> Option<Body> {
        let mut body = body_of(g, &self.initial, types, active);
        let (arguments, outer) = (body.arguments.clone(), g.scope.clone());
        g.scope.retain(|&value| {
            !(is_variable(&g.ir, g.ir.type_of(value)) && self.initial.contains(&value))
        });
        let end = rewinding(g, |g| {
            isolated_if(g, self.is_isolated, |g| {
                g.inside(&mut body, |g| {
                    build(g, &arguments).map(|yielded| g.place(self.terminator(&yielded)))
                })
            })
        });
        g.scope = outer;
        end.map(|_| body)
    }

    fn condition(&self, g: &mut Generator, arguments: &[Value]) -> Option<List<Value>> {
        if g.choices.chance(15) {
            g.statements(1);
        }
        let limit = match self.limit {
            Ok(slot) => arguments[slot],
            Err(constant) if self.is_isolated => i32_scalar(g, constant_ints(&g.ir, constant)?[0])?,
            Err(captured) => captured,
        };
        let mut verdict =
            binary(g, self.either(&LESS, &tfl::LESS), [arguments[self.counter], limit], Type::I1)?;
        if g.choices.chance(12) {
            let other = predicate(g)?;
            verdict = binary(g, &LOGICAL_AND, [verdict, other], Type::I1)?;
        }
        // A function may give any tensor as its verdict.
        if self.def == &WHILE && g.choices.chance(20) {
            let element = g.choices.pick(&[Type::I32, Type::F32]);
            verdict = g.emit_value(cast(&g.ir, verdict, g.ir.tensor_type(&[], element)))?;
        }
        let forwards = self.def == &WHILE_REGION && g.choices.chance(20);
        Some([&[verdict][..], if forwards { arguments } else { &[] }].concat().into())
    }

    fn body(&self, g: &mut Generator, arguments: &[Value]) -> Option<List<Value>> {
        let start = g.scope.len();
        g.favour(arguments[self.counter]);
        fill(g);
        let made = List::from(&g.scope[start..]);
        let mut leftovers = g.unused(&made);
        let next = |slot: usize| {
            let argument = arguments[slot];
            let ty = g.ir.type_of(argument);
            let fresh = leftovers.iter().position(|&value| g.ir.type_of(value) == ty);
            if slot == self.counter {
                let one = i32_scalar(g, 1)?;
                binary(g, self.either(&ADD_V2, &tfl::ADD), [argument, one], Type::I32)
            } else if Some(slot) == self.growing {
                let piece = g.value(g.ir.tensor_type(&[1], g.ir.element_type(ty)))?;
                let state =
                    OpState::new(&CONCAT_V2).operands(&[argument, piece, i32_scalar(g, 0)?]);
                g.emit_value(state.result(ty))
            } else if Ok(slot) == self.limit || !is_data(&g.ir, ty) {
                Some(argument)
            } else if let Some(index) = fresh.filter(|_| g.choices.chance(80)) {
                Some(leftovers.swap_remove(index))
            } else {
                self.next_data(g, arguments, slot).or(Some(argument))
            }
        };
        (0..arguments.len()).map(next).collect()
    }

    /// What the body yields for a value that no statement has made a successor for.
    fn next_data(&self, g: &mut Generator, arguments: &[Value], slot: usize) -> Option<Value> {
        let (argument, ty) = (arguments[slot], g.ir.type_of(self.initial[slot]));
        let element = g.ir.element_type(ty);
        match g.choices.below(10) {
            0 | 1 => Some(argument),
            2 => g.emit_value(
                OpState::new(&IDENTITY).operands(&[argument]).result(g.ir.type_of(argument)),
            ),
            3 if !self.is_isolated => Some(self.initial[slot]),
            _ if g.ir.static_shape(ty).is_none() => None,
            3..=5 => g
                .choices
                .pick_from(arguments.iter().copied().filter(|&other| g.ir.type_of(other) == ty)),
            _ if NUMBERS(element) => {
                let other = g.value(ty)?;
                binary(g, &ADD_V2, [argument, other], element)
            }
            _ => g.value(ty),
        }
    }
}

pub(super) fn any_loop(g: &mut Generator, def: &'static OpDef) -> Option<()> {
    let plan = g.may_nest().then(|| Plan::new(g, def))??;
    let limit = plan.limit.map_or_else(|outer| outer, |slot| plan.initial[slot]);
    let entered = g.lanes_where(|lane| {
        known_scalar(g, plan.initial[plan.counter], lane) < known_scalar(g, limit, lane)
    });
    let tested = plan.types(g, 8);
    let entering = if g.choices.chance(75) { tested.clone() } else { plan.types(g, 15) };
    let condition =
        plan.region(g, &tested, g.active, |g, arguments| plan.condition(g, arguments))?;
    let body = plan.region(g, &entering, entered, |g, arguments| plan.body(g, arguments))?;
    let mut state = OpState::new(def)
        .operands(&plan.initial)
        .results(&plan.types(g, 8))
        .attr("shape_invariant", plan.growing.map(|_| g.ir.unit_attr()));
    state = match def == &WHILE {
        true => state
            .attr("cond", outline(g, "more", &condition))
            .attr("body", outline(g, "step", &body)),
        false => state.region(condition.region).region(body.region),
    };
    let state = with_statelessness(g, state, &[condition.region, body.region]);
    attempt(g, state)?;
    // Results that nothing can use make values of the loop needless.
    let results = g.scope.split_off(g.scope.len() - plan.initial.len());
    let kept_percent = g.choices.pick(&[100, 70, 40]);
    let is_offered = |&result: &Value| {
        !is_variable(&g.ir, g.ir.type_of(result)) && g.choices.chance(kept_percent)
    };
    let offered: List<_> = results.into_iter().filter(is_offered).collect();
    g.scope.extend(offered);
    Some(())
}
