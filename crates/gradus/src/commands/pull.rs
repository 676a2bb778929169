//! `gradus pull`: a row for each assignment, and each change on standard error.

use gradus_connect::Activity;
use gradus_core::diagnostic::{Place, Severity};
use gradus_core::{Diagnostic, Records};
use gradus_course::{Course, Pull, PullChoice};
use gradus_io::{Cell, Table};

use crate::args::{GlobalArgs, PullArgs};
use crate::failure::Failure;
use crate::input::save_skipped;
use crate::platform::Connected;
use crate::remedies::worded;
use crate::stderr;
use crate::stdout::print_table;

pub fn run(args: &PullArgs, global: &GlobalArgs) -> Result<(), Failure> {
    let Connected { course, activities, status_line } = Connected::open(&args.folder)?;
    if args.list {
        status_line.clear();
        return print_table(&activity_table(&course, &activities)?, global.format);
    }
    let choice = if args.assignment.is_empty() { PullChoice::All } else { PullChoice::Only(args.assignment.clone()) };
    let pulls = course.pull(&activities, &choice);
    status_line.clear();
    let pulls = pulls?;

    print_table(&pull_table(&pulls), global.format)?;
    let diagnostics: Vec<Diagnostic> = pulls.iter().flat_map(placed_diagnostics).collect();
    report(&pulls, &diagnostics, &course.records()?);
    let skipped: Vec<&Diagnostic> = stderr::of_severity(&diagnostics, Severity::Skipped).collect();
    args.skipped.as_ref().map_or(Ok(()), |path| save_skipped(path, &skipped))
}

fn activity_table<'a>(course: &Course, activities: &'a [Activity]) -> Result<Table<'a>, Failure> {
    let pulled = course.pulled_assignments()?;
    let row = |activity: &'a Activity| {
        let kind = if activity.is_peer_reviewed { "peer reviews" } else { "essays" };
        let last_pull = pulled.iter().find(|pulled| pulled.activity == activity.id);
        [
            activity.id.as_str().into(),
            activity.name.as_str().into(),
            activity.obstacle.as_deref().unwrap_or(kind).into(),
            activity.scale.map(|scale| scale.max()).into(),
            last_pull.map(|pulled| pulled.time.clone()).into(),
        ]
    };
    Ok(Table::new(["id", "name", "kind", "out_of", "pulled"], activities.iter().map(row)))
}

fn pull_table(pulls: &[Pull]) -> Table<'_> {
    let rows = pulls.iter().map(|pull| -> [Cell<'_>; 10] {
        let status = match pull.name {
            None => "not pulled",
            Some(_) if pull.is_new => "new",
            Some(_) if pull.is_changed => "changed",
            Some(_) => "unchanged",
        };
        let difference = &pull.difference;
        [
            name_of(pull).into(),
            pull.activity.as_str().into(),
            status.into(),
            pull.works.into(),
            pull.reviews.into(),
            pull.staff_grades.into(),
            difference.new_reviews.len().into(),
            difference.changed_reviews.len().into(),
            difference.gone_reviews.len().into(),
            pull.downloaded.into(),
        ]
    });
    let columns = [
        "assignment",
        "id",
        "status",
        "handed_in",
        "reviews",
        "teacher_grades",
        "new",
        "changed",
        "gone",
        "downloaded",
    ];
    Table::new(columns, rows)
}

fn name_of(pull: &Pull) -> &str {
    pull.name.as_ref().unwrap_or(&pull.activity_name)
}

/// The assignment's name stands where a file's would.
fn placed_diagnostics(pull: &Pull) -> impl Iterator<Item = Diagnostic> {
    let place = Place::new(std::path::Path::new(name_of(pull)), None);
    pull.diagnostics.iter().map(move |diagnostic| diagnostic.clone().at(place.clone()))
}

fn report(pulls: &[Pull], diagnostics: &[Diagnostic], people: &Records) {
    if pulls.is_empty() {
        stderr::note("the platform's course has no assignment that takes work");
    }
    for pull in pulls {
        for change in pull.changes(people) {
            stderr::labelled("changed", format!("{}: {change}", name_of(pull)));
        }
    }
    stderr::notes(diagnostics);
    let skipped: Vec<String> = stderr::of_severity(diagnostics, Severity::Skipped).map(worded).collect();
    stderr::first_few("skipped", skipped.iter(), "--skipped FILE lists them all");
    stderr::warnings(diagnostics);
}
