//! Building regions and functions.

use passfuzz_engine::dialects::func;
use passfuzz_engine::ir::{Attr, Block, List, Op, OpState, Position, Region, Type, Value};
use passfuzz_oracle::{Input, Mode};

use crate::{Generator, LANES, Lanes};

/// A region that is being filled. It can be entered again, so that the results of an op can be
/// chosen once all its regions have their statements.
#[derive(Clone, Debug)]
pub struct Body {
    pub region: Region,
    /// Its last block.
    pub block: Block,
    /// The inputs that get there.
    pub active: Lanes,
    /// The arguments of its entry block.
    pub arguments: List<Value>,
    /// The values that it adds to the scope.
    pub values: Vec<Value>,
}

impl Generator<'_> {
    /// Starts a region that the `active` inputs reach, with arguments of these types.
    pub fn body_with(&mut self, types: &[Type], active: Lanes) -> Body {
        let (region, block) = self.ir.create_region_with_block(types);
        let arguments = self.ir.arguments(block);
        Body { region, block, active, arguments: arguments.into(), values: arguments.to_vec() }
    }

    /// Starts a region whose arguments at first hold what `initial` hold.
    pub fn body(&mut self, initial: &[Value], active: Lanes) -> Body {
        let body = self.body_with(&self.ir.types_of(initial), active);
        for lane in self.lanes() {
            self.machine(lane).forward(initial, body.arguments.iter().copied());
        }
        body
    }

    /// Runs `fill` at the end of `body`, where the values around it are in scope too.
    pub fn inside<T>(&mut self, body: &mut Body, fill: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.block, self.active, self.scope.len());
        (self.block, self.active) = (body.block, body.active);
        self.scope.append(&mut body.values);
        let result = self.deeper(fill);
        (body.block, body.active) = (self.block, self.active);
        body.values.extend(self.scope.drain(outer.2..));
        (self.block, self.active) = (outer.0, outer.1);
        result
    }

    /// Runs `fill` as if it were in one more region, which limits how far it nests.
    pub fn deeper<T>(&mut self, fill: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        let result = fill(self);
        self.depth -= 1;
        result
    }

    /// Whether ops go directly into a function, which may have more blocks.
    pub fn is_in_function_body(&self) -> bool {
        self.function_depth == self.depth
    }

    /// As [`Self::inside`], for a region that may not use the values around it.
    pub fn inside_isolated<T>(&mut self, body: &mut Body, fill: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::take(&mut self.scope);
        let result = self.inside(body, fill);
        self.scope = outer;
        result
    }

    /// Ends `bodies`, which are alternatives, with `terminator`, so that what each has left unused
    /// becomes a result. Gives the result types.
    pub fn join(&mut self, bodies: &mut [Body], terminator: &OpState) -> Option<List<Type>> {
        let leftovers: Vec<_> = bodies.iter().map(|body| self.unused(&body.values)).collect();
        let mut types = List::new();
        for values in &leftovers {
            let mut free = types.clone();
            for ty in self.ir.types_of(values) {
                match free.iter().position(|&other| other == ty) {
                    Some(index) => _ = free.swap_remove(index),
                    None => types.push(ty),
                }
            }
        }
        if self.choices.chance(if types.is_empty() { 85 } else { 20 }) {
            types.push(self.any_type());
        }
        for (body, leftovers) in bodies.iter_mut().zip(leftovers) {
            self.inside(body, |g| {
                let yielded = g.values_from(leftovers, &types)?;
                Some(g.place(terminator.clone().operands(&yielded)))
            })?;
        }
        Some(types)
    }

    /// A value for each of `types`, taken from `preferred` as far as those last.
    pub fn values_from(
        &mut self,
        mut preferred: Vec<Value>,
        types: &[Type],
    ) -> Option<List<Value>> {
        let mut value =
            |&ty: &Type| match preferred.iter().rposition(|&value| self.ir.type_of(value) == ty) {
                Some(index) => Some(preferred.swap_remove(index)),
                None => self.value(ty),
            };
        types.iter().map(&mut value).collect()
    }

    /// A name that no other symbol of the module has, as a string attribute.
    pub fn fresh_symbol(&mut self, stem: &str) -> Attr {
        self.symbols += 1;
        self.ir.string_attr(format!("{stem}{}", self.symbols))
    }

    /// Adds a function to the module. `body` is finished, or empty for a declaration.
    pub fn add_function(&mut self, name: Attr, ty: Type, is_public: bool, body: Region) -> Op {
        let end = Position::End(self.ir.body(self.ir.root(), 0));
        self.states.iter_mut().for_each(|state| state.forget_symbols());
        self.remaining -= 1;
        self.ir.create(end, func::function(&self.ir, name, ty, is_public, body))
    }

    /// Adds the function whose body `fill` builds, and that returns the values that `fill` gives.
    pub fn function(
        &mut self,
        name: Attr,
        is_public: bool,
        mut body: Body,
        fill: impl FnOnce(&mut Self) -> Vec<Value>,
    ) -> Op {
        let results = self.inside_isolated(&mut body, |g| {
            let outer = std::mem::replace(&mut g.function_depth, g.depth);
            let results = fill(g);
            g.function_depth = outer;
            g.place(OpState::new(&func::RETURN).operands(&results));
            g.ir.types_of(&results)
        });
        let ty = self.ir.function_type(&self.ir.types_of(&body.arguments), &results);
        self.add_function(name, ty, is_public, body.region)
    }

    /// What a function should return: all that is unused, and at least one value if there is any.
    pub fn function_results(&mut self) -> Vec<Value> {
        let mut results = self.unused(&self.scope.clone());
        if results.is_empty() || self.choices.chance(20) {
            results.extend(self.any_value());
        }
        results
    }

    /// Adds `@main` with arguments of these types, and makes the program's inputs. Types for which
    /// there is no literal are left out.
    pub fn main(&mut self, types: &[Type], fill: impl FnOnce(&mut Self) -> Vec<Value>) -> Op {
        let (entry, semantics) = (self.ir.string_attr("main"), self.settings.semantics);
        self.inputs = vec![Input { entry, arguments: List::new() }; LANES];
        let mut body = self.body_with(&[], self.active);
        for &ty in types {
            // Small numbers can bound loops and keep sums exact; others show overflows.
            let small_percent = self.choices.pick(&[100, 100, 50, 25, 0]);
            let mut literal = || {
                let is_small = self.choices.chance(small_percent);
                self.choices.literal(&self.ir, semantics.literal_type(&self.ir, ty)?, is_small)
            };
            let Some(literals) = (0..LANES).map(|_| literal()).collect::<Option<List<_>>>() else {
                continue;
            };
            let argument = self.ir.add_argument(body.block, ty);
            body.arguments.push(argument);
            body.values.push(argument);
            for (lane, literal) in literals.into_iter().enumerate() {
                self.inputs[lane].arguments.push(literal);
                let mut machine = self.machine(lane);
                let value = machine.literal(literal, ty).unwrap_or_default();
                machine.set(argument, value);
            }
        }
        let main = self.function(entry, true, body, fill);
        if self.needs_rerun {
            let inputs = self.inputs.clone();
            self.run_with_repairs(self.fuel() * (1 + self.settings.ops as u64), |machine, lane| {
                machine.state.reset(Mode::Possible, machine.state.fuel);
                machine.run(main, &inputs[lane].arguments).map(drop)
            });
        }
        self.inputs.dedup();
        main
    }

    /// Argument types for `@main`: mostly each of this program's types, and some of them again.
    pub fn main_types(&mut self) -> List<Type> {
        // With no arguments everything folds, which tests the folders.
        let mut types = if self.choices.chance(8) { List::new() } else { self.types.clone() };
        for _ in 0..self.choices.below(4).min(3 * types.len()) {
            types.push(self.any_type());
        }
        types
    }

    /// A `@main` of statements that returns what they leave unused.
    pub fn ordinary_main(&mut self) {
        let types = self.main_types();
        self.main(&types, |g| {
            g.statements(usize::MAX);
            g.function_results()
        });
    }
}
