//! Reading and building valid graphs.

use rustc_hash::FxHashSet;

use super::*;

pub fn control_type(context: &Context) -> Type {
    context.custom_type(&CONTROL, &[])
}

pub fn is_control_type(context: &Context, ty: Type) -> bool {
    context.as_custom_type(ty, &CONTROL).is_some()
}

/// The data operands and the control operands of a node or a fetch.
pub fn split_operands(ir: &Ir, node: Op) -> (&[Value], &[Value]) {
    let operands = ir.operands(node);
    let is_control = |&value: &Value| is_control_type(ir, ir.type_of(value));
    operands.split_at(operands.iter().position(is_control).unwrap_or(operands.len()))
}

/// The control result of any node but a Sink.
pub fn control_of(ir: &Ir, node: Op) -> Value {
    ir.results(node).next_back().expect("the node has a control result")
}

/// All results of a node but its control.
pub fn outputs_of(ir: &Ir, node: Op) -> ValueRange {
    let mut results = ir.results(node);
    results.next_back();
    results
}

pub fn fetch_of(ir: &Ir, graph: Op) -> Op {
    ir.terminator(ir.body(graph, 0))
}

/// What an island yields.
pub fn yielded(ir: &Ir, island: Op) -> &[Value] {
    ir.operands(ir.terminator(ir.body(island, 0)))
}

/// The Sink that feeds a Source.
pub fn sink_of(ir: &Ir, source: Op) -> Op {
    ir.users(ir.result(source, 1)).next().expect("a valid Source has a Sink")
}

/// The only op of an island that yields exactly the results of that op.
pub fn wrapped_op(ir: &Ir, island: Op) -> Option<Op> {
    let first = ir.first_op(ir.is(island, &ISLAND).then(|| ir.body(island, 0))?)?;
    let exit = ir.next_op(first).filter(|&op| ir.is(op, &YIELD))?;
    ir.results(first).eq(ir.operands(exit).iter().copied()).then_some(first)
}

/// The graph of a function that does nothing but return the results of that graph.
pub fn whole_graph(ir: &Ir, function: Op) -> Option<Op> {
    let first = ir.first_op(ir.single_block(*ir.regions(function).first()?)?)?;
    let exit = ir.next_op(first).filter(|&op| ir.has_trait(op, Traits::TERMINATOR))?;
    let is_returned = ir.results(first).eq(ir.operands(exit).iter().copied());
    (ir.is(first, &GRAPH) && is_returned).then_some(first)
}

/// The graphs inside `scope`, inner ones first.
pub fn graphs_in(ir: &Ir, scope: Op) -> Vec<Op> {
    let mut graphs: Vec<_> = ir.descendants(scope).filter(|&op| ir.is(op, &GRAPH)).collect();
    graphs.reverse();
    graphs
}

/// The values of its own graph that `node` waits for, each with its producer; with repeats.
pub fn edges_into(ir: &Ir, node: Op) -> impl Iterator<Item = (Value, Op)> {
    let block = ir.parent_block(node);
    let mut edges = List::new();
    let mut add_operands = |user| {
        for &value in ir.operands(user) {
            if let Some(producer) = ir.defining_op(value).filter(|&op| ir.parent_block(op) == block)
            {
                edges.push((value, producer));
            }
        }
    };
    add_operands(node);
    ir.descendants(node).for_each(add_operands);
    edges.into_iter()
}

/// The nodes that run, or are found dead, for the sake of `roots`, which are among them.
pub fn needed_by(ir: &Ir, roots: impl IntoIterator<Item = Op>) -> FxHashSet<Op> {
    let mut pending: Vec<Op> = roots.into_iter().collect();
    let mut needed = FxHashSet::default();
    while let Some(node) = pending.pop() {
        if needed.insert(node) {
            pending.extend(edges_into(ir, node).map(|(_, producer)| producer));
            pending.extend(ir.is(node, &SOURCE).then(|| sink_of(ir, node)));
        }
    }
    needed
}

/// Describes an island whose region is `body`.
pub fn island(ir: &Ir, controls: &[Value], outputs: &[Type], body: Region) -> OpState {
    OpState::new(&ISLAND).operands(controls).results(outputs).result(control_type(ir)).region(body)
}

/// Describes a `tf.Identity`, whose island turns a value into a control token or the reverse.
pub fn identity(ir: &Ir, value: Value) -> OpState {
    OpState::new(&crate::dialects::tf::IDENTITY).operands(&[value]).result(ir.type_of(value))
}

impl Rewriter<'_> {
    /// Creates an island around the ops of a new block. `fill` gives the values to yield.
    pub fn create_island(
        &mut self,
        position: Position,
        controls: &[Value],
        fill: impl FnOnce(&mut Self, Position) -> List<Value>,
    ) -> Op {
        let (region, block) = self.create_region_with_block(&[]);
        let outputs = fill(self, Position::End(block));
        self.create(Position::End(block), OpState::new(&YIELD).operands(&outputs));
        self.create(position, island(self, controls, &self.types_of(&outputs), region))
    }

    /// Creates an island that wraps a new op.
    pub fn create_wrapped(&mut self, position: Position, controls: &[Value], op: OpState) -> Op {
        self.create_island(position, controls, |rewriter, inside| {
            let op = rewriter.create(inside, op);
            rewriter.results(op).to_list()
        })
    }

    /// Makes a node or a fetch wait for more control tokens.
    pub fn add_controls(&mut self, node: Op, controls: &[Value]) {
        self.set_operands(node, &[self.operands(node), controls].concat());
    }
}
