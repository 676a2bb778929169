//! A ChromeDriver session with a headless Chromium.

use std::process::Command;

use serde_json::{Value, json};

use super::http::{Reply, agent};
use super::process::Process;
use super::sandbox::Sandbox;

/// The flags of a Chromium that has no window, keeps its profile in the sandbox, and reaches out to nothing.
pub fn chromium_flags(sandbox: &Sandbox) -> Vec<String> {
    let fixed = [
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--no-proxy-server",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--hide-scrollbars",
    ];
    let mut flags = fixed.map(str::to_owned).to_vec();
    flags.push(format!("--user-data-dir={}", sandbox.path("profile").display()));
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&sandbox.path("").metadata().unwrap()) == 0 {
        flags.push("--no-sandbox".to_owned()); // it will not start as root otherwise
    }
    flags
}

/// Dropping it closes the browser.
pub struct Session {
    url: String,
    _driver: Process,
}

impl Session {
    /// Downloads go to the sandbox's folder `downloads`.
    pub fn start(sandbox: &Sandbox) -> Self {
        let (driver, port) = start_driver();
        let capabilities = json!({
            "goog:loggingPrefs": { "browser": "ALL" },
            "goog:chromeOptions": {
                "args": chromium_flags(sandbox),
                "prefs": {
                    "download.default_directory": sandbox.path("downloads"),
                    "profile.default_content_setting_values.automatic_downloads": 1,
                },
            },
        });
        let sessions = format!("http://127.0.0.1:{port}/session");
        let session = call(&sessions, &json!({ "capabilities": { "alwaysMatch": capabilities } })).unwrap();
        Self { url: format!("{sessions}/{}", session["sessionId"].as_str().unwrap()), _driver: driver }
    }

    /// Sends a WebDriver command. The error is the driver's whole answer.
    pub fn try_send(&self, command: &str, body: Value) -> Result<Value, String> {
        call(&format!("{}/{command}", self.url), &body)
    }

    pub fn send(&self, command: &str, body: Value) -> Value {
        self.try_send(command, body).unwrap()
    }

    /// Sends a command to the first element that matches a CSS selector.
    pub fn send_to(&self, selector: &str, command: &str, body: Value) {
        let element = self.send("element", json!({ "using": "css selector", "value": selector }));
        let id = element.as_object().unwrap().values().next().unwrap().as_str().unwrap();
        self.send(&format!("element/{id}/{command}"), body);
    }

    /// Calls a method of the Chrome DevTools Protocol.
    pub fn devtools(&self, method: &str, parameters: Value) -> Value {
        self.send("goog/cdp/execute", json!({ "cmd": method, "params": parameters }))
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = agent().delete(&self.url).call();
    }
}

/// Starts ChromeDriver, and returns it with its port. It exits at once if it cannot listen, which is tried again.
fn start_driver() -> (Process, String) {
    const ATTEMPTS: usize = 3;
    let mut output = Vec::new();
    for _ in 0..ATTEMPTS {
        let mut driver = Process::spawn(Command::new("chromedriver").arg("--port=0"));
        let mut lines = driver.lines().inspect(|line| output.push(line.clone()));
        let port = lines.find_map(|line| Some(line.split_once("successfully on port ")?.1.replace('.', "")));
        drop(lines);
        if let Some(port) = port {
            return (driver, port);
        }
    }
    panic!("chromedriver did not start: {output:#?}")
}

fn call(url: &str, body: &Value) -> Result<Value, String> {
    let reply = Reply::read(agent().post(url).send(body.to_string()));
    if reply.status != 200 {
        return Err(format!("{url} {body}: {}", reply.body));
    }
    Ok(serde_json::from_str::<Value>(&reply.body).unwrap()["value"].take())
}
