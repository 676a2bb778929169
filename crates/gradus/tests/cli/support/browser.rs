//! Headless Chromium, through ChromeDriver.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::desk::Desk;
use crate::served::{Running, agent, answer};

pub const ENTER: &str = "\u{e007}";
pub const DOWN: &str = "\u{e015}";
pub const CTRL_Z: &str = "\u{e009}z";
const WIDE: u32 = 1180;
const NARROW: u32 = 380;

pub struct Browser {
    session: String,
    downloads: PathBuf,
    _driver: Running,
}

fn until<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(started.elapsed() < Duration::from_secs(60), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn call(address: &str, body: &Value) -> Value {
    let (status, text) = answer(agent().post(address).send(body.to_string()));
    assert_eq!(status, 200, "{address} {body}: {text}");
    serde_json::from_str::<Value>(&text).unwrap()["value"].take()
}

impl Browser {
    pub fn start(desk: &Desk) -> Self {
        let mut driver = Running(
            Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap(),
        );
        let mut lines = BufReader::new(driver.0.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let port = lines
            .find_map(|line| Some(line.split_once("successfully on port ")?.1.trim_end_matches('.').to_owned()))
            .unwrap();
        let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --no-proxy-server \
                     --disable-component-update --disable-sync --hide-scrollbars";
        let mut flags: Vec<String> = flags.split(' ').map(str::to_owned).collect();
        flags.push(format!("--user-data-dir={}", desk.path("profile").display()));
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::uid(&desk.path("").metadata().unwrap()) == 0 {
            flags.push("--no-sandbox".to_owned()); // it will not start as root otherwise
        }
        let downloads = desk.path("downloads");
        let options = json!({ "args": flags, "prefs": { "download.default_directory": downloads, "profile.default_content_setting_values.automatic_downloads": 1 } });
        let wanted = json!({ "goog:chromeOptions": options, "goog:loggingPrefs": { "browser": "ALL" } });
        let root = format!("http://127.0.0.1:{port}/session");
        let session = call(&root, &json!({ "capabilities": { "alwaysMatch": wanted } }));
        let browser =
            Self { session: format!("{root}/{}", session["sessionId"].as_str().unwrap()), downloads, _driver: driver };
        browser.resize(WIDE, 760);
        browser
    }

    fn send(&self, command: &str, body: Value) -> Value {
        call(&format!("{}/{command}", self.session), &body)
    }

    pub fn run(&self, script: &str) -> Value {
        self.send("execute/sync", json!({ "script": script, "args": [] }))
    }

    pub fn open(&self, address: &str) {
        self.send("url", json!({ "url": address }));
    }

    fn act(&self, selector: &str, action: &str, body: Value) {
        let found = self.send("element", json!({ "using": "css selector", "value": selector }));
        self.send(
            &format!("element/{}/{action}", found.as_object().unwrap().values().next().unwrap().as_str().unwrap()),
            body,
        );
    }

    /// Does something that leads to another page, and waits for that.
    fn leave(&self, action: impl FnOnce()) {
        self.run("window.isOld = true");
        action();
        let script =
            json!({ "script": "return !window.isOld && document.readyState === 'complete'", "args": [] }).to_string();
        // A script that is sent while the page changes may fail.
        until("the next page", || {
            answer(agent().post(format!("{}/execute/sync", self.session)).send(&script))
                .1
                .contains(":true")
                .then_some(())
        });
    }

    pub fn click(&self, selector: &str) {
        self.act(selector, "click", json!({}));
    }

    pub fn follow(&self, selector: &str) {
        self.leave(|| self.click(selector));
    }

    pub fn fill(&self, selector: &str, text: &str) {
        self.act(selector, "clear", json!({}));
        self.act(selector, "value", json!({ "text": text }));
    }

    /// Into whatever has the focus.
    pub fn press(&self, keys: &str) {
        until("the focus", || (self.run("return !!document.querySelector('input:focus')") == true).then_some(()));
        self.leave(|| self.act(":focus", "value", json!({ "text": keys })));
    }

    /// As from the desktop, onto the page.
    pub fn drop_files(&self, desk: &Desk, names: &[&str]) {
        let files = json!(names.iter().map(|name| (name, desk.read(name))).collect::<Vec<_>>());
        let script = format!(
            "const dataTransfer = new DataTransfer();
             for (const [name, text] of {files}) dataTransfer.items.add(new File([text], name));
             document.body.dispatchEvent(new DragEvent('drop', {{ dataTransfer, bubbles: true, cancelable: true }}));"
        );
        self.leave(|| drop(self.run(&script)));
    }

    pub fn choose_file(&self, desk: &Desk, name: &str) {
        self.leave(|| self.act("[type=file]", "value", json!({ "text": desk.path(name) })));
    }

    pub fn download(&self, selector: &str, name: &str) -> Vec<u8> {
        self.click(selector);
        let bytes = until(name, || std::fs::read(self.downloads.join(name)).ok().filter(|bytes| !bytes.is_empty()));
        std::fs::remove_file(self.downloads.join(name)).unwrap();
        bytes
    }

    pub fn text(&self, selector: &str) -> String {
        self.run(&format!("return document.querySelector({})?.innerText ?? ''", json!(selector)))
            .as_str()
            .unwrap()
            .to_owned()
    }

    #[track_caller]
    pub fn shows(&self, words: &[&str]) {
        let text = self.text("main");
        assert!(words.iter().all(|word| text.contains(word)), "{words:?} in\n{text}");
    }

    fn resize(&self, width: u32, height: u64) {
        let params = json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.send("goog/cdp/execute", json!({ "cmd": "Emulation.setDeviceMetricsOverride", "params": params }));
    }

    /// Checks that the page fits a phone and breaks no rule of its policy. If `GRADUS_SCREENS` names a folder, it gets
    /// a picture of it, narrow and wide, in Base64.
    #[track_caller]
    pub fn look(&self, name: &str) {
        for width in [NARROW, WIDE] {
            self.resize(width, 760);
            assert_eq!(self.run("return document.documentElement.scrollWidth"), width, "{name} is too wide");
            if let Some(folder) = std::env::var_os("GRADUS_SCREENS") {
                self.resize(width, self.run("return document.body.scrollHeight").as_u64().unwrap().clamp(500, 1500));
                let picture = self.send("goog/cdp/execute", json!({ "cmd": "Page.captureScreenshot", "params": {} }));
                std::fs::write(
                    PathBuf::from(folder).join(format!("{name}-{width}.base64")),
                    picture["data"].as_str().unwrap(),
                )
                .unwrap();
            }
        }
        let log = self.send("se/log", json!({ "type": "browser" }));
        assert!(log.as_array().unwrap().iter().all(|entry| entry["source"] == "network"), "{name}: {log}");
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = agent().delete(&self.session).call();
    }
}
