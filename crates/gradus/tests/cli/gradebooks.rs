//! Gradebooks, groups and rosters.

use std::collections::{HashMap, HashSet};

use crate::exports::each;
use crate::support::{Sandbox, rows};

const EXPORT: &str = "export --grades g.csv --gradebook b.csv";

#[test]
fn only_the_assignments_cells_change_and_none_is_blanked() {
    let book = "\u{feff}Student;ID;Section;Essay 10 (7);Essay 1 (8);Final Score\r\n  Points Possible;;;5,00;10,00;(read only)\r\n\
                \"One, S\";007;\"A\r\nB\";1,50;AAA;\"\"\r\n\"Two, S\";7;A;;EX;\r\n\r\n\"Three, S\";3;A;;2,00;\r\n\"Four, S\";4;ABBB";
    let grades = "assignment,submission,grade\nEssay 1,007,10.456\nEssay 1,7,5\nEssay 1,3,\nEssay 1,4,0\nEssay 1,9,1\n";
    let output =
        Sandbox::with(&[("b.csv", &book.replace("AAA", "\"3,00\"").replace("BBB", "")), ("g.csv", grades)]).ok(EXPORT);
    assert_eq!(output.out, book.replace("AAA", "10,46").replace("BBB", ";;0,00"));
    assert!(
        ["no row, and are left out: `9`", "stay so: `7`", "may drop them: `007`"]
            .iter()
            .all(|told| output.err.contains(told)),
        "{}",
        output.err
    );
}

#[test]
fn a_doubtful_column_or_student_is_refused() {
    let book = "First name,Surname,Email address,Workshop: W (submission) (Real),Workshop: W (submission) (Letter),Quiz: Q (Real)\n\
                S,One,a@x.org,-,-,-\nS,Two,b@x.org,-,-,-\nS,Two,c@x.org,-,-,-\n";
    let with = |grades: &str| {
        Sandbox::with(&[("b.csv", book), ("g.csv", &format!("assignment,submission,grade\n{grades}\n"))])
    };
    assert_eq!(with("W,S One,7").ok(EXPORT).out, book.replacen("org,-", "org,7.00", 1));
    with("W,S Two,7").refuses(EXPORT, &["ambiguous", "`S Two`"]);
    with("V,S One,7").refuses(EXPORT, &["no column", "--column"]);
    with(",S One,7").refuses(EXPORT, &["ambiguous"]);
    let turned = with("W,É One,7");
    turned.write("b.csv", "Quiz: W (Real),Surname,First name\n-,One,E\u{301}\u{a0}\n");
    assert!(turned.ok(EXPORT).out.contains("7.00,One"));
    with("W,nobody,7").refuses(EXPORT, &["no student matches"]);
    assert!(with("V,A@X.org,7").ok(&format!("{EXPORT} --column Q")).out.contains("a@x.org,-,-,7.00"));
    with("W,S One,7").refuses(&format!("{EXPORT} --out b.csv"), &["would be overwritten"]);
}

#[test]
fn a_groups_reviews_count_once_and_every_member_gets_its_letter() {
    let sandbox = Sandbox::with(&[
        ("r.csv", "submission,grader,grade\na,c,9\nb,c,9\na,b,10\nc,a,4\n"),
        ("roster.csv", "Name,Email,Group\na,a@x.org,red\nb,b@x.org,red\nc,c@x.org,\nd,d@x.org,\n"),
        (
            "b.csv",
            "Identifier,Full name,Grade,Maximum Grade,Grade can be changed\nP 1,a,,10,Yes\nP 2,b,,10,No\nP 3,d,,10,Yes\n",
        ),
    ]);
    let output = sandbox.ok("grade r.csv --roster roster.csv --scale 0..10 --model mean --letters pass=5,fail=0");
    let summary = each(rows(&output.out), |row| {
        ["submission", "grade", "reviews", "self", "authors", "letter"].map(|c| row[c].as_str()).join(",") + " "
    });
    assert_eq!(summary, "c,4,1,,,fail d,,0,,, red,9,1,10,a;b,pass ");
    assert!(output.err.contains("no submission from `d`") && output.err.contains("no review by `d`"), "{}", output.err);
    sandbox.write("g.csv", &output.out);
    let output = sandbox.ok(&format!("{EXPORT} --letters"));
    assert!(
        output.out.ends_with("a,pass,10,Yes\nP 2,b,pass,10,No\nP 3,d,,10,Yes\n") && output.err.contains("locked"),
        "{output:?}"
    );
}

#[test]
fn an_allocation_is_balanced_connected_and_has_no_own_work_or_mutual_pair() {
    for (students, size, reviews, flag) in
        [(7, 1, 3, ""), (50, 1, 1, ""), (50, 1, 2, ""), (200, 1, 5, ""), (38, 4, 3, ""), (30, 5, 4, "--individual")]
    {
        let group = |student: usize| if size == 1 { String::new() } else { format!("g{}", student / size) };
        let sandbox = Sandbox::with(&[(
            "roster.csv",
            &format!("id,group\n{}", each(0..students, |s| format!("{s},{}\n", group(s)))),
        )]);
        let call = format!("assign roster.csv --reviews {reviews} {flag}");
        let (table, is_alone) = (rows(&sandbox.ok(&call).out), size == 1 || !flag.is_empty());
        let (mut got, mut pairs, mut edges) = (HashMap::new(), HashSet::new(), HashSet::new());
        for row in &table {
            let (grader, work) = (row["grader"].parse::<usize>().unwrap(), row["submission"].clone());
            let own = if is_alone { grader.to_string() } else { group(grader) };
            assert!(own != work && (flag.is_empty() || group(work.parse().unwrap()) != group(grader)));
            assert!(
                pairs.insert((grader, work.clone())) && !edges.contains(&(work.clone(), own.clone())),
                "{call}: {row:?}"
            );
            *got.entry((work.clone(), row["code"].clone())).or_insert(0) += 1;
            edges.insert((own, work));
        }
        assert_eq!(
            (table.len(), got.len()),
            (students * reviews, if is_alone { students } else { students.div_ceil(size) })
        );
        assert!(got.values().max().unwrap() - got.values().min().unwrap() <= 1);
        let mut reached = HashSet::from([&table[0]["submission"]]);
        (0..students).for_each(|_| {
            edges.iter().for_each(|(a, b)| {
                if reached.contains(a) || reached.contains(b) {
                    reached.extend([a, b])
                }
            })
        });
        assert_eq!(reached.len(), got.len());
        assert_ne!(sandbox.ok(&format!("{call} --seed 2")).out, sandbox.ok(&call).out);
    }
    Sandbox::with(&[("roster.csv", "name\na\nb\nc\nd\n")])
        .refuses("assign roster.csv --reviews 2", &["need 5 submissions"]);
    Sandbox::with(&[("roster.csv", "name,team\na,red\nb,Red.\n")])
        .refuses("assign roster.csv --reviews 1", &["may be one"]);
    Sandbox::with(&[("roster.csv", "name\na\nb\na\n")]).refuses("assign roster.csv --reviews 1", &["row 4", "twice"]);
}
