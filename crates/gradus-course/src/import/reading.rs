//! Hands a draft's files to the readers.

use std::collections::BTreeMap;
use std::path::PathBuf;

use gradus_core::diagnostic::{Kind, listed};
use gradus_core::records::{AllocatedReview, Criterion};
use gradus_core::{Diagnostic, Records, Scales};
use gradus_io::{Content, FileOptions, Sources};

use super::draft::Draft;
use crate::error::{CourseError, Result};

/// What a draft mainly brings, which decides its reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum DraftKind {
    /// Peer reviews, perhaps with the work itself, the teacher's grades and the other tables.
    Reviews,
    /// The teacher's grades without reviews, perhaps with a roster and scales.
    Grades,
    /// Essays or their material, perhaps with the teacher's grades, a roster and scales.
    Essays,
    /// Only a roster, a table of scales, or both.
    Tables,
    /// Only a rubric.
    Rubric,
    /// Only a table of adjustments.
    Adjustments,
}

impl DraftKind {
    pub fn of(draft: &Draft) -> Result<Self> {
        let refuse = |message: &str| Err(CourseError::Refused(message.to_owned()));
        let tables = [Content::Roster, Content::Scales, Content::Rubric, Content::Adjustments];
        if tables.iter().any(|&table| draft.paths(&[table]).len() > 1) {
            return refuse("give one roster, table of scales, rubric and table of adjustments at a time");
        }
        let is_alone = draft.files.len() == 1;
        if draft.has(&[Content::Rubric, Content::Adjustments]) && !is_alone && !draft.has(&[Content::Reviews]) {
            return refuse("give a rubric or a table of adjustments alone, or with the reviews");
        }
        match (draft.is_of_essays(), draft.has(&[Content::Reviews])) {
            (true, true) if draft.has(&[Content::ScoredEssays, Content::Material]) => {
                refuse("give scored essays or material apart from peer reviews, or correct what each file is taken for")
            }
            (true, false) => Ok(Self::Essays),
            (_, true) => Ok(Self::Reviews),
            _ if draft.has(&[Content::Rubric]) => Ok(Self::Rubric),
            _ if draft.has(&[Content::Adjustments]) => Ok(Self::Adjustments),
            _ if draft.has(&[Content::Grades]) => Ok(Self::Grades),
            _ if draft.has(&[Content::Roster, Content::Scales]) => Ok(Self::Tables),
            _ => refuse("no file was given: choose one"),
        }
    }
}

/// What a draft's files hold. An assignment's name is the files' own, and empty where they give none.
#[derive(Default)]
pub(super) struct Incoming {
    pub records: Records,
    pub diagnostics: Vec<Diagnostic>,
}

/// Reads drafts for one course.
pub(super) struct Reader<'a> {
    pub draft: &'a Draft,
    pub kind: DraftKind,
    /// The course as it is, by whose ids a roster is read, and by whose names a table of scales.
    pub course: &'a Records,
    /// The allocation that the reviews answer. It may be empty.
    pub allocation: &'a [AllocatedReview],
    /// The name of the course's latest assignment.
    pub latest: Option<&'a str>,
}

impl Reader<'_> {
    /// Enough to tell which assignments the files are about. No grade is checked against a scale, and none is inferred.
    pub fn skim(&self, known_scales: &BTreeMap<String, Scales>) -> Result<Incoming> {
        if !matches!(self.kind, DraftKind::Reviews | DraftKind::Grades) {
            return self.read(known_scales, BTreeMap::new());
        }
        let reading = self.sources(known_scales).read_unchecked()?;
        Ok(Incoming { records: reading.records, diagnostics: reading.diagnostics })
    }

    /// `known_scales` has the scales of the assignments that the files go into, by the files' names for them, and
    /// `known_rubrics` the teacher's rubrics of those.
    pub fn read(
        &self,
        known_scales: &BTreeMap<String, Scales>,
        known_rubrics: BTreeMap<String, Vec<Criterion>>,
    ) -> Result<Incoming> {
        match self.kind {
            DraftKind::Reviews | DraftKind::Grades => {
                let mut sources = self.sources(known_scales);
                sources.known_rubrics = known_rubrics;
                let reading = sources.read()?;
                self.with_work(Incoming { records: reading.records, diagnostics: reading.diagnostics })
            }
            DraftKind::Essays => self.read_essays(known_scales.get("").map(|scales| scales.teacher)),
            DraftKind::Tables => self.read_tables(),
            DraftKind::Rubric => self.read_rubric(),
            DraftKind::Adjustments => self.read_adjustments(),
        }
    }

    pub fn file_options(&self) -> BTreeMap<PathBuf, FileOptions> {
        self.draft.file_options.iter().map(|(name, options)| (PathBuf::from(name), options.clone())).collect()
    }

    pub fn sources(&self, known_scales: &BTreeMap<String, Scales>) -> Sources {
        let draft = self.draft;
        let mut sources = Sources::new(draft.paths(&[Content::Reviews]));
        sources.teacher = draft.paths(&[Content::Grades]);
        sources.scales = draft.paths(&[Content::Scales]).pop();
        sources.roster = draft.paths(&[Content::Roster]).pop();
        sources.rubric = draft.paths(&[Content::Rubric]).pop();
        sources.adjustments = draft.paths(&[Content::Adjustments]).pop();
        sources.known_allocation = self.allocation.to_vec();
        sources.scale = draft.scale;
        sources.teacher_scale = draft.teacher_scale;
        sources.fallback_scales.clone_from(known_scales);
        sources.known_people.clone_from(&self.course.people);
        sources.columns.clone_from(&draft.columns);
        sources.labels.clone_from(&draft.labels);
        sources.matrix_rows = draft.matrix_rows;
        sources.sheet.clone_from(&draft.sheet);
        sources.file_options = self.file_options();
        sources.held.clone_from(draft.held());
        sources
    }

    fn read_tables(&self) -> Result<Incoming> {
        let sources = self.sources(&BTreeMap::new());
        let mut incoming = Incoming::default();
        if sources.roster.is_some() {
            let roster = sources.read_roster_of(&self.course.ids())?;
            incoming.diagnostics = roster.diagnostics;
            incoming.records = roster.records;
            if self.course.assignments.is_empty() {
                let reason = "the course has no assignment yet, so give the roster again with or after the reviews";
                incoming.diagnostics.extend(unused_groups(&incoming.records, reason));
                incoming.records.assignments.clear();
            }
            self.keep_weekly_groups(&mut incoming);
        }
        if sources.scales.is_some() {
            let (table, remarks) = sources.read_scales()?;
            incoming.diagnostics.extend(remarks);
            self.add_scales(table, &mut incoming)?;
        }
        Ok(incoming)
    }

    fn add_scales(&self, table: BTreeMap<String, Scales>, incoming: &mut Incoming) -> Result<()> {
        let is_only_row = table.len() == 1;
        let is_redirected = is_only_row && self.draft.assignment.is_some();
        let is_usable = |name: &str| {
            self.course.assignments.contains_key(name) || (name.is_empty() && !self.course.assignments.is_empty())
        };
        let mut unknown = Vec::new();
        let mut used = 0;
        for (name, scales) in table {
            if is_usable(&name) || is_redirected {
                incoming.records.assignment_mut(&name).scales = Some(scales);
                used += 1;
            } else {
                unknown.push(name);
            }
        }
        if unknown.is_empty() {
            return Ok(());
        }
        let message = format!("the course has no assignment {}", listed(&unknown));
        let advice = "give the table with or after its reviews, and spell its name as the course does";
        if used == 0 {
            return Err(Diagnostic::error(Kind::Assignment, message).with_advice(advice).into());
        }
        incoming.diagnostics.push(Diagnostic::skipped(Kind::Assignment, message).with_advice(advice));
        Ok(())
    }
}

pub(super) fn unused_groups(roster: &Records, reason: &str) -> Option<Diagnostic> {
    let has_groups = roster.assignments.values().any(|assignment| !assignment.groups.is_empty());
    has_groups.then(|| Diagnostic::warning(Kind::Group, format!("the roster's groups are not used: {reason}")))
}
