//! `report`: the three formats, with text from users that must stay text.

use crate::support::{FAULTY, files, folder_with, passfuzz};

/// The fuzzer never writes such names, so a seed brings them in.
const SEED: &str = r#"func.func @"<script>alert(1)</script>"(%a: i8) -> i8 attributes {a.note = "]]></pre><img src=x>&"} {
  %0 = arith.maxsi %a, %a : i8
  %1 = arith.muli %0, %a : i8
  return %1 : i8
}"#;

#[test]
fn markup_in_a_program_stays_text_in_every_format() {
    let folder = folder_with(&[("seeds/a.mlir", SEED)]);
    passfuzz(
        &folder,
        "fuzz --seeds seeds --runs 1 --tool 'sed s/arith.muli/arith.addi/' --out 'a b'",
    )
    .exits(1);
    passfuzz(&folder, "report 'a b' --out report").exits(1);
    let read =
        |name: &str| std::fs::read_to_string(folder.path().join("report").join(name)).unwrap();
    for page in [read("report.html"), read("junit.xml")] {
        assert!(
            page.contains("alert(1)") && !page.contains("<script") && !page.contains("<img"),
            "{page}"
        );
    }
    assert!(read("junit.xml").contains(r#"failures="1""#));
    let sarif: serde_json::Value = serde_json::from_str(&read("report.sarif")).unwrap();
    let result = &sarif["runs"][0]["results"][0];
    assert_eq!((&sarif["version"], &result["ruleId"]), (&"2.1.0".into(), &"wrong-result".into()));
    assert_eq!(result["partialFingerprints"]["passfuzzCause/v1"], "sed on arith.muli");
    assert!(
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
            .as_str()
            .unwrap()
            .starts_with("a%20b/")
    );

    passfuzz(&folder, "report 'a b' --out report --known 'a b'").exits(0);
    assert!(read("junit.xml").contains(r#"failures="0""#));
}

#[test]
fn a_lost_control_edge_is_marked_in_a_picture() {
    let graph = r#"func.func @main(%v: tensor<!tf_type.resource<tensor<i32>>>, %x: tensor<i32>) -> tensor<i32> {
      %r = tf_executor.graph {
        %written = tf_executor.island wraps "tf.AssignVariableOp"(%v, %x) : (tensor<!tf_type.resource<tensor<i32>>>, tensor<i32>) -> ()
        %value, %read = tf_executor.island(%written) wraps "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<i32>>>) -> tensor<i32>
        tf_executor.fetch %value, %written : tensor<i32>, !tf_executor.control
      }
      return %r : tensor<i32>
    }"#;
    let folder = folder_with(&[("seeds/a.mlir", graph)]);
    passfuzz(&folder, r#"fuzz --seeds seeds --runs 1 --tool "sed 's/island(%[0-9#]*)/island/'""#)
        .exits(1);
    passfuzz(&folder, "report passfuzz-out").exits(1);
    let page = std::fs::read_to_string(folder.path().join("passfuzz-out/report.html")).unwrap();
    assert!(
        page.contains("<figcaption>Before</figcaption><svg") && page.contains(">lost<"),
        "{page}"
    );
}

#[test]
fn a_node_above_its_operand_is_marked() {
    let folder = folder_with(&[]);
    passfuzz(&folder, "fuzz --disable-guard coarsen.nearest --runs 50 --out .").exits(1);
    passfuzz(&folder, "report .").exits(1);
    let page = std::fs::read_to_string(folder.path().join("report.html")).unwrap();
    assert!(page.contains(">backwards<"), "{page}");
}

#[test]
fn a_shard_with_no_programs_does_not_spoil_its_campaign() {
    let folder = folder_with(&[]);
    for (shard, code) in [(1, 0), (2, 3)] {
        let line = format!("fuzz --pipeline canonicalize --runs 1 --shard {shard}/2 --out .");
        passfuzz(&folder, &line).exits(code);
    }
    passfuzz(&folder, "report .").exits(0);
    let junit = std::fs::read_to_string(folder.path().join("junit.xml")).unwrap();
    assert!(junit.contains(r#"tests="1" failures="0" errors="0""#), "{junit}");
}

#[test]
fn a_known_cause_does_not_hide_the_same_rewrite_failing_for_another_reason() {
    let folder = folder_with(&[]);
    passfuzz(&folder, &format!("fuzz {FAULTY} --runs 1000 --out known")).exits(1);
    let summary = std::fs::read_to_string(&files(folder.path().join("known"), "json")[0]).unwrap();
    let other = summary.replace("licm.may-trap", "other.guard");
    std::fs::write(folder.path().join("campaign-other.json"), other).unwrap();
    let merged = passfuzz(&folder, "report . --known known --json").exits(1).json();
    assert_eq!(
        [0, 1].map(|index| merged["findings"][index]["known"].as_bool()),
        [Some(true), Some(false)]
    );
}
