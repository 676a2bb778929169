//! Questions to whoever sits at the terminal. They go to standard error.

use std::io::{self, IsTerminal, Write};

use gradus_connect::Token;

use crate::failure::Failure;

/// With a token in the environment, a script is at work.
pub fn can_ask() -> bool {
    let has_token = std::env::var_os(Token::VARIABLE).is_some_and(|token| !token.is_empty());
    io::stdin().is_terminal() && io::stderr().is_terminal() && !has_token
}

/// A line, without the spaces around it.
pub fn ask(question: &str) -> Result<String, Failure> {
    let mut answer = String::new();
    write!(io::stderr(), "{question} ").and_then(|()| io::stdin().read_line(&mut answer)).map_err(unreadable)?;
    Ok(answer.trim().to_owned())
}

/// A line that is not shown as it is typed.
pub fn ask_secret(question: &str) -> Result<String, Failure> {
    rpassword::prompt_password(format!("{question} ")).map_err(unreadable)
}

/// Anything but a yes is a no.
pub fn confirm(question: &str) -> Result<bool, Failure> {
    Ok(["y", "yes"].contains(&ask(&format!("{question} [y/N]"))?.to_lowercase().as_str()))
}

fn unreadable(error: io::Error) -> Failure {
    Failure::Other(format!("cannot read your answer: {error}"))
}
