//! Handles and variables.
//!
//! The final contents of variables that outlive the run are observed: those that came as arguments,
//! and those that have a shared name.

use std::hash::BuildHasher;
use std::rc::Rc;

use passfuzz_engine::dialects::tf;
use passfuzz_engine::tensor::Binary;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::tensor_array::Array;
use super::{Computed, Fault, Node};
use crate::Access;
use crate::prelude::*;

/// Names one of the [`Resources`] of a run.
#[derive(Clone, Debug)]
pub struct Handle {
    pub(super) index: usize,
    /// What the world outside the run calls it.
    name: Option<Rc<str>>,
}

impl Handle {
    /// The number that the race check knows a part of this resource by. A variable is part 0.
    pub(super) fn part(&self, part: usize) -> u64 {
        (self.index as u64 + 1) << 32 | part as u64
    }
}

impl Object for Handle {
    fn compare(&self, new: &Val) -> Comparison {
        match new.as_object::<Self>() {
            Some(new) if new.name != self.name => Comparison::Differs,
            Some(_) if self.name.is_some() => Comparison::Agrees,
            Some(_) => Comparison::Unconstrained,
            None => Comparison::Differs,
        }
    }

    fn digest(&self) -> Option<u64> {
        Some(FxBuildHasher.hash_one(&self.name))
    }

    fn show(&self, _: &Context, _: Option<Type>) -> String {
        format!("handle of {}", self.name.as_deref().unwrap_or("a local resource"))
    }
}

#[derive(Clone, Debug)]
pub(super) enum Resource {
    /// `None` until it is set.
    Variable(Option<Rc<TensorValue>>),
    Array(Rc<Array>),
    Closed,
}

/// All variables and arrays of a run. A generator copies this to undo the effects of a trial run.
#[derive(Clone, Debug, Default)]
pub struct Resources {
    pub(super) all: Vec<Resource>,
    named: FxHashMap<Rc<str>, usize>,
    arguments: usize,
    /// The oldest resource that was accessed since an op promised to be stateless. One with a name
    /// counts as older than all others, and has no index here.
    oldest_accessed: Option<Option<usize>>,
}

impl Resources {
    pub(super) fn add(&mut self, resource: Resource) -> Handle {
        self.all.push(resource);
        Handle { index: self.all.len() - 1, name: None }
    }

    fn named(&mut self, name: String) -> Handle {
        let (name, all) = (Rc::<str>::from(name), &mut self.all);
        let index = *self.named.entry(name.clone()).or_insert_with(|| {
            all.push(Resource::Variable(None));
            all.len() - 1
        });
        Handle { index, name: Some(name) }
    }

    /// What a variable holds, if it is set. Looking is no effect.
    pub fn contents(&self, handle: &Handle) -> Option<&Rc<TensorValue>> {
        match self.all.get(handle.index)? {
            Resource::Variable(contents) => contents.as_ref(),
            _ => None,
        }
    }

    fn observed(&self) -> Vec<(String, Val)> {
        let observe = |(name, &index): (&Rc<str>, &usize)| {
            let contents = self.contents(&Handle { index, name: None })?;
            Some((name.to_string(), Val::Object(contents.clone())))
        };
        self.named.iter().filter_map(observe).collect()
    }
}

pub(super) fn register(semantics: &mut Semantics) {
    semantics.value_kind(ValueKind { literal_type, value: argument });
    semantics.final_state(|machine| machine.extension::<Resources>().observed());
    node_ops! { semantics;
        tf::VAR_HANDLE => |node| variable(node, tf::variable_name(node.ir, node.op));
        tf::LOCAL_VAR => |node| variable(node, None);
        tf::READ_VARIABLE => |node| {
            let contents = node.read(0)?;
            node.forward([Val::Object(contents)])
        };
        tf::ASSIGN_VARIABLE => |node| node.write(0, node.tensor(1)?);
        tf::ASSIGN_ADD_VARIABLE => |node| update(node, Binary::Add);
        tf::ASSIGN_SUB_VARIABLE => |node| update(node, Binary::Subtract);
        tf::UNKNOWN_EFFECT => unknown_effect;
    }
}

/// A variable whose type does not say what it holds is taken to hold `f32`, in any shape.
fn literal_type(context: &Context, ty: Type) -> Option<Type> {
    match tf::is_handle(context, ty).then(|| tf::content_type(context, ty))? {
        Some(content) => crate::tensor::literal_type(context, content),
        None => Some(context.unranked_tensor_type(Type::F32)),
    }
}

fn argument(machine: &mut Machine, literal: Attr, ty: Type) -> Option<Val> {
    let ir = machine.ir;
    let contents = TensorValue::exact(ir.to_tensor(literal).ok()?);
    if tf::content_type(ir, ty).is_some_and(|content| !contents.fits(ir, content)) {
        return None;
    }
    let resources = machine.extension::<Resources>();
    let handle = resources.named(format!("variable {}", resources.arguments));
    resources.arguments += 1;
    resources.all[handle.index] = Resource::Variable(Some(Rc::new(contents)));
    Some(Val::object(handle))
}

fn variable(node: &mut Node, name: Option<(&[u8], &[u8])>) -> Computed<()> {
    let handle = match name.map(|(container, name)| (container.escape_ascii(), name.escape_ascii()))
    {
        Some((container, name)) => node.resources().named(format!("variable {container}/{name}")),
        None => node.resources().add(Resource::Variable(None)),
    };
    node.forward([Val::object(handle)])
}

fn update(node: &mut Node, op: Binary) -> Computed<()> {
    let (old, change) = (node.read(0)?, node.tensor(1)?);
    demand!(old.shape() == change.shape(), "the variable and the update differ in shape");
    node.machine.spend_elements(node.op, old.nominal().len())?;
    node.write(0, Rc::new(old.binary(op, &change, node.tracking)?))
}

/// A variable among the operands is logged by its contents, so that a write that crosses it shows.
fn unknown_effect(node: &mut Node) -> Computed<()> {
    let (ir, mut arguments) = (node.ir, node.machine.get_all(node.inputs));
    for argument in &mut arguments {
        if let Some(contents) =
            argument.as_object().and_then(|handle| node.resources().contents(handle))
        {
            *argument = Val::Object(contents.clone());
        }
    }
    let types: List<Type> = node.outputs().map(|output| ir.type_of(output)).collect();
    let name = ir.string_attr(tf::UNKNOWN_EFFECT.name);
    let results = node.machine.opaque(node.op, name, arguments, &types)?;
    node.forward(results)
}

/// Reads the variable that operand `index` of `op` names.
pub fn read_variable(machine: &mut Machine, op: Op, index: usize) -> Step<Rc<TensorValue>> {
    Node::run(machine, op, |node| node.read(index))
}

/// Sets the variable that operand `index` of `op` names.
pub fn write_variable(machine: &mut Machine, op: Op, index: usize, contents: TensorValue) -> Step {
    Node::run(machine, op, |node| node.write(index, Rc::new(contents)))
}

impl Node<'_, '_> {
    /// Runs `body` for an op that may have promised to have no effects. Passes rely on that, so a
    /// program that breaks the promise shows nothing about them.
    pub(super) fn keeping_promise(&mut self, body: fn(&mut Node) -> Computed<()>) -> Computed<()> {
        let is_promised = self.flag("is_stateless") || self.ir.is(self.op, &tf::PARTITIONED_CALL);
        if !is_promised || self.machine.state.mode == Mode::Nominal {
            return body(self);
        }
        let (events, first_local) = (self.machine.state.trace.len(), self.resources().all.len());
        let outer = self.resources().oldest_accessed.take();
        body(self)?;
        let inner = self.resources().oldest_accessed;
        self.resources().oldest_accessed = outer.into_iter().chain(inner).min();
        if self.machine.state.trace.len() > events
            || inner.is_some_and(|oldest| oldest < Some(first_local))
        {
            return self.stop(StopKind::Contested, "it claims to be stateless, but has effects");
        }
        Ok(())
    }

    pub(super) fn resources(&mut self) -> &mut Resources {
        self.machine.extension()
    }

    pub(super) fn handle(&mut self, index: usize) -> Computed<Handle> {
        let count = self.resources().all.len();
        match self.val(index)?.as_object::<Handle>().filter(|handle| handle.index < count) {
            Some(handle) => {
                let (handle, oldest) = (handle.clone(), &mut self.resources().oldest_accessed);
                let age = handle.name.is_none().then_some(handle.index);
                *oldest = Some(oldest.map_or(age, |oldest| oldest.min(age)));
                Ok(handle)
            }
            None => self.stop(StopKind::Undecided, "the resource"),
        }
    }

    fn read(&mut self, index: usize) -> Computed<Rc<TensorValue>> {
        let handle = self.handle(index)?;
        self.machine.access(self.op, Access::Read(handle.part(0)))?;
        let contents = self.resources().contents(&handle).cloned();
        contents.ok_or_else(|| Fault::error("the variable is not set"))
    }

    fn write(&mut self, index: usize, new: Rc<TensorValue>) -> Computed<()> {
        let (handle, keeps_shape) = (self.handle(index)?, self.flag("validate_shape"));
        self.machine.access(self.op, Access::Write(handle.part(0)))?;
        let Resource::Variable(contents) = &mut self.resources().all[handle.index] else {
            return Err(Fault::error("the resource is not a variable"));
        };
        if let Some(old) = contents {
            demand!(old.element() == new.element(), "the variable holds another element type");
            demand!(!keeps_shape || old.shape() == new.shape(), "the variable has another shape");
        }
        *contents = Some(new);
        Ok(())
    }
}
