//! Copying ops and regions, within a module or from one that shares its context.

use rustc_hash::FxHashMap;

use super::{Block, Ir, Op, Position, Region, Value};

/// What the originals stand for in a copy. Within one module, what it lacks stands for itself.
#[derive(Clone, Debug, Default)]
pub struct Mapping {
    pub values: FxHashMap<Value, Value>,
    pub blocks: FxHashMap<Block, Block>,
}

impl Mapping {
    pub fn value(&self, original: Value) -> Value {
        self.values.get(&original).copied().unwrap_or(original)
    }
}

struct Copier<'a> {
    target: &'a mut Ir,
    /// `None` when copying within `target`.
    source: Option<&'a Ir>,
    mapping: &'a mut Mapping,
    /// Originals and their copies. Operands come last, as a use may be above its definition.
    copies: Vec<(Op, Op)>,
}

impl<'a> Copier<'a> {
    fn run<T>(
        target: &'a mut Ir,
        source: Option<&'a Ir>,
        mapping: &'a mut Mapping,
        copy: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let mut copier = Self { target, source, mapping, copies: Vec::new() };
        let result = copy(&mut copier);
        for (original, copy) in std::mem::take(&mut copier.copies) {
            let originals = copier.source().operands(original).iter();
            let operands = super::short_list(originals.map(|&value| copier.operand(value)));
            copier.target.set_operands(copy, &operands);
        }
        result
    }

    fn source(&self) -> &Ir {
        self.source.unwrap_or(self.target)
    }

    fn operand(&self, original: Value) -> Value {
        let own = self.source.is_none().then_some(original);
        let mapped = self.mapping.values.get(&original).copied();
        mapped.or(own).expect("the mapping covers all that an imported op takes from outside")
    }

    fn op(&mut self, original: Op) -> Op {
        let mut state = self.source().state_of(original);
        state.operands.clear();
        for (block, _) in &mut state.successors {
            *block = self.mapping.blocks.get(block).copied().unwrap_or(*block);
        }
        for index in 0..self.source().regions(original).len() {
            state.regions.push(self.region(self.source().region(original, index)));
        }
        let copy = self.target.create_detached(state);
        if let Some(location) = self.source().location(original) {
            self.target.set_location(copy, location);
        }
        let results = self.source().results(original).zip(self.target.results(copy));
        self.mapping.values.extend(results);
        self.copies.push((original, copy));
        copy
    }

    fn region(&mut self, original: Region) -> Region {
        let region = self.target.create_region();
        let blocks: super::List<_> = self.source().blocks(original).collect();
        for &block in &blocks {
            let arguments = super::List::from(self.source().arguments(block));
            let copy = self.target.create_block(&self.source().types_of(&arguments));
            self.target.append_block(region, copy);
            self.mapping.blocks.insert(block, copy);
            let copies = self.target.arguments(copy).iter().copied();
            self.mapping.values.extend(arguments.into_iter().zip(copies));
        }
        for block in blocks {
            let (end, mut next) = (self.mapping.blocks[&block], self.source().first_op(block));
            while let Some(op) = next {
                next = self.source().next_op(op);
                let copy = self.op(op);
                self.target.move_op(copy, Position::End(end));
            }
        }
        region
    }
}

impl Ir {
    /// Copies `op` to `position`, and records its results and inner values in `mapping`.
    pub fn clone_op(&mut self, op: Op, position: Position, mapping: &mut Mapping) -> Op {
        let copy = Copier::run(self, None, mapping, |copier| copier.op(op));
        self.move_op(copy, position);
        copy
    }

    /// Copies `region` to a new one that has no owner yet.
    pub fn clone_region(&mut self, region: Region, mapping: &mut Mapping) -> Region {
        Copier::run(self, None, mapping, |copier| copier.region(region))
    }

    /// Copies an op of `source`, which must share this module's context. `mapping` must cover every
    /// value that the op takes from outside.
    pub fn import_op(
        &mut self,
        source: &Ir,
        op: Op,
        position: Position,
        mapping: &mut Mapping,
    ) -> Op {
        assert!(self.is_shared_with(source), "modules exchange ops only within one context");
        let copy = Copier::run(self, Some(source), mapping, |copier| copier.op(op));
        self.move_op(copy, position);
        copy
    }

    /// A copy of a valid module without the slots of erased ops. Handles do not carry over.
    pub fn compacted(&self) -> Self {
        let mut copy = Self::without_root(self.context.clone(), 0);
        let mapping = &mut Mapping::default();
        copy.root = Some(Copier::run(&mut copy, Some(self), mapping, |c| c.op(self.root())));
        copy.file_metadata = self.file_metadata;
        copy
    }
}
