//! Who reviews whose work, before there are any reviews.

mod repair;

use std::collections::{BTreeMap, HashMap};

use gradus_core::records::{AllocatedReview, Id};
use gradus_core::{SettingError, Stream, stream};
use rand::seq::SliceRandom;

use self::repair::Candidate;

/// Limits of size, chosen by hand: far past any real class, and still allocated in seconds.
const MAX_REVIEWS_EACH: usize = 100;
const MAX_REVIEWS: usize = 5_000_000;
/// How many random starts are tried before giving up. Chosen by hand.
const ATTEMPTS: u64 = 20;

/// One who is to hand in work, and to review that of others.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Student {
    /// Their id.
    pub id: Id,
    /// Their group's id. Nothing for one who works alone.
    pub group: Option<Id>,
}

impl Student {
    /// A student, in a group or alone.
    pub fn new(id: impl Into<Id>, group: Option<Id>) -> Self {
        Self { id: id.into(), group }
    }
}

/// A random, balanced allocation of reviews.
///
/// Nobody reviews their own or their group's work, or any work twice. No two review each other, and neither do two
/// groups. The numbers of reviews that submissions get differ by at most one. All are connected.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Allocation {
    /// In the order of the graders' ids, and then of the codes.
    pub reviews: Vec<AllocatedReview>,
}

/// A piece of work that will be handed in.
struct PlannedWork<'a> {
    id: &'a Id,
    authors: Vec<&'a Student>,
}

impl Allocation {
    /// Gives each student `reviews_each` reviews to do. A group hands in one work, unless the work `is_individual`.
    ///
    /// # Errors
    /// A group has a student's id, the numbers are past the limits, or the class is too small for that many reviews.
    pub fn new(
        students: &[Student],
        reviews_each: usize,
        is_individual: bool,
        seed: u64,
    ) -> Result<Self, SettingError> {
        let mut works = planned_works(students, is_individual)?;
        check_size(students.len(), works.len(), reviews_each)?;
        for attempt in 0..ATTEMPTS {
            let mut rng = stream(seed, attempt);
            works.shuffle(&mut rng);
            let mut candidate = Candidate::on_ring(reviews_each, work_of_each_grader(&works), group_of_each(&works));
            if candidate.repair(&mut rng) {
                return Ok(Self::with_codes(&works, &candidate, &mut rng));
            }
        }
        Err(SettingError::new(
            "no allocation was found that keeps groups apart and has no mutual pair: ask for fewer reviews",
        ))
    }

    fn with_codes(works: &[PlannedWork<'_>], candidate: &Candidate, rng: &mut Stream) -> Self {
        let mut numbers: Vec<usize> = (1..=works.len()).collect();
        numbers.shuffle(rng);
        let width = works.len().to_string().len();
        let codes: Vec<Id> = numbers.iter().map(|number| format!("W{number:0width$}").into()).collect();

        let graders = works.iter().flat_map(|work| &work.authors);
        let mut reviews = Vec::new();
        for (grader, targets) in graders.zip(candidate.targets_by_grader()) {
            let review = |&target: &usize| {
                AllocatedReview::new(works[target].id.clone(), grader.id.clone(), codes[target].clone())
            };
            reviews.extend(targets.iter().map(review));
        }
        reviews.sort_by(|a, b| (&a.grader, &a.code).cmp(&(&b.grader, &b.code)));
        Self { reviews }
    }
}

/// In the order of their ids.
fn planned_works(students: &[Student], is_individual: bool) -> Result<Vec<PlannedWork<'_>>, SettingError> {
    let mut authors_by_work: BTreeMap<(&Id, bool), Vec<&Student>> = BTreeMap::new();
    for student in students {
        let group = student.group.as_ref().filter(|_| !is_individual);
        let is_alone = group.is_none();
        authors_by_work.entry((group.unwrap_or(&student.id), is_alone)).or_default().push(student);
    }
    let works: Vec<PlannedWork<'_>> =
        authors_by_work.into_iter().map(|((id, _), authors)| PlannedWork { id, authors }).collect();
    let are_ids_distinct = works.windows(2).all(|pair| pair[0].id != pair[1].id);
    SettingError::require(are_ids_distinct, "a group's name", "no student's id")?;
    Ok(works)
}

fn check_size(students: usize, works: usize, reviews_each: usize) -> Result<(), SettingError> {
    let is_within_limits =
        (1..=MAX_REVIEWS_EACH).contains(&reviews_each) && students.saturating_mul(reviews_each) <= MAX_REVIEWS;
    SettingError::require(is_within_limits, "the reviews", "1 to 100 each, and at most 5 million in all")?;
    let needed = 2 * reviews_each + 1;
    if works < needed {
        return Err(SettingError::new(format!(
            "{reviews_each} reviews each with no mutual pair need {needed} submissions, and there are {works}: ask for fewer"
        )));
    }
    Ok(())
}

/// Graders are numbered work by work.
fn work_of_each_grader(works: &[PlannedWork<'_>]) -> Vec<usize> {
    works.iter().enumerate().flat_map(|(index, work)| std::iter::repeat_n(index, work.authors.len())).collect()
}

/// A group goes by the index of its first work, and one who works alone by that of their own.
fn group_of_each(works: &[PlannedWork<'_>]) -> Vec<usize> {
    let mut first_work_of_group = HashMap::new();
    let mut groups = Vec::with_capacity(works.len());
    for (index, work) in works.iter().enumerate() {
        groups.push(match &work.authors[0].group {
            Some(group) => *first_work_of_group.entry(group).or_insert(index),
            None => index,
        });
    }
    groups
}
