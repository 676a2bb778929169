//! Every reader keeps names, comments, points by criterion and the work, where its file has them.

use gradus_core::Records;
use gradus_core::diagnostic::Severity;
use gradus_core::records::{Review, Submission};
use gradus_io::EssaySources;

use crate::support::{messages, sources, zip};

fn read(files: &[(&str, &str)]) -> Records {
    let files: Vec<(&str, &[u8])> = files.iter().map(|&(name, text)| (name, text.as_bytes())).collect();
    sources(&files).read().unwrap().records
}

fn work<'a>(records: &'a Records, id: &str) -> &'a Submission {
    &records.assignments.values().next().unwrap().submissions[id]
}

fn points(review: &Review) -> Vec<(&str, Option<f64>, Option<&str>)> {
    review.points.iter().map(|points| (&*points.criterion, points.points, points.comment.as_deref())).collect()
}

#[test]
fn a_plain_table() {
    let table = "submission,grader,grade,submission name,grader name,comment,criteria\n\
                 1,2,7,Ada Lund,Bo Roy,'=good,Ideas: 4; Style: 3\n1,3,,,,,\n";
    let records = read(&[("week.csv", table)]);
    assert_eq!(
        [records.display_name("1"), records.display_name("2"), records.display_name("3")],
        ["Ada Lund", "Bo Roy", "3"]
    );
    let [given, blank] = &work(&records, "1").reviews[..] else { panic!("two reviews") };
    assert_eq!(given.comment.as_deref(), Some("=good"));
    assert_eq!(points(given), [("Ideas", Some(4.0), None), ("Style", Some(3.0), None)]);
    assert_eq!(blank.grade, None);
}

#[test]
fn a_moodle_backup() {
    let users = "<users>\
        <user id='4'><username>alund</username><email>Ada@example.org</email><firstname>Ada</firstname><lastname>Lund</lastname></user>\
        <user id='5'><email>bo@example.org</email><firstname>Bo</firstname><lastname>Roy</lastname></user>\
        <user id='6'><email>cy@example.org</email><firstname>Cy</firstname><lastname>Elsewhere</lastname></user></users>";
    let workshop = "<activity moduleid='1'><workshop id='1'><name>Essay</name><grade>80</grade><strategy>accumulative</strategy>\
        <subplugin_workshopform_accumulative_workshop><workshopform_accumulative_dimension id='9'>\
        <description>&lt;p&gt;Ideas&lt;/p&gt;</description><grade>10</grade><weight>2</weight>\
        </workshopform_accumulative_dimension></subplugin_workshopform_accumulative_workshop>\
        <submissions><submission><authorid>4</authorid><title>Tides</title>\
        <content>&lt;p&gt;Salt &amp;amp; sea.&lt;/p&gt;&lt;p&gt;The end.&lt;/p&gt;</content><gradeover>$@NULL@$</gradeover>\
        <assessments><assessment><reviewerid>5</reviewerid><weight>1</weight><grade>50</grade>\
        <feedbackauthor>&lt;p&gt;Short.&lt;/p&gt;</feedbackauthor><subplugin_workshopform_accumulative_assessment>\
        <workshopform_accumulative_grade><dimensionid>9</dimensionid><grade>5.0</grade><peercomment>Thin</peercomment>\
        </workshopform_accumulative_grade></subplugin_workshopform_accumulative_assessment>\
        </assessment></assessments></submission></submissions></workshop></activity>";
    let backup = zip(&[("users.xml", users), ("activities/workshop_1/workshop.xml", workshop)]);
    let records = sources(&[("course.mbz", &backup)]).read().unwrap().records;

    assert_eq!(records.people.keys().map(|id| records.display_name(id)).collect::<Vec<_>>(), ["Ada Lund", "Bo Roy"]);
    assert_eq!(records.people["ada@example.org"].other_ids["username"], "alund");
    let criterion = &records.assignments["Essay"].rubric[0];
    assert_eq!((&*criterion.name, criterion.scale.unwrap().max(), criterion.weight), ("Ideas", 10.0, Some(2.0)));
    let submission = work(&records, "ada@example.org");
    let essay = submission.work.as_ref().unwrap();
    assert_eq!((essay.title.as_deref(), &*essay.text), (Some("Tides"), "Salt & sea.\n\nThe end."));
    assert_eq!(submission.reviews[0].comment.as_deref(), Some("Short."));
    assert_eq!(points(&submission.reviews[0]), [("Ideas", Some(5.0), Some("Thin"))]);
}

#[test]
fn pages_of_one_moodle_report_do_not_call_each_others_students_outsiders() {
    let page = |author: &str, grader: &str| {
        format!(
            "<table class='grading-report'><tr><td class='participant'>{author}</td><td class='submission'><a>On tides</a></td>\
             <td class='receivedgrade'><span class='grade'>7</span><span class='fullname'>{grader}</span></td></tr></table>"
        )
    };
    let first = page("Ada Lund", "Bo Roy");
    let second = page("Bo Roy", "Ada Lund");
    let has_outsiders = |files: &[(&str, &[u8])]| {
        let warnings = messages(&sources(files).read().unwrap().diagnostics, Severity::Warning);
        warnings.iter().any(|warning| warning.contains("no submission here"))
    };
    assert!(has_outsiders(&[("1.html", first.as_bytes())]));
    assert!(!has_outsiders(&[("1.html", first.as_bytes()), ("2.html", second.as_bytes())]));
    assert_eq!(
        work(&read(&[("1.html", &first)]), "Ada Lund").work.as_ref().unwrap().title.as_deref(),
        Some("On tides")
    );
}

#[test]
fn canvas_by_its_api_and_by_the_script() {
    let allocations = r#"[{"asset_id": 50, "user_id": 1, "assessor_id": 2, "user": {"display_name": "Ada Lund"}}]"#;
    let rubric = r#"{"points_possible": 10, "data": [{"id": "a", "description": "Ideas", "points": 10}, {"id": "b", "description": "Remarks"}],
        "assessments": [{"id": 1, "artifact_id": 50, "assessor_id": 2, "score": 8, "assessment_type": "peer_review",
        "data": [{"criterion_id": "a", "points": 8, "comments": "Bold"}, {"criterion_id": "b", "comments": "Long"}]}]}"#;
    let records = read(&[("peers.json", allocations), ("rubric.json", rubric)]);
    assert_eq!(records.display_name("1"), "Ada Lund");
    assert_eq!(
        points(&work(&records, "1").reviews[0]),
        [("Ideas", Some(8.0), Some("Bold")), ("Remarks", None, Some("Long"))]
    );

    let table = "user_id,assessor_id,State,Assessor,Assessee,Total Score (10.0),Ideas (10.0),Ideas comment,Submission Comments\n\
                 1,2,completed,Bo Roy,Ada Lund,8.0,8.0,Bold,\"['Thanks', 'See you']\"\n";
    let records = read(&[("assessments.csv", table)]);
    let review = &work(&records, "1").reviews[0];
    assert_eq!([records.display_name("1"), records.display_name("2")], ["Ada Lund", "Bo Roy"]);
    assert_eq!(review.comment.as_deref(), Some("Thanks\nSee you"));
    assert_eq!(points(review), [("Ideas", Some(8.0), Some("Bold"))]);
}

#[test]
fn an_open_edx_report() {
    let report = "Location,Username,Response,Assessment Details,Assessment Scores\n\
        p1,ada,\"{\"\"parts\"\": [{\"\"text\"\": \"\"Tides rise.\"\"}]}\",\
        \"Assessment #1\n-- scored_at: 2026-03-01\n-- type: PE\n-- scorer_username: bo\n-- overall_feedback: Fine.\nReally.\n\",\
        \"Assessment #1\n-- Ideas: Fair (2)\n-- feedback: One line\nand another\n-- Style: Good (3)\n\"\n";
    let records = read(&[("ora.csv", report)]);
    let submission = work(&records, "ada");
    assert_eq!(&*submission.work.as_ref().unwrap().text, "Tides rise.");
    assert_eq!(submission.reviews[0].comment.as_deref(), Some("Fine.\nReally."));
    assert_eq!(
        points(&submission.reviews[0]),
        [("Ideas", Some(2.0), Some("One line\nand another")), ("Style", Some(3.0), None)]
    );
}

#[test]
fn a_form() {
    let responses = "Timestamp,Email Address,Your name,Whose work (email)?,Ideas,Comments\n\
                     2026-03-01 10:00,bo@example.org,Bo Roy,ada@example.org,4,Well argued\n";
    let records = read(&[("form.csv", responses)]);
    assert_eq!(records.display_name("bo@example.org"), "Bo Roy");
    assert_eq!(work(&records, "ada@example.org").reviews[0].comment.as_deref(), Some("Well argued"));
}

#[test]
fn a_roster() {
    let mut sources = sources(&[("week.csv", b"submission,grader,grade\n7,8,5\n")]);
    sources.held.insert("class.csv", &b"ID,First name,Last name,Email\n7,Ada,Lund,ada@example.org\n8,Bo,Roy,\n"[..]);
    sources.roster = Some("class.csv".into());
    let records = sources.read().unwrap().records;
    assert_eq!(
        (records.display_name("8"), records.people["7"].address.as_deref()),
        ("Bo Roy", Some("ada@example.org"))
    );
}

#[test]
fn a_table_of_essays() {
    let mut sources = EssaySources::default();
    sources.held.insert("essays.csv", &b"id,name,text\n7,Ada Lund,Tides rise.\n"[..]);
    sources.held.insert("mine.csv", &b"id,grade,comment\n7,3,Too short\n"[..]);
    sources.essays.push("essays.csv".into());
    sources.scored.push("mine.csv".into());
    let records = sources.read().unwrap().records;
    assert_eq!(records.display_name("7"), "Ada Lund");
    assert_eq!(work(&records, "7").staff_grade.as_ref().unwrap().comment.as_deref(), Some("Too short"));
}
