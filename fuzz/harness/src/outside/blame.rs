//! Naming the cause of a failure of a tool, and recognising it in other programs.

use std::collections::BTreeSet;

use passfuzz_engine::define::{Effects, RegionKind, Traits};
use passfuzz_engine::ir::{Ir, Op};
use passfuzz_generate::{Editor, Program};

use super::Outside;
use super::batch::{Answer, Batch};
use crate::checker::text_of;
use crate::reduce::Case;
use crate::{Checker, Result, Subject};

/// The ops of a reduced program, and which of them feed which, by name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Signature {
    ops: BTreeSet<String>,
    edges: BTreeSet<(String, String)>,
}

/// Functions, terminators and constants are in every program, and so say nothing about a cause. Nor
/// does it matter to a pass on graphs what a node computes.
fn is_telling(ir: &Ir, op: Op) -> bool {
    let is_plain_exit = ir.has_trait(op, Traits::TERMINATOR) && ir.successors(op).len() == 0;
    let is_node = |op| {
        let region = ir.parent_block(op).and_then(|block| ir.parent_region(block));
        region.is_some_and(|region| ir.region_kind(region) == RegionKind::SortedGraph)
    };
    let is_payload = ir.def(op).effects == Effects::None && ir.parent_op(op).is_some_and(is_node);
    !(is_payload
        || is_plain_exit
        || ir.has_trait(op, Traits::FUNCTION)
        || ir.has_trait(op, Traits::CONSTANT))
}

fn producers(ir: &Ir, op: Op) -> impl Iterator<Item = &str> {
    let producers = ir.operands(op).iter().filter_map(|&value| ir.defining_op(value));
    producers.filter(|&producer| is_telling(ir, producer)).map(|producer| ir.name(producer))
}

impl Signature {
    pub fn of(ir: &Ir) -> Self {
        let mut signature = Self::default();
        for op in ir.all_ops().filter(|&op| is_telling(ir, op)) {
            signature.ops.insert(ir.name(op).to_owned());
            signature.edges.extend(
                producers(ir, op).map(|producer| (producer.to_owned(), ir.name(op).to_owned())),
            );
        }
        signature
    }

    pub fn is_part_of(&self, other: &Self) -> bool {
        self.ops.is_subset(&other.ops) && self.edges.is_subset(&other.edges)
    }

    /// `program` with each occurrence of this signature broken up, and otherwise the same values.
    pub fn remove_from(&self, checker: &Checker, program: &Program) -> Option<Program> {
        let ir = &program.ir;
        let is_fed = |op| {
            self.edges
                .iter()
                .any(|edge| edge.1 == ir.name(op) && producers(ir, op).any(|name| name == edge.0))
        };
        let has_regions_only =
            ir.all_ops().all(|op| !self.ops.contains(ir.name(op)) || !ir.regions(op).is_empty());
        let is_member =
            |op| self.ops.contains(ir.name(op)) && (has_regions_only || ir.regions(op).is_empty());
        let is_key = |&op: &Op| if self.edges.is_empty() { is_member(op) } else { is_fed(op) };
        Editor::new(
            &checker.toolkit.registry,
            &checker.toolkit.semantics,
            program,
            checker.options.fuel,
        )
        .without(program, ir.all_ops().filter(is_key).collect())
    }
}

impl Outside {
    fn output(&self, checker: &Checker, ir: &Ir, flags: &[&str]) -> Result<Option<Ir>> {
        let answer = Batch::new(self, &checker.toolkit.registry).alone(ir, flags)?;
        Ok(if let Answer::Module(ir) = answer { Some(*ir) } else { None })
    }

    /// The program, and what the tool makes of it if that can be had.
    pub(crate) fn before_and_after(&self, checker: &Checker, ir: &Ir) -> Result<[String; 2]> {
        let unverified: &[&str] =
            if self.host.is_mlir_opt() { &["--verify-each=false"] } else { &[] };
        let after = self.output(checker, ir, unverified)?;
        Ok([text_of(ir, false), text_of(after.as_ref().unwrap_or(ir), false)])
    }

    /// The same failure with the first pass already applied, if that pass only prepares it.
    pub(crate) fn after_first_pass(
        &self,
        checker: &mut Checker,
        case: &Case,
    ) -> Result<Option<Case>> {
        let prepared =
            self.with_passes(|position| position == 0).output(checker, &case.program.ir, &[])?;
        let Some(ir) = prepared.filter(|ir| passfuzz_engine::verify(ir).is_ok()) else {
            return Ok(None);
        };
        let (program, subject) = (
            Program { ir, inputs: case.program.inputs.clone() },
            Subject::Outside(self.with_passes(|position| position > 0)),
        );
        let fault = checker.check(&subject, &program)?.outcome.fault().cloned();
        Ok(fault.filter(|fault| fault.failure.kind == case.fault.failure.kind).map(|fault| Case {
            program,
            subject,
            fault,
        }))
    }

    /// `PASS: CAUSE` with the tool's message or its pattern, or else `PASS on OP, OP`.
    pub(crate) fn blame(&self, checker: &mut Checker, case: &Case) -> Result<String> {
        let names = self.pass_names();
        let pass =
            names.last().map_or_else(|| self.command.program().to_owned(), |&name| name.to_owned());
        let message = Some(case.fault.blame.clone()).filter(|message| !message.is_empty());
        Ok(
            match message.map_or_else(
                || self.guilty_pattern(checker, &case.program),
                |message| Ok(Some(message)),
            )? {
                Some(cause) => format!("{pass}: {cause}"),
                None => {
                    let ops: Vec<_> = Signature::of(&case.program.ir).ops.into_iter().collect();
                    format!(
                        "{pass} on {}",
                        if ops.is_empty() { "constants".to_owned() } else { ops.join(", ") }
                    )
                }
            },
        )
    }

    /// Bisects with MLIR's debug counter for the first application of a pattern after which the
    /// program fails, and looks its name up in the action log. Folds are no actions, and have no name.
    fn guilty_pattern(&self, checker: &mut Checker, program: &Program) -> Result<Option<String>> {
        if !self.host.is_mlir_opt() {
            return Ok(None);
        }
        let text = Batch::new(self, &checker.toolkit.registry).text(&program.ir);
        let log = self.send(&text, &["--log-actions-to=-"], self.host.timeout)?;
        let lines = log.stdout.lines().chain(log.stderr.lines());
        let attempts: Vec<&str> =
            lines.filter_map(|line| Some(line.split_once("`apply-pattern pattern: ")?.1)).collect();
        let mut fails_with = |count: usize| {
            let counter =
                format!("--mlir-debug-counter=apply-pattern-skip=0,apply-pattern-count={count}");
            let output = self.output(checker, &program.ir, &[&counter])?;
            Ok::<_, crate::Error>(output.is_some_and(|new| {
                matches!(checker.compare(program, &new), passfuzz_oracle::Verdict::Fails(_))
            }))
        };
        let (mut good, mut bad) = (0, attempts.len());
        if bad == 0 || fails_with(0)? {
            return Ok(None);
        }
        while bad - good > 1 {
            let middle = good.midpoint(bad);
            if fails_with(middle)? { bad = middle } else { good = middle }
        }
        // A pattern that is tried on ops of several kinds only passes on what an analysis has found.
        let name = attempts[bad - 1].split(" (").next().unwrap_or_default();
        let roots = attempts.iter().filter_map(|attempt| {
            attempt.strip_prefix(name)?.split_once(" = ")?.1.split([' ', '(']).next()
        });
        if roots.collect::<BTreeSet<_>>().len() > 1 {
            return Ok(None);
        }
        let attempt = attempts[bad - 1]
            .replace("(anonymous namespace)::", "")
            .replace("{anonymous}::", "")
            .replace("mlir::", "")
            .replace("iree_compiler::", "");
        Ok(attempt
            .split(" (")
            .next()
            .map(str::trim)
            .filter(|name| !name.is_empty() && !name.starts_with('('))
            .map(str::to_owned))
    }
}
