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

/// Larger graphs make pictures that nobody can read.
const MOST_NODES: usize = 60;
const MOST_LINES: usize = 6;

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

/// Each graph in a module, in order.
fn graphs(ir: &Ir) -> Vec<Graph> {
    let regions = ir
        .all_ops()
        .filter(|&op| !ir.has_trait(op, Traits::UNKNOWN) && !ir.has_trait(op, Traits::SYMBOL_TABLE))
        .flat_map(|op| ir.regions(op));
    let blocks = regions
        .filter(|&&region| ir.region_kind(region) != RegionKind::Cfg)
        .filter_map(|&region| ir.entry_block(region));
    blocks.map(|block| Graph::of(ir, ir.ops(block).collect())).collect()
}

impl Graph {
    fn of(ir: &Ir, ops: Vec<Op>) -> Self {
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
                    .fold(ir.name(op).to_owned(), |text, (_, attr)| text + &ir.show_attr(attr));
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
        places(edge.from).any(|from| places(edge.to).any(|to| !other.has_path(from, to)))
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

    /// `marks_edges` is for the graph before: the one after has no lost edges to show.
    fn draw(&self, other: &Self, marks_edges: bool) -> String {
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
            let width = node.label.lines().map(|line| line.chars().count()).max().unwrap_or(0);
            let size = Point::new(
                20.0 + 7.5 * width as f64,
                16.0 + 15.0 * node.label.lines().count() as f64,
            );
            let look = style(self.has_moved(other, index));
            picture.add_node(Element::create(
                ShapeKind::new_box(&node.label),
                look,
                Orientation::LeftToRight,
                size,
            ))
        };
        let handles: Vec<_> = self.nodes.iter().enumerate().map(add).collect();
        for edge in &self.edges {
            let is_lost = marks_edges && self.is_lost_in(other, edge);
            let line_style =
                if edge.is_control { LineStyleKind::Dashed } else { LineStyleKind::Normal };
            let arrow = Arrow {
                look: style(is_lost),
                line_style,
                ..Arrow::simple(if is_lost { "lost" } else { "" })
            };
            picture.add_edge(arrow, handles[edge.from], handles[edge.to]);
        }
        let mut svg = SVGWriter::new();
        picture.do_it(false, false, false, &mut svg);
        let document = svg.finalize();
        document[document.find("<svg").unwrap_or(0)..].to_owned()
    }
}

/// The first graph that differs between two module texts, as it is in each; `None` if there is none.
pub(super) fn pictures(registry: &Registry, before: &str, after: &str) -> Option<[String; 2]> {
    let [old, new] = [before, after].map(|text| {
        passfuzz_engine::text::parse(registry, text).map(|ir| graphs(&ir)).unwrap_or_default()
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
