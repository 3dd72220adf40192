//! Happens-before within one run.
//!
//! A run executes concurrent pieces (tasks) one after another, in some order that their edges allow,
//! and records those edges. Two conflicting accesses with no path between their tasks are a race,
//! whichever of them this run happened to execute first.

use passfuzz_engine::ir::List;
use rustc_hash::FxHashMap;

/// A stretch of sequential execution. Later tasks have higher numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Task(u32);

/// An effect. A number names a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read(u64),
    Write(u64),
    /// Conflicts with every other effect.
    Unknown,
}

#[derive(Clone, Default)]
struct History {
    last_write: Task,
    reads_since: List<Task>,
}

#[derive(Clone, Default)]
struct Node {
    predecessors: List<Task>,
    /// The last search that came through here.
    visited: u32,
}

#[derive(Clone, Default)]
pub struct HappensBefore {
    /// Empty until the first concurrent task; the run starts in task 0, which precedes all others.
    tasks: Vec<Node>,
    current: Task,
    /// By resource. `None` is the one that unknown effects write and all others read.
    histories: FxHashMap<Option<u64>, History>,
    searches: u32,
}

impl HappensBefore {
    pub fn current(&self) -> Task {
        self.current
    }

    /// Goes on in a new task, which is ordered after `predecessors` and what precedes them only.
    pub fn start_task(&mut self, predecessors: &[Task]) -> Task {
        if self.tasks.is_empty() {
            self.tasks.push(Node::default());
        }
        self.current = Task(self.tasks.len() as u32);
        self.tasks.push(Node { predecessors: predecessors.into(), visited: 0 });
        self.current
    }

    /// Records an effect of the current task, and tells whether it is ordered after all that it
    /// conflicts with.
    pub fn record(&mut self, access: Access) -> bool {
        if self.tasks.is_empty() {
            return true;
        }
        match access {
            Access::Read(resource) => self.touch(None, false) & self.touch(Some(resource), false),
            Access::Write(resource) => self.touch(None, false) & self.touch(Some(resource), true),
            Access::Unknown => self.touch(None, true),
        }
    }

    fn touch(&mut self, resource: Option<u64>, is_write: bool) -> bool {
        let history = self.histories.entry(resource).or_default();
        let mut earlier = List::from_slice(&[history.last_write]);
        if is_write {
            earlier.append(&mut history.reads_since);
            history.last_write = self.current;
        } else if history.reads_since.last() != Some(&self.current) {
            history.reads_since.push(self.current);
        }
        self.follows_all(earlier)
    }

    /// Searches back from the current task, no further than the earliest of `earlier`.
    fn follows_all(&mut self, mut earlier: List<Task>) -> bool {
        earlier.retain(|task| *task != Task(0) && *task != self.current);
        let Some(&earliest) = earlier.iter().min() else { return true };
        self.searches += 1;
        let mut pending = vec![self.current];
        while let Some(task) = pending.pop() {
            let node = &mut self.tasks[task.0 as usize];
            if task >= earliest
                && std::mem::replace(&mut node.visited, self.searches) != self.searches
            {
                pending.extend_from_slice(&node.predecessors);
            }
        }
        earlier.iter().all(|task| self.tasks[task.0 as usize].visited == self.searches)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether `second` is in order when `first` is in a task that it does or does not wait for.
    fn is_ordered(first: Access, second: Access, has_edge: bool) -> bool {
        let mut order = HappensBefore::default();
        let start = order.current();
        let producer = order.start_task(&[start]);
        assert!(order.record(first));
        let between = order.start_task(&[if has_edge { producer } else { start }]);
        order.start_task(&[between]);
        order.record(second)
    }

    #[test]
    fn only_unordered_conflicts_are_races() {
        use Access::*;
        for (first, second) in
            [(Write(1), Read(1)), (Read(1), Write(1)), (Unknown, Read(2)), (Read(2), Unknown)]
        {
            assert!(is_ordered(first, second, true));
            assert!(!is_ordered(first, second, false));
        }
        assert!(is_ordered(Read(1), Read(1), false));
        assert!(is_ordered(Write(1), Write(2), false));
    }
}
