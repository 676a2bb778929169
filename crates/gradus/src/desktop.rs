//! The desktop: telling a double click from a typed command, and showing things where there is no terminal.

use std::ffi::OsStr;
use std::io::{self, IsTerminal};
use std::process::{Command, Stdio};

use gradus_connect::Token;

use crate::stderr;

/// Set for a `gradus open` that has no terminal to show an error in.
const UNSEEN_VARIABLE: &str = "GRADUS_DOUBLE_CLICK";

/// Whether the program was started from a file manager, which gives it a console window all of its own.
#[cfg(windows)]
pub fn is_double_click() -> bool {
    // The list is padded with zeros.
    let processes = win32console::console::WinConsole::get_process_list().unwrap_or_default();
    io::stdout().is_terminal() && processes.iter().filter(|&&id| id != 0).count() == 1
}

/// Whether the program was started from a desktop, and by no terminal or program that could read its help.
#[cfg(unix)]
pub fn is_double_click() -> bool {
    use std::os::unix::fs::FileTypeExt;

    let is_set = |variable: &str| std::env::var_os(variable).is_some_and(|value| !value.is_empty());
    let is_in_mac_app =
        std::env::current_exe().is_ok_and(|program| program.with_file_name("").ends_with("Contents/MacOS"));
    let has_desktop = is_in_mac_app || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY");
    let has_terminal = io::stdin().is_terminal() || io::stdout().is_terminal() || io::stderr().is_terminal();
    let is_piped = std::fs::metadata("/dev/stdout").is_ok_and(|output| output.file_type().is_fifo());
    has_desktop && !has_terminal && !is_piped
}

/// Starts `gradus open` with no window, so that this program can end.
///
/// On Windows that closes the console. A Mac would not start an application again while it seemed to be running.
pub fn open_in_background() -> io::Result<()> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg("open").env(UNSEEN_VARIABLE, "1");
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    start_apart(command)
}

/// Opens a page in the user's browser, or says that there is none.
pub fn show_page(address: &str) {
    if !show(address.as_ref()) {
        stderr::note("no browser could be started");
    }
}

/// After a double click, opens a text file with the error, since nobody sees standard error.
pub fn show_error_if_unseen(message: &str) {
    if std::env::var_os(UNSEEN_VARIABLE).is_none() {
        return;
    }
    let file = tempfile::Builder::new().prefix("gradus-error-").suffix(".txt").disable_cleanup(true).tempfile();
    let Ok(path) = file.map(tempfile::NamedTempFile::into_temp_path) else { return };
    if std::fs::write(&path, format!("gradus could not start: {message}\n")).is_ok() {
        show(path.as_os_str());
    }
}

/// Hands an address or a file to the program that the system has for it, and says whether one could be started.
fn show(target: &OsStr) -> bool {
    open::commands(target).into_iter().any(|command| start_apart(command).is_ok())
}

/// Starts a program that outlives this one, and so must not inherit a platform's token.
fn start_apart(mut command: Command) -> io::Result<()> {
    command.env_remove(Token::VARIABLE).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // In a group of its own, it does not get the Ctrl-C that stops gradus.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command.spawn().map(drop)
}
