//! Forms with their teachers' own headers.

use std::path::Path;

use gradus_io::ColumnRole;

use crate::support::{assert_has, grades, refusal, remarks, sources, table, with_roster, zip};

/// A form with these questions after its time, and a response for each line of answers.
fn form(questions: &str, answers: &[&str]) -> String {
    let rows =
        answers.iter().enumerate().map(|(minute, row)| format!("2026-03-14 09:{:02}:00,{row}\n", 10 * minute % 60));
    format!("Timestamp,{questions}\n{}", rows.collect::<String>())
}

fn read(questions: &str, answers: &[&str], choices: &[&str]) -> String {
    grades(&table(&form(questions, answers), choices))
}

#[test]
fn marks_are_a_criterion_whatever_their_header_says_and_nothing_else_is() {
    let questions = "Your name,Speaker,Which of the aims the speaker met,Day of the talk,Quality of feedback,Anything else?,Room code";
    let answers = [
        "Ada,Bo,Good 4,14.3.2026,2,2 typos,40117",
        "Bo,Ada,Fair (3),14.3.2026,1,\"Nice, though long\",40117",
        "Cy,Ada,Good 4,,3,Fine,40117",
    ];
    assert_eq!(read(questions, &answers, &[]), "Bo>Ada=4 Cy>Ada=7 Ada>Bo=6");
    assert_has(
        &remarks(&table(&form(questions, &answers), &[])),
        &["grader = `Your name`", "comment = `Anything else?`"],
    );
}

#[test]
fn a_number_that_may_be_no_mark_is_asked_about_and_a_choice_settles_it() {
    let text = form("Your name,Author,Ideas,Minutes spent", &["Ada,Bo,4,25", "Bo,Ada,3,10"]);
    assert_has(&refusal(&table(&text, &[])), &["`Minutes spent` has numbers that may be no marks"]);
    assert_eq!(grades(&table(&text, &["ignore=minutes  SPENT"])), "Bo>Ada=3 Ada>Bo=4");
    assert_eq!(grades(&table(&text, &["points=#5"])), "Bo>Ada=13 Ada>Bo=29");
    assert_eq!(grades(&table(&text, &["grade=Ideas"])), "Bo>Ada=3 Ada>Bo=4");
    assert_has(&refusal(&table(&text, &["grade=Ideas", "comment=Remarks"])), &["no table has a column `Remarks`"]);
}

#[test]
fn a_form_in_another_language_is_read_by_its_answers() {
    let text = "Sygnatura czasowa;Adres;Oceniana osoba;Treść;Styl;Uwagi\n\
                14.03.2026 09:00:00;ada@example.org;bo@example.org;4;2,5;Dobrze\n\
                14.03.2026 09:10:00;bo@example.org;ada@example.org;3;1;\n";
    assert_eq!(grades(&table(text, &[])), "bo@example.org>ada@example.org=4 ada@example.org>bo@example.org=6.5");

    let microsofts = "Id,Alkamisaika,Valmistumisaika,Sähköposti,Nimi,Arvioitava,Sisältö\n\
                      1,14.3.2026 9:00,14.3.2026 9:05,ada@example.org,Ada,Bo,4\n\
                      2,14.3.2026 9:10,14.3.2026 9:15,bo@example.org,Bo,Ada,3\n";
    assert_eq!(grades(&table(microsofts, &[])), "Bo>Ada=3 Ada>Bo=4");
}

#[test]
fn the_order_of_two_columns_of_names_never_says_who_reviews_whom() {
    let text = form("Osoba A,Osoba B,Treść", &["Ada,Bo,4", "Bo,Ada,3"]);
    assert_has(&refusal(&table(&text, &[])), &["who is reviewed"]);
    assert_eq!(grades(&table(&text, &["submission=Osoba A", "grader=Osoba B"])), "Bo>Ada=4 Ada>Bo=3");
}

#[test]
fn questions_that_name_a_teammate_are_about_them_even_if_they_did_not_answer() {
    let questions =
        "Your name,Did Ada Lund help?,Why so for Ada Lund?,Did Bo help?,Did Cy van Dam help?,Rate the course";
    let read = read(questions, &["Ada Lund,5,Kind,4,3,9", "Bo,2,Late,1,,9"], &[]);
    assert_eq!(read, "Ada Lund>Ada Lund=5 Bo>Ada Lund=2 Ada Lund>Bo=4 Bo>Bo=1 Ada Lund>Cy van Dam=3");

    let by_address = form("Email,How good was Ada today?,How good was Bo today?", &["cy@example.org,4,3"]);
    let choices = ["grader=Email", "person=#3", "person=#4"];
    assert_eq!(grades(&table(&by_address, &choices)), "cy@example.org>Ada=4 cy@example.org>Bo=3");
}

#[test]
fn blocks_share_their_questions_and_a_last_question_about_the_course_is_asked_about() {
    let questions = "Your name,Classmate,Ideas,Classmate,Ideas,Rate this course";
    let text = form(questions, &["Ada,Bo,4,Cy,2,5", "Bo,Ada,3,,,5"]);
    assert_has(&refusal(&table(&text, &[])), &["`Rate this course` may be none"]);
    let sources = table(&text, &["ignore=Rate this course"]);
    assert_eq!(grades(&sources), "Bo>Ada=3 Ada>Bo=4 Ada>Cy=2");

    let mapping = sources.mapping(Path::new("in.csv")).unwrap();
    assert_eq!((mapping.columns[4].key.as_str(), mapping.columns[4].role), ("Classmate #2", ColumnRole::Reviewed));
    let mut again = table(&text, &[]);
    again.columns = mapping.choices();
    assert_eq!(grades(&again), grades(&sources));
}

#[test]
fn a_sum_is_not_added_to_its_parts_and_one_criterion_is_not_taken_for_the_whole() {
    let answers = ["Ada,Bo,4,1,5", "Bo,Ada,3,3,6", "Cy,Ada,2,2,4", "Cy,Bo,1,2,3"];
    assert_eq!(read("Your name,Author,Ideas,Style,Razem", &answers, &[]), "Bo>Ada=6 Cy>Ada=4 Ada>Bo=5 Cy>Bo=3");
    assert_eq!(read("Reviewer,Author,Ideas,Rating", &["Ada,Bo,4,1"], &[]), "Ada>Bo=5");
}

#[test]
fn a_mark_that_became_a_date_names_its_row() {
    let text = form("Your name,Author,Ideas", &["Ada,Bo,4", "Bo,Ada,07-mai", "Cy,Ada,5"]);
    assert_has(&refusal(&table(&text, &[])), &["row 3", "made a date"]);
}

#[test]
fn rounds_are_told_apart_when_asked_and_warned_of_otherwise() {
    let text = form("Your name,Week,Author,Ideas", &["Ada,1,Bo,4", "Ada,2,Bo,3"]);
    assert_has(&remarks(&table(&text, &[])), &["`Week` may tell rounds apart"]);
    assert_eq!(grades(&table(&text, &["assignment=Week"])), "1/Ada>Bo=4 2/Ada>Bo=3");
}

#[test]
fn a_roster_joins_addresses_to_names() {
    let text = form("Email Address,Author,Ideas", &["ada@example.org,ada lund,5", "bo@example.org,\"Lund, Ada\",3"]);
    assert_has(&refusal(&table(&text, &[])), &["roster"]);
    let roster = "Name,Mail\nAda Lund,ada@example.org\nBo Roy,bo@example.org\n";
    let joined = with_roster(table(&text, &[]), roster);
    assert_eq!(grades(&joined), "ada@example.org>ada@example.org=5 bo@example.org>ada@example.org=3");
    let shared = with_roster(table(&text, &[]), &format!("{roster}Ada Lund,lund@example.org\n"));
    assert_has(&refusal(&shared), &["may be `ada@example.org` or `lund@example.org`"]);
}

#[test]
fn a_zip_of_one_table_is_that_table() {
    let zipped = zip(&[("Answers.csv", &form("Your name,Author,Ideas", &["Ada,Bo\tRoy,4"])), ("__MACOSX/._x", "")]);
    assert_eq!(grades(&sources(&[("in.zip", &zipped)])), "Ada>Bo Roy=4");
}
