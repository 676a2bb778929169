//! The teacher's choices on how to read dropped files, from the fields of the draft's form.
//!
//! A field about one file has that file's index in its name, as in `sheet-0` and `column-0-grader`. The same field
//! without an index holds for every file that has none of its own. `role-0` is repeated, once for each column of a
//! table of reviews, beside `key-0`, which says which column that is.

use std::path::Path;

use gradus_course::{Draft, MissingReviews};
use gradus_io::{ColumnRole, Content, FileOptions, Mapping, MatrixRows, Sources};

use crate::http_error::{HttpError, HttpResult};
use crate::request::Request;
use crate::upload::{FileOutline, Upload};

/// What a file can hold, each with its label, which is also its value in the field `part`.
pub(super) const FILE_KINDS: [(Content, &str); 9] = [
    (Content::Reviews, "Peer reviews"),
    (Content::Grades, "My own grades"),
    (Content::Roster, "Roster"),
    (Content::Scales, "Scales"),
    (Content::Rubric, "Rubric"),
    (Content::Adjustments, "Penalties and bonuses"),
    (Content::Essays, "Essays"),
    (Content::ScoredEssays, "Essays with my grades"),
    (Content::Material, "Course material"),
];
/// The value of `part` for a file that was dropped by mistake.
pub(super) const LEFT_OUT: &str = "Leave it out";
/// Who can be in a matrix's rows, each with its value in the field `side`.
pub(super) const MATRIX_ROWS: [(MatrixRows, &str); 2] =
    [(MatrixRows::Graders, "graders"), (MatrixRows::Authors, "authors")];
/// What a column of reviews can hold, in the order of its menu.
pub(super) const ROLES: [(ColumnRole, &str); 12] = [
    (ColumnRole::Grader, "Who reviews"),
    (ColumnRole::Reviewed, "Who is reviewed"),
    (ColumnRole::Points, "A criterion"),
    (ColumnRole::Grade, "The whole grade"),
    (ColumnRole::Comment, "A comment"),
    (ColumnRole::Time, "The time"),
    (ColumnRole::Round, "The round"),
    (ColumnRole::Ignored, "Nothing"),
    (ColumnRole::PointsForPerson, "Points for the one it names"),
    (ColumnRole::CriterionName, "The criterion's name"),
    (ColumnRole::Authors, "The group's members"),
    (ColumnRole::GraderKind, "Peer, self or teacher"),
];
/// The values of the field `missing`. Blank leaves it to gradus.
const MISSING_REVIEWS: [(MissingReviews, &str); 2] =
    [(MissingReviews::Keep, "keep"), (MissingReviews::Withdraw, "withdraw")];

/// How one file is read, and what else could be chosen for it.
pub(super) struct FileChoices<'a> {
    pub index: usize,
    pub name: &'a str,
    pub outline: &'a FileOutline,
    /// What it seems to hold.
    pub guessed_kind: Content,
    /// What the teacher says that it holds.
    pub chosen_kind: Option<Content>,
    pub is_left_out: bool,
    /// The headers of the chosen sheet. Empty unless it is read as a table.
    pub headers: Vec<String>,
    /// The columns that a header can be chosen for.
    pub columns: &'static [&'static str],
    pub options: FileOptions,
    /// How it is read, if it is a table of reviews whose columns can be chosen.
    pub mapping: Option<Mapping>,
    /// Whether its columns are those of an earlier file.
    pub is_recalled: bool,
}

impl<'a> FileChoices<'a> {
    /// One for each file, in the draft's order.
    pub fn all(upload: &'a Upload, request: &Request) -> Vec<Self> {
        let mut kind_labels = request.values("part").into_iter();
        let mut files: Vec<Self> = Vec::new();
        for index in 0..upload.outlines.len() {
            files.push(Self::new(upload, request, index, kind_labels.next().unwrap_or_default()));
        }
        let is_of_essays = files.iter().any(|file| !file.is_left_out && is_for_essays(file.kind()));
        for file in files.iter_mut().filter(|file| !file.is_left_out) {
            file.choose_columns(request, is_of_essays);
            file.choose_roles(request, upload);
        }
        files
    }

    fn new(upload: &'a Upload, request: &Request, index: usize, kind_label: &str) -> Self {
        let (name, first_guess) = &upload.draft.files[index];
        let outline = &upload.outlines[index];
        let mut file = Self {
            index,
            name,
            outline,
            guessed_kind: *first_guess,
            chosen_kind: option_of(&FILE_KINDS, kind_label),
            is_left_out: kind_label == LEFT_OUT,
            headers: outline.headers.clone(),
            columns: &[],
            options: FileOptions::default(),
            mapping: None,
            is_recalled: false,
        };
        // A sheet's name may start or end with a space.
        let own_sheet = request.values(&format!("sheet-{index}")).pop().filter(|sheet| !sheet.is_empty());
        if let Some(sheet) = own_sheet.or(request.optional("sheet")).filter(|_| !outline.sheets.is_empty()) {
            let held = upload.draft.held();
            file.guessed_kind = held.guess_sheet(Path::new(name), Some(sheet));
            file.headers = held.headers_of(Path::new(name), Some(sheet));
            file.options.sheet = Some(sheet.to_owned());
        }
        let side = request.optional(&format!("side-{index}")).unwrap_or(request.text("side"));
        file.options.matrix_rows = option_of(&MATRIX_ROWS, side);
        if let Some((field, kind)) = file.member_exception() {
            let members = request.values(&format!("{field}-{index}"));
            file.options.members = members.into_iter().map(|member| (member.to_owned(), kind)).collect();
        }
        file
    }

    /// A header that the file lacks was chosen for another sheet, and is left out.
    fn choose_columns(&mut self, request: &Request, is_of_essays: bool) {
        self.columns = match self.kind() {
            Content::Reviews => &Sources::COLUMNS,
            Content::Grades if is_of_essays => &["id", "grade"],
            Content::Grades => &["assignment", "submission", "grade"],
            Content::Scales => &["assignment", "min", "max", "teacher_min", "teacher_max"],
            Content::Rubric => &["assignment", "criterion", "min", "max", "weight"],
            Content::Adjustments => &["assignment", "submission", "change", "note"],
            Content::Essays if !self.outline.is_prose => &["id", "text"],
            Content::ScoredEssays => &["id", "text", "grade"],
            _ => &[],
        };
        for &column in self.columns {
            let own = request.optional(&format!("column-{}-{column}", self.index));
            let chosen = own.or(request.optional(&format!("column-{column}")));
            if let Some(header) = self.headers.iter().find(|header| Some(header.trim()) == chosen) {
                self.options.columns.push((column.to_owned(), header.clone()));
            }
        }
    }

    /// The menus over a table of reviews. Until they have been shown, an earlier file's choices stand.
    fn choose_roles(&mut self, request: &Request, upload: &Upload) {
        if self.kind() != Content::Reviews {
            return;
        }
        let keys = request.values(&format!("key-{}", self.index));
        let recalled =
            upload.draft.file_options.get(self.name).filter(|_| keys.is_empty() && self.options.columns.is_empty());
        if let Some(recalled) = recalled.filter(|_| self.options.sheet.is_none()) {
            self.options.columns.clone_from(&recalled.columns);
            self.is_recalled = true;
        }
        // The menus of another sheet are left out.
        let is_same_sheet = request.text(&format!("shown-sheet-{}", self.index))
            == self.options.sheet.as_deref().unwrap_or_default().trim();
        let chosen = request.values(&format!("role-{}", self.index)).into_iter().zip(keys);
        let chosen = chosen.filter(|(role, _)| is_same_sheet && ColumnRole::named(role).is_some());
        self.options.columns.extend(chosen.map(|(role, key)| (role.to_owned(), key.to_owned())));
    }

    pub fn kind(&self) -> Content {
        self.chosen_kind.unwrap_or(self.guessed_kind)
    }

    /// For a zip: the start of the field that names members which are not what the rest are, and what those are.
    pub fn member_exception(&self) -> Option<(&'static str, Content)> {
        match self.kind() {
            _ if self.is_left_out || self.outline.members.is_empty() => None,
            Content::Essays => Some(("material", Content::Material)),
            Content::Material => Some(("work", Content::Essays)),
            _ => None,
        }
    }

    pub fn is_chosen(&self, column: &str, header: &str) -> bool {
        self.options.columns.iter().any(|(ours, theirs)| ours == column && theirs == header)
    }

    pub fn guessed_label(&self) -> &'static str {
        FILE_KINDS.iter().find(|(kind, _)| *kind == self.guessed_kind).map_or("", |(_, label)| label)
    }
}

pub(super) fn role_label(role: &ColumnRole) -> &'static str {
    ROLES.iter().find(|(other, _)| other == role).map_or("A name or a summary", |(_, label)| label)
}

fn is_for_essays(kind: Content) -> bool {
    matches!(kind, Content::Essays | Content::ScoredEssays | Content::Material)
}

/// The dropped files with all that the form says of them.
pub(super) fn chosen_draft(upload: &Upload, files: &[FileChoices<'_>], request: &Request) -> HttpResult<Draft> {
    let mut draft = upload.draft.clone();
    draft.files.clear();
    draft.file_options.clear();
    for file in files.iter().filter(|file| !file.is_left_out) {
        draft.files.push((file.name.to_owned(), file.kind()));
        if file.options != FileOptions::default() {
            draft.file_options.insert(file.name.to_owned(), file.options.clone());
        }
    }
    draft.assignment = request.optional("name").map(str::to_owned);
    for (name_in_files, name) in assignment_names(request) {
        draft.assignment_names.insert(name_in_files.to_owned(), name.to_owned());
    }
    draft.missing_reviews = option_of(&MISSING_REVIEWS, request.text("missing")).unwrap_or_default();
    draft.scale = request.scale("min", "max")?;
    draft.teacher_scale = request.scale("teacher-min", "teacher-max")?;
    if !request.values("labels").is_empty() {
        draft.labels = request.optional("labels").map(str::parse).transpose().map_err(HttpError::invalid)?;
    }
    Ok(draft)
}

/// For files with several assignments: what the files call each, and what the teacher does, which may be blank.
pub(super) fn assignment_names(request: &Request) -> impl Iterator<Item = (&str, &str)> {
    request.values("name-in-files").into_iter().zip(request.values("name-in-course"))
}

/// The option of a drop-down list that has this label.
fn option_of<T: Copy>(options: &[(T, &str)], chosen: &str) -> Option<T> {
    options.iter().find(|(_, label)| *label == chosen).map(|(option, _)| *option)
}
