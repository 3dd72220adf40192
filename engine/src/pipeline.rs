//! The pass manager: pipelines in MLIR's syntax, such as `cse,func.func(canonicalize{a=1})`.

use std::fmt;

use crate::define::OpDef;
use crate::dialects::builtin;
use crate::ir::Op;
use crate::pass::{Pass, PassOptions, PassResult};
use crate::rewrite::Rewriter;
use crate::{Registry, did_you_mean};

const MAX_NESTING: usize = 32;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct PipelineError(String);

/// One pass of a pipeline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stage {
    /// The ops to descend through from the root; `None` is MLIR's `any`.
    pub nesting: Vec<Option<&'static OpDef>>,
    pub pass: &'static Pass,
    pub options: PassOptions,
}

/// Passes to run in order. Each runs on all its ops before the next starts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pipeline {
    pub stages: Vec<Stage>,
}

impl Pipeline {
    /// Reads a pipeline, with or without the `builtin.module(...)` around it.
    pub fn parse(registry: &Registry, text: &str) -> Result<Self, PipelineError> {
        let mut reader = Reader { registry, rest: text, nesting: Vec::new(), stages: Vec::new() };
        reader.list()?;
        if !reader.rest.trim().is_empty() {
            return Err(PipelineError(format!(
                "unexpected '{}' in the pipeline",
                reader.rest.trim()
            )));
        }
        let mut stages = reader.stages;
        if stages.iter().all(|stage| stage.nesting.first() == Some(&Some(&builtin::MODULE))) {
            stages.iter_mut().for_each(|stage| _ = stage.nesting.remove(0));
        }
        Ok(Self { stages })
    }

    pub fn run(&self, rewriter: &mut Rewriter) -> PassResult {
        for stage in &self.stages {
            rewriter.begin_pass(stage.pass);
            for op in stage.targets(rewriter) {
                (stage.pass.run)(rewriter, op, &stage.options)?;
            }
            rewriter.end_pass(stage.pass)?;
        }
        Ok(())
    }
}

impl Stage {
    /// A pass on the root with options such as `a=1 b=2`.
    pub fn new(pass: &'static Pass, options: &str) -> Result<Self, PipelineError> {
        let mut values: Vec<_> =
            pass.options.iter().map(|o| (o.name, o.default.to_owned())).collect();
        for setting in options.split_whitespace() {
            let (name, value) = setting.split_once('=').unwrap_or((setting, "true"));
            let Some(index) = pass.options.iter().position(|option| option.name == name) else {
                let hint = did_you_mean(name, pass.options.iter().map(|option| option.name));
                return Err(PipelineError(format!("{} has no option '{name}'{hint}", pass.name)));
            };
            let wanted = match pass.options[index].choices {
                [] => value.parse::<i64>().is_err().then(|| "a whole number".to_owned()),
                choices => (!choices.contains(&value)).then(|| choices.join(" or ")),
            };
            if let Some(wanted) = wanted {
                let message =
                    format!("option '{name}' of {} takes {wanted}, not '{value}'", pass.name);
                return Err(PipelineError(message));
            }
            value.clone_into(&mut values[index].1);
        }
        Ok(Self { nesting: Vec::new(), pass, options: PassOptions(values) })
    }

    fn targets(&self, ir: &crate::ir::Ir) -> Vec<Op> {
        let children = |op, wanted: Option<&'static OpDef>| {
            let ops = ir.child_blocks(op).flat_map(|block| ir.ops(block));
            ops.filter(move |&op| match wanted {
                Some(def) => ir.is(op, def),
                None => ir.has_trait(op, crate::define::Traits::ISOLATED),
            })
        };
        let mut ops = vec![ir.root()];
        for &level in &self.nesting {
            ops = ops.into_iter().flat_map(|op| children(op, level)).collect();
        }
        let Some(anchor) = self.pass.anchor else { return ops };
        let anchored =
            |op| if ir.is(op, anchor) { vec![op] } else { children(op, Some(anchor)).collect() };
        ops.into_iter().flat_map(anchored).collect()
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for level in &self.nesting {
            write!(f, "{}(", level.map_or("any", |def| def.name))?;
        }
        f.write_str(self.pass.name)?;
        let options = self.pass.options.iter().zip(&self.options.0);
        let changed = options.filter(|(option, (_, value))| option.default != value);
        let settings: Vec<_> =
            changed.map(|(_, (name, value))| format!("{name}={value}")).collect();
        if !settings.is_empty() {
            write!(f, "{{{}}}", settings.join(" "))?;
        }
        f.write_str(&")".repeat(self.nesting.len()))
    }
}

impl fmt::Display for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let stages = self.stages.iter().map(Stage::to_string).collect::<Vec<_>>().join(",");
        // A leading nested module would be read back as the root.
        let is_in_module = |stage: &Stage| stage.nesting.first() == Some(&Some(&builtin::MODULE));
        if self.stages.iter().any(is_in_module) {
            write!(f, "builtin.module({stages})")
        } else {
            f.write_str(&stages)
        }
    }
}

struct Reader<'a> {
    registry: &'a Registry,
    rest: &'a str,
    nesting: Vec<Option<&'static OpDef>>,
    stages: Vec<Stage>,
}

impl Reader<'_> {
    fn eat(&mut self, symbol: char) -> bool {
        self.rest.trim_start().strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn list(&mut self) -> Result<(), PipelineError> {
        if self.rest.trim().is_empty() || self.rest.trim_start().starts_with(')') {
            return Ok(());
        }
        self.item()?;
        while self.eat(',') {
            self.item()?;
        }
        Ok(())
    }

    fn item(&mut self) -> Result<(), PipelineError> {
        let end = self.rest.find(['(', ')', '{', '}', ',']).unwrap_or(self.rest.len());
        let name = self.rest[..end].trim();
        self.rest = &self.rest[end..];
        if self.eat('(') {
            return self.nested(name);
        }
        let pass = self.registry.pass(name).ok_or_else(|| {
            let hint = did_you_mean(name, self.registry.passes().iter().map(|pass| pass.name));
            PipelineError(format!("unknown pass '{name}'{hint}"))
        })?;
        let mut options = "";
        if self.eat('{') {
            let unclosed = || PipelineError(format!("missing '}}' after the options of {name}"));
            (options, self.rest) = self.rest.split_once('}').ok_or_else(unclosed)?;
        }
        if let (Some(anchor), Some(&Some(inner))) = (pass.anchor, self.nesting.last())
            && inner != anchor
            && inner != &builtin::MODULE
        {
            return Err(PipelineError(format!(
                "{name} runs on {}, not on {}",
                anchor.name, inner.name
            )));
        }
        self.stages.push(Stage { nesting: self.nesting.clone(), ..Stage::new(pass, options)? });
        Ok(())
    }

    fn nested(&mut self, name: &str) -> Result<(), PipelineError> {
        let def = self.registry.op(name);
        if def.is_none() && name != "any" {
            return Err(PipelineError(format!("cannot nest passes in the unknown op '{name}'")));
        }
        if self.nesting.len() == MAX_NESTING {
            return Err(PipelineError(format!("a pipeline nests at most {MAX_NESTING} deep")));
        }
        self.nesting.push(def);
        self.list()?;
        self.nesting.pop();
        if self.eat(')') {
            Ok(())
        } else {
            Err(PipelineError(format!("missing ')' after {name}(")))
        }
    }
}
