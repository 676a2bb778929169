//! A term on the page: the work, adjustments, rubrics, comments and weights, each the second time too.

use crate::exports::{each, zipped};
use crate::support::class::{STUDENTS, TestCourse, week};
use crate::support::{Reply, Sandbox, Server, agent, rows};

fn adjust(course: &TestCourse, student: &str, change: &str) -> Reply {
    course.submit(&course.student("week", student), "adjust", &[("change", change), ("why", "late")])
}

fn take_back_latest(course: &TestCourse, student: &str) {
    course.confirm(&course.follow(&course.student("week", student), "Take back…"), &[]);
}

#[test]
fn an_adjustment_of_a_published_grade_is_in_the_history_and_can_be_taken_back() {
    let course = TestCourse::with_week();
    course.publish("week");
    let published = course.grades("week");
    course.give("week", "s5", "9");

    adjust(&course, "s1", "-50%").assert_shows(&["Adjustment: none → -50% (late)", "published grade is still"]);
    assert_eq!(adjust(&course, "s1", "-50%").status, 409, "the form is sent twice");
    assert_eq!([adjust(&course, "s1", "2").status, adjust(&course, "s1", "-11").status], [422, 422]);
    course.publish("week");
    assert!((course.grade("week", "s1") - published["s1"].0 / 2.0).abs() < 1e-9);
    assert_eq!(course.grade("week", "s2"), published["s2"].0);

    let history = course.student("week", "s1");
    course.confirm(&course.get(&history.links("Take back…")[1]), &[]);
    assert_eq!(course.grades("week")["s1"], published["s1"]);
}

#[test]
fn a_corrected_table_of_adjustments_replaces_the_first_and_a_wrong_one_changes_nothing() {
    let course = TestCourse::with_week();
    course.give("week", "s1", "8");
    course.give("week", "s2", "6");
    let draft = course.drop_files(&[("late.csv", "student,change\ns1,-2\ns2,zero\n")]);
    draft.assert_shows(&["2 adjustments", "Adjustment, new"]);
    course.add_draft(&draft);
    let corrected = course.drop_files(&[("late.csv", "student,change\ns1,-1\n")]);
    corrected.assert_shows(&["keep their adjustments", "s2"]);
    course.add_draft(&corrected);
    assert_eq!([course.grade("week", "s1"), course.grade("week", "s2")], [7.0, 0.0]);
    course.drop_files(&[("late.csv", "student,change\ns1,-3\nnobody,-1\n")]).assert_shows(&["row 3", "nobody"]);

    take_back_latest(&course, "s2");
    course.confirm(&course.get("rescale?a=week&max=10&teacher-max=100"), &[]);
    assert_eq!([course.grade("week", "s1"), course.grade("week", "s2")], [70.0, 60.0]);
}

fn by_criterion(first_aim: usize) -> String {
    let review = |student: usize, gap: usize| {
        let aim = if student + gap == 1 { first_aim } else { (student + gap / 7) % 6 };
        let start = format!("s{student},s{}", (student + gap) % STUDENTS);
        format!("{start},Aim,{aim},Note {gap} on {student}\n{start},Style,{},\n", student % 5)
    };
    format!(
        "submission,grader,criterion,grade,comment\n{}",
        each(0..STUDENTS, |student| each([1, 7, 12], |gap| review(student, gap)))
    )
}

#[test]
fn a_rubric_that_comes_later_weighs_all_points_and_the_corrected_export_too() {
    let course = TestCourse::empty();
    course.add(&[("week.csv", &by_criterion(0))], &[("max", "10")]);
    let give = |typed: &[(&str, &str)]| course.submit(&course.student("week", "s1"), "override", typed);
    give(&[("points", "4"), ("points", "1"), ("comment", "Good <aim>")]).assert_shows(&["Saved 5", "Aim: 4 of 5"]);
    assert_eq!(give(&[("points", "4"), ("points", "")]).status, 422);
    assert_eq!(give(&[("points", "4"), ("points", "2"), ("grade", "9")]).status, 422);

    course
        .drop_files(&[("rubric.csv", "criterion,max\nAim,3\nStyle,5\n")])
        .assert_shows(&["week.csv, row", "outside the rubric"]);
    course.add(&[("rubric.csv", "criterion,max,weight\nAim,5,3\nStyle,5,1\n")], &[]);
    assert_eq!(course.grade("week", "s1"), 13.0);
    course.add(&[("again.csv", &by_criterion(5))], &[]);
    assert_eq!(course.assignment_names(), ["week"]);
    course.student("week", "s0").assert_shows(&["s1 gave 15", "of 20"]);
    course.get("class").assert_shows(&["weakest on"]);

    give(&[("grade", "12")]).assert_shows(&["Saved 12", "Aim: about", "Good <aim>"]);
}

#[test]
fn a_comment_can_be_hidden_after_publishing_and_shown_again() {
    let course = TestCourse::empty();
    course.add(&[("week.csv", &by_criterion(0))], &[("max", "10")]);
    course.publish("week");
    let is_handed_out =
        || String::from_utf8_lossy(&course.get("download?what=explanations").bytes).contains("Note 1 on 0\n");
    assert!(is_handed_out());
    let hidden = course.submit(&course.get("comments"), "hide", &[]);
    assert!(!is_handed_out());
    course.submit(&hidden, "hide", &[]).assert_shows(&["will see"]);
    assert!(is_handed_out());
}

#[test]
fn students_files_are_shown_from_addresses_with_no_token_and_never_as_a_page() {
    let course = TestCourse::empty();
    course.add(&[("week.csv", &week(1)), ("roster.csv", "id,name\ns1,Ada Lund\ns2,Bo Roy\n")], &[]);
    let script = || "<svg onload='alert(1)'/>".to_owned();
    let folder = |name: &str| format!("Ada Lund_7_assignsubmission_file/{name}");
    let svg = folder("a.svg");
    let png = folder("b.png");
    let link = folder("c.txt");
    let members = [
        (&*svg, script()),
        (&*png, script()),
        (&*link, "https://example.org/a".to_owned()),
        ("Bo Roy_8_assignsubmission_file/d.txt", script()),
    ];
    let draft = course.drop_files(&[("work.zip", &zipped(&members))]);
    course.add_draft(&course.ask(&draft, "draft", &[("name", "week")]));
    assert_eq!(course.grades("week").len(), STUDENTS);

    course.get("queue?s=s2").assert_has(&["&#60;svg"]);
    let page = course.get("queue?s=s1");
    page.assert_has(&["<img class=\"attachment\"", "href=\"https://example.org/a\""]);
    for (name, content_type) in [("a.svg", "application/octet-stream"), ("b.png", "image/png")] {
        let url = format!("http://{}/{}", course.host(), page.link(name).unwrap().trim_start_matches("../"));
        let mut response = agent().get(&url).call().unwrap();
        assert_eq!(response.body_mut().read_to_string().unwrap(), script());
        let header = |name: &str| response.headers()[name].to_str().unwrap();
        assert_eq!([header("content-type"), header("x-content-type-options")], [content_type, "nosniff"]);
        assert!(header("content-security-policy").starts_with("sandbox") && !url.contains(&course.path("")));
        assert_eq!(Reply::read(agent().get(url.replacen('-', "-0", 1)).call()).status, 404);
    }
}

#[test]
fn weights_follow_a_renamed_assignment_and_the_command_gives_the_same_totals() {
    let course = TestCourse::with_week();
    course.add(&[("two.csv", &week(2))], &[]);
    assert!(!course.get("class").text().contains("Totals"));
    let form = course.get("totals");
    assert_eq!(course.submit(&form, "weigh", &[("weight", "1"), ("weight", "-3")]).status, 422);
    course.submit(&form, "weigh", &[("weight", "1"), ("weight", "3"), ("reviewing", "10")]).assert_shows(&["Saved"]);
    assert_eq!(course.submit(&form, "weigh", &[]).status, 409, "another tab");
    let totals =
        || rows(&course.get("download?what=totals").body).iter().map(|row| row["total"].clone()).collect::<Vec<_>>();
    let weighed = totals();
    course.confirm(&course.get("rename?a=two&name=xylem"), &[]);
    assert_eq!(totals(), weighed);
    assert_eq!(course.sandbox.ok("total course").out, course.get("download?what=totals").body);
    assert_ne!(course.sandbox.ok("total course --weight xylem=1").out, course.get("download?what=totals").body);
}

#[test]
fn the_example_class_has_names_work_comments_and_a_rubric() {
    let sandbox = Sandbox::empty();
    let server = Server::start(&sandbox);
    server.post("example", &[]).assert_shows(&["Ada Alder", "weakest on"]);
    server.get("queue").assert_shows(&["Moon", "Evidence, 0 to 4"]);
    server.get("comments").assert_shows(&["Hide"]);
}

#[test]
fn one_weeks_groups_can_come_after_its_reviews_and_leave_the_other_weeks_alone() {
    let course = TestCourse::with_week();
    let review = |student: usize| format!("s{student},s{},{}\n", (student / 2 * 2 + 5) % STUDENTS, student / 2);
    course.add(&[("lab.csv", &format!("submission,grader,grade\n{}", each(0..STUDENTS, review)))], &[]);
    course.add(&[("three.csv", &week(3))], &[]);
    let pairs = each(0..STUDENTS, |student| format!("s{student},Lab,pair{}\n", student / 2));
    course.add(&[("pairs.csv", &format!("id,assignment,group\n{pairs}"))], &[]);
    assert_eq!(["week", "lab", "three"].map(|name| course.grades(name).len()), [STUDENTS, STUDENTS / 2, STUDENTS]);
    course.drop_files(&[("late.csv", "assignment,student,change\nlab,s3,-1\n")]).assert_shows(&["the group “pair1”"]);
}
