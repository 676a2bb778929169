//! Names that a file or a folder can have on Linux, macOS and Windows alike.

/// Windows takes these for devices, in any letter case and with any extension.
const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "conin$", "conout$"];
/// The same, when one digit follows.
const NUMBERED_DEVICES: [&str; 2] = ["com", "lpt"];
const DEVICE_DIGITS: &str = "0123456789¹²³";
/// Windows allows none of these in a name.
const FORBIDDEN: [char; 9] = ['<', '>', ':', '"', '/', '\\', '|', '?', '*'];
/// The usual limit of a file system.
const MAX_BYTES: usize = 255;

/// Whether a file or a folder can have this name on every system, so that it can be copied to any.
///
/// ```
/// use gradus_io::is_portable_name;
///
/// assert!(is_portable_name("Biology 2026") && is_portable_name("Connor.txt") && is_portable_name("com10"));
/// for name in ["", "..", "2026/27", "why?", "etc.", "Con.txt", "NUL", "aux .tar.gz", "lpt1", "COM².txt"] {
///     assert!(!is_portable_name(name), "{name}");
/// }
/// ```
pub fn is_portable_name(name: &str) -> bool {
    let has_plain_characters = !name.contains(FORBIDDEN) && !name.contains(char::is_control);
    // Windows drops a closing full stop or space.
    let has_plain_end = !name.is_empty() && !name.ends_with(['.', ' ']);
    has_plain_characters && has_plain_end && name.len() <= MAX_BYTES && !is_device(name)
}

fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_lowercase();
    let unnumbered = stem.strip_suffix(|last| DEVICE_DIGITS.contains(last));
    DEVICES.contains(&stem.as_str()) || unnumbered.is_some_and(|device| NUMBERED_DEVICES.contains(&device))
}
