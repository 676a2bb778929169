//! What a researcher chooses about an evaluation: its models and its folds.

use std::collections::BTreeMap;

use gradus_core::diagnostic::{Kind, Remedy};
use gradus_core::evaluate::Folds;
use gradus_core::{Class, Diagnostic, FitError, SubmissionId};

use crate::method::Method;

/// Which models an [`Evaluation`](crate::Evaluation) compares, and on which folds.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Comparison {
    /// The models to compare beside that of the settings and the peers' mean. Default: all that are quick on the class.
    pub methods: Option<Vec<Method>>,
    /// A grade of the teacher's that is in no fold is shown to every fit. Default: ten folds, dealt by the seed.
    pub folds: Option<Folds>,
}

impl Comparison {
    /// The models to run, in the order of [`Method::ALL`]. Each that is left out unasked gets a note.
    pub(crate) fn methods_for(&self, class: &Class, main: Method, notes: &mut Vec<Diagnostic>) -> Vec<Method> {
        let mut methods = Method::ALL.to_vec();
        if let Some(chosen) = &self.methods {
            methods.retain(|method| chosen.contains(method) || [main, Method::MEAN].contains(method));
            return methods;
        }
        for method in methods.extract_if(.., |method| *method != main && !method.is_quick_on(class)) {
            let message = format!("{method} is left out, as it is slow on a class this large");
            notes.push(
                Diagnostic::note(Kind::Model, message).with_remedy(Remedy::ChooseModel(method.name().to_owned())),
            );
        }
        methods
    }
}

/// The caller's folds, as far as they hold grades that can be tested.
pub(crate) struct OwnFolds<'a> {
    names: BTreeMap<SubmissionId, &'a str>,
    /// The first submission of each fold, which stands for it. So its name does not affect any result.
    first_members: BTreeMap<&'a str, SubmissionId>,
    /// How many submissions are in a fold, and lack a review or a grade of the teacher's.
    untestable_count: usize,
    /// How many of the teacher's grades are in no fold.
    always_shown_count: usize,
}

impl<'a> OwnFolds<'a> {
    pub fn new(class: &Class, folds: &'a Folds) -> Result<Self, FitError> {
        let mut names = BTreeMap::new();
        let mut first_members = BTreeMap::new();
        for id in class.anchors() {
            let (assignment, submission) = class.roster().submission_name(id);
            if let Some(name) = folds.fold_of(assignment, submission) {
                names.insert(id, name);
                first_members.entry(name).or_insert(id);
            }
        }
        if names.is_empty() {
            let message = "the folds hold no reviewed work that you have graded: put some into a fold";
            return Err(FitError::Unsuited(message.to_owned()));
        }
        Ok(Self {
            untestable_count: folds.submission_count() - names.len(),
            always_shown_count: class.anchors().count() - names.len(),
            names,
            first_members,
        })
    }

    pub fn name_of(&self, submission: SubmissionId) -> Option<&str> {
        self.names.get(&submission).copied()
    }

    pub fn number_of(&self, submission: SubmissionId) -> Option<usize> {
        Some(self.first_members.get(self.name_of(submission)?)?.index())
    }

    pub fn notes(&self) -> impl Iterator<Item = Diagnostic> {
        let counts = [
            ("submissions in a fold that are not tested, as they lack a review or your grade", self.untestable_count),
            ("grades of yours that are in no fold, and are shown to every fit", self.always_shown_count),
        ];
        let to_report = counts.into_iter().filter(|&(_, count)| count > 0);
        to_report.map(|(what, count)| Diagnostic::note(Kind::Model, format!("{what}: {count}")))
    }
}
