//! Classes as they really come. Each is graded by every model, or refused with the cause.

use crate::support::{MODELS, Output, Row, Sandbox, number, rows};

const HEADER: &str = "assignment,submission,grader,grade\n";

/// Reviews are `assignment,submission,grader,grade`, and the teacher's rows likewise, with spaces between rows.
fn by_every_model(reviews: &str, teacher: &str, check: impl Fn(&[Row], &Output) -> bool) {
    let sandbox = Sandbox::with(&[
        ("r.csv", &format!("{HEADER}{}", reviews.replace(' ', "\n"))),
        ("t.csv", &format!("assignment,submission,grade\n{}", teacher.replace(' ', "\n"))),
    ]);
    for model in MODELS {
        let output = sandbox.ok(&format!("grade r.csv --teacher t.csv --scale 0..10 --model {model} --out results"));
        let table = rows(&output.out);
        for row in table.iter().filter(|row| row["source"] == "model") {
            let [low, grade, high] = ["low", "grade", "high"].map(|column| number(row, column));
            assert!([0.0, low, grade, high, 10.0].is_sorted() && low < high, "{model}: {row:?}");
        }
        assert!(check(&table, &output), "{model}: {output:?}");
    }
    assert!(rows(&sandbox.ok("evaluate r.csv --teacher t.csv --scale 0..10").out).len() >= 6);
}

fn sources(table: &[Row]) -> Vec<&str> {
    table.iter().map(|row| row["source"].as_str()).collect()
}

#[test]
fn several_assignments_with_no_teachers_grade() {
    let reviews = "1,a,b,9 1,a,c,8 1,b,a,3 1,b,c,2 1,c,a,6 1,c,b,7 2,a,b,2 2,a,c,3 2,b,a,9 2,b,c,9";
    by_every_model(reviews, "", |table, output| {
        let grade = |index: usize| number(&table[index], "grade");
        sources(table) == ["model"; 5]
            && grade(0) > grade(1)
            && grade(3) < grade(4)
            && output.err.contains("2: Unchecked")
    });
}

#[test]
fn uneven_and_missing_reviews() {
    by_every_model("1,a,b,9 1,a,c,8 1,a,d,7 1,b,a,3 1,c,a, 1,d,d,10", "1,a,8 1,e,4", |table, output| {
        sources(table) == ["teacher", "model", "none", "none", "teacher"]
            && table[2]["grade"].is_empty()
            && table[3]["self"] == "10"
            && output.err.contains("no peer review of c or 1 more")
            && output.err.contains("r.csv, row 6: it has no grade")
    });
}

#[test]
fn one_student() {
    by_every_model("1,a,b,7", "", |table, _| sources(table) == ["model"]);
    by_every_model("1,a,a,7", "", |table, _| sources(table) == ["none"]);
    by_every_model("1,a,b,7", "1,a,0", |table, _| table[0]["grade"] == "0");
}

#[test]
fn everyone_gives_the_same_mark() {
    let reviews = "1,a,b,10 1,a,c,10 1,b,a,10 1,b,d,10 1,c,a,10 1,c,d,10 1,d,b,10 1,d,c,10";
    by_every_model(reviews, "1,a,7 1,b,9", |_, output| output.err.contains("every review gives the same mark"));
}

#[test]
fn parts_with_no_grader_in_common() {
    let reviews = "1,a,b,9 1,a,c,8 1,b,c,5 1,b,a,6 1,x,y,4 1,x,z,5 1,y,z,7 1,y,x,8";
    by_every_model(reviews, "1,a,8 1,b,5", |table, output| table.len() == 4 && output.err.contains("2 parts"));
}

#[test]
fn peers_and_teacher_on_different_scales() {
    let sandbox = Sandbox::with(&[
        ("r.csv", "submission,grader,grade\na,x,5\na,y,5\nb,x,3\nb,y,2\nc,x,4\nc,y,4\n"),
        ("t.csv", "submission,grade\na,95\nb,70\n"),
        ("s.csv", "min,max,teacher_min,teacher_max\n1,5,0,100\n"),
    ]);
    let table = rows(&sandbox.ok("grade r.csv --teacher t.csv --scales s.csv").out);
    assert!((75.0..92.0).contains(&number(&table[2], "grade")), "{table:?}");
    sandbox.refuses("grade r.csv --teacher t.csv", &["t.csv, row 2", "--scales"]);
    sandbox.write("s.csv", "min,max\n1,five\n");
    let told = sandbox.run("grade r.csv --scales s.csv").err;
    assert!(told.lines().count() == 1 && told.contains("s.csv, row 2: `five`"), "{told}");
}

#[test]
fn bad_input_names_the_file_the_row_and_the_remedy() {
    let sandbox = Sandbox::with(&[("r.csv", &format!("{HEADER}1,a,b,7\n1,b,a,11\n1,c,a,good\n")), ("empty.csv", "")]);
    sandbox
        .refuses("grade r.csv --scale 0..10", &["r.csv, row 3", "outside 0..10", "--scale", "r.csv, row 4", "`good`"]);
    sandbox.refuses("grade empty.csv", &["empty.csv", "the file is empty"]);
    sandbox.refuses("next nowhere.csv", &["nowhere.csv", "check the path"]);
    sandbox.refuses("grade r.csv --scale 10..0", &["as in 0..10"]);
    sandbox.refuses("grade r.csv --model best", &["pg1"]);
    sandbox.write("empty.csv", HEADER);
    sandbox.refuses("evaluate empty.csv", &["no row has a grade"]);
}

#[test]
fn a_table_with_an_unknown_header_is_not_taken_for_a_matrix() {
    let sandbox = Sandbox::with(&[("r.csv", "Student,By,Score\na,b,7\nb,a,5\n")]);
    sandbox.refuses("import r.csv", &["row 1", "no column is called `grader`"]);
    assert_eq!(rows(&sandbox.ok("import r.csv --column grader=By").out).len(), 2);
}
