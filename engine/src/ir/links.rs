//! The slots of ops with regions: loop-carried values, and the results of branches.

use rustc_hash::FxHashSet;

use super::{Definition, Ir, List, Op, Use};
use crate::define::Link;

impl Ir {
    /// The slots of `op`; none if its definition does not describe them.
    pub fn links(&self, op: Op) -> Vec<Link> {
        self.def(op).links.map(|links| links(self, op)).unwrap_or_default()
    }

    /// The slots of an op that runs one of its regions and gives what that yields, for
    /// [`OpDef::links`](crate::define::OpDef::links).
    pub fn yield_links(&self, op: Op) -> Vec<Link> {
        let last_ops = self.child_blocks(op).filter_map(|block| self.last_op(block));
        let exits: List<_> = last_ops.filter(|&last| self.successors(last).len() == 0).collect();
        let link = |(index, result)| Link {
            sources: exits
                .iter()
                .map(|&op| Use { op, index })
                .filter(|u| self.has_operand(u))
                .collect(),
            sinks: List::from_slice(&[result]),
        };
        self.results(op).enumerate().map(link).collect()
    }

    fn has_operand(&self, usage: &Use) -> bool {
        usage.index < self.operands(usage.op).len()
    }

    /// Removes slots of `op`: their operands, block arguments and results. Uses of those that
    /// remain are left dangling. The results of `op` may get new handles.
    pub fn remove_links(&mut self, op: Op, links: &[Link]) {
        let sources: FxHashSet<Use> =
            links.iter().flat_map(|link| &link.sources).copied().collect();
        let sinks: FxHashSet<_> = links.iter().flat_map(|link| &link.sinks).copied().collect();
        let mut users: List<Op> = sources.iter().map(|source| source.op).collect();
        users.sort_unstable();
        users.dedup();
        for op in users {
            self.retain_operands(op, |index| !sources.contains(&Use { op, index }));
        }
        for block in self.child_blocks(op).collect::<List<_>>() {
            let arguments = List::from(self.arguments(block));
            self.retain_arguments(block, |index| !sinks.contains(&arguments[index]));
        }
        if sinks.iter().any(|&sink| matches!(self.definition(sink), Definition::Result(..))) {
            let results = self.results(op).to_list();
            self.change_results(op, |index| !sinks.contains(&results[index]), &[]);
        }
    }
}
