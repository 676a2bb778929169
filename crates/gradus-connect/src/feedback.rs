//! The heading by which gradus knows its own feedback on a platform.
//!
//! A platform may reflow or clean a text, so the text itself cannot be compared. The heading has a digest of it.

use sha2::{Digest, Sha256};

/// What the heading begins with.
pub(crate) const HEADING: &str = "Feedback on this work (ref. ";
/// The hexadecimal digits of the digest: enough to tell the few texts of one student apart.
const REFERENCE_DIGITS: usize = 6;

/// A text under its heading.
pub(crate) fn with_heading(text: &str) -> String {
    let digest = format!("{:x}", Sha256::digest(text.trim()));
    format!("{HEADING}{})\n\n{}", &digest[..REFERENCE_DIGITS], text.trim())
}

/// Whether a comment has the heading of this feedback.
pub(crate) fn is_in(feedback: &str, comment: &str) -> bool {
    feedback.lines().next().is_some_and(|heading| comment.contains(heading))
}

/// What stands in a comment before any feedback of gradus's.
pub(crate) fn before_heading(comment: &str) -> &str {
    comment.split(HEADING).next().unwrap_or_default().trim()
}
