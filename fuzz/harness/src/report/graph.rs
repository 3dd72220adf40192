//! Pictures of a dataflow graph before and after a rewrite, with lost edges and moved nodes in red.
//!
//! A rewrite fuses and splits nodes, so they are matched by the ops that they hold.

use layout::backends::svg::SVGWriter;
use layout::core::base::Orientation;
use layout::core::color::Color;
use layout::core::geometry::Point;
use layout::core::style::{LineStyleKind, StyleAttr};
use layout::std_shapes::shapes::{Arrow, Element, ShapeKind};
use layout::topo::layout::VisualGraph;
use passfuzz_engine::Registry;
use passfuzz_engine::define::{RegionKind, Traits};
use passfuzz_engine::ir::{Ir, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Cause;

/// Larger graphs make pictures that nobody can read.
const MOST_NODES: usize = 60;
const MOST_LINES: usize = 6;

/// The room around a picture's nodes, for arrows and their labels.
const MARGIN: f64 = 24.0;

struct Node {
    label: String,
    /// For each op in it, a text that the same op has in the other graph too.
    keys: Vec<String>,
}

struct Edge {
    from: usize,
    to: usize,
    is_control: bool,
}

struct Graph {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
}

/// Each graph in a module, in order. `identity` tells ops apart that have the same name and attributes.
fn graphs(ir: &Ir, identity: &dyn Fn(Op) -> String) -> Vec<Graph> {
    let regions = ir
        .all_ops()
        .filter(|&op| !ir.has_trait(op, Traits::UNKNOWN) && !ir.has_trait(op, Traits::SYMBOL_TABLE))
        .flat_map(|op| ir.regions(op));
    let blocks = regions
        .filter(|&&region| ir.region_kind(region) != RegionKind::Cfg)
        .filter_map(|&region| ir.entry_block(region));
    blocks.map(|block| Graph::of(ir, ir.ops(block).collect(), identity)).collect()
}

impl Graph {
    fn of(ir: &Ir, ops: Vec<Op>, identity: &dyn Fn(Op) -> String) -> Self {
        let mut seen = FxHashMap::<String, usize>::default();
        let mut node = |&op: &Op| {
            let mut members: Vec<Op> = ir
                .descendants(op)
                .filter(|&inner| !ir.has_trait(inner, Traits::TERMINATOR))
                .collect();
            members.extend(members.is_empty().then_some(op));
            let names: Vec<_> = members
                .iter()
                .take(MOST_LINES)
                .map(|&op| ir.name(op).escape_debug().take(40).collect::<String>())
                .collect();
            let mut key = |&op: &Op| {
                let text = ir
                    .attrs(op)
                    .fold(identity(op) + ir.name(op), |text, (_, attr)| text + &ir.show_attr(attr));
                format!(
                    "{text}{}",
                    seen.entry(text.clone()).and_modify(|count| *count += 1).or_default()
                )
            };
            Node {
                label: names.join("\n") + if members.len() > MOST_LINES { "\n..." } else { "" },
                keys: members.iter().map(&mut key).collect(),
            }
        };
        let (nodes, mut edges) = (ops.iter().map(&mut node).collect(), Vec::<Edge>::new());
        for (to, value) in ops
            .iter()
            .take(MOST_NODES)
            .enumerate()
            .flat_map(|(to, &op)| ir.inputs(op).map(move |value| (to, value)))
        {
            let from =
                ops.iter().take(MOST_NODES).position(|&op| Some(op) == ir.defining_op(value));
            let is_control = !ir.is_tensor(ir.type_of(value));
            let is_new = |&from: &usize| {
                !edges
                    .iter()
                    .any(|edge| (edge.from, edge.to, edge.is_control) == (from, to, is_control))
            };
            edges.extend(from.filter(is_new).map(|from| Edge { from, to, is_control }));
        }
        Self { nodes, edges }
    }

    fn node_with(&self, key: &str) -> Option<usize> {
        self.nodes.iter().position(|node| node.keys.iter().any(|own| own == key))
    }

    fn has_path(&self, from: usize, to: usize) -> bool {
        let (mut pending, mut seen) = (vec![from], FxHashSet::default());
        while let Some(node) = pending.pop().filter(|_| !seen.contains(&to)) {
            if seen.insert(node) {
                pending
                    .extend(self.edges.iter().filter(|edge| edge.from == node).map(|edge| edge.to));
            }
        }
        seen.contains(&to)
    }

    /// Whether `other` no longer orders an op at the start of `edge` before one at its end.
    fn is_lost_in(&self, other: &Self, edge: &Edge) -> bool {
        let places =
            |node: usize| self.nodes[node].keys.iter().filter_map(|key| other.node_with(key));
        // What came after a node that is gone must still come after the start.
        let is_gone = places(edge.to).next().is_none();
        let is_end = |&node: &usize| node == edge.to || is_gone && self.has_path(edge.to, node);
        let ends: Vec<_> = (0..self.nodes.len()).filter(is_end).flat_map(places).collect();
        places(edge.from).any(|from| ends.iter().any(|&to| !other.has_path(from, to)))
    }

    /// Whether a node has other ops with it in `other`, is not there at all, or is above its operand.
    fn has_moved(&self, other: &Self, node: usize) -> bool {
        let keys = &self.nodes[node].keys;
        let is_same = other.node_with(&keys[0]).is_some_and(|twin| other.nodes[twin].keys == *keys);
        let is_early =
            |graph: &Self, node| graph.edges.iter().any(|edge| edge.to == node && edge.from > node);
        !is_same
            || other
                .node_with(&keys[0])
                .is_some_and(|twin| is_early(other, twin) != is_early(self, node))
    }

    /// What is wrong with an edge of the graph before, or of the one after.
    fn remark(&self, other: &Self, edge: &Edge, is_before: bool) -> &'static str {
        match is_before {
            true if self.is_lost_in(other, edge) => "lost",
            false if edge.from > edge.to && other.edges.iter().all(|edge| edge.from < edge.to) => {
                "backwards"
            }
            _ => "",
        }
    }

    fn draw(&self, other: &Self, is_before: bool) -> String {
        let style = |is_marked| match is_marked {
            true => {
                StyleAttr::new(Color::new(0xC0_1C_28_FF), 3, Some(Color::new(0xFD_E7_E9_FF)), 4, 14)
            }
            false => {
                StyleAttr::new(Color::new(0x44_44_44_FF), 1, Some(Color::new(0xFF_FF_FF_FF)), 4, 14)
            }
        };
        let mut picture = VisualGraph::new(Orientation::TopToBottom);
        let add = |(index, node): (usize, &Node)| {
            let label = format!("{}. {}", index + 1, node.label);
            let width = label.lines().map(|line| line.chars().count()).max().unwrap_or(0);
            let size =
                Point::new(20.0 + 7.5 * width as f64, 16.0 + 15.0 * label.lines().count() as f64);
            let look = style(self.has_moved(other, index));
            picture.add_node(Element::create(
                ShapeKind::new_box(&label),
                look,
                Orientation::LeftToRight,
                size,
            ))
        };
        let handles: Vec<_> = self.nodes.iter().enumerate().map(add).collect();
        for edge in &self.edges {
            let remark = self.remark(other, edge, is_before);
            let line_style =
                if edge.is_control { LineStyleKind::Dashed } else { LineStyleKind::Normal };
            let arrow =
                Arrow { look: style(!remark.is_empty()), line_style, ..Arrow::simple(remark) };
            picture.add_edge(arrow, handles[edge.from], handles[edge.to]);
        }
        let mut svg = SVGWriter::new();
        picture.do_it(false, false, false, &mut svg);
        // The library's own frame has a wide empty band at the bottom.
        let corners = picture.iter_nodes().map(|node| picture.pos(node).bbox(false).1);
        let (width, height) = corners.fold((0.0, 0.0), |(width, height), corner| {
            (f64::max(width, corner.x + MARGIN), f64::max(height, corner.y + MARGIN))
        });
        let document = svg.finalize();
        let contents = document.split_once("<svg").and_then(|(_, rest)| rest.split_once('>'));
        format!(
            r#"<svg width="{width:.0}" height="{height:.0}" viewBox="0 0 {width:.0} {height:.0}">{}"#,
            contents.unwrap_or_default().1
        )
    }
}

/// The name that the results of `op` have in `text`, from which it was parsed.
fn result_name<'a>(ir: &Ir, op: Op, text: &'a str) -> Option<&'a str> {
    let line = text.get(..ir.offset(op)? as usize)?.rsplit('\n').next()?.trim_start();
    line.split([':', ' ', ',']).next()
}

/// The first graph that differs before and after a rewrite, as it is in each; `None` if there is none.
/// With `has_stable_names`, a value that is in both texts has the same name in both.
pub(super) fn pictures(
    registry: &Registry,
    cause: &Cause,
    has_stable_names: bool,
) -> Option<[String; 2]> {
    let [old, new] = [&cause.before, &cause.after].map(|text| {
        let Ok(ir) = passfuzz_engine::text::parse(registry, text) else { return Vec::new() };
        // An op inside a node may be written on the node's line, and then has no name of its own.
        let is_named = |op| has_stable_names && !ir.regions(op).is_empty();
        let identity =
            |op| result_name(&ir, op, text).filter(|_| is_named(op)).unwrap_or("").to_owned();
        graphs(&ir, &identity)
    });
    let is_drawable = |graph: &Graph| (1..=MOST_NODES).contains(&graph.nodes.len());
    let differs = |(old, new): &(&Graph, &Graph)| {
        old.edges.iter().any(|edge| old.is_lost_in(new, edge))
            || (0..old.nodes.len()).any(|node| old.has_moved(new, node))
    };
    let mut pairs = old.iter().zip(&new).filter(|(old, new)| is_drawable(old) && is_drawable(new));
    let (old, new) = pairs.clone().find(differs).or_else(|| pairs.next())?;
    // The layout library asserts on some shapes, and the report is worth having without a picture.
    crate::panics::catch(|| [old.draw(new, true), new.draw(old, false)]).ok()
}
