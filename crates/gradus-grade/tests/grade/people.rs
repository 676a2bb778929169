//! Names, searches and graders.

use gradus_core::records::Person;
use gradus_grade::{Query, sort_key};

use crate::invented::{graded, records, reviewed};

#[test]
fn people_go_by_name_and_by_id_where_a_name_is_missing_or_shared() {
    let mut records = records([("first", reviewed(0, 1)), ("second", reviewed(0, 2))]);
    for (id, name) in [("s01", "Søren Østergård"), ("s02", "Ana Lima"), ("s03", "Ana Lima")] {
        records.people.insert(id.into(), Person::named(name));
    }
    records.assignment_mut("first").submission_mut("s10").authors = vec!["s10".into(), "s11".into()];
    let results = graded(&records);
    let shown = |id: &str| results.get("first", id).unwrap().submission.name_or_id();
    assert_eq!(["s00", "s01", "s02", "s10"].map(shown), ["s00", "Søren Østergård", "Ana Lima (s02)", "s10"]);
    assert_eq!(results.grader("s03").unwrap().name, "Ana Lima (s03)");

    let found = |text: &str| results.find(text).into_iter().map(|work| results.label(work)).collect::<Vec<_>>();
    assert_eq!(found("ostergard soren"), ["first/Søren Østergård", "second/Søren Østergård"]);
    assert_eq!(found("second/lima"), ["second/Ana Lima (s02)", "second/Ana Lima (s03)"]);
    assert_eq!(found("first/s11"), ["first/s10", "first/s11"]);
    assert!(found("s0").is_empty() && found("").is_empty(), "an id is matched whole");
}

#[test]
fn a_graders_reviews_come_with_the_work_and_the_other_reviews() {
    let records = records([("first", reviewed(0, 1)), ("second", reviewed(0, 2))]);
    let results = graded(&records);
    let given = results.reviews_by("s07");
    assert_eq!(given.len(), 6);
    for review in given {
        let reviews = &review.work.record().reviews;
        let others: f64 = reviews.iter().filter(|other| &*other.grader != "s07").filter_map(|other| other.grade).sum();
        assert_eq!(review.work.record().review_by("s07").unwrap().grade, Some(review.grade));
        assert_eq!(review.others_median(), Some(others / 2.0));
    }
}

#[test]
fn a_query_ignores_order_case_and_accents() {
    for (typed, name) in [("NUNEZ jose", "José Núñez"), ("Jose\u{301}", "José"), ("ΩΜΈΓΑ", "ωμέγα"), ("学", "学生")]
    {
        assert!(Query::new(typed).matches(name), "{typed}");
    }
    assert!(!Query::new("jose maria").matches("José Núñez"));
    assert!(Query::new(" , ").is_empty());
}

#[test]
fn names_sort_as_in_a_class_list() {
    let mut names = ["Zoe", "s10", "émile", "Eva", "s2", "Ängström"];
    names.sort_by_key(|name| sort_key(name));
    assert_eq!(names, ["Ängström", "émile", "Eva", "s2", "s10", "Zoe"]);
}
