//! A running `gradus serve`, and plain requests to it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use ureq::Agent;

use crate::desk::Desk;

/// It is killed when dropped, as by `kill -9`.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

pub struct Served {
    pub address: String,
    _process: Running,
}

/// For this computer's own ports: no proxy, and any status is an answer.
pub fn agent() -> Agent {
    Agent::config_builder().proxy(None).http_status_as_error(false).build().into()
}

pub fn answer(response: Result<ureq::http::Response<ureq::Body>, ureq::Error>) -> (u16, String) {
    let mut response = response.unwrap();
    (response.status().as_u16(), response.body_mut().read_to_string().unwrap())
}

impl Served {
    /// Keeps the course in the desk's folder `course`.
    pub fn start(desk: &Desk) -> Self {
        let mut command = desk.command("serve course --port 0 --no-open --name teacher");
        let (mut process, mut address) =
            (Running(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()), String::new());
        BufReader::new(process.0.stdout.as_mut().unwrap()).read_line(&mut address).unwrap();
        Self { address: address.trim().to_owned(), _process: process }
    }

    pub fn with_example(desk: &Desk) -> Self {
        let served = Self::start(desk);
        assert_eq!(served.post("example", &[]).0, 200);
        served
    }

    /// `127.0.0.1:port`
    pub fn host(&self) -> &str {
        self.address.split('/').nth(2).unwrap()
    }

    pub fn get(&self, page: &str) -> (u16, String) {
        answer(agent().get(format!("{}{page}", self.address)).call())
    }

    /// The answer is that of the page which it leads to.
    pub fn post(&self, action: &str, fields: &[(&str, &str)]) -> (u16, String) {
        answer(agent().post(format!("{}{action}", self.address)).send_form(fields.iter().copied()))
    }
}

/// The value of a form's first field of this name.
pub fn field<'a>(page: &'a str, name: &str) -> &'a str {
    page.split(&format!("name=\"{name}\" value=\""))
        .nth(1)
        .and_then(|rest| rest.split('"').next())
        .unwrap_or_else(|| panic!("no {name} in {page}"))
}
