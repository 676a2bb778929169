//! A term in the terminal: adjustments, rubrics, the staff, comments, reviewing, allocations, groups and totals.

use std::collections::BTreeMap;

use rand::Rng;

use crate::exports::each;
use crate::support::{Row, Sandbox, number, rows};

const STUDENTS: usize = 60;
const CLASS: &str = "reviews.csv --teacher teacher.csv";

/// What a student's work is worth on Aim, out of 5, and on Style, out of 5. Those with odd numbers have less style.
fn truth(student: usize) -> [f64; 2] {
    let level = 1.5 + (student * 7 % 11) as f64 / 4.0;
    [level, level - (student % 2) as f64]
}

/// Two weeks with four reviews each, by criterion. The peers give a point too much on Style.
fn term() -> Sandbox {
    let mut rng = gradus_core::stream(5, 0);
    let mut reviews = "assignment,submission,grader,criterion,grade,comment\n".to_owned();
    let mut teacher = "assignment,submission,criterion,grade\n".to_owned();
    for week in ["one", "two"] {
        for student in 0..STUDENTS {
            for (criterion, points, kindness) in [("Aim", truth(student)[0], 0.0), ("Style", truth(student)[1], 1.0)] {
                for grader in [1, 3, 7, 12].map(|gap| (student + gap) % STUDENTS) {
                    let mark = (points + kindness + rng.random_range(-0.8..0.8)).round().clamp(0.0, 5.0);
                    reviews += &format!("{week},s{student},s{grader},{criterion},{mark},\n");
                }
                if student < 20 {
                    teacher += &format!("{week},s{student},{criterion},{points}\n");
                }
            }
        }
    }
    Sandbox::with(&[
        ("reviews.csv", &reviews),
        ("teacher.csv", &teacher),
        ("rubric.csv", "criterion,min,max,weight\nAim,0,5,3\nstyle,0,5,1\nTotal,0,20,\n"),
    ])
}

/// By `assignment/submission`.
fn grades(sandbox: &Sandbox, flags: &str) -> BTreeMap<String, Row> {
    let all = rows(&sandbox.ok(&format!("grade {CLASS} {flags}")).out);
    all.into_iter().map(|row| (format!("{}/{}", row["assignment"], row["submission"]), row)).collect()
}

const LATE: &str = "assignment,submission,change,note\none,s1,-25%,late\none,s30,-2,\none,s30,+0.5,bonus\none,s31,zero,\none,s32,Excused,ill\n";

#[test]
fn an_adjustment_changes_one_grade_once_and_teaches_nothing() {
    let sandbox = term();
    sandbox.write("late.csv", LATE);
    let before = grades(&sandbox, "");
    let after = grades(&sandbox, "--adjustments late.csv --out first");
    let moved: Vec<&str> =
        after.keys().filter(|key| after[*key]["grade"] != before[*key]["grade"]).map(String::as_str).collect();
    assert_eq!(moved, ["one/s1", "one/s30", "one/s31", "one/s32"]);
    assert!(after.iter().all(|(key, row)| row["before"] == before[key]["grade"]));
    let change = |key: &str| number(&after[key], "grade") - number(&before[key], "grade");
    assert!(
        (change("one/s1") + 0.25 * number(&before["one/s1"], "grade")).abs() < 1e-9
            && (change("one/s30") + 1.5).abs() < 1e-9
    );
    assert_eq!([&after["one/s31"]["grade"], &after["one/s32"]["grade"]], ["0", ""]);
    let told = sandbox.run(&format!("explain one/s30 {CLASS} --adjustments late.csv --for-student")).out;
    assert!(told.contains("-1.50") && told.contains("+0.5 (bonus)"), "{told}");

    // The result comes back, as the published grades and as the teacher's.
    let again = grades(&sandbox, "--adjustments late.csv --published first/grades.csv");
    assert!(again.iter().all(|(key, row)| row["grade"] == after[key]["grade"]));
    sandbox.refuses(&format!("grade {CLASS} --published first/grades.csv"), &["s30", "adjustments again"]);
    sandbox.write("teacher.csv", &sandbox.read("first/grades.csv"));
    assert!(grades(&sandbox, "").iter().all(|(key, row)| row["grade"] == before[key]["grade"]));

    for (row, words) in [
        ("one,s99,-2", "`s99`"),
        ("three,s1,-2", "`three`"),
        ("one,s1,late", "-25%"),
        ("one,s1,-25", "more than a whole"),
        ("one,s1,0", "write zero"),
    ] {
        sandbox.write("late.csv", &format!("assignment,submission,change\n{row}\n"));
        sandbox.refuses(&format!("grade {CLASS} --adjustments late.csv"), &["late.csv, row 2", words]);
    }
}

#[test]
fn one_who_handed_in_nothing_can_be_excused_and_export_says_so() {
    let sandbox = term();
    let without: String =
        sandbox.read("reviews.csv").split_inclusive('\n').filter(|line| !line.starts_with("one,s25,")).collect();
    sandbox.write("reviews.csv", &without);
    sandbox.write("late.csv", "assignment,submission,change\none,s25,excused\n");
    sandbox.write("book.csv", "Student,ID,SIS Login ID,Section,one (7)\n  Points Possible,,,,10\n\"A, B\",9,s1,A,\n");
    let before = grades(&sandbox, "");
    let after = grades(&sandbox, "--adjustments late.csv --out out");
    assert!(
        before.iter().all(|(key, row)| row["grade"] == after[key]["grade"])
            && after["one/s25"]["adjustment"] == "excused"
    );
    assert!(sandbox.ok(&format!("total {CLASS}")).err.contains("counts as zero: `s25`"));
    assert!(!sandbox.ok(&format!("total {CLASS} --adjustments late.csv")).err.contains("counts as zero"));
    assert!(sandbox.ok("export --grades out/grades.csv --gradebook book.csv --assignment one").err.contains("excused"));
}

#[test]
fn a_rubric_weighs_the_criteria_and_each_is_predicted_on_the_teachers_standard() {
    let sandbox = term();
    let told = sandbox.ok(&format!("grade {CLASS} --rubric rubric.csv --out out")).err;
    assert!(told.contains("weakest on style") && told.contains("differ most from you on style"), "{told}");
    let totals = grades(&sandbox, "--rubric rubric.csv");
    assert_eq!((number(&totals["one/s1"], "grade"), number(&totals["one/s1"], "out_of")), (3.0 * 3.25 + 2.25, 20.0));

    let mut squares = 0.0;
    let mut held = 0.0;
    let mut count = 0.0;
    for pair in rows(&sandbox.read("out/criteria.csv")).chunks(2) {
        let total = &totals[&format!("{}/{}", pair[0]["assignment"], pair[0]["submission"])];
        assert!((number(&pair[0], "grade") + number(&pair[1], "grade") - number(total, "before")).abs() < 1e-6);
        let style = truth(pair[1]["submission"][1..].parse().unwrap())[1];
        if total["source"] == "model" {
            squares += (number(&pair[1], "points") - style).powi(2);
            held += f64::from((number(&pair[1], "low")..=number(&pair[1], "high")).contains(&style));
            count += 1.0;
        }
    }
    assert!(
        (squares / count).sqrt() < 0.4 && held / count > 0.85,
        "the peers are a point off: {squares} {held} {count}"
    );

    for (rubric, words) in [
        ("Aim,0,5,1\nStile,0,5,1", ["reviews.csv, row", "`Style` is not among"]),
        ("Aim,0,3,1\nStyle,0,5,1", ["reviews.csv, row", "outside the rubric's 0..3"]),
        ("Aim,0,5,-1\nStyle,0,5,1", ["rubric.csv, row 2", "no weight"]),
        ("Aim,0,5,1\naim,0,5,1", ["rubric.csv, row 3", "twice"]),
    ] {
        sandbox.write("rubric.csv", &format!("criterion,min,max,weight\n{rubric}\n"));
        sandbox.refuses(&format!("grade {CLASS} --rubric rubric.csv"), &words);
    }
}

#[test]
fn a_harsh_assistant_is_found_even_if_given_the_best_work_and_is_moderated() {
    let sandbox = term();
    let worth = |student: usize| truth(student).iter().sum::<f64>();
    let is_harsh = |student: usize| worth(student) > 4.0 && !student.is_multiple_of(3);
    let row = |student: usize| match is_harsh(student) {
        true => format!("one,s{student},Harsh,{}\n", worth(student) - 1.5),
        false => format!("one,s{student},Lead,{}\n", worth(student)),
    };
    sandbox.write("teacher.csv", &format!("assignment,submission,grader,grade\n{}", each(0..40, row)));
    let moderated = grades(&sandbox, "--moderate lead --out out");
    let staff = rows(&sandbox.read("out/staff.csv"));
    assert!(
        staff[0]["grader"] == "Harsh" && number(&staff[0], "low") < -7.5 && -7.5 < number(&staff[0], "high"),
        "{staff:?}"
    );
    for student in 0..40 {
        let error = number(&moderated[&format!("one/s{student}")], "grade") - worth(student);
        assert!(error.abs() <= if is_harsh(student) { 0.4 } else { 0.0 }, "{student}: {error}");
    }
    sandbox.refuses(&format!("grade {CLASS} --moderate Leed"), &["`Leed`", "Lead"]);
}

#[test]
fn reviewing_pays_for_honest_work_and_the_total_counts_it() {
    let sandbox = term();
    let mut reviews = "assignment,submission,grader,grade\n".to_owned();
    for row in rows(&sandbox.ok("import reviews.csv").out) {
        let student = row["submission"][1..].parse().unwrap();
        let grade = match &*row["grader"] {
            "s30" => continue,
            "s31" if student != 30 => continue,
            "s32" => 7.0,
            "s13" => truth(student).iter().sum(),
            _ => number(&row, "grade"),
        };
        reviews += &format!("{},s{student},{},{grade}\n", row["assignment"], row["grader"]);
    }
    sandbox.write("reviews.csv", &reviews);
    sandbox.write("late.csv", LATE);
    let flags = "--reviews-each 4 --adjustments late.csv";
    let given = grades(&sandbox, &format!("{flags} --out out --explanations texts"));
    let marks = rows(&sandbox.read("out/reviewing.csv"));
    let mark = |week: &str, id: &str| {
        number(marks.iter().find(|row| row["assignment"] == week && row["grader"] == id).unwrap(), "mark")
    };
    assert_eq!(
        (marks.len(), mark("one", "s30"), mark("one", "s13")),
        (2 * STUDENTS, 0.0, 100.0),
        "s13 is harsh, as the teacher is"
    );
    assert!(mark("one", "s31") <= 25.0 && mark("one", "s32") <= 50.0);
    assert!(marks.iter().filter(|row| number(row, "mark") >= 80.0).count() > 100);
    assert!(
        sandbox.read("texts/s32.txt").contains("same mark")
            && sandbox.read("texts/s31.txt").contains("1 from you counted")
    );

    sandbox.write("book.csv", "Student,ID,SIS Login ID,Section,Term (7)\n  Points Possible,,,,50\n\"A, B\",9,s1,A,\n");
    let call = format!(
        "total {CLASS} {flags} --weight two=3 --reviewing 20 --gradebook book.csv --into Term --out filled.csv"
    );
    let totals = rows(&sandbox.ok(&call).out);
    let total = |id: &str| number(totals.iter().find(|row| row["student"] == id).unwrap(), "total");
    let week = |week: &str, id: &str| 8.0 * number(&given[&format!("{week}/{id}")], "grade") + 0.2 * mark(week, id);
    assert!((total("s1") - (week("one", "s1") + 3.0 * week("two", "s1")) / 4.0).abs() < 0.02);
    assert!((total("s32") - week("two", "s32")).abs() < 0.02, "excused from the first");
    assert!((number(&rows(&sandbox.read("filled.csv"))[1], "Term (7)") - total("s1") / 2.0).abs() < 0.01);
    sandbox.refuses(&format!("total {CLASS} --weight tow=3"), &["`tow`", "two"]);
    sandbox.refuses(&format!("total {CLASS} --weight two=-3"), &["no weight"]);
}

#[test]
fn comments_reach_their_student_unsigned_unless_hidden() {
    let reviews = "submission,grader,grade,comment\na1,b2,7,Clear. Regards from Bo Roy\na1,c3,3,Rubbish\nb2,a1,6,<b>Thin</b>\na1,a1,9,Mine\n";
    let sandbox = Sandbox::with(&[
        ("reviews.csv", reviews),
        ("teacher.csv", "submission,grade,comment\na1,6,Cite more\n"),
        ("roster.csv", "id,name,email\na1,Ada Lund,a@x.org\nb2,Bo Roy,b@x.org\nc3,Cy Dam,c@x.org\n"),
        (
            "book.csv",
            "First name,Last name,ID number,Email address,Workshop: Essay (Real),Workshop: Essay (Feedback)\nBo,Roy,b2,b@x.org,-,\n",
        ),
    ]);
    let call = format!("grade {CLASS} --roster roster.csv --scale 0..10 --out out --explanations texts --feedback");
    sandbox.ok(&call);
    assert!(sandbox.read("texts/Ada_Lund_a1.txt").contains("Rubbish"));
    sandbox.write("out/comments.csv", &sandbox.read("out/comments.csv").replace(",,Rubbish", ",x,Rubbish"));
    sandbox.refuses(&call, &["give it as --hide"]);
    sandbox.ok(&format!("{call} --hide out/comments.csv"));
    let text = sandbox.read("texts/Ada_Lund_a1.txt");
    assert!(text.contains("Cite more") && text.contains("- Clear. Regards from [a reviewer]"), "{text}");
    assert!(["Rubbish", "Thin", "Mine", "Roy", "b2"].iter().all(|word| !text.contains(word)), "{text}");

    let export = "export --grades out/grades.csv --gradebook book.csv --column Essay";
    assert!(!sandbox.ok(export).out.contains("Thin"));
    assert!(sandbox.ok(&format!("{export} --feedback")).out.contains("wrote<br>- &lt;b&gt;Thin&lt;/b&gt;"));
}

#[test]
fn codes_go_out_in_lists_and_come_back_in_a_form() {
    let roster = format!("email,name\n{}", each(0..9, |id| format!("s{id}@example.org,Student {id}\n")));
    let sandbox = Sandbox::with(&[("roster.csv", &roster)]);
    let key = sandbox.ok("assign roster.csv --reviews 2 --lists lists.csv").out;
    sandbox.write("key.csv", &key);
    let lists = rows(&sandbox.read("lists.csv"));
    assert_eq!((lists.len(), &*lists[0]["name"]), (9, "Student 0"));

    let mut form = "Timestamp,Email Address,Code of the work,Score\n".to_owned();
    for list in &lists[1..] {
        for code in list["codes"].split(", ") {
            form += &format!("2026-03-14 09:30:00,{},{},{}\n", list["email"], code.to_lowercase(), &code[1..]);
        }
    }
    form += &format!(
        "2026-03-14 09:31:00,s1@example.org,{},10\n2026-03-14 09:31:00,s2@example.org,W77,10\n",
        lists[1]["own_code"]
    );
    sandbox.write("form.csv", &form);
    let output = sandbox.ok("grade form.csv --allocation key.csv --scale 0..10 --model mean --out out");
    for (row, list) in rows(&output.out).iter().zip(&lists) {
        assert_eq!((&row["submission"], &*row["grade"]), (&list["email"], &list["own_code"][1..]));
    }
    let words = ["not allocated to this reviewer", "code `W77`", "all their reviews: `s0@example.org`"];
    assert!(words.iter().all(|word| output.err.contains(word)), "{}", output.err);
    assert!(sandbox.read("out/reviewing.csv").contains("s0@example.org,0,0,2"));
}

#[test]
fn groups_hold_for_their_own_assignment_and_so_does_the_queue() {
    let review =
        |week: &str, student: usize| format!("{week},s{student},s{},{}\n", (student / 2 * 2 + 5) % 12, student / 2);
    let reviews = each(["essay", "lab", "talk"], |week| each(0..12, |student| review(week, student)));
    let group = |student: usize| format!("s{student},Lab,pair{}\n", student / 2);
    let roster = format!("id,assignment,group\n{}s0,talk,duo\ns1,talk,duo\n", each(0..12, group));
    let sandbox = Sandbox::with(&[
        ("reviews.csv", &format!("assignment,submission,grader,grade\n{reviews}")),
        ("roster.csv", &roster),
    ]);
    let class = "reviews.csv --roster roster.csv --scale 0..10";
    let all = rows(&sandbox.ok(&format!("grade {class}")).out);
    assert_eq!(
        ["essay", "lab", "talk"].map(|week| all.iter().filter(|row| row["assignment"] == week).count()),
        [12, 6, 11]
    );
    let queue = rows(&sandbox.ok(&format!("next {class} --assignment lab --count 9")).out);
    assert!(queue.len() == 6 && queue.iter().all(|row| row["submission"].starts_with("pair")));
    assert_eq!(rows(&sandbox.ok(&format!("total {class}")).out).len(), 12);

    sandbox.write("roster.csv", &format!("{roster}s0,talk,trio\n"));
    sandbox.refuses(&format!("grade {class}"), &["row 16", "`duo` and `trio`"]);
}
