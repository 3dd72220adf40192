//! The state of one program in the making, and the choice of its statements.

use arbitrary::Unstructured;
use passfuzz_engine::ir::{Block, Context, Ir, List, Op, Type, Value};
use passfuzz_oracle::{Input, Mode, Semantics, State};

use crate::{Choices, Feature, Production, Profile, Vocabulary};

/// How many inputs a program comes with.
pub const LANES: usize = 4;

/// A set of the inputs, a bit for each: those that reach some code.
pub type Lanes = u8;

/// How deep regions and callees nest before [`Generator::may_nest`] says no.
const MAX_DEPTH: usize = 3;

/// Each statement takes this many bytes as the seed of all its decisions. So a changed byte changes
/// one statement, and the bytes after it keep their meaning.
const STATEMENT_BYTES: usize = size_of::<u32>();

/// How many random bytes are enough for a program of about `ops` ops.
pub fn bytes_for(ops: usize) -> usize {
    STATEMENT_BYTES * (2 * ops + 8)
}

/// A valid module, and inputs on which it is nearly always defined.
#[derive(Clone, Debug)]
pub struct Program {
    pub ir: Ir,
    pub inputs: Vec<Input>,
}

#[derive(Clone, Copy)]
pub struct Settings<'a> {
    pub semantics: &'a Semantics,
    pub profile: &'a Profile,
    pub vocabulary: &'a Vocabulary,
    /// The typical number of ops. A program also ends when its bytes do.
    pub ops: usize,
}

/// The buffers that generation reuses from program to program.
#[derive(Default)]
pub struct Workspace {
    states: [State; LANES],
}

impl Workspace {
    /// The program that these bytes stand for. A module that is to exchange ops with others gets
    /// their `context`; any other should get a new one.
    pub fn generate(
        &mut self,
        settings: Settings,
        context: Context,
        bytes: &mut Unstructured,
    ) -> Program {
        let mut choices = Choices::new(bytes.arbitrary().unwrap_or(0));
        let size = settings.ops / 2 + choices.below(settings.ops + 1);
        let ir = Ir::with_context(context, size + size / 2);
        for state in &mut self.states {
            state.reset(Mode::Possible, 0);
            state.forget_symbols();
        }
        let mut generator = Generator {
            block: ir.body(ir.root(), 0),
            ir,
            choices,
            settings,
            states: &mut self.states,
            active: (1 << LANES) - 1,
            scope: Vec::with_capacity(size),
            types: List::new(),
            functions: Vec::new(),
            inputs: Vec::new(),
            needs_rerun: false,
            depth: 0,
            function_depth: usize::MAX,
            symbols: 0,
            remaining: size as isize,
            bytes: Unstructured::new(bytes.bytes(bytes.len()).unwrap_or_default()),
            table: Vec::new(),
            last: None,
        };
        generator.choose_swarm();
        (settings.profile.build)(&mut generator);
        Program { ir: generator.ir, inputs: generator.inputs }
    }
}

/// What a [`Production`] works with.
pub struct Generator<'a> {
    pub ir: Ir,
    pub choices: Choices,
    pub settings: Settings<'a>,
    /// The run of each input so far. Inside a loop it holds the values of the first iteration.
    pub states: &'a mut [State; LANES],
    /// The inputs that reach the end of `block`.
    pub active: Lanes,
    /// Where ops are appended.
    pub block: Block,
    /// The values that an op there may use, the most recent last.
    pub scope: Vec<Value>,
    /// The few types that this program is mostly about.
    pub types: List<Type>,
    /// The finished functions, which may be called.
    pub functions: Vec<Op>,
    pub inputs: Vec<Input>,
    /// Whether some code has only been run in part, as a loop of blocks in `main` has.
    pub needs_rerun: bool,
    pub(crate) depth: usize,
    /// The depth of the body of the innermost function.
    pub(crate) function_depth: usize,
    pub(crate) symbols: u32,
    /// How many more ops the program should get.
    pub(crate) remaining: isize,
    bytes: Unstructured<'a>,
    /// This program's productions, each with the sum of the weights up to its own.
    table: Vec<(u32, Production)>,
    last: Option<Production>,
}

impl Generator<'_> {
    /// Picks this program's types and statements. Few kinds of op at a time make long chains of
    /// related ones, which a uniform mix almost never does.
    fn choose_swarm(&mut self) {
        let (profile, vocabulary) = (self.settings.profile, self.settings.vocabulary);
        for _ in 0..self.choices.pick(&[1, 1, 2, 2, 3, 4]) {
            let ty = self.random_type();
            self.types.push(ty);
        }
        let density = self.choices.pick(&[100, 60, 35, 20, 10]);
        let is_allowed = |production: &&Production| vocabulary.allows(Feature::Op(production.op));
        let mut total = 0;
        self.table.reserve(profile.productions.iter().map(|list| list.len()).sum());
        for production in profile.productions.iter().copied().flatten().filter(is_allowed) {
            // The others keep a trace of weight, for when none of the chosen ones fits the types.
            total += production.weight * if self.choices.chance(density) { 256 } else { 1 };
            self.table.push((total, *production));
        }
        let focus_weight: u32 =
            profile.focus.iter().filter(is_allowed).map(|production| production.weight).sum();
        let unit = (total / 2 / focus_weight.max(1)).max(1);
        for production in profile.focus.iter().filter(is_allowed) {
            total += production.weight * unit;
            self.table.push((total, *production));
        }
    }

    /// A new draw of the profile's types that the subject accepts.
    pub fn random_type(&mut self) -> Type {
        let mut ty = (self.settings.profile.random_type)(self);
        for _ in 0..32 {
            if self.settings.vocabulary.allows_type(&self.ir, ty) {
                break;
            }
            ty = (self.settings.profile.random_type)(self);
        }
        ty
    }

    /// One of this program's types.
    pub fn any_type(&mut self) -> Type {
        self.choices.pick(&self.types)
    }

    /// Whether the program has room and bytes for more.
    pub fn has_room(&self) -> bool {
        self.remaining > 0 && !self.bytes.is_empty()
    }

    /// Whether a statement here may have regions or a new callee.
    pub fn may_nest(&self) -> bool {
        self.depth <= MAX_DEPTH && self.remaining > 2
    }

    /// Takes the bytes of a statement as the seed of the decisions that follow.
    pub fn begin_statement(&mut self) {
        self.choices = Choices::new(self.bytes.arbitrary::<u32>().unwrap_or(0).into());
    }

    /// Adds one statement, if any of a few that it tries fits.
    pub fn statement(&mut self) {
        self.begin_statement();
        let Some(&(total, _)) = self.table.last() else { return };
        for attempt in 0..12 {
            let production = self
                .last
                .filter(|_| attempt == 0 && self.choices.chance(15))
                .unwrap_or_else(|| {
                    let point = self.choices.below(total as usize) as u32;
                    self.table[self.table.partition_point(|entry| entry.0 <= point)].1
                });
            if (production.emit)(self, production.op).is_some() {
                self.last = Some(production);
                return;
            }
        }
    }

    /// Adds up to `count` statements, as long as there is room.
    pub fn statements(&mut self, count: usize) {
        for _ in 0..count {
            if !self.has_room() {
                return;
            }
            self.statement();
        }
    }

    /// Adds the statements of a nested region: sometimes none, mostly a few.
    pub fn some_statements(&mut self) {
        let count = self.choices.pick(&[0, 1, 1, 2, 2, 3, 3, 4, 6]);
        self.statements(count);
    }
}
