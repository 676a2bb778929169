//! The odd cases of the platforms' exports.

use serde_json::json;

use crate::support::{assert_has, grades, refusal, remarks, sources, table, zip};

#[test]
fn canvas_has_self_assessments_slips_of_the_hand_and_refusals() {
    let allocation =
        json!([{"asset_id": 1, "user_id": 7, "assessor_id": 8, "workflow_state": "completed"}]).to_string();
    let assessment = |grader: u32, kind: &str, score: u32| {
        json!({"id": grader, "artifact_id": 1, "assessor_id": grader, "assessment_type": kind, "score": score,
               "data": [{"criterion_id": "a", "points": score}]})
    };
    let assessments =
        [assessment(7, "self_assessment", 9), assessment(8, "peer_review", 66), assessment(9, "peer_review", 6)];
    let rubric =
        json!({"points_possible": 10, "data": [{"id": "a", "points": 10}], "assessments": assessments}).to_string();
    let files = sources(&[("a.json", allocation.as_bytes()), ("r.json", rubric.as_bytes())]);
    assert_eq!(grades(&files), "7>7=9 9>7=6");
    assert_has(&remarks(&files), &["66 points are outside 0..10"]);
    for answer in [r#"{"errors":[{"message":"no entry"}]}"#, r#"{"status":"x","message":"no entry"}"#] {
        assert_has(&refusal(&sources(&[("r.json", answer.as_bytes())])), &["refusal, `no entry`"]);
    }
}

fn report_page(workshop: &str, author: &str, grader: &str) -> Vec<u8> {
    let page = format!(
        "<html><h1 class='h2'>{workshop}</h1><li data-page-number=\"2\"><table class='grading-report'><tr><td class='participant'>{author}\
         <td class='receivedgrade'><span class='grade'>7</span><span class='fullname'>{grader}</span></table>"
    );
    page.into_bytes()
}

#[test]
fn moodles_pages_are_joined_by_workshop_and_said_to_be_rounded() {
    let pages =
        [report_page("A &amp; B", "Ada", "Bo"), report_page("A &amp; B", "Bo", "Ada"), report_page("C", "Bo", "Ada")];
    let files = sources(&[("1.html", &pages[0]), ("2.html", &pages[1]), ("3.html", &pages[2])]);
    assert_eq!(grades(&files), "A & B/Bo>Ada=7 A & B/Ada>Bo=7 C/Ada>Bo=7");
    let said = remarks(&files);
    assert_has(
        &said,
        &[
            "`A & B` that lists 2 students",
            "whole points",
            "3.html: this is 1 of the report's 2",
            "3.html: `Ada` have no",
        ],
    );
    assert!(!said.contains("1.html: this is") && !said.contains("1.html: `"), "{said}");
}

#[test]
fn a_backup_without_users_leads_to_the_report_page() {
    let backup =
        zip(&[("activities/workshop_1/workshop.xml", "<activity><workshop><name>A</name></workshop></activity>")]);
    assert_has(&refusal(&sources(&[("b.mbz", &backup)])), &["only a manager", "report page"]);
}

#[test]
fn teammates_numeric_questions_are_never_mixed() {
    let question = |number: u32, feedback: &str| {
        format!(
            "Question {number},Well?\n\nSummary Statistics,\nTeam,Recipient,Average\nRed,Bo,9\n\n\
             Team,Giver's Full Name,Giver's Email,Recipient's Team,Recipient's Full Name,Recipient's Email,Feedback\n\
             Red,Ada,ada@example.org,Red,Bo,bo@example.org,{feedback}\nRed,Bo,bo@example.org,Blue,Blue,-,No Response\n\n"
        )
    };
    let one = format!("Course,X\nSession Name,Talks\n\n{}{}", question(1, "4.5"), question(2, "Clear"));
    assert_eq!(grades(&table(&one, &[])), "Talks/ada@example.org>bo@example.org=4.5");
    let records = table(&one, &[]).read().unwrap().records;
    assert_eq!(records.assignments["Talks"].submissions["bo@example.org"].reviews[0].comment.as_deref(), Some("Clear"));

    let two = table(&(one + &question(3, "2")), &[]);
    assert_has(&grades(&two), &["Talks: Question 1/", "Talks: Question 3/"]);
    assert_has(&remarks(&two), &["each is an assignment of its own"]);
}
