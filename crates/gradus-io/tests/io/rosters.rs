//! Tables of who is in a course.

use crate::support::{assert_has, refusal, table, with_roster};

const REVIEWS: &str = "submission,grader,grade\nada@example.org,bo@example.org,7\n";

fn students(reviews: &str, roster: &str) -> Vec<String> {
    let records = with_roster(table(reviews, &[]), roster).read().unwrap().records;
    let submissions = records.assignments.values().flat_map(|assignment| assignment.submissions.keys());
    submissions.map(|id| records.display_name(id).to_owned()).collect()
}

#[test]
fn any_platforms_gradebook_is_a_roster() {
    for roster in [
        "Prénom,Nom de famille,Adresse de courriel\nAda,Lund,ada@example.org\nBo,Roy,bo@example.org\n",
        "Student,ID,Section,Login\n,,,Manual Posting (hidden)\nAda Lund,1,A,ada@example.org\nBo Roy,2,A,bo@example.org\n",
        "name,email,section\nAda Lund,ada@example.org,A\nBo Roy,bo@example.org,A\nAda Lund,ADA@example.org,B\n",
    ] {
        assert_eq!(students(REVIEWS, roster), ["Ada Lund", "Bo Roy"], "{roster}");
    }
    let brightspace = "Username,Last Name,First Name,End-of-Line Indicator\n#ada,Lund,Ada,#\n#bo,Roy,Bo,#\n";
    assert_eq!(students("submission,grader,grade\nada,bo,7\n", brightspace), ["Ada Lund", "Bo Roy"]);
}

#[test]
fn one_address_with_two_names_or_groups_is_refused() {
    for second in ["Bo Roy,ada@example.org,Red", "Ada Lund,ada@example.org,Blue"] {
        let roster = format!("name,email,group\nAda Lund,ada@example.org,Red\n{second}\n");
        assert_has(&refusal(&with_roster(table(REVIEWS, &[]), &roster)), &["row 3", "ada@example.org"]);
    }
}

#[test]
fn a_week_of_group_work_leaves_everyone_a_row_in_the_others() {
    let reviews = "assignment,submission,grader,grade,author\n1,a,c,7,\n2,red,c,8,a;b\n";
    assert_eq!(students(reviews, "id\na\nb\nc\n"), ["a", "b", "c", "c", "red"]);
}
