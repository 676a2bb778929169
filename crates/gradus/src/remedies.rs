//! The libraries' remedies, as the command's flags.

use gradus_core::Diagnostic;
use gradus_core::diagnostic::Remedy;

/// A diagnostic on one line, with its place and the flag that mends it.
pub fn worded(diagnostic: &Diagnostic) -> String {
    diagnostic.worded(as_flag)
}

/// What to type.
pub fn as_flag(remedy: &Remedy) -> String {
    let words = match remedy {
        Remedy::GiveScale => "give the scale with --scale MIN..MAX",
        Remedy::GiveSeparateScales => "give the scales with --scale and --teacher-scale, or with --scales",
        Remedy::GiveLabels => "give the words' points with --labels",
        Remedy::GiveLetters => "run `gradus grade` with --letters",
        Remedy::GiveGroups => "for group work, give --roster with a `group` column",
        Remedy::GiveTeachersGrades => "give a teacher's grades with --teacher",
        Remedy::ChooseColumn(column) => return format!("name the column with --column {column}=HEADER"),
        Remedy::ChooseRole(header) => {
            let [points, ignore] = ["points", "ignore"].map(|role| as_argument(&format!("{role}={header}")));
            return format!("say which with --column {points} or --column {ignore}");
        }
        Remedy::GiveRoster => "give --roster with both names and addresses",
        Remedy::ChooseSheet => "name the sheet with --sheet",
        Remedy::ChooseMatrixRows => "give --rows graders or --rows authors",
        Remedy::ChooseAssignment => "name one with --assignment",
        Remedy::ChooseGradebookColumn => "choose with --assignment NAME and --column HEADER",
        Remedy::ConvertGrades => "convert them with --convert",
        Remedy::ChooseModel(model) => return format!("--model {model} brings it in"),
        Remedy::SeparateFiles => "give --name-by-file",
        Remedy::GradeNext => "`gradus next` lists such work first",
        Remedy::CompareModels => "compare it by `gradus evaluate`",
        Remedy::AddToCourse => "add some in `gradus serve`",
        Remedy::GradeEssays => "its essays are graded by `gradus essays grade`",
        Remedy::Connect => "run `gradus connect`, or set GRADUS_TOKEN",
        Remedy::Pull => "run `gradus pull` first",
        Remedy::Publish => "give --publish",
        Remedy::GiveOpinion => "it does better with --opinion",
        Remedy::GiveEncoder => "give --encoder NAME_OR_DIR",
        Remedy::ChooseDefaultScorer => "use --method auto",
        other => return other.to_string(),
    };
    words.to_owned()
}

/// A text in quotes, so that a shell takes it as one argument, and runs nothing in it.
fn as_argument(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    if cfg!(windows) {
        // cmd knows no single quotes, and no escape works in both it and PowerShell.
        format!("\"{}\"", text.replace(['"', '“', '”', '„', '$', '`', '%', '!'], "?"))
    } else {
        format!("'{}'", text.replace('\'', "'\\''"))
    }
}
