//! The XML of a Moodle backup. Every value stays text here, since any may be Moodle's word for null.

use std::fmt::Display;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::{Kind, quoted};
use quick_xml::events::Event;
use serde::Deserialize;
use serde::de::DeserializeOwned;

const MAX_DEPTH: usize = 64;
const NULL: &str = "$@NULL@$";

/// A value, or the empty text for null.
pub(super) fn or_empty(value: &str) -> &str {
    if value == NULL { "" } else { value }
}

/// An element whose children are all of one kind.
#[derive(Deserialize)]
pub(super) struct List<T> {
    #[serde(rename = "$value", default = "Vec::new")]
    pub items: Vec<T>,
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self { items: Vec::new() }
    }
}

#[derive(Deserialize)]
pub(super) struct Activity {
    #[serde(rename = "@moduleid", default)]
    pub module_id: String,
    pub workshop: Workshop,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Workshop {
    pub name: String,
    /// The highest grade.
    pub grade: String,
    pub strategy: String,
    subplugin_workshopform_accumulative_workshop: List<Dimension>,
    subplugin_workshopform_numerrors_workshop: NumberOfErrorsForm,
    subplugin_workshopform_rubric_workshop: RubricForm,
    pub examplesubmissions: List<Submission>,
    pub submissions: List<Submission>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct NumberOfErrorsForm {
    workshopform_numerrors_dimension: Vec<Dimension>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RubricForm {
    workshopform_rubric_dimension: Vec<Dimension>,
}

impl Workshop {
    /// The criteria of the strategy in use. A backup keeps those of earlier strategies too.
    pub fn dimensions(&self) -> &[Dimension] {
        match self.strategy.as_str() {
            "accumulative" => &self.subplugin_workshopform_accumulative_workshop.items,
            "numerrors" => &self.subplugin_workshopform_numerrors_workshop.workshopform_numerrors_dimension,
            "rubric" => &self.subplugin_workshopform_rubric_workshop.workshopform_rubric_dimension,
            _ => &[],
        }
    }
}

/// A criterion.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Dimension {
    #[serde(rename = "@id")]
    pub id: String,
    /// As HTML.
    pub description: String,
    /// Its highest points. A negative number names a scale of words.
    pub grade: String,
    pub weight: String,
    #[serde(rename = "workshopform_rubric_level")]
    pub levels: Vec<Level>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Level {
    pub grade: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Submission {
    pub authorid: String,
    pub title: String,
    /// As HTML.
    pub content: String,
    /// The teacher's grade in place of the workshop's, in percent.
    pub gradeover: String,
    pub gradeoverby: String,
    /// The teacher's comment, as HTML.
    pub feedbackauthor: String,
    pub assessments: List<Assessment>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Assessment {
    pub reviewerid: String,
    pub weight: String,
    /// In percent.
    pub grade: String,
    pub timemodified: String,
    /// The reviewer's comment, as HTML.
    pub feedbackauthor: String,
    subplugin_workshopform_accumulative_assessment: List<DimensionGrade>,
    subplugin_workshopform_numerrors_assessment: List<DimensionGrade>,
    subplugin_workshopform_rubric_assessment: List<DimensionGrade>,
}

impl Assessment {
    /// Its points under one of the workshop's strategies.
    pub fn dimension_grades(&self, strategy: &str) -> &[DimensionGrade] {
        match strategy {
            "accumulative" => &self.subplugin_workshopform_accumulative_assessment.items,
            "numerrors" => &self.subplugin_workshopform_numerrors_assessment.items,
            "rubric" => &self.subplugin_workshopform_rubric_assessment.items,
            _ => &[],
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct DimensionGrade {
    pub dimensionid: String,
    pub grade: String,
    /// As plain text.
    pub peercomment: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct User {
    #[serde(rename = "@id")]
    pub id: String,
    pub username: String,
    pub idnumber: String,
    pub email: String,
    pub firstname: String,
    pub lastname: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct RoleDefinition {
    #[serde(rename = "@id")]
    pub id: String,
    pub archetype: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct CourseRoles {
    pub role_assignments: List<RoleAssignment>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct RoleAssignment {
    pub roleid: String,
    pub userid: String,
}

/// Parses the member of this name, after checking that it is not nested deeply enough to exhaust the stack.
pub(super) fn parse<T: DeserializeOwned>(name: &str, xml: &str) -> Result<T, Diagnostic> {
    let unreadable = |cause: &dyn Display| {
        let error = Diagnostic::error(Kind::UnreadableFile, format!("{} cannot be read ({cause})", quoted(name)));
        error.with_advice("make the backup again")
    };
    let mut reader = quick_xml::Reader::from_str(xml);
    let mut depth = 0_usize;
    loop {
        match reader.read_event().map_err(|error| unreadable(&error))? {
            Event::Start(_) if depth == MAX_DEPTH => {
                return Err(unreadable(&format_args!("it is nested over {MAX_DEPTH} deep")));
            }
            Event::Start(_) => depth += 1,
            Event::End(_) => depth = depth.saturating_sub(1),
            Event::DocType(_) => return Err(unreadable(&"Moodle writes no DOCTYPE")),
            Event::Eof => return quick_xml::de::from_str(xml).map_err(|error| unreadable(&error)),
            _ => {}
        }
    }
}
