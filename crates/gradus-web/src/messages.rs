//! The libraries' messages, as the page shows them.

/// The libraries' remedies name the command's flags. The page has a field for each.
const FLAGS: [(&str, &str); 15] = [
    ("give the right range with --scale MIN..MAX or --scales", "give the right scale below"),
    ("with --scale or --scales", "below"),
    ("--scale MIN..MAX", "the scale below"),
    ("--scales", "a table of scales"),
    ("--scale", "scale"),
    (", or give --name-by-file", ", or give that file alone"),
    ("give --name-by-file", "give them one at a time"),
    ("with --assignment NAME and --column HEADER", "the column below"),
    ("with --column HEADER", "below"),
    ("--labels", "“Grades that are words” below"),
    ("by --sheet", "under “Sheet” below"),
    ("`gradus next` lists", "the queue has"),
    ("give --rows graders or --rows authors", "choose below who is down the side"),
    ("--teacher", "a table of your own grades"),
    ("--roster", "a roster"),
];

pub(crate) fn for_the_page(message: &str) -> String {
    let mut text = FLAGS.iter().fold(message.to_owned(), |text, (flag, field)| text.replace(flag, field));
    while let Some((before, after)) =
        text.split_once("--column").and_then(|(before, rest)| Some((before, rest.split_once("HEADER")?.1)))
    {
        text = format!("{before}“Columns” below{after}");
    }
    if text.matches('`').count() % 2 == 1 {
        return text;
    }
    let mut is_open = false;
    let mut quote = || {
        is_open = !is_open;
        if is_open { '“' } else { '”' }
    };
    text.chars().map(|c| if c == '`' { quote() } else { c }).collect()
}

/// A failure's message with a capital and a full stop. A file's name at its start stays as it is.
pub(crate) fn sentence(message: &str) -> String {
    let mut text = for_the_page(message);
    let names_file = text.split(':').next().is_some_and(|start| start.contains('.'));
    if !names_file && let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    if !text.ends_with(['.', '?']) {
        text.push('.');
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_names_no_flag_and_reads_as_a_sentence() {
        assert_eq!(
            sentence("`A` or `B` is no number: give --labels"),
            "“A” or “B” is no number: give “Grades that are words” below."
        );
        assert_eq!(sentence("my file.csv, row 2: `a`b` is odd"), "my file.csv, row 2: `a`b` is odd.");
        assert_eq!(sentence("there is no such page"), "There is no such page.");
    }
}
