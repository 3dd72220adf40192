//! JUnit XML: a failed test for each new cause, and a passed one for each campaign.

use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::{Report, explanation};

pub(super) fn render(report: &Report) -> String {
    let mut suite = TestSuite::new("passfuzz");
    let mut add = |class: &str, name: String, status, seconds: f64| {
        let mut case = TestCase::new(name, status);
        case.set_classname(class)
            .set_time(Duration::try_from_secs_f64(seconds).unwrap_or_default());
        suite.add_test_case(case);
    };
    let with_message = |mut status: TestCaseStatus, message: &str| {
        status.set_message(message);
        status
    };
    let error =
        |message: &str| with_message(TestCaseStatus::non_success(NonSuccessKind::Error), message);
    for campaign in &report.campaigns {
        add(
            "campaign",
            campaign.settings.clone(),
            campaign.proves_nothing().map_or_else(TestCaseStatus::success, error),
            campaign.seconds,
        );
    }
    for problem in &report.problems {
        add("shards", problem.clone(), error(problem), 0.0);
    }
    for (cause, finding) in report.causes() {
        let status = if cause.known {
            TestCaseStatus::skipped()
        } else {
            TestCaseStatus::non_success(NonSuccessKind::Failure)
        };
        let mut status = with_message(
            status,
            &format!("{}{}", if cause.known { "known: " } else { "" }, finding.actual),
        );
        status.set_type(&*cause.kind).set_description(format!(
            "{}\n\n{}",
            explanation(cause, finding),
            cause.reproducer
        ));
        add(&cause.kind, crate::known::cause_of(finding), status, 0.0);
    }
    let mut junit = quick_junit::Report::new("passfuzz");
    junit.add_test_suite(suite);
    junit.to_string().expect("writing to a string succeeds")
}
