//! The printer. Custom forms assume a valid module; print any other in generic form.

mod attribute;
mod operation;
mod types;

use std::fmt::{self, Write as _};
use std::io;

pub use operation::RegionStyle;
use rustc_hash::FxHashMap;

use crate::ir::{Attr, Block, Context, Ir, Op, SecondaryMap, Type, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PrintOptions {
    pub generic: bool,
    /// In generic form, put properties in `{...}`, as MLIR 16 and older need.
    pub without_properties: bool,
    /// Print the `loc(...)` of the ops that have one.
    pub locations: bool,
    /// Name values and blocks by their handles, so that an edit changes no other line.
    pub stable_names: bool,
}

impl PrintOptions {
    pub const GENERIC: Self =
        Self { generic: true, without_properties: false, locations: false, stable_names: false };
}

/// The state of one print, and the toolbox for an op's custom syntax.
///
/// Methods write no space of their own unless they say so, and return `self` for chaining.
pub struct Printer<'a> {
    pub context: &'a Context,
    module: Option<&'a Ir>,
    options: PrintOptions,
    out: String,
    /// Where finished text goes, so that a large module is not held in memory as text.
    sink: Option<&'a mut dyn io::Write>,
    sink_status: io::Result<()>,
    indent: usize,
    default_dialect: &'static str,
    value_names: SecondaryMap<Value, operation::ValueName>,
    /// Names that are that of another value and a suffix.
    derived_names: Vec<(Value, &'static str)>,
    block_names: SecondaryMap<Block, u32>,
    next_names: operation::Counters,
    /// Text that follows the ops of the root.
    root_contents: &'a [String],
    /// The text of the tensor types printed so far.
    tensor_texts: FxHashMap<Type, Box<str>>,
}

impl<'a> Printer<'a> {
    fn new(context: &'a Context, module: Option<&'a Ir>, options: PrintOptions) -> Self {
        Self {
            context,
            module,
            options,
            out: String::new(),
            sink: None,
            sink_status: Ok(()),
            indent: 0,
            default_dialect: "builtin",
            value_names: SecondaryMap::new(),
            derived_names: Vec::new(),
            block_names: SecondaryMap::new(),
            next_names: operation::Counters::default(),
            root_contents: &[],
            tensor_texts: FxHashMap::default(),
        }
    }

    /// The module that is being printed. A type or attribute has only the `context`.
    pub fn ir(&self) -> &'a Ir {
        self.module.expect("ops are printed as part of a module")
    }

    #[inline]
    pub fn text(&mut self, text: &str) -> &mut Self {
        self.out.push_str(text);
        self
    }

    #[inline]
    pub fn number(&mut self, number: impl itoa::Integer) -> &mut Self {
        self.text(itoa::Buffer::new().format(number))
    }

    pub fn display(&mut self, value: impl fmt::Display) -> &mut Self {
        write!(self.out, "{value}").expect("writing to a string succeeds");
        self
    }

    /// Starts a line at the current indentation.
    pub fn newline(&mut self) -> &mut Self {
        self.out.push('\n');
        if self.out.len() > 1 << 16 {
            self.flush();
        }
        for _ in 0..self.indent {
            self.out.push_str("  ");
        }
        self
    }

    fn flush(&mut self) {
        if let Some(sink) = &mut self.sink {
            if self.sink_status.is_ok() {
                self.sink_status = sink.write_all(self.out.as_bytes());
            }
            self.out.clear();
        }
    }

    /// Prints each item, with commas between them.
    #[inline]
    pub fn separated<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut print: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        for (index, item) in items.into_iter().enumerate() {
            print(if index > 0 { self.text(", ") } else { self }, item);
        }
        self
    }

    fn whole_module(&mut self) {
        let ir = self.ir();
        self.operation(ir.root());
        if let Some(metadata) = ir.file_metadata.and_then(|text| ir.as_str(text)) {
            self.text("\n\n").text(metadata);
        }
        self.text("\n");
    }
}

impl Context {
    pub fn show_type(&self, ty: Type) -> String {
        std::mem::take(&mut Printer::new(self, None, PrintOptions::default()).ty(ty).out)
    }

    pub fn show_attr(&self, attr: Attr) -> String {
        std::mem::take(&mut Printer::new(self, None, PrintOptions::default()).attr(attr).out)
    }
}

impl Ir {
    pub fn print(&self, options: PrintOptions) -> String {
        let mut printer = Printer::new(self, Some(self), options);
        printer.whole_module();
        printer.out
    }

    pub fn write_to(&self, sink: &mut dyn io::Write, options: PrintOptions) -> io::Result<()> {
        self.write_around(&[], sink, options)
    }

    /// The lines of the functions in the root, for [`Self::write_around`].
    pub(crate) fn print_contents(&self, options: PrintOptions) -> String {
        let mut printer = Printer { indent: 1, ..Printer::new(self, Some(self), options) };
        self.top_level_ops().for_each(|op| printer.newline().operation(op));
        printer.out.shrink_to_fit();
        printer.out
    }

    /// Writes the module with more `contents` in its root.
    pub(crate) fn write_around(
        &self,
        contents: &[String],
        sink: &mut dyn io::Write,
        options: PrintOptions,
    ) -> io::Result<()> {
        let mut printer = Printer::new(self, Some(self), options);
        printer.sink = Some(sink);
        printer.root_contents = contents;
        printer.whole_module();
        printer.flush();
        printer.sink_status
    }

    /// One op, with the value names that the whole module would give it.
    pub fn show_op(&self, op: Op, options: PrintOptions) -> String {
        let mut printer = Printer::new(self, Some(self), options);
        printer.enter_scopes_around(op);
        printer.operation(op);
        printer.out
    }
}

impl fmt::Display for Ir {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.print(PrintOptions::default()))
    }
}

impl fmt::Debug for Ir {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.print(PrintOptions::GENERIC))
    }
}
