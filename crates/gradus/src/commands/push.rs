//! `gradus push`: the changes on standard output, and who is left out on standard error.

use gradus_course::{AllocationChoice, Push, PushLine, PushRequest, Snapshot};
use gradus_io::{Cell, Table, read_allocation};

use crate::args::{Format, GlobalArgs, PushArgs};
use crate::failure::Failure;
use crate::platform::Connected;
use crate::progress::with_progress;
use crate::stdout::print_table;
use crate::{prompt, stderr};

pub fn run(args: &PushArgs, global: &GlobalArgs) -> Result<(), Failure> {
    let connected = Connected::open(&args.folder)?;
    if args.yes {
        let announce = |preview: &Push| {
            connected.status_line.clear();
            warn(preview);
            true
        };
        let done = push(&connected, args, global, announce)?;
        print_table(&change_table(&done), global.format)?;
        list_left(&done);
        return conclude(&done);
    }

    let preview = push(&connected, args, global, |_| false)?;
    print_table(&change_table(&preview), global.format)?;
    list_left(&preview);
    warn(&preview);
    let count = preview.changes().count();
    if count + preview.to_publish == 0 {
        return conclude(&preview);
    }
    let question = format!("Make these {count} changes on {}?", preview.platform);
    if !(prompt::can_ask() && global.format == Format::Table && prompt::confirm(&question)?) {
        stderr::line(format!("Nothing was written or published. To make these {count} changes, give --yes."));
        return Ok(());
    }
    let done = push(&connected, args, global, |now| now.fingerprint() == preview.fingerprint())?;
    if !done.is_approved {
        let message = "the grades have changed since that preview, so nothing was written: push again";
        return Err(Failure::Other(message.to_owned()));
    }
    conclude(&done)
}

fn push(
    connected: &Connected,
    args: &PushArgs,
    global: &GlobalArgs,
    approve: impl FnOnce(&Push) -> bool,
) -> Result<Push, Failure> {
    let Connected { course, activities, status_line } = connected;
    let allocation = match (&args.allocation, args.reviews) {
        (Some(path), _) => Some(AllocationChoice::Given(read_allocation(path)?)),
        (None, reviews) => reviews.map(|reviews_each| AllocationChoice::Random { reviews_each, seed: global.seed }),
    };
    let outcome = match allocation {
        Some(choice) => course.push_allocation(activities, &args.assignment, &choice, approve),
        None => {
            let mut request = PushRequest::new(&args.assignment);
            request.publishes = args.publish;
            request.with_feedback = args.feedback;
            let snapshot = with_progress(global.seed, |run| course.snapshot(&Snapshot::default(), run))?;
            course.push(&snapshot, activities, &request, approve)
        }
    };
    status_line.clear();
    Ok(outcome?)
}

fn change_table(push: &Push) -> Table<'_> {
    let assignment = || Cell::from(push.assignment.as_str());
    if push.is_allocation {
        let rows = push.changes().map(|line| {
            [
                assignment(),
                (*line.submission).into(),
                line.title.as_str().into(),
                (*line.student).into(),
                line.name.as_str().into(),
            ]
        });
        return Table::new(["assignment", "submission", "author", "grader", "name"], rows);
    }
    let rows = push.changes().map(|line| {
        let feedback = line.feedback.as_ref().map(|_| "yes").into();
        [
            assignment(),
            (*line.submission).into(),
            (*line.student).into(),
            line.name.as_str().into(),
            line.was.into(),
            line.now.into(),
            feedback,
        ]
    });
    Table::new(["assignment", "submission", "student", "name", "was", "now", "feedback"], rows)
}

/// What the teacher must know before the first write.
fn warn(preview: &Push) {
    stderr::warnings(&preview.diagnostics);
    if preview.to_publish > 0 {
        stderr::note(format!("{} grades are published first, and no model moves them afterwards", preview.to_publish));
    }
    if preview.changes().next().is_some() {
        stderr::note(&preview.visibility);
    }
}

fn with_reason(push: &Push, line: &PushLine) -> String {
    let who = if *line.name == *line.student { line.name.clone() } else { format!("{} ({})", line.name, line.student) };
    let what = match line.now {
        Some(grade) => format!(", whose grade here is {grade}"),
        None if push.is_allocation => format!(", reviewing {}", line.title),
        None => String::new(),
    };
    format!("{who}{what}: {}", line.status.reason().unwrap_or_default())
}

fn list_left(push: &Push) {
    push.left().for_each(|line| stderr::labelled("left", with_reason(push, line)));
}

fn conclude(push: &Push) -> Result<(), Failure> {
    if push.is_approved {
        stderr::warnings(&push.diagnostics);
    }
    push.failed().for_each(|line| stderr::labelled("failed", with_reason(push, line)));
    let failed = push.failed().count();
    let sent = push.changes().count();
    let left = push.left().count();
    stderr::line(format!(
        "written and read back: {sent}, there already: {}, left: {left}, failed: {failed}",
        push.unchanged()
    ));
    match &push.failure {
        Some(error) => {
            stderr::note("it is safe to run the same push again");
            Err(error.clone().into())
        }
        None if failed > 0 => {
            Err(Failure::Other(format!("{} has not stored {failed} of them: see above, and push again", push.platform)))
        }
        None => Ok(()),
    }
}
