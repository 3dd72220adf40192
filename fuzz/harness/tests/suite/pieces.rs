//! A large module goes through `opt` in pieces, and must come out as it does whole.

use passfuzz::Toolkit;
use passfuzz::engine::Registry;
use passfuzz::engine::piecewise::Piecewise;
use passfuzz::engine::pipeline::Pipeline;
use passfuzz::engine::rewrite::{Coverage, Rewriter, Unobserved};
use passfuzz::engine::text::{self, ParseOptions, PrintOptions};

use crate::support::{files, folder_with, passfuzz};

fn in_pieces(source: &str, passes: &str, print: PrintOptions, threads: usize) -> Option<String> {
    let registry = &Registry::builtin();
    let (pipeline, parse) = (&Pipeline::parse(registry, passes).unwrap(), &ParseOptions::default());
    let printed =
        Piecewise { registry, pipeline, parse, print, threads }.run(source, 0..source.len())?;
    let mut bytes = Vec::new();
    printed.write_to(&mut bytes).unwrap();
    Some(String::from_utf8(bytes).unwrap())
}

fn whole(source: &str, passes: &str, print: PrintOptions) -> String {
    let registry = &Registry::builtin();
    let mut ir = text::parse(registry, source).unwrap();
    let (pipeline, coverage) = (Pipeline::parse(registry, passes).unwrap(), Coverage::default());
    pipeline.run(&mut Rewriter::new(&mut ir, registry, &coverage, &mut Unobserved)).unwrap();
    ir.print(print)
}

/// The functions of many programs that are generated for `pass`, each under a name of its own.
fn generated_functions(pass: &str) -> String {
    let folder = folder_with(&[]);
    passfuzz(&folder, &format!("gen --pipeline {pass} --count 150 --out .")).exits(0);
    let functions = files(&folder, "mlir").into_iter().enumerate().filter_map(|(number, file)| {
        let text = std::fs::read_to_string(file).unwrap().replace('@', &format!("@p{number}_"));
        let inner =
            text.split_once("\nmodule")?.1.split_once('\n')?.1.trim_end().strip_suffix('}')?;
        (!inner.contains("tfg.graph")).then(|| inner.to_owned())
    });
    functions.collect()
}

#[test]
fn every_local_pass_gives_the_same_text() {
    for pass in Toolkit::builtin().registry.passes().iter().filter(|pass| pass.is_local) {
        let (source, options) = (generated_functions(pass.name), PrintOptions::default());
        let expected = whole(&source, pass.name, options);
        assert!(expected != whole(&source, "", options), "{} changes nothing", pass.name);
        assert!(in_pieces(&source, pass.name, options, 3) == Some(expected), "{}", pass.name);
    }
}

const CALLER: &str =
    "func.func @main(%x: i8) -> i8 { %y = call @f(%x) : (i8) -> i8 return %y : i8 }\n";
const CALLEE: &str = "func.func private @f(%x: i8) -> i8 { return %x : i8 }\n";

/// `first` and `last`, too far apart to be in one piece.
fn far_apart(first: &str, last: &str) -> String {
    let between = (0..4000).map(|number| CALLEE.replace("@f", &format!("@g{number}")));
    format!("{first}{}{last}", between.collect::<String>())
}

#[test]
fn what_is_around_the_functions_is_kept() {
    let functions = far_apart(CALLER, CALLEE);
    for source in [
        format!(
            "#a = 1 : i8\nmodule @m attributes {{my.a = #a}} {{ {functions} }}\n{{-# a: 1 #-}}"
        ),
        format!("\"builtin.module\"() ({{ {functions} }}) : () -> ()"),
        "module {}".to_owned(),
        functions,
    ] {
        for (options, threads) in [(PrintOptions::default(), 1), (PrintOptions::GENERIC, 2)] {
            assert!(
                in_pieces(&source, "cse", options, threads) == Some(whole(&source, "cse", options))
            );
        }
    }
}

#[test]
fn errors_and_other_modules_are_left_to_the_whole() {
    for (first, last, error) in [
        (CALLER, "", Some("'func.call' op")),
        (CALLER, &CALLEE.replace("i8", "i16"), Some("'func.call' op")),
        (CALLEE, CALLEE, Some("redefines a symbol")),
        ("", "func.func @f() -> i8 { return }", Some("'func.return' op")),
        ("", "func.func @f(", Some("expected")),
        ("module {}", "", None),
        ("module {", "} module {}", None),
        ("%0 = arith.constant 1 : i8\n", "", None),
    ] {
        let source = far_apart(first, last);
        assert_eq!(in_pieces(&source, "cse", PrintOptions::default(), 2), None, "{first}{last}");
        let ran = passfuzz(folder_with(&[("in.mlir", &source)]), "opt --cse in.mlir");
        match error {
            Some(message) => assert!(ran.exits(1).stderr.contains(message), "{first}{last}"),
            None => assert!(ran.exits(0).stdout == whole(&source, "cse", PrintOptions::default())),
        }
    }
    assert_eq!(in_pieces(&far_apart(CALLER, CALLEE), "inline", PrintOptions::default(), 2), None);
}
