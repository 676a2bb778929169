//! What a researcher asks of the command: agreement figures, and held-out predictions on their own folds.

use crate::support::{Sandbox, number, rows};

const CLASS: &str = "reviews.csv --teacher teacher.csv --scale 0..10";

#[test]
fn agreement_is_told_for_each_assignment_apart() {
    // Within a week the two raters are opposed. Pooled, the weeks' levels would make them agree.
    let mut reviews = "assignment,submission,grader,grade\n".to_owned();
    for (week, level) in [("easy", 7), ("hard", 0)] {
        for (work, first, second) in [("a", 1, 2), ("b", 3, 1), ("c", 2, 2)] {
            reviews += &format!("{week},{work},x,{}\n{week},{work},y,{}\n", level + first, level + second);
        }
    }
    let table = rows(&Sandbox::with(&[("r.csv", &reviews)]).ok("agreement r.csv --scale 0..10").out);
    let one_way: Vec<_> = table.iter().filter(|row| row["measure"] == "ICC(1,1)").collect();
    assert_eq!(one_way.len(), 2);
    // The mean squares are 1/6 between and 5/6 within.
    assert!(one_way.iter().all(|row| (number(row, "value") + 2.0 / 3.0).abs() < 1e-9), "{one_way:?}");
}

#[test]
fn a_class_without_two_marks_of_any_work_is_told_why_it_has_no_agreement() {
    let sandbox = Sandbox::with(&[("r.csv", "submission,grader,grade\na,x,3\nb,y,5\n")]);
    let output = sandbox.ok("agreement r.csv --scale 0..10");
    assert!(rows(&output.out).is_empty() && output.err.contains("two marks each"), "{output:?}");
}

#[test]
fn folds_are_read_as_people_save_them_and_never_overwritten() {
    let sandbox = Sandbox::example();
    sandbox.write("folds.csv", "My split\r\n\r\nSubmission;Fold\r\ns01;x\r\ns02;x\r\ns03;\r\ns04;NA\r\ns40;x\r\n");
    let output = sandbox.ok(&format!("evaluate {CLASS} --folds folds.csv --predictions held-out.csv"));
    assert!(output.err.contains("or your grade: 1") && output.err.contains("every fit: 10"), "{}", output.err);
    let predictions = rows(&sandbox.read("held-out.csv"));
    let of_auto: Vec<_> =
        predictions.iter().filter(|row| row["model"] == "auto").map(|row| &row["submission"]).collect();
    assert_eq!(of_auto, ["s01", "s02"]);

    sandbox.refuses(&format!("evaluate {CLASS} --folds folds.csv --predictions folds.csv"), &["is an input"]);
    sandbox.write("folds.csv", "submission,fold\ns01,1\ns01,2\n");
    sandbox.refuses(&format!("evaluate {CLASS} --folds folds.csv"), &["folds.csv, row 3", "keep it in one"]);
}
