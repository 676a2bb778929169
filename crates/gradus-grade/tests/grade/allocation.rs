//! Who reviews whom.

use std::collections::{BTreeMap, BTreeSet};

use gradus_grade::{Allocation, Student};

#[test]
fn groups_are_kept_apart_and_the_reviews_are_balanced() {
    let group_of = |student: &str| format!("g{}", student[1..].parse::<usize>().unwrap() / 2);
    let ids: Vec<String> = (0..40).map(|number| format!("s{number}")).collect();
    let students: Vec<Student> = ids.iter().map(|id| Student::new(&**id, Some(group_of(id).into()))).collect();
    let allocation = Allocation::new(&students, 3, false, 1).unwrap();

    let pairs: BTreeSet<(String, String)> =
        allocation.reviews.iter().map(|review| (group_of(&review.grader), review.submission.to_string())).collect();
    assert!(pairs.iter().all(|(from, to)| !pairs.contains(&(to.clone(), from.clone()))));
    let mut graders_of: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for review in &allocation.reviews {
        graders_of.entry(&review.submission).or_default().insert(&review.grader);
    }
    assert!(graders_of.len() == 20 && graders_of.values().all(|graders| graders.len() == 6));
    assert!(Allocation::new(&students[..12], 3, false, 1).is_err());
}
