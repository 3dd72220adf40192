//! The stored findings and libFuzzer inputs still open, and mean what they did.

use std::collections::BTreeSet;

use passfuzz::engine::rewrite::{Site, SiteKind};
use passfuzz::{CheckOptions, Checker, Finding, Outcome, Source, Toolkit, targets};

use crate::support::{files, passfuzz, repository};

#[test]
fn the_whole_corpus_passes_as_it_is() {
    let summary = passfuzz(repository(""), "replay corpus --json").exits(0).json();
    let skipped: u64 =
        summary["skipped"].as_object().unwrap().values().filter_map(|count| count.as_u64()).sum();
    assert_eq!(skipped as usize, files(repository("corpus/upstream"), "mlir").len());
}

#[test]
fn each_guard_has_a_file_that_fails_only_with_it_off() {
    let (toolkit, mut covered) = (Toolkit::builtin(), BTreeSet::new());
    for path in files(repository("corpus/guards"), "mlir") {
        let source = Source::read(&path).unwrap();
        let finding = Finding::parse(&source).unwrap().unwrap();
        let guard = toolkit.guard(finding.disabled_guard.as_ref().unwrap()).unwrap();
        let (subject, program) = (
            finding.own_subject(&toolkit).unwrap().unwrap(),
            finding.load(&toolkit, &source).unwrap(),
        );
        let outcome = |disabled_guard| {
            Checker::new(&toolkit, CheckOptions { disabled_guard, ..Default::default() })
                .check(&subject, &program)
                .unwrap()
                .outcome
        };
        assert!(matches!(outcome(Some(guard)), Outcome::Failed(_)), "{path:?}");
        assert!(outcome(None).fault().is_none(), "{path:?}");
        covered.insert(guard.name);
    }
    let explained = std::fs::read_to_string(repository("docs/selftest.md")).unwrap();
    let lacking = Site::all(SiteKind::Guard)
        .into_iter()
        .filter(|guard| !covered.contains(guard.name) && !explained.contains(guard.name));
    assert_eq!(
        lacking.collect::<Vec<_>>(),
        [] as [&Site; 0],
        "run `passfuzz selftest GUARD --out corpus/guards`"
    );
}

#[test]
fn the_libfuzzer_inputs_pass_their_targets() {
    let mut count = 0;
    for folder in std::fs::read_dir(repository("corpus/libfuzzer")).unwrap().map(Result::unwrap) {
        for input in std::fs::read_dir(folder.path()).unwrap() {
            targets::run(
                Toolkit::builtin,
                folder.file_name().to_str().unwrap(),
                &std::fs::read(input.unwrap().path()).unwrap(),
            );
            count += 1;
        }
    }
    assert!(count > 100);
}
