//! An essay assignment's results as tables.

use gradus_io::{Cell, EssayText, Table};

use super::GradedEssays;

/// The name under which the scorer reviews.
const GRADER: &str = "essay-scorer";
const COLUMNS: [&str; 8] = ["id", "grade", "low", "high", "flags", "source", "evidence", "reasons"];

impl GradedEssays {
    fn row(&self, place: usize) -> [Cell<'_>; 8] {
        let outcome = self.outcome(place);
        let evidence: Vec<&str> = self.flags(place).into_iter().map(|(_, evidence)| evidence).collect();
        [
            self.loaded.essays[place].id.as_str().into(),
            outcome.map(|outcome| outcome.grade).into(),
            outcome.map(|outcome| outcome.interval.0).into(),
            outcome.map(|outcome| outcome.interval.1).into(),
            self.flag_names(place).join(";").into(),
            outcome.map_or("none", |outcome| outcome.source.name()).into(),
            evidence.join("; ").into(),
            self.suggestions[place].reasons.join("; ").into(),
        ]
    }

    /// The scored essays that came apart from the others, and share an id with none.
    fn others(&self) -> impl Iterator<Item = &EssayText> {
        self.loaded.others.iter().filter(|other| self.place(&other.id).is_none())
    }

    /// `id,grade,low,high,flags,source,evidence,reasons`: a row for each essay that was to be graded.
    pub fn grades_table(&self) -> Table<'_> {
        Table::new(COLUMNS, (0..self.loaded.essays.len()).map(|place| self.row(place)))
    }

    /// The same with the scored essays too, for the gradebook.
    pub fn class_table<'a>(&'a self) -> Table<'a> {
        let scored = |other: &'a EssayText| {
            let [grade, low, high] = [other.grade; 3].map(Cell::from);
            [other.id.as_str().into(), grade, low, high, "".into(), "teacher".into(), "".into(), "".into()]
        };
        Table::new(COLUMNS, (0..self.loaded.essays.len()).map(|place| self.row(place)).chain(self.others().map(scored)))
    }

    /// `id,reason,grade`: the first `count` of the queue, to fill in and give back as scored essays.
    pub fn queue_table(&self, count: usize) -> Table<'_> {
        let rows = self.queue().into_iter().take(count).map(|(id, reason)| [id.into(), reason.into(), Cell::Empty]);
        Table::new(["id", "reason", "grade"], rows)
    }

    /// `assignment,submission,grader,grade,role`: the scorer as one more grader, and the teacher's grades.
    ///
    /// A scored essay has the grade that the scorer gave without seeing the teacher's, so its bias is learned fairly.
    /// An essay with a flag has no review.
    pub fn reviews_table<'a>(&'a self, assignment: &'a str) -> Table<'a> {
        let held_out = self.scorer().map_or(&[][..], |scorer| &scorer.agreement().held_out);
        let left_out = |id: &str| Some(held_out[held_out.binary_search_by(|case| case.0.as_str().cmp(id)).ok()?].2);
        let given = |(place, essay): (usize, &'a EssayText)| {
            let suggested = essay.grade.and_then(|_| left_out(&essay.id)).or(self.suggestions[place].grade);
            (essay, suggested.filter(|_| self.flags(place).is_empty()))
        };
        let all = self
            .loaded
            .essays
            .iter()
            .enumerate()
            .map(given)
            .chain(self.others().map(|other| (other, left_out(&other.id))));
        let rows = all.flat_map(|(essay, suggested)| {
            let row = move |grader: &'a str, grade: Option<f64>, role: &'a str| {
                [assignment.into(), essay.id.as_str().into(), grader.into(), grade.into(), role.into()]
            };
            [row(GRADER, suggested, "peer")]
                .into_iter()
                .chain(essay.grade.map(|grade| row("teacher", Some(grade), "teacher")))
        });
        Table::new(["assignment", "submission", "grader", "grade", "role"], rows)
    }
}
