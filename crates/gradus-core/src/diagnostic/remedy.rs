//! What the user can tell gradus to mend a fault. A course stores remedies by their serialised names.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A setting or a step of gradus's own that mends a fault. It displays in words that fit any front.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Remedy {
    /// State the lowest and the highest grade.
    GiveScale,
    /// State the teacher's scale apart from the peers', or a scale for each assignment.
    GiveSeparateScales,
    /// Say what grades in words are worth.
    GiveLabels,
    /// Give the grades letters.
    GiveLetters,
    /// Give a roster with the groups.
    GiveGroups,
    /// Give the teacher's grades in a table of their own.
    GiveTeachersGrades,
    /// Say which header is this column, which is named as in the plain tables.
    ChooseColumn(String),
    /// Say what the column with this header holds.
    ChooseRole(String),
    /// Give a roster that has both names and addresses.
    GiveRoster,
    /// Say which sheet of a workbook to read.
    ChooseSheet,
    /// Say who is down the side of a matrix.
    ChooseMatrixRows,
    /// Say which assignment is meant.
    ChooseAssignment,
    /// Say which of a gradebook's columns takes the grades.
    ChooseGradebookColumn,
    /// Convert the grades to the maximum of a gradebook's column.
    ConvertGrades,
    /// Run the model of this name.
    ChooseModel(String),
    /// Take each file as an assignment of its own.
    SeparateFiles,
    /// Grade the work at the head of the queue.
    GradeNext,
    /// Correct a grade of the teacher's, or say that it is meant.
    CheckGrade,
    /// Compare the models on the teacher's grades.
    CompareModels,
    /// Add files to the course.
    AddToCourse,
    /// Grade the course's essays, which are not graded with its peer reviews.
    GradeEssays,
    /// Connect the course to its platform, with a token that works.
    Connect,
    /// Pull from the platform.
    Pull,
    /// Publish the assignment's grades.
    Publish,
    /// Give someone else's marks of the essays.
    GiveOpinion,
    /// Name the pretrained encoder, or its folder.
    GiveEncoder,
    /// Score the essays by the default method.
    ChooseDefaultScorer,
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::GiveScale => write!(f, "give the scale"),
            Self::GiveSeparateScales => write!(f, "give the teacher's scale apart from the peers'"),
            Self::GiveLabels => write!(f, "say what the words are worth"),
            Self::GiveLetters => write!(f, "give the grades letters"),
            Self::GiveGroups => write!(f, "give a roster with a `group` column"),
            Self::GiveTeachersGrades => write!(f, "give the teacher's grades in a table of their own"),
            Self::ChooseColumn(column) => write!(f, "say which column is `{column}`"),
            Self::ChooseRole(header) => write!(f, "say what the column {} holds", super::quoted(header)),
            Self::GiveRoster => write!(f, "give a roster with both names and addresses"),
            Self::ChooseSheet => write!(f, "choose the sheet"),
            Self::ChooseMatrixRows => write!(f, "say whether graders or authors are down the side"),
            Self::ChooseAssignment => write!(f, "choose the assignment"),
            Self::ChooseGradebookColumn => write!(f, "choose the gradebook's column"),
            Self::ConvertGrades => write!(f, "convert the grades to that maximum"),
            Self::ChooseModel(model) => write!(f, "choose the model `{model}`"),
            Self::SeparateFiles => write!(f, "take each file as an assignment of its own"),
            Self::GradeNext => write!(f, "grade the work that the queue has first"),
            Self::CheckGrade => write!(f, "check it, since it stays as you gave it"),
            Self::CompareModels => write!(f, "compare the models on your grades"),
            Self::AddToCourse => write!(f, "add files to the course"),
            Self::GradeEssays => write!(f, "grade its essays"),
            Self::Connect => write!(f, "connect to the platform"),
            Self::Pull => write!(f, "pull the assignment"),
            Self::Publish => write!(f, "publish the grades"),
            Self::GiveOpinion => write!(f, "give the other reader's marks"),
            Self::GiveEncoder => write!(f, "give the encoder's name or folder"),
            Self::ChooseDefaultScorer => write!(f, "use the method `auto`"),
        }
    }
}
