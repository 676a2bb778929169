//! How far each of the staff marks above the others, and moving their grades to one standard.
//!
//! Markers seldom grade the same work, so the peers are the yardstick. In shares of the scale:
//!
//! ```text
//! grade − peers' mean = level + slope · peers' mean + assignment's level + marker's offset + noise
//! second mark − grade = difference of the two offsets + noise
//! ```

use std::collections::BTreeSet;
use std::sync::Arc;

use gradus_core::diagnostic::{Kind, listed, quoted};
use gradus_core::measures::mean;
use gradus_core::records::{Assignment, Id, StaffGrade, Submission};
use gradus_core::rounding::hundredths;
use gradus_core::{Diagnostic, Records, Scale};

use crate::regression::{Observation, Regression};

/// No offsets are estimated for more markers than this.
pub const MAX_MARKERS: usize = 200;

// The priors' standard deviations, and the guess at the noise. Chosen by hand.
const LEVEL_SD: f64 = 0.5;
const SLOPE_SD: f64 = 0.5;
const ASSIGNMENT_SD: f64 = 0.1;
const OFFSET_SD: f64 = 0.1;
const NOISE_SD: f64 = 0.08;
/// Work with no review is compared with average work, which has this many times the noise.
const UNREVIEWED_NOISE: f64 = 2.0;
/// The predictors before the markers': the level and the slope.
const FIRST_MARKER: usize = 2;

/// One of the staff, and how they mark.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Marker {
    /// As their grades name them, or [`StaffGrade::TEACHER`].
    pub name: Id,
    /// How many grades and second marks they have given.
    pub grades: usize,
    /// How far above the mean of all the staff they mark, as a share of the scale.
    pub offset: f64,
    /// Its 90% interval.
    pub interval: (f64, f64),
}

/// Everyone who has given one of the staff's grades or a second mark.
pub fn marker_names(records: &Records) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    for (_, staff_grade) in records.assignments.values().flat_map(|assignment| ordinary_grades(assignment)) {
        names.insert(staff_grade.marker());
        names.extend(staff_grade.second_marks.iter().map(|second| &*second.marker));
    }
    names
}

/// The marker of this name, in any letter case.
///
/// # Errors
/// No such marker has graded.
pub fn find_marker(records: &Records, wanted: &str) -> Result<Id, Diagnostic> {
    let names = marker_names(records);
    let found = names.get(wanted).or_else(|| names.iter().find(|name| name.to_lowercase() == wanted.to_lowercase()));
    found.map(|&name| name.into()).ok_or_else(|| {
        let message =
            format!("{} has given none of the staff's grades, whose markers are [{}]", quoted(wanted), listed(&names));
        Diagnostic::error(Kind::Identity, message)
            .with_advice("name one of those, from the column `grader` of their grades")
    })
}

fn ordinary_grades(assignment: &Assignment) -> impl Iterator<Item = (&Submission, &StaffGrade)> {
    let graded = assignment.submissions.values().filter_map(|work| Some((work, work.staff_grade.as_deref()?)));
    graded.filter(|(_, staff_grade)| staff_grade.exception.is_none())
}

/// One for each marker, in the order of their names. Empty unless there are two or more.
pub(crate) fn markers(records: &Records) -> Vec<Marker> {
    let names: Vec<&str> = marker_names(records).into_iter().collect();
    if !(2..=MAX_MARKERS).contains(&names.len()) {
        return Vec::new();
    }
    let mut prior_sds = vec![LEVEL_SD, SLOPE_SD];
    prior_sds.extend(names.iter().map(|_| OFFSET_SD));
    prior_sds.extend(records.assignments.iter().map(|_| ASSIGNMENT_SD));
    let mut evidence =
        Evidence { names: &names, size: prior_sds.len(), observations: Vec::new(), counts: vec![0; names.len()] };
    for (index, assignment) in records.assignments.values().enumerate() {
        evidence.add(assignment, FIRST_MARKER + names.len() + index);
    }
    let Some(fit) = Regression::fit(&evidence.observations, &prior_sds, NOISE_SD) else { return Vec::new() };

    let marker = |(index, name): (usize, &&str)| {
        let mut contrast = vec![0.0; prior_sds.len()];
        contrast[FIRST_MARKER..][..names.len()].fill(-1.0 / names.len() as f64);
        contrast[FIRST_MARKER + index] += 1.0;
        let offset = fit.mean(&contrast);
        let margin = fit.reach * fit.variance(&contrast).sqrt();
        Marker {
            name: (*name).into(),
            grades: evidence.counts[index],
            offset,
            interval: (offset - margin, offset + margin),
        }
    };
    names.iter().enumerate().map(marker).collect()
}

/// The regression's rows, as they are collected.
struct Evidence<'a> {
    names: &'a [&'a str],
    /// The number of predictors.
    size: usize,
    observations: Vec<Observation>,
    /// Each marker's grades.
    counts: Vec<usize>,
}

impl Evidence<'_> {
    /// Counts a grade of this marker's, and gives the index of their predictor.
    fn count(&mut self, marker: &str) -> usize {
        let index = self.names.partition_point(|name| *name < marker);
        self.counts[index] += 1;
        FIRST_MARKER + index
    }

    fn add(&mut self, assignment: &Assignment, level_index: usize) {
        let Some(scales) = assignment.scales else { return };
        let peer_share = |work: &Submission| {
            let by_peers = work.counted_reviews().filter(|review| !review.is_self_review);
            mean(by_peers.filter_map(|review| review.grade)).map(|grade| scales.peer.share_of(grade))
        };
        let graded = || ordinary_grades(assignment);
        let usual_grade = || mean(graded().map(|(_, staff_grade)| scales.teacher.share_of(staff_grade.as_given())));
        let centre = mean(graded().filter_map(|(work, _)| peer_share(work))).or_else(usual_grade).unwrap_or_default();

        for (work, staff_grade) in graded() {
            let share = scales.teacher.share_of(staff_grade.as_given());
            let marker_index = self.count(staff_grade.marker());
            let (yardstick, weight) = peer_share(work).map_or((centre, 1.0 / UNREVIEWED_NOISE), |share| (share, 1.0));
            let mut predictors = vec![0.0; self.size];
            predictors[0] = weight;
            predictors[1] = weight * (yardstick - centre);
            predictors[marker_index] = weight;
            predictors[level_index] = weight;
            self.observations.push(Observation { predictors, outcome: weight * (share - yardstick) });

            for second in &staff_grade.second_marks {
                let mut predictors = vec![0.0; self.size];
                predictors[self.count(&second.marker)] += 1.0;
                predictors[marker_index] -= 1.0;
                self.observations
                    .push(Observation { predictors, outcome: scales.teacher.share_of(second.grade) - share });
            }
        }
    }
}

/// The records with the staff's grades moved to their [`standard`](Records::standard). Nothing if they have none, or
/// it is no marker's. Moderating them again changes nothing.
pub(crate) fn moderated(records: &Records, markers: &[Marker]) -> Option<Records> {
    let offset_of = |name: &str| markers.iter().find(|marker| *marker.name == *name).map(|marker| marker.offset);
    let standard = records.standard.as_deref()?;
    let wanted_offset = offset_of(standard)?;
    let moderate = |staff_grade: &mut StaffGrade, scale: Scale| {
        let shift = wanted_offset - offset_of(staff_grade.marker()).unwrap_or(wanted_offset);
        let given = staff_grade.as_given();
        staff_grade.unmoderated = Some(given);
        staff_grade.grade = scale.clamp(hundredths(given + shift * scale.range()));
    };

    let mut moderated = records.clone();
    for assignment in moderated.assignments.values_mut() {
        let Some(scales) = assignment.scales else { continue };
        let submissions = Arc::make_mut(assignment).submissions.values_mut();
        let staff_grades = submissions.filter_map(|submission| submission.staff_grade.as_deref_mut());
        for staff_grade in staff_grades.filter(|grade| grade.exception.is_none() && grade.marker() != standard) {
            moderate(staff_grade, scales.teacher);
        }
    }
    Some(moderated)
}
