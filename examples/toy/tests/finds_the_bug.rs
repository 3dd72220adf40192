use passfuzz::{Campaign, Subject};

#[test]
fn a_campaign_blames_the_wrong_step_and_only_that() {
    let toolkit = passfuzz_toy::toolkit();
    let subject = Subject::pipeline(&toolkit, "toy-lower").unwrap();
    let summary = Campaign { runs: Some(300), ..Campaign::new(&toolkit, Some(subject)) }
        .run(&mut ())
        .unwrap();
    let found: Vec<_> = summary.findings.iter().map(|cause| (&*cause.blame, cause.ops)).collect();
    assert_eq!(found, [("toy.lower-mean", 3)]);
    assert!(summary.steps["toy.lower-distance"].passed > 0);
}

#[test]
fn the_fuzz_target_often_finds_it_even_on_the_shortest_inputs() {
    let finds_it = |&seed: &u8| {
        std::panic::catch_unwind(|| passfuzz::targets::run(passfuzz_toy::toolkit, "toy", &[seed]))
            .is_err_and(|panic| {
                panic.downcast::<String>().unwrap().contains("blame: toy.lower-mean")
            })
    };
    assert_eq!((0..100).filter(finds_it).take(3).count(), 3);
}

#[test]
fn ops_without_semantics_are_an_error_and_not_a_clean_campaign() {
    let mut toolkit = passfuzz_toy::toolkit();
    toolkit.semantics = passfuzz::Toolkit::builtin().semantics;
    let error =
        Campaign { runs: Some(1), ..Campaign::new(&toolkit, None) }.run(&mut ()).unwrap_err();
    assert_eq!(error.to_string(), "the profile 'toy' is about 'toy.mean', which has no semantics");
}
