//! Simplifying loop-carried values and the results of branches, by their [`Link`]s.

use rustc_hash::FxHashMap;

use super::{EXECUTE_REGION, FOR, IF, INDEX_SWITCH, WHILE};
use crate::prelude::*;

static STRUCTURED: &[&OpDef] = &[&IF, &INDEX_SWITCH, &EXECUTE_REGION, &FOR, &WHILE];

patterns! {
    "scf.unused-slots", "removes results and carried values that nothing uses", STRUCTURED => remove_unused;
    "scf.invariant-slots", "replaces a slot that only ever holds one value from outside",
        STRUCTURED => forward_invariant;
    "scf.duplicate-slots", "replaces a slot with another that is given the same values",
        STRUCTURED => merge_duplicates;
}

fn source_value(ir: &Ir, source: &Use) -> Value {
    ir.operand(source.op, source.index)
}

fn is_used(ir: &Ir, link: &Link) -> bool {
    link.sinks.iter().any(|&sink| ir.is_used(sink))
}

fn remove_unused(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let mut links = rewriter.links(op);
    links.retain(|link| {
        let is_idle = |&sink: &Value| rewriter.uses(sink).all(|at| link.sources.contains(&at));
        // A loop's slot has a block argument first, and a result last.
        link.sinks.last().is_some_and(is_idle)
            && guard!(
                rewriter,
                "scf.slot-unused-inside",
                "the body does not read a slot whose result is unused",
                link.sinks.iter().all(is_idle)
            )
            .is_some()
    });
    (!links.is_empty()).then(|| rewriter.remove_links(op, &links))
}

/// What is known to flow into a slot.
#[derive(Clone, Copy, PartialEq)]
enum Content {
    Nothing,
    Only(Value),
    Several,
}

impl Content {
    fn join(self, rewriter: &Rewriter, other: Self) -> Self {
        match (self, other) {
            (Self::Nothing, known) | (known, Self::Nothing) => known,
            (Self::Only(a), Self::Only(b))
                if guard!(
                    rewriter,
                    "scf.slot-holds-one-value",
                    "everything that flows into a slot is the same value",
                    a == b
                )
                .is_some() =>
            {
                self
            }
            _ => Self::Several,
        }
    }
}

/// The content of each slot, where a value that goes round a loop through slots adds nothing new.
fn contents(rewriter: &Rewriter, op: Op, links: &[Link]) -> Vec<Content> {
    let sinks = links
        .iter()
        .enumerate()
        .flat_map(|(slot, link)| link.sinks.iter().map(move |&sink| (sink, slot)));
    let slots: FxHashMap<Value, usize> = sinks.collect();
    let mut fed = vec![List::<usize>::new(); links.len()];
    let mut pending = Vec::new();
    for (slot, link) in links.iter().enumerate() {
        for value in link.sources.iter().map(|source| source_value(rewriter, source)) {
            match slots.get(&value) {
                Some(&feeder) => fed[feeder].push(slot),
                None if rewriter.is_defined_inside(value, op) => {
                    pending.push((slot, Content::Several))
                }
                None => pending.push((slot, Content::Only(value))),
            }
        }
    }
    let mut contents = vec![Content::Nothing; links.len()];
    while let Some((slot, arriving)) = pending.pop() {
        let joined = contents[slot].join(rewriter, arriving);
        if std::mem::replace(&mut contents[slot], joined) != joined {
            pending.extend(fed[slot].iter().map(|&next| (next, joined)));
        }
    }
    contents
}

fn forward_invariant(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let links = rewriter.links(op);
    let mut changed = None;
    for (link, content) in links.iter().zip(contents(rewriter, op, &links)) {
        if let Content::Only(value) = content
            && is_used(rewriter, link)
        {
            link.sinks.iter().for_each(|&sink| rewriter.replace_uses(sink, value));
            changed = Some(());
        }
    }
    changed
}

fn merge_duplicates(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    (rewriter.results(op).len() > 1 || rewriter.is(op, &WHILE)).then_some(())?;
    let links = rewriter.links(op);
    let mut by_first_source = FxHashMap::<(Op, Value), &Link>::default();
    let mut changed = None;
    for link in &links {
        let Some(first) = link.sources.first().filter(|_| is_used(rewriter, link)) else {
            continue;
        };
        let twin =
            *by_first_source.entry((first.op, source_value(rewriter, first))).or_insert(link);
        let mut pairs = link.sources.iter().zip(&twin.sources);
        let is_same = pairs.all(|(a, b)| source_value(rewriter, a) == source_value(rewriter, b));
        if twin.sinks != link.sinks
            && guard!(
                rewriter,
                "scf.slots-fed-alike",
                "merged slots get the same value from every source",
                is_same
            )
            .is_some()
        {
            link.sinks
                .iter()
                .zip(&twin.sinks)
                .for_each(|(&old, &new)| rewriter.replace_uses(old, new));
            changed = Some(());
        }
    }
    changed
}
