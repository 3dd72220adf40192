//! Happens-before within one run.
//!
//! A run executes concurrent pieces (tasks) one after another, in some order that their edges allow,
//! and records those edges. Two conflicting accesses with no path between their tasks are a race,
//! whichever of them this run happened to execute first.

use crate::machine::KEPT_ITEMS;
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

/// What a run is held to besides the meaning of its ops. The old run of a trial settles it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Terms {
    /// Whether the entry's graph runs unpruned, and shows what each named node gave.
    pub observes_nodes: bool,
    /// Whether nodes run that no fetch needs.
    pub runs_unfetched: bool,
    /// Whether iterations of a loop whose body has no barrier are ordered only by what they pass on.
    pub overlaps_iterations: bool,
}

/// How a run treats concurrent code, and what it has seen of it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Concurrency {
    pub terms: Terms,
    /// 0 takes concurrent nodes in the order written; any other number seeds a random order.
    pub schedule: u64,
    /// Whether the schedule has decided more than an order.
    pub has_chosen: bool,
    /// Whether a node was left out because no fetch needs it.
    pub has_pruned: bool,
    /// Whether the effects of every loop were behind a barrier; `None` while no loop had any.
    pub loops_have_barriers: Option<bool>,
}

impl Concurrency {
    /// A program that states the order of its iterations must not lose it. One that leaves it to
    /// the loop may go on doing so.
    pub(crate) fn terms_for_new(&self) -> Terms {
        Terms { overlaps_iterations: self.loops_have_barriers == Some(true), ..self.terms }
    }
}

#[derive(Clone, Default)]
struct History {
    last_write: Task,
    reads_since: List<Task>,
}

#[derive(Clone, Default)]
struct Node {
    predecessors: List<Task>,
    /// The first of a run of tasks in which each directly follows the one before.
    chain: Task,
    is_chain_end: bool,
    has_successor: bool,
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
    accesses: u64,
}

impl HappensBefore {
    #[inline]
    pub(crate) fn clear(&mut self) {
        if !self.tasks.is_empty() {
            self.tasks.clear();
            self.histories.clear();
            self.tasks.shrink_to(KEPT_ITEMS);
            self.histories.shrink_to(KEPT_ITEMS);
        }
        (self.current, self.searches, self.accesses) = (Task(0), 0, 0);
    }

    pub fn current(&self) -> Task {
        self.current
    }

    /// How many effects were recorded.
    pub fn accesses(&self) -> u64 {
        self.accesses
    }

    /// Goes on in a new task, which is ordered after `predecessors` and what precedes them only.
    pub fn start_task(&mut self, predecessors: &[Task]) -> Task {
        if self.tasks.is_empty() {
            self.tasks.push(Node::default());
        }
        self.current = Task(self.tasks.len() as u32);
        let mut chain = self.current;
        for task in predecessors {
            let node = &mut self.tasks[task.0 as usize];
            node.has_successor = true;
            if chain == self.current && std::mem::take(&mut node.is_chain_end) {
                chain = node.chain;
            }
        }
        let predecessors = predecessors.into();
        self.tasks.push(Node { predecessors, chain, is_chain_end: true, ..Node::default() });
        self.current
    }

    /// Goes on in a new task, which is ordered after `first` and all that were started since.
    pub fn join_since(&mut self, first: Task) -> Task {
        let later = (first.0..).zip(self.tasks.iter().skip(first.0 as usize));
        let ends = later.filter(|(_, node)| !node.has_successor).map(|(index, _)| Task(index));
        self.start_task(&ends.chain([first]).collect::<List<_>>())
    }

    /// Records an effect of the current task, and tells whether it is ordered after all that it
    /// conflicts with.
    pub fn record(&mut self, access: Access) -> bool {
        self.accesses += 1;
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
        let mut history = std::mem::take(self.histories.entry(resource).or_default());
        let mut is_ordered = self.follows(history.last_write, &history.reads_since);
        if is_write {
            is_ordered &= self.follows_all(&std::mem::take(&mut history.reads_since));
            history.last_write = self.current;
        } else if history.reads_since.last() != Some(&self.current) {
            history.reads_since.push(self.current);
        }
        self.histories.insert(resource, history);
        is_ordered
    }

    /// Whether the current task follows `earlier`. It does if it follows a later task of the same
    /// chain, or one of the sorted `witnesses` that follow `earlier`, which keeps most searches short.
    fn follows(&mut self, earlier: Task, witnesses: &[Task]) -> bool {
        if earlier == Task(0) {
            return true;
        }
        let chain = self.tasks[earlier.0 as usize].chain;
        self.search(earlier, |task, node| {
            node.chain == chain || witnesses.binary_search(&task).is_ok()
        })
    }

    /// Whether the current task follows each of the sorted tasks `earlier`.
    fn follows_all(&mut self, earlier: &[Task]) -> bool {
        match *earlier {
            [] => true,
            [only] => self.follows(only, &[]),
            [earliest, ..] => {
                let mut missing = earlier.len();
                self.search(earliest, |task, _| {
                    missing -= usize::from(earlier.binary_search(&task).is_ok());
                    missing == 0
                })
            }
        }
    }

    /// Searches back from the current task, nearest first and no further than `earliest`.
    fn search(&mut self, earliest: Task, mut is_goal: impl FnMut(Task, &Node) -> bool) -> bool {
        self.searches += 1;
        let (mut pending, mut next) = (List::from_slice(&[self.current]), 0);
        while let Some(&task) = pending.get(next) {
            next += 1;
            let node = &mut self.tasks[task.0 as usize];
            if task >= earliest
                && std::mem::replace(&mut node.visited, self.searches) != self.searches
            {
                if is_goal(task, node) {
                    return true;
                }
                pending.extend_from_slice(&node.predecessors);
            }
        }
        false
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

    proptest::proptest! {
        /// Each task has a mask of the earlier ones that it waits for, and one access.
        #[test]
        fn the_first_race_is_that_of_the_transitive_closure(
            tasks in proptest::collection::vec((0..1u32 << 12, 0..8u64), 1..12),
        ) {
            let mut order = HappensBefore::default();
            let mut done: Vec<(Task, u32, Access)> = Vec::new();
            for (mask, code) in tasks {
                let access = [Access::Read(code % 2), Access::Write(code % 2), Access::Unknown]
                    [[0, 0, 0, 0, 0, 1, 1, 2][code as usize]];
                let waits = || done.iter().enumerate().filter(|(index, _)| mask >> index & 1 == 1);
                let closure = waits().fold(0, |all, (index, task)| all | 1 << index | task.1);
                let task = order.start_task(&waits().map(|(_, task)| task.0).collect::<Vec<_>>());
                let conflicts = |other| match (other, access) {
                    (Access::Unknown, _) | (_, Access::Unknown) => true,
                    (Access::Read(_), Access::Read(_)) => false,
                    (Access::Read(a) | Access::Write(a), Access::Read(b) | Access::Write(b)) => a == b,
                };
                let is_race = (0..done.len()).any(|i| closure >> i & 1 == 0 && conflicts(done[i].2));
                proptest::prop_assert_eq!(order.record(access), !is_race);
                if is_race {
                    break;
                }
                done.push((task, closure, access));
            }
        }
    }
}
