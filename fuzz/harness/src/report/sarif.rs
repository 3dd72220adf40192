//! SARIF 2.1.0, for code scanning.

use passfuzz_oracle::Kind;
use serde_json::{Value, json};

use super::{Report, explanation};
use crate::known::cause_of;
use crate::{Cause, Finding};

fn meaning(kind: Kind) -> &'static str {
    match kind {
        Kind::WrongResult => "A rewrite changes a result or an effect.",
        Kind::NewUndefined => "A rewrite introduces poison, undefined behaviour or an error.",
        Kind::Race => "A rewrite loses the order between conflicting effects.",
        Kind::Hang => "The rewritten program, or the pass itself, does not end.",
        Kind::Dominance => "A rewrite leaves a use that its definition does not dominate.",
        Kind::Order => "A rewrite breaks the topological order of a graph.",
        Kind::InvalidIr => "A rewrite leaves IR that does not verify.",
        Kind::Crash => "A pass dies on a valid program.",
    }
}

/// A path as a URI reference.
fn uri(path: &std::path::Path) -> String {
    const KEPT: percent_encoding::AsciiSet =
        percent_encoding::NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    let encoded = percent_encoding::percent_encode(path.as_os_str().as_encoded_bytes(), &KEPT);
    format!("{}{encoded}", if path.is_absolute() { "file://" } else { "" })
}

/// A message of plain text. SARIF reads braces as placeholders, and square brackets as links.
fn message(text: &str) -> Value {
    let text = text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    json!({ "text": text.replace('{', "{{").replace('}', "}}") })
}

fn result((cause, finding): (&Cause, &Finding)) -> Value {
    let location = |file| {
        let place =
            json!({ "artifactLocation": { "uri": uri(file) }, "region": { "startLine": 1 } });
        json!({ "physicalLocation": place })
    };
    let text = format!("{} in {}\n{}", cause.kind, cause.blame, explanation(cause, finding));
    json!({
        "ruleId": cause.kind,
        "level": if cause.known { "note" } else { "error" },
        "baselineState": if cause.known { "unchanged" } else { "new" },
        "message": message(&text),
        "locations": cause.file.as_deref().map(location).into_iter().collect::<Value>(),
        "occurrenceCount": cause.count,
        "partialFingerprints": { "passfuzzCause/v1": cause_of(finding) },
    })
}

pub(super) fn render(report: &Report) -> String {
    let rules = Kind::ALL
        .map(|kind| json!({ "id": kind.name(), "shortDescription": { "text": meaning(kind) } }));
    let idle = report.campaigns.iter().filter_map(|campaign| {
        Some(format!("`{}`: {}", campaign.settings, campaign.proves_nothing()?))
    });
    let problems = report.problems.iter().cloned().chain(idle);
    let problems = problems.map(|text| json!({ "level": "error", "message": message(&text) }));
    let invocation = json!({
        "executionSuccessful": report.proves_nothing().is_none(),
        "toolExecutionNotifications": problems.collect::<Value>(),
    });
    let run = json!({
        "tool": { "driver": { "name": "passfuzz", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
        "invocations": [invocation],
        "results": report.causes().map(result).collect::<Value>(),
    });
    format!(
        "{:#}\n",
        json!({ "$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run] })
    )
}
