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
#[should_panic(expected = "blame: toy.lower-mean")]
fn the_fuzz_target_panics_with_a_finding() {
    for seed in 0..=u8::MAX {
        let bytes: Vec<u8> = (0..200).map(|index: u8| index.wrapping_mul(seed) ^ seed).collect();
        passfuzz::targets::run(passfuzz_toy::toolkit, "toy", &bytes);
    }
}

#[test]
fn ops_without_semantics_are_an_error_and_not_a_clean_campaign() {
    let mut toolkit = passfuzz_toy::toolkit();
    toolkit.semantics = passfuzz::Toolkit::builtin().semantics;
    let error =
        Campaign { runs: Some(1), ..Campaign::new(&toolkit, None) }.run(&mut ()).unwrap_err();
    assert_eq!(error.to_string(), "the profile 'toy' is about 'toy.mean', which has no semantics");
}
