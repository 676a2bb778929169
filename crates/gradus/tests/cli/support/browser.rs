//! Using the page as a teacher does, in a headless Chromium.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::process::wait_for;
use super::sandbox::Sandbox;
use super::webdriver::Session;

// WebDriver's codes for keys that type no character.
pub const ENTER: &str = "\u{e007}";
pub const BACKSPACE: &str = "\u{e003}";
pub const DOWN: &str = "\u{e015}";
pub const CTRL_Z: &str = "\u{e009}z\u{e000}";
pub const CTRL_Y: &str = "\u{e009}y\u{e000}";

// A laptop's window and a phone's, in CSS pixels.
const WIDE: u32 = 1180;
const NARROW: u32 = 380;
const HEIGHT: u64 = 760;

/// Elements are named by CSS selectors. A method that leads to another page waits until that is shown.
pub struct Browser {
    session: Session,
    downloads: PathBuf,
}

impl Browser {
    pub fn start(sandbox: &Sandbox) -> Self {
        let browser = Self { session: Session::start(sandbox), downloads: sandbox.path("downloads") };
        browser.resize(WIDE, HEIGHT);
        browser
    }

    pub fn open(&self, url: &str) {
        self.session.send("url", json!({ "url": url }));
    }

    pub fn url(&self) -> String {
        self.evaluate("location.href").as_str().unwrap().to_owned()
    }

    /// Runs JavaScript statements in the page.
    pub fn run(&self, script: &str) -> Value {
        self.session.send("execute/sync", json!({ "script": script, "args": [] }))
    }

    /// The value of a JavaScript expression.
    pub fn evaluate(&self, expression: &str) -> Value {
        self.run(&format!("return {expression}"))
    }

    /// Waits until a JavaScript expression is truthy.
    #[track_caller]
    pub fn wait_until(&self, expression: &str) {
        let command = json!({ "script": format!("return Boolean({expression})"), "args": [] });
        // A script that is sent while the page changes may fail.
        let is_true = || self.session.try_send("execute/sync", command.clone()) == Ok(Value::Bool(true));
        wait_for(expression, || is_true().then_some(()));
    }

    /// Does something that leads to another page, and waits for that.
    fn change_page(&self, action: impl FnOnce()) {
        self.run("document.body.isOld = true");
        action();
        self.wait_until("!document.body.isOld && document.readyState === 'complete'");
        self.wait_until_idle();
    }

    /// Waits until the page's script has no request under way, and holds no key.
    pub fn wait_until_idle(&self) {
        self.wait_until("!document.documentElement.hasAttribute('data-busy')");
    }

    pub fn back(&self) {
        self.use_toolbar("back");
    }

    pub fn forward(&self) {
        self.use_toolbar("forward");
    }

    pub fn reload(&self) {
        self.use_toolbar("refresh");
    }

    fn use_toolbar(&self, command: &str) {
        self.change_page(|| {
            self.session.send(command, json!({}));
        });
    }

    /// Clicks something that stays on the page.
    pub fn click(&self, selector: &str) {
        self.session.send_to(selector, "click", json!({}));
    }

    /// Clicks a link or a button that leads to another page.
    pub fn follow(&self, selector: &str) {
        self.change_page(|| self.click(selector));
    }

    /// Goes to a tab by its route, such as `queue`.
    pub fn go_to_tab(&self, route: &str) {
        self.follow(&format!("nav a[href^='./{route}']"));
    }

    /// Replaces the text of a field.
    pub fn fill(&self, selector: &str, text: &str) {
        self.session.send_to(selector, "clear", json!({}));
        self.session.send_to(selector, "value", json!({ "text": text }));
    }

    /// Types keys that lead to another page, into the field that has the focus.
    pub fn press(&self, keys: &str) {
        self.change_page(|| self.type_keys(keys));
    }

    /// Types into the field that has the focus, and does not wait for what follows.
    pub fn type_keys(&self, keys: &str) {
        self.wait_until("document.querySelector('input:focus')");
        self.session.send_to(":focus", "value", json!({ "text": keys }));
    }

    /// Drops text files of the sandbox on the page, as from the desktop.
    pub fn drop_files(&self, sandbox: &Sandbox, names: &[&str]) {
        let files: Vec<Value> = names.iter().map(|name| json!({ "name": name, "text": sandbox.read(name) })).collect();
        let script = format!(
            "const dataTransfer = new DataTransfer();
             for (const file of {}) dataTransfer.items.add(new File([file.text], file.name));
             document.body.dispatchEvent(new DragEvent('drop', {{ dataTransfer, bubbles: true, cancelable: true }}));",
            json!(files)
        );
        self.change_page(|| {
            self.run(&script);
        });
    }

    /// Chooses a file of the sandbox in the page's file dialog.
    pub fn choose_file(&self, sandbox: &Sandbox, name: &str) {
        self.change_page(|| self.session.send_to("[type=file]", "value", json!({ "text": sandbox.path(name) })));
    }

    /// Clicks a link, and returns the file of this name that it downloads.
    pub fn download(&self, selector: &str, name: &str) -> Vec<u8> {
        self.click(selector);
        let path = self.downloads.join(name);
        let bytes = wait_for(name, || std::fs::read(&path).ok().filter(|bytes| !bytes.is_empty()));
        std::fs::remove_file(&path).unwrap();
        bytes
    }

    /// An element's visible text; empty if there is no such element.
    pub fn text(&self, selector: &str) -> String {
        let text = self.evaluate(&format!("document.querySelector({})?.innerText ?? ''", json!(selector)));
        text.as_str().unwrap().to_owned()
    }

    /// The text in a field.
    pub fn value(&self, selector: &str) -> String {
        let value = self.evaluate(&format!("document.querySelector({}).value", json!(selector)));
        value.as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn assert_shows(&self, phrases: &[&str]) {
        let text = self.text("main");
        for phrase in phrases {
            assert!(text.contains(phrase), "no {phrase:?} in\n{text}");
        }
    }

    /// Checks that the page fits a phone, and that no script failed or broke the content security policy.
    ///
    /// If `GRADUS_SCREENS` names a folder, it gets a picture of the page, narrow and wide, as PNG in Base64.
    #[track_caller]
    pub fn check_page(&self, name: &str) {
        for width in [NARROW, WIDE] {
            self.resize(width, HEIGHT);
            assert_eq!(self.evaluate("document.documentElement.scrollWidth"), width, "{name} is too wide");
            if let Some(folder) = std::env::var_os("GRADUS_SCREENS") {
                self.save_picture(width, &Path::new(&folder).join(format!("{name}-{width}.base64")));
            }
        }
        let log = self.session.send("se/log", json!({ "type": "browser" }));
        // A page that shows an error has an error's status, which is logged as from the network.
        assert!(log.as_array().unwrap().iter().all(|entry| entry["source"] == "network"), "{name}: {log}");
    }

    fn save_picture(&self, width: u32, path: &Path) {
        let page_height = self.evaluate("document.body.scrollHeight").as_u64().unwrap();
        self.resize(width, page_height.clamp(HEIGHT, 2 * HEIGHT));
        let picture = self.session.devtools("Page.captureScreenshot", json!({}));
        std::fs::write(path, picture["data"].as_str().unwrap()).unwrap();
    }

    fn resize(&self, width: u32, height: u64) {
        let metrics = json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.session.devtools("Emulation.setDeviceMetricsOverride", metrics);
    }
}
