//! What each command prints and writes.

use std::collections::HashSet;

use crate::support::{MODELS, Sandbox, number, rows};

const CLASS: &str = "reviews.csv --teacher teacher.csv --scale 0..10";

#[test]
fn the_readmes_command_grades_the_example_class() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let readme = std::fs::read_to_string(root.join("README.md")).unwrap().replace("\\\n", "");
    let line = readme.lines().find_map(|line| line.strip_prefix("cargo run --release -p gradus -- ")).unwrap();
    let output = Sandbox::with(&[]).command(line).current_dir(root).output().unwrap();
    assert!(output.status.success());
    let printed = String::from_utf8(output.stdout).unwrap() + &String::from_utf8(output.stderr).unwrap();
    let shown = readme.split("```text\n").nth(1).and_then(|rest| rest.split("```").next()).unwrap();
    assert!(shown.lines().count() > 3);
    for line in shown.lines().filter(|line| *line != "…") {
        assert!(printed.contains(line), "the README shows `{line}`, and the command prints\n{printed}");
    }
}

#[test]
fn every_model_beats_a_constant_and_keeps_the_teachers_grades() {
    let sandbox = Sandbox::with(&[]);
    sandbox.ok("simulate --students 30 --reviews 4 --out all");
    sandbox.ok("simulate --students 30 --reviews 4 --known 12 --out .");
    let truth: Vec<f64> = rows(&sandbox.read("all/teacher.csv")).iter().map(|row| number(row, "grade")).collect();
    let level = truth[..12].iter().sum::<f64>() / 12.0;
    for model in MODELS {
        let output = sandbox.ok(&format!("grade {CLASS} --model {model}"));
        assert!(output.out.starts_with("assignment,submission,grade,low,high,source,reviews"));
        assert_eq!(output.err.contains("lean to the ends"), model == "paas");
        let (mut error, mut constant, mut held) = (0.0, 0.0, 0);
        for (index, (row, &truth)) in rows(&output.out).iter().zip(&truth).enumerate() {
            let [low, grade, high] = ["low", "grade", "high"].map(|column| number(row, column));
            assert!([0.0, low, grade, high, 10.0].is_sorted() && row["reviews"] == "4", "{model}: {row:?}");
            if index < 12 {
                assert_eq!((row["source"].as_str(), low, high), ("teacher", truth, truth));
            } else {
                (error, constant) = (error + (grade - truth).powi(2), constant + (level - truth).powi(2));
                held += usize::from(row["source"] == "model" && (low..=high).contains(&truth));
            }
        }
        assert!(error < 0.7 * constant && held >= 13, "{model}: {error} against {constant}, {held} of 18 held");
    }
}

#[test]
fn out_writes_four_files_and_json_has_the_same_values() {
    let sandbox = Sandbox::example();
    let output = sandbox.ok(&format!("grade {CLASS} --out results"));
    assert_eq!(sandbox.read("results/grades.csv"), output.out);
    assert_eq!(sandbox.read("results/next.csv"), sandbox.ok(&format!("next {CLASS}")).out);
    for row in rows(&sandbox.read("results/graders.csv")) {
        assert!(["bias_low", "bias", "bias_high"].map(|column| number(&row, column)).is_sorted());
    }
    assert!(sandbox.read("results/report.html").contains("that it was not shown"));
    let json: Vec<serde_json::Value> =
        serde_json::from_str(&sandbox.run(&format!("grade {CLASS} --format json")).out).unwrap();
    let grades: Vec<f64> = rows(&output.out).iter().map(|row| number(row, "grade")).collect();
    assert_eq!(json.iter().map(|row| row["grade"].as_f64().unwrap()).collect::<Vec<_>>(), grades);
}

#[test]
fn a_step_rounds_the_models_grades_and_widens_their_intervals() {
    let sandbox = Sandbox::example();
    let [exact, rounded] = ["", "--step 0,5"].map(|step| rows(&sandbox.ok(&format!("grade {CLASS} {step}")).out));
    for (exact, rounded) in exact.iter().zip(&rounded) {
        let grade = number(exact, "grade");
        assert_eq!(
            number(rounded, "grade"),
            if exact["source"] == "model" { (grade * 2.0).round() / 2.0 } else { grade }
        );
        assert!(number(rounded, "low") <= number(exact, "low") && number(rounded, "high") >= number(exact, "high"));
    }
}

#[test]
fn next_names_different_ungraded_work_under_every_policy() {
    let sandbox = Sandbox::example();
    let graded: HashSet<String> =
        rows(&sandbox.read("teacher.csv")).iter().map(|row| row["submission"].clone()).collect();
    for policy in ["auto", "random", "entropy", "deviation", "disagreement", "lowest", "reduction"] {
        let output = sandbox.ok(&format!("next {CLASS} --count 7 --policy {policy}"));
        let named: HashSet<String> = rows(&output.out).iter().map(|row| row["submission"].clone()).collect();
        assert!(named.len() == 7 && named.is_disjoint(&graded), "{policy}: {}", output.out);
        assert!(rows(&output.out).iter().all(|row| !row["reason"].is_empty()) && output.err.contains("after 20"));
    }
    assert_eq!(rows(&sandbox.ok(&format!("next {CLASS} --count 1000")).out).len(), 40 - graded.len());
}

#[test]
fn evaluate_scores_every_model_or_says_how_many_grades_it_needs() {
    let sandbox = Sandbox::example();
    let output = sandbox.ok(&format!("evaluate {CLASS}"));
    assert!(output.out.starts_with("model,rmse,mae,coverage,n"));
    assert_eq!(rows(&output.out).iter().map(|row| row["model"].clone()).collect::<Vec<_>>(), MODELS);
    assert!(rows(&output.out).iter().all(|row| row["n"] == "12" && number(row, "rmse") >= number(row, "mae")));
    let verdict = output.err.lines().last().unwrap();
    assert!(verdict.starts_with("On 12 of your grades") && sandbox.ok(&format!("grade {CLASS}")).err.contains(verdict));

    sandbox.write("teacher.csv", &sandbox.read("teacher.csv").lines().take(4).collect::<Vec<_>>().join("\n"));
    assert!(sandbox.ok(&format!("evaluate {CLASS}")).err.contains("grade 7 more"));
    assert!(sandbox.ok("evaluate reviews.csv --scale 0..10").err.contains("grade 10 more"));
}

#[test]
fn simulate_is_balanced_and_refuses_an_impossible_design() {
    let sandbox = Sandbox::with(&[]);
    for population in ["pg1", "bivariate", "paas"] {
        sandbox.ok(&format!("simulate --students 9 --reviews 3 --from {population} --out ."));
        let reviews = rows(&sandbox.read("reviews.csv"));
        assert_eq!((reviews.len(), rows(&sandbox.read("teacher.csv")).len()), (27, 9));
        assert!(reviews.iter().all(|r| r["submission"] != r["grader"] && (0.0..=10.0).contains(&number(r, "grade"))));
    }
    sandbox.refuses("simulate --students 3 --reviews 3 --out .", &["fewer than students"]);
}
