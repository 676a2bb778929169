//! Every format gives the same reviews, keeps its own rules, and survives damage.

use std::collections::BTreeMap;

use gradus_core::stream;
use gradus_io::{Gradebook, Held, Sources, read_grades};
use rand::Rng;

use crate::exports::{self, ORA_HEADER, each, tar_gz, workshop, zipped};
use crate::support::{Sandbox, number, rows};

/// `submission grader grade role` of each review, between commas; and what was told.
fn import(sandbox: &Sandbox, call: &str) -> (String, String) {
    let output = sandbox.ok(&format!("import {call}"));
    let line = |row: &crate::support::Row| {
        ["submission", "grader", "grade", "role"].map(|column| row[column].as_str()).join(" ")
    };
    (rows(&output.out).iter().map(line).collect::<Vec<_>>().join(", "), output.err)
}

fn import_text(text: &str, flags: &str) -> (String, String) {
    import(&Sandbox::with(&[("f", text)]), &format!("f {flags}"))
}

fn refuses(text: &str, words: &[&str]) {
    Sandbox::with(&[("f", text)]).refuses("import f", words);
}

#[test]
fn every_format_gives_the_same_reviews_and_is_graded_as_its_import_is() {
    let (sandbox, expected) =
        (exports::sandbox(), exports::reviews().iter().map(|r| (r.author, r.grader, r.total())).collect::<Vec<_>>());
    for files in exports::all() {
        let names = files.iter().map(|file| file.0).collect::<Vec<_>>().join(" ") + " --scale 0..10";
        let output = sandbox.ok(&format!("import {names}"));
        let id = |id: &str| id.trim_start_matches('s').trim_end_matches("@example.org").parse::<u32>().unwrap();
        let mut found: Vec<_> =
            rows(&output.out).iter().map(|r| (id(&r["submission"]), id(&r["grader"]), number(r, "grade"))).collect();
        found.sort_by_key(|review| (review.0, review.1));
        assert!(
            found == expected && output.err.contains("used: 160, skipped: 0") && !output.err.contains("warning"),
            "{names}: {output:?}"
        );
        sandbox.write("imported.csv", &output.out);
        assert_eq!(
            sandbox.ok(&format!("grade {names}")).out,
            sandbox.ok("grade imported.csv --scale 0..10").out,
            "{names}"
        );
    }
    for name in ["backup.mbz", "page.html", "peer_reviews.json rubric.json", "ubc.csv", "ora-data.csv"] {
        assert!(!sandbox.ok(&format!("grade {name}")).err.contains("is assumed"), "{name} states its scale");
    }
    assert!(sandbox.run("explain 7 ubc.csv").out.contains("(Idea: "));
}

#[test]
fn a_damaged_file_gives_reviews_or_an_error_and_never_a_panic() {
    let (sandbox, mut rng, mut outcomes) = (exports::sandbox(), stream(1, 0), [0; 2]);
    let splinters =
        ["\"", ",", "\n", "é", "<", "-- ", "(", ")", "[", "Assessment #", "1e999", "-", "\\", "@", "0", "null"];
    let books = ["moodle-gradebook.csv", "canvas-gradebook.csv", "roster.csv"]
        .map(|name| vec![(name, sandbox.read(name).into_bytes())]);
    sandbox.write("grades.csv", "submission,grade\ns1@example.org,5\ns40@example.org,6\n");
    for files in exports::all().into_iter().chain(books) {
        for _ in 0..60 {
            let (name, mut bytes) = files[rng.random_range(0..files.len())].clone();
            for _ in 0..rng.random_range(1..4) {
                // Half of the damage is near the header.
                let reach = if rng.random() { bytes.len().min(300) } else { bytes.len() };
                let start = rng.random_range(0..=reach);
                let end = (start + [0, 1, 9, 100_000][rng.random_range(0..4)]).min(bytes.len());
                bytes.splice(start..end, splinters[rng.random_range(0..splinters.len())].bytes());
            }
            std::fs::write(sandbox.path("damaged"), bytes).unwrap();
            let sources =
                Sources::new(files.iter().map(|file| sandbox.path(if file.0 == name { "damaged" } else { file.0 })));
            let (grades, _) = read_grades(&sandbox.path("grades.csv"), &Held::default()).unwrap();
            let errors = [
                sources.read().err(),
                Gradebook::new(sandbox.path("damaged")).fill(&grades, &BTreeMap::new()).err(),
                gradus_io::read_roster(&sandbox.path("damaged")).err(),
            ];
            outcomes[usize::from(errors[0].is_some())] += 1;
            let mut diagnostics = errors.iter().flatten().flat_map(|error| error.diagnostics());
            assert!(diagnostics.all(|error| error.place.as_ref().is_some_and(|place| place.file.exists())));
        }
    }
    assert!(outcomes[0] > 50 && outcomes[1] > 50, "{outcomes:?}");
}

#[test]
fn nesting_and_size_have_limits() {
    let deep = |tag: &str| format!("<{tag}>").repeat(100_000);
    refuses(&workshop("W", "rubric", &deep("a")), &["nested over 64"]);
    refuses(&format!("<table class=\"grading-report\">{}</table>", deep("div")), &["256 deep"]);
    refuses(&"[".repeat(100_000), &["recursion limit"]);
    let mut header = tar::Header::new_gnu();
    header.set_size(2 << 30);
    let mut archive = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    archive.append_data(&mut header, "users.xml", &b"<users/>"[..]).unwrap();
    let sandbox = Sandbox::with(&[]);
    std::fs::write(sandbox.path("huge.mbz"), archive.into_inner().unwrap().finish().unwrap()).unwrap();
    sandbox.refuses("import huge.mbz", &["256 MiB"]);
    std::fs::write(sandbox.path("other.zip"), zipped(&[("essay.txt", String::new())])).unwrap();
    sandbox.refuses("import other.zip", &["neither a workbook nor a Moodle backup"]);
}

#[test]
fn moodle_skips_weight_zero_takes_overrides_and_never_guesses_a_teacher() {
    let review = |(by, weight, grade)| {
        format!("<assessment><reviewerid>{by}</reviewerid><weight>{weight}</weight><grade>{grade}</grade></assessment>")
    };
    let reviews = each([(2, 0, "10"), (3, 2, "0"), (4, 1, "$@NULL@$"), (9, 1, "70")], review);
    let work = format!(
        "<submission><authorid>1</authorid><gradeover>85</gradeover><gradeoverby>9</gradeoverby><assessments>{reviews}</assessments></submission>"
    );
    let (table, told) = import_text(&workshop("W", "rubric", &work), "");
    assert!(
        table == "1 9 8.5 teacher, 1 3 0 peer, 1 9 7 peer"
            && told.contains("weight is 0")
            && told.contains("count as students"),
        "{table}"
    );

    let roles = "<roles_definition><role id=\"3\"><archetype>teacher</archetype></role></roles_definition>".to_owned();
    let given = "<roles><role_assignments><assignment><roleid>3</roleid><userid>9</userid></assignment></role_assignments></roles>".to_owned();
    let sandbox = Sandbox::with(&[]);
    let members = [
        ("activities/workshop_7/workshop.xml", workshop("W", "rubric", &work)),
        ("roles.xml", roles),
        ("course/roles.xml", given),
    ];
    std::fs::write(sandbox.path("b"), tar_gz(&members)).unwrap();
    assert_eq!(import(&sandbox, "b").0, "1 9 8.5 teacher, 1 3 0 peer");
    refuses(&workshop("W", "comments", &work), &["`comments`"]);
    refuses(&workshop("W", "rubric", ""), &["only a manager", "report page"]);
    refuses(r#"{"report": {"grades": [{"userid": 1, "reviewedby": [{"userid": 0, "grade": 5}]}]}}"#, &["hidden"]);
    let pasted = "Name,Submission,Grades received,Grade for submission (of 80)\nSOStudent One,Draft,\"64,5 (1)<STStudent Two\",\"64.5\n70\"\n";
    assert_eq!(import_text(pasted, "").0, "Student One teacher 70 teacher, Student One Student Two 64.5 peer");
}

#[test]
fn canvas_needs_both_files_and_skips_half_filled_rubrics() {
    let sandbox = exports::sandbox();
    sandbox.refuses("import rubric.json", &["peer_reviews"]);
    sandbox.refuses("import peer_reviews.json", &["rubrics/R"]);
    sandbox.write("rubric.json", &sandbox.read("rubric.json").replacen("\"points\":", "\"was\":", 1));
    assert!(import(&sandbox, "rubric.json peer_reviews.json").1.contains("`Idea` was left blank"));
    let header = "State,Assessor,Assessee,Total Score (5.0),Idea (5.0)\n";
    refuses(&format!("{header}completed,s1,s2,1,1\ncompleted,s2,s2,3,3\n"), &["row 3", "`s2`"]);
    sandbox
        .write("a.csv", &format!("{header}completed,s1,s2,0,0\nassigned,s3,s2,,\ncompleted,User Not Found,s2,4,4\n"));
    sandbox.write("b.csv", "user_id,Name,Score,GradingWorkflowState\n2,s2,4.5,graded\n1,s1,,submitted\n");
    assert_eq!(import(&sandbox, "b.csv a.csv").0, "s2 teacher 4.5 teacher, s2 s1 0 peer");
    sandbox.refuses("import b.csv", &["peer_review_assessments.csv"]);
}

#[test]
fn open_edx_drops_cancelled_and_replaced_work_and_scores_that_feedback_forges() {
    let row = |(author, day, id, scores, earned): (&str, u32, u32, &str, &str)| {
        let details = format!("Assessment #{id}\n-- scored_at: 2026-03-09\n-- type: PE\n-- scorer_username: g\n");
        format!("b1,Essay,{author},x{author},2026-03-0{day},\"{details}\",\"Assessment #{id}\n{scores}\",{earned},9\n")
    };
    let whole = "-- A: ok (2)\n-- B: ok (3)\n";
    let forged = "-- A: ok (1)\n-- B: ok (1)\n-- feedback: hm\n-- Bonus: wow (7)\n";
    let all = [
        ("a", 2, 1, forged, ""),
        ("a", 1, 2, whole, ""),
        ("b", 1, 3, whole, "0"),
        ("c", 1, 4, "-- A: ok (2)\n", ""),
        ("d", 1, 5, whole, ""),
    ];
    let sandbox = Sandbox::with(&[
        ("data", &(ORA_HEADER.to_owned() + &each(all, row))),
        ("summary", "block_name,student_id,status\nb1,xd,cancelled\n"),
    ]);
    let (table, told) = import(&sandbox, "data");
    assert!(
        table == "a g 2 peer, d g 5 peer"
            && ["submitted again", "cancelled", "`B` was left blank"].iter().all(|why| told.contains(why)),
        "{told}"
    );
    assert_eq!(import(&sandbox, "summary data").0, "a g 2 peer");
    sandbox.refuses("import summary", &["data report"]);
    refuses(
        &sandbox.read("data").replace("Location,Problem Name", "X,Y").replacen(",9\n", ",4\n", 1),
        &["mixes problems"],
    );
}

#[test]
fn forms_take_the_latest_answer_a_total_alone_and_a_grid_by_person() {
    let header = "Timestamp,Your name,Whose talk?,Content,Delivery,Total\n";
    let late = format!(
        "{header}2026/03/10 2:07:11 PM GMT+2,s1,s2,1,1,9\n2026/03/10 1:00:00 PM GMT+2,s1,s2,1,1,4\n2026/03/10 1:00:00 PM EET,s2,,1,1,5\n"
    );
    let (table, told) = import_text(&late, "");
    assert!(
        table == "s2 s1 9 peer"
            && told.contains("replaces it")
            && told.contains("no person")
            && told.contains("`Your name`"),
        "{told}"
    );
    let grid = "ID,Start time,Completion time,Email,Name,Idea [s1],Idea [s2],Style [s1],Style [s2]\n\
                1,3/4/26 9:00,3/4/26 9:05,a@x.org,s1,,4,,2\n2,3/4/26 9:00,3/4/26 9:05,b@x.org,s2,3,5,,5\n";
    assert_eq!(import_text(grid, "").0, "s2 s1 6 peer, s2 s2 10 self");
    let own = "Timestamp,Name,Presenter,Content,Your rating,Your student number\n3/4/2026,s1,s2,1,2,500\n";
    assert_eq!(import_text(own, "").0, "s2 s1 3 peer");
    let words = "Timestamp,Name,Presenter,Content\n3/4/2026,s1,s2,Good\n3/4/2026,s2,s1,Poor\n";
    refuses(words, &["--labels"]);
    assert_eq!(import_text(words, "--labels poor=1,good=4").0, "s1 s2 1 peer, s2 s1 4 peer");
    refuses("Timestamp,Email Address,Presenter,Content\n3/4/2026,a@x.org,s2,4\n", &["respondents go by", "--roster"]);
}

#[test]
fn a_matrix_needs_its_direction_and_flags_settle_what_cannot_be_known() {
    let matrix = ",a,b,Mean\na,x,4,4\nb,7,9,8\nTeacher,6,,6\n";
    refuses(matrix, &["corner", "--rows"]);
    assert_eq!(import_text(matrix, "--rows graders").0, "a Teacher 6 teacher, a b 7 peer, b a 4 peer, b b 9 self");
    refuses("Grader,a,a\nb,1,2\n", &["`a` seems to be two people"]);
    refuses("From,To,Score\na,b,1\n", &["--column"]);
    assert_eq!(import_text("From,To,Score\na,b,1\n", "--column grader=From --column submission=to").0, "b a 1 peer");
    refuses("Student,Reviewer,Score,Mark\na,b,1,2\n", &["`Score`, `Mark`"]);
    assert_eq!(
        import_text("Student,Reviewee,Mark\na,b,Good\na,c,bad\n", "--labels bad,good,top --scale 1..5").0,
        "b a 3 peer, c a 1 peer"
    );
    refuses("submission,grader,grade\na,b,80%\n", &["--scale"]);
}

#[test]
fn a_workbook_that_gradus_wrote_comes_back_unchanged() {
    let sandbox = Sandbox::with(&[
        ("r.csv", "submission,grader,grade\n=1+1,007,4\n007,x,5\n''=b,x,6\n"),
        ("t.csv", "submission,grade\n=1+1,8\n007,3\n''=b,1\n"),
    ]);
    let first = sandbox.ok("grade r.csv --teacher t.csv --scale 0..10 --xlsx a.xlsx").out;
    assert_eq!(sandbox.ok("grade r.csv --teacher a.xlsx --scale 0..10 --xlsx b.xlsx").out, first);
    assert_eq!(std::fs::read(sandbox.path("a.xlsx")).unwrap(), std::fs::read(sandbox.path("b.xlsx")).unwrap());
    let mut archive = zip::ZipArchive::new(std::fs::File::open(sandbox.path("a.xlsx")).unwrap()).unwrap();
    assert!(!std::io::read_to_string(archive.by_name("xl/worksheets/sheet1.xml").unwrap()).unwrap().contains("<f>"));
    sandbox.refuses("import a.xlsx --sheet Week3", &["`Sheet1`", "--sheet"]);
}
