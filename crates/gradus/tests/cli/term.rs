//! A teacher's weeks, from the export to the upload.

use std::collections::BTreeMap;

use crate::exports::{self, each};
use crate::support::{MODELS, Row, Sandbox, number, rows};

fn by_work(csv: &str) -> BTreeMap<(String, String), Row> {
    rows(csv).into_iter().map(|row| ((row["assignment"].clone(), row["submission"].clone()), row)).collect()
}

/// Plays three assignments, and returns all that was printed or written.
fn play_a_term() -> String {
    let (sandbox, mut log) = (Sandbox::with(&[]), String::new());
    let (mut files, mut class, mut published) = (String::new(), "--scale 0..10 --step 0.5".to_owned(), BTreeMap::new());
    for week in 1..=3 {
        sandbox.ok(&format!("simulate --students 30 --reviews 4 --seed {week} --out sim"));
        let export = sandbox
            .read("sim/reviews.csv")
            .replace("hw1,", "")
            .replace("assignment,submission,grader,grade", "Student,Reviewer,Score");
        sandbox.write(&format!("hw{week}.csv"), &export);
        sandbox.write(&format!("in{week}.csv"), &sandbox.ok(&format!("import hw{week}.csv --name-by-file")).out);
        files += &format!(" in{week}.csv");

        let queue = sandbox.ok(&format!("next {files} {class} --count 6 --among ta1,ta2 --out mine{week}.csv")).out;
        assert_eq!(rows(&queue).iter().filter(|row| row["assistant"] == "ta2").count(), 3);
        let truth = by_work(&sandbox.read("sim/teacher.csv"));
        let filled = each(rows(&sandbox.read(&format!("mine{week}.csv"))), |row| {
            let is_new = row["assignment"] == format!("hw{week}");
            let grade =
                if is_new { truth[&("hw1".to_owned(), row["submission"].clone())]["grade"].as_str() } else { "" };
            format!("{},{},{},{grade}\n", row["assignment"], row["submission"], row["assistant"])
        });
        sandbox.write(&format!("mine{week}.csv"), &format!("assignment,submission,assistant,grade\n{filled}"));
        class += &format!(" --teacher mine{week}.csv");
        if week == 2 {
            // A late review of 0, and an appeal, both of published work.
            let open: Vec<&(String, String)> =
                published.iter().filter(|(_, row): &(_, &Row)| row["source"] == "model").map(|(key, _)| key).collect();
            let best = open[1..]
                .iter()
                .max_by(|a, b| number(&published[**a], "grade").total_cmp(&number(&published[**b], "grade")))
                .unwrap();
            sandbox.write("late.csv", &format!("assignment,submission,grader,grade\nhw1,{},late,1\n", best.1));
            sandbox.write("appeal.csv", &format!("assignment,submission,grade\nhw1,{},9.9\n", open[0].1));
            (files, class) = (files + " late.csv", class + " --teacher appeal.csv");
        }

        let earlier = if week > 1 { format!("--published week{}/grades.csv", week - 1) } else { String::new() };
        let output = sandbox.ok(&format!("grade {files} {class} {earlier} --out week{week}"));
        let now = by_work(&output.out);
        let moved: Vec<&Row> = published
            .iter()
            .filter(|(key, was)| now[*key]["grade"] != was["grade"])
            .map(|(key, _)| &now[key])
            .collect();
        assert_eq!(
            moved.iter().map(|row| (row["source"].as_str(), number(row, "grade"))).collect::<Vec<_>>(),
            vec![("teacher", 9.9); usize::from(week == 2)]
        );
        assert!(published.keys().all(|key| now[key]["source"] != "model") && now.len() == 30 * week);
        if week > 1 {
            let late = &now[&("hw1".to_owned(), rows(&sandbox.read("late.csv"))[0]["submission"].clone())];
            assert!(
                number(late, "would_be") < number(late, "grade") && output.err.contains("would now be"),
                "{late:?}"
            );
            // Published grades teach the model nothing.
            let fresh = by_work(&sandbox.ok(&format!("grade {files} {class}")).out);
            assert!(now.iter().all(|(key, row)| row["source"] != "model" || fresh[key] == *row));
        }
        (log, published) = (log + &queue + &output.out + &sandbox.read(&format!("week{week}/report.html")), now);
    }
    sandbox.write(
        "book.csv",
        &format!("Student,ID,Section,hw1 (1),hw2 (2),hw3 (3)\n{}", each(1..=30, |id| format!("x,s{id:02},A,,,\n"))),
    );
    let upload = sandbox.ok("export --grades week3/grades.csv --gradebook book.csv").out;
    for ((week, id), row) in &published {
        let line = rows(&upload).into_iter().find(|line| line["ID"] == *id).unwrap();
        assert_eq!(number(&line, &format!("{week} ({})", &week[2..])), number(row, "grade"));
    }
    log + &upload
}

#[test]
fn no_published_grade_moves_unasked_and_a_rerun_gives_the_same_bytes() {
    assert!(play_a_term() == play_a_term());
}

#[test]
fn every_models_explanation_adds_up_and_a_students_names_no_grader() {
    let sandbox = Sandbox::example();
    sandbox.write("reviews.csv", &sandbox.read("reviews.csv").lines().take(81).collect::<Vec<_>>().join("\n"));
    for model in MODELS {
        let class = format!("reviews.csv --teacher teacher.csv --scale 0..10 --step 0.25 --model {model}");
        for row in rows(&sandbox.ok(&format!("grade {class} --explanations texts")).out) {
            let (name, grade) = (&row["submission"], number(&row, "grade"));
            let text = sandbox.read(&format!("texts/{name}.txt"));
            let figures = text
                .split("How it adds up\n")
                .nth(1)
                .unwrap()
                .lines()
                .take_while(|line| !line.is_empty())
                .filter_map(|line| line.split_whitespace().next()?.parse::<f64>().ok());
            let figures: Vec<f64> = figures.collect();
            let (total, parts) = figures.split_last().unwrap();
            assert!(
                (parts.iter().sum::<f64>() - grade).abs() < 1e-9
                    && *total == grade
                    && (parts[0] - number(&row, "peer_mean")).abs() < 0.0051,
                "{text}"
            );
            assert!(
                text.contains("Reviewer 4 gave")
                    && (1..=40).all(|id| format!("s{id:02}") == *name || !text.contains(&format!("s{id:02}")))
            );
        }
    }
    // The default model's own parts leave nothing over.
    let class = "reviews.csv --teacher teacher.csv --scale 0..10";
    let parts = rows(&sandbox.ok(&format!("explain hw1/s15 {class}")).out);
    let left: f64 =
        parts.iter().filter(|part| part["part"].starts_with("staying")).map(|part| number(part, "points")).sum();
    assert!(left.abs() < 0.005 && parts.iter().any(|part| part["part"].contains("the teacher tends")), "{parts:?}");
    assert!(sandbox.run(&format!("explain s15 {class}")).out.contains("\n  s"));
    sandbox.refuses(&format!("explain nobody {class}"), &["such as `s01`"]);
}

#[test]
fn the_commands_of_every_guide_run() {
    for platform in ["moodle", "canvas", "openedx", "forms"] {
        let guide =
            std::fs::read_to_string(format!("{}/../../docs/platforms/{platform}.md", env!("CARGO_MANIFEST_DIR")))
                .unwrap();
        let sandbox = exports::sandbox();
        let without_remarks = guide.lines().filter_map(|line| line.split('#').next());
        let calls = without_remarks.filter_map(|line| line.trim().strip_prefix("gradus "));
        assert!(calls.clone().count() >= 2);
        for call in calls {
            // The course `biology` comes from the guide's own site, so only the flags of its commands are checked.
            let needs_site = call.split(' ').nth(1) == Some("biology");
            let check_of_flags = format!("{} --help", call.replace("'Lab report'", "lab"));
            let output = sandbox.run(if needs_site { &check_of_flags } else { call });
            assert_eq!(output.status, 0, "{platform}: {call}: {}", output.err);
            if call.starts_with("next") && !needs_site {
                let graded = rows(&sandbox.read("mine.csv")).into_iter();
                let lines: String =
                    graded.map(|row| format!("{},{},6\n", row["assignment"], row["submission"])).collect();
                sandbox.write("mine.csv", &format!("assignment,submission,grade\n{lines}"));
            }
            assert!(!call.starts_with("export") || output.err.contains("filled in: 40"), "{platform}: {}", output.err);
        }
        assert_eq!(sandbox.read("results/grades.csv").matches(",teacher,").count(), 10, "{platform}");
    }
    assert!(Sandbox::with(&[]).run("completions bash").out.contains("--gradebook"));
}
