//! One grade, as it goes into a gradebook.

use gradus_core::diagnostic::Place;
use gradus_core::records::Id;

/// The grade of one submission, for each of its authors' rows in a gradebook.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GradebookGrade {
    /// The assignment's name, by which its column is found. It may be empty.
    pub assignment: String,
    /// Everyone who gets the grade.
    pub authors: Vec<Id>,
    /// Moodle's numbers for them in this assignment, which find their rows in its grading worksheet.
    pub participants: Vec<String>,
    /// In points.
    pub grade: f64,
    /// The highest grade of its scale. If the column has another maximum, the grade is converted to that.
    pub out_of: Option<f64>,
    /// The same grade as a letter or a word.
    pub letter: Option<String>,
    /// Whether it is a model's grade of an essay with a flag, which the teacher should read first.
    pub is_flagged: bool,
    /// What the student is told beside the grade, as plain text.
    pub feedback: Option<String>,
    /// Where it was read, if it came from a file.
    pub place: Option<Place>,
}

impl GradebookGrade {
    /// A grade with no maximum, letter, flag or place.
    pub fn new(assignment: impl Into<String>, authors: Vec<Id>, grade: f64) -> Self {
        Self {
            assignment: assignment.into(),
            authors,
            participants: Vec::new(),
            grade,
            out_of: None,
            letter: None,
            is_flagged: false,
            feedback: None,
            place: None,
        }
    }
}
